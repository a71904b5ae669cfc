// The collider's snapshots and forks.
#include <memory>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/internal/tree/survey.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus {

using internal::ColliderState;
using internal::store_of;
using internal::VoxelStore;

ColliderState::ColliderState(const ColliderState& other, FaceCache cache)
    : octree(octree_of(store_of(other.octree))),
      faces{.octree = octree,
            .view = {occupancy_of(octree), other.faces.view.scale},
            .octree_depth = other.faces.octree_depth,
            .region_depth = other.faces.region_depth,
            .world_size = other.faces.world_size,
            .cache = std::move(cache)},
      version(other.version) {
  if (other.stream) stream = std::make_unique<ChunkStream>(store_of(octree), *other.stream, *this);
}

void internal::require_restorable(const ColliderState& state, const ColliderState& snapshot) {
  const VoxelScale& ours = state.faces.view.scale;
  const VoxelScale& theirs = snapshot.faces.view.scale;
  if (state.faces.octree_depth != snapshot.faces.octree_depth || ours.size != theirs.size ||
      ours.origin != theirs.origin || ours.up != theirs.up ||
      store_of(state.octree).arena().solid() != store_of(snapshot.octree).arena().solid()) {
    throw Error("the snapshot has another depth, voxel size, frame or set of non-solid materials");
  }
  if (!state.stream && !snapshot.stream) return;
  if (!state.stream || !snapshot.stream || !state.stream->is_related_to(*snapshot.stream)) {
    throw Error(
        "a streamed world and the snapshot that it is restored to must come from one terrain");
  }
  if (state.stream->has_store()) {
    throw Error("a streamed world with a store cannot be restored: the store may have later edits");
  }
}

VoxelSnapshot VoxelTerrainCollider::snapshot() const {
  return std::make_shared<const VoxelTerrainCollider>(VoxelTerrainCollider(
      std::make_unique<ColliderState>(*state_, state_->faces.cache.active_copy())));
}

VoxelTerrainCollider VoxelTerrainCollider::fork() const {
  if (state_->stream && state_->stream->has_store()) {
    throw Error("a streamed world with a store cannot be forked: both would write to that store");
  }
  return VoxelTerrainCollider(
      std::make_unique<ColliderState>(*state_, state_->faces.cache.empty_copy()));
}

CellBox VoxelTerrainCollider::restore(const VoxelTerrainCollider& snapshot) {
  require_restorable(*state_, *snapshot.state_);
  if (&snapshot == this) return {};
  VoxelStore& store = store_of(state_->octree);
  const VoxelStore& wanted = store_of(snapshot.octree());

  std::vector<CellBox> differences;
  if (&store.arena() == &wanted.arena() && !state_->stream) {
    for_each_difference(store.view(), wanted.view(),
                        [&](const CellBox& cube) { differences.push_back(cube); });
  } else {
    // Nothing tells which chunks are alike: they are in other memory, or not loaded.
    differences = {store.in_use(), wanted.in_use()};
    std::erase_if(differences, [](const CellBox& cells) { return cells.empty(); });
  }
  if (state_->stream) state_->stream->copy_from(*snapshot.state_->stream);
  store = wanted;

  CellBox changed;
  for (const CellBox& cells : differences) {
    drop_stale(*state_, cells);
    changed = join(changed, intersect(cells, store.world()));
  }
  if (!changed.empty()) raise_version(*state_);
  return changed;
}

}  // namespace talus
