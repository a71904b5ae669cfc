#include "talus/core/voxel/internal/surface/terrain_reader.h"

#include <algorithm>
#include <span>
#include <utility>

#include "talus/core/internal/access.h"
#include "talus/core/voxel/internal/faces/region_search.h"
#include "talus/core/voxel/internal/world/streamed_items.h"

namespace talus::internal {
namespace {

/// About 2,500 surface chunks.
constexpr std::size_t kBytesACopy = std::size_t{16} << 20;

VoxelTerrainCollider make_copy(const VoxelTerrainCollider& terrain) {
  const auto fill = [&terrain](const CellBox& chunk, std::span<Material> voxels) {
    DenseChunk original;
    state_of(terrain).stream->read(chunk.min, original);
    std::ranges::copy(original, voxels.begin());
  };
  const OctreeOptions voxels = {terrain.octree().depth(), non_solid_materials_of(terrain.octree())};
  return VoxelTerrainCollider(
      {.fill = fill, .bounds = view_of(terrain).voxels.bounds, .memory_budget = kBytesACopy},
      voxels, {.world_size = terrain.world_size(), .region_depth = terrain.region_depth()});
}

}  // namespace

void TerrainReader::read_streamed(const CellBox& cells, Visitor visit) const {
  const CellBox needed = cells_behind_faces(faces_of(terrain_), cells);
  if (count_cubes(needed, kChunkLevel) > kMostChunks || terrain_.is_loaded(needed)) {
    visit(terrain_);
  } else {
    borrow([&](VoxelTerrainCollider& copy) { copy.preload(needed); }, visit);
  }
}

void TerrainReader::answer(const Path& path, Attempt attempt) const {
  CellBox lacking;
  attempt(view_of(terrain_), &lacking);
  if (lacking.empty()) return;
  const auto load = [&](VoxelTerrainCollider& copy) {
    answer_one(copy, path, kBodyReach, [&](CellBox* wanted) { attempt(view_of(copy), wanted); });
  };
  borrow(load, [](const VoxelTerrainCollider& /*answered*/) {});
}

void TerrainReader::borrow(FunctionRef<void(VoxelTerrainCollider&)> load, Visitor visit) const {
  Copies lent;
  {
    const std::lock_guard lock(mutex_);
    if (version_ != terrain_.terrain_version()) idle_.clear();
    version_ = terrain_.terrain_version();
    if (!idle_.empty()) lent.splice(lent.begin(), idle_, idle_.begin());
  }
  try {
    if (lent.empty()) lent.push_back(make_copy(terrain_));
    load(lent.front());
  } catch (...) {
    lent.clear();
    defer(std::current_exception());
  }
  visit(lent.empty() ? terrain_ : lent.front());
  const std::lock_guard lock(mutex_);
  idle_.splice(idle_.begin(), lent);
}

void TerrainReader::defer(const std::exception_ptr& failure) const {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = failure;
}

void TerrainReader::throw_failure() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace talus::internal
