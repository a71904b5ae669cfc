#include <cstdint>
#include <vector>

#include "talus/core/voxel/internal/base/cubes.h"
#include "talus/io/internal/hash.h"
#include "talus/scenes/voxel/internal/materials.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus {
namespace internal {
namespace {

constexpr int kCeiling = 13;
constexpr int kRoomWidth = 24;
constexpr CellBox kOffice = {{-96, -1, -36}, {97, kCeiling + 1, 37}};

/// Rooms on both sides of a corridor, each with a door, a desk and a cabinet.
VoxelOctree make_office() {
  VoxelOctree office;
  office.fill_box(kOffice, kPlaster);
  office.fill_box({kOffice.min, {kOffice.max.x, 0, kOffice.max.z}}, kStone);
  office.fill_box({{kOffice.min.x + 1, 0, -5}, {kOffice.max.x - 1, kCeiling, 6}}, kAir);
  for (int x = kOffice.min.x; x + kRoomWidth < kOffice.max.x; x += kRoomWidth) {
    for (const int z : {kOffice.min.z + 1, 7}) {
      const auto pick = [&](int key, int count) {
        return static_cast<int>(hash_of(x, z, key) % static_cast<std::uint64_t>(count));
      };
      office.fill_box({{x + 1, 0, z}, {x + kRoomWidth, kCeiling, z + 29}}, kAir);
      office.fill_box({{x + 3, 0, -6}, {x + 8, 10, 7}}, kAir);
      const Cell desk = {x + 9 + pick(0, 6), 0, z + 4 + pick(1, 12)};
      office.fill_box({desk, desk + Cell{8, 4, 5}}, kTimber);
      office.fill_box({desk + Cell{1, 0, 0}, desk + Cell{7, 3, 5}}, kAir);
      const Cell cabinet = {x + 1, 0, z + 8 + pick(2, 10)};
      office.fill_box({cabinet, cabinet + Cell{3, 6 + pick(3, 4), 6}}, kSlate);
    }
  }
  return office;
}

}  // namespace
}  // namespace internal

VoxelOctree make_scanned() {
  using internal::hash_of;
  const VoxelOctree office = internal::make_office();
  std::vector<Cell> cells;
  std::vector<Material> materials;
  internal::for_each_cube(internal::kOffice, 0, [&](const Cell& cell) {
    const Material material = office.material_at(cell);
    const std::uint64_t luck = hash_of(cell.x, cell.y, cell.z);
    const bool is_floor = cell.y < 0;
    // The scanner sees all the floor, and patches of the rest: least of the ceiling.
    const std::uint64_t patch = hash_of(cell.x >> 3, cell.y >> 2, cell.z >> 3, 1) % 8;
    const bool is_seen =
        is_floor || (patch > (cell.y == internal::kCeiling ? 5 : 0) && luck % 16 != 0);
    if (material == kAir || !is_seen) return true;
    // Its frame is turned from the walls by about 7 degrees, as two shears that leave no holes.
    const int x = cell.x + (cell.z >> 3);
    const Cell place = {x, cell.y, cell.z - (x >> 3)};
    cells.push_back(place);
    if ((luck >> 8) % (is_floor ? 64 : 4) == 0) {
      Cell stray = place;
      stray[static_cast<int>((luck >> 16) % 3)] += (luck >> 24 & 1) != 0 ? 1 : -1;
      cells.push_back(stray);
    }
    materials.resize(cells.size(), material);
    return true;
  });
  VoxelOctree world;
  world.load_cells(cells, materials);
  return world;
}

}  // namespace talus
