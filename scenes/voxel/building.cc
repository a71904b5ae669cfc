#include "talus/scenes/voxel/internal/materials.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus {
namespace internal {
namespace {

// The house spans these cells either side of the origin, and stands on y = 0.
constexpr int kHalfLength = 20;
constexpr int kHalfDepth = 12;
constexpr int kStoreys = 3;
constexpr int kStoreyHeight = 7;

void add_yard(VoxelOctree& world) {
  world.fill_box({{-32, -2, -32}, {32, 3, 32}}, kStone);
  world.fill_box({{-31, -1, -31}, {31, 0, 31}}, kGrass);
  world.fill_box({{-31, 0, -31}, {31, 3, 31}}, kAir);
  world.fill_box({{-2, -1, kHalfDepth}, {2, 0, 31}}, kSand);
  for (const int x : {-24, -13, 13, 24}) {
    world.fill_sphere({x + 0.5, 7.5, 23.5}, 3.6, kHeath);
    world.fill_box({{x, 0, 23}, {x + 1, 6, 24}}, kTimber);
  }
}

/// Walls, windows, two rooms and a ceiling, over the floor at height `y`.
void add_storey(VoxelOctree& world, int y) {
  const int ceiling = y + kStoreyHeight - 1;
  world.fill_box({{-kHalfLength, y, -kHalfDepth}, {kHalfLength, ceiling, kHalfDepth}},
                 y == 0 ? kSandstone : kPlaster);
  world.fill_box({{-kHalfLength, ceiling, -kHalfDepth}, {kHalfLength, ceiling + 1, kHalfDepth}},
                 kTimber);
  for (int x = 3 - kHalfLength; x < kHalfLength; x += 8) {
    world.fill_box({{x, y + 2, -kHalfDepth}, {x + 2, y + 5, kHalfDepth}}, kAir);
  }
  for (const int z : {-6, 4}) {
    world.fill_box({{-kHalfLength, y + 2, z}, {kHalfLength, y + 5, z + 2}}, kAir);
  }
  world.fill_box({{1 - kHalfLength, y, 1 - kHalfDepth}, {6, ceiling, kHalfDepth - 1}}, kAir);
  world.fill_box({{7, y, 1 - kHalfDepth}, {kHalfLength - 1, ceiling, kHalfDepth - 1}}, kAir);
  world.fill_box({{6, y, -2}, {7, y + 4, 2}}, kAir);
}

/// A flight along the back wall, from the floor at height `y` through the ceiling.
void add_stairs(VoxelOctree& world, int y) {
  const int z = 1 - kHalfDepth + (y / kStoreyHeight % 2) * 4;
  for (int step = 0; step < kStoreyHeight; ++step) {
    const int x = -14 + 2 * step;
    world.fill_box({{x, y, z}, {x + 2, y + kStoreyHeight, z + 3}}, kAir);
    world.fill_box({{x, y, z}, {x + 2, y + step + 1, z + 3}}, kTimber);
  }
}

void add_roof(VoxelOctree& world, int y) {
  for (int reach = kHalfDepth + 1; reach > 0; reach -= 2, ++y) {
    world.fill_box({{-kHalfLength - 1, y, -reach}, {kHalfLength + 1, y + 1, reach}}, kRoofTile);
    world.fill_box({{-kHalfLength - 1, y, 3 - reach}, {kHalfLength + 1, y + 1, reach - 3}}, kAir);
    world.fill_box({{-kHalfLength, y, 3 - reach}, {kHalfLength, y + 1, reach - 3}}, kPlaster);
  }
  world.fill_box({{9, y - 4, -5}, {12, y + 2, -2}}, kSlate);
}

}  // namespace
}  // namespace internal

VoxelOctree make_building() {
  using internal::kHalfDepth;
  using internal::kStoreyHeight;
  VoxelOctree world;
  internal::add_yard(world);
  for (int storey = 0; storey < internal::kStoreys; ++storey) {
    internal::add_storey(world, storey * kStoreyHeight);
    if (storey > 0) internal::add_stairs(world, (storey - 1) * kStoreyHeight);
  }
  internal::add_roof(world, internal::kStoreys * kStoreyHeight);
  world.fill_box({{-2, 0, kHalfDepth - 1}, {2, 5, kHalfDepth}}, kAir);  // The front door.
  return world;
}

}  // namespace talus
