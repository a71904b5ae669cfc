// The collider's set-up and streaming. The other collider_*.cc files have the rest.
#include "talus/core/voxel/collider.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/faces/faces.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus {
namespace {

using internal::ColliderState;

double voxel_size_of(int octree_depth, const ColliderOptions& options) {
  if (options.voxel_size && options.world_size) {
    throw Error("give voxel_size or world_size, not both");
  }
  const double size = options.world_size ? std::ldexp(*options.world_size, -octree_depth)
                                         : options.voxel_size.value_or(1);
  if (!(size >= 1e-6 && size <= 1e6)) {
    throw Error(std::string(options.world_size ? "world_size" : "voxel_size") +
                " must give voxels an edge from 1e-6 to 1e6 world units");
  }
  return size;
}

internal::VoxelScale scale_for(int octree_depth, const ColliderOptions& options) {
  const double size = voxel_size_of(octree_depth, options);
  if (!internal::is_within(options.origin * (1 / size), internal::VoxelScale::kFarthestOrigin)) {
    throw Error("origin must be finite, and within 1e9 voxels of zero");
  }
  if (options.up != UpAxis::kY && options.up != UpAxis::kZ) throw Error("up must be Y or Z");
  return internal::VoxelScale::of(size, options.origin, options.up);
}

int region_depth_of(int octree_depth, std::optional<int> asked) {
  const int depth = asked.value_or(std::max(octree_depth - internal::kBlockLevel, 0));
  const int limit = std::min(octree_depth, kMaxRegionDepth);
  if (depth < 0 || depth > limit) {
    throw Error("region_depth must be from 0 to " + std::to_string(limit) + ", not " +
                std::to_string(depth));
  }
  return depth;
}

ColliderOptions for_streaming(ColliderOptions options, const StreamOptions& stream) {
  // The rest is left for the voxels that the faces stand on.
  options.cache_budget = std::min(options.cache_budget, stream.memory_budget / 4);
  return options;
}

}  // namespace

internal::ColliderState::ColliderState(VoxelOctree voxels, const ColliderOptions& options)
    : octree(std::move(voxels)),
      faces{.octree = octree,
            .view = {occupancy_of(octree), scale_for(octree.depth(), options)},
            .octree_depth = octree.depth(),
            .region_depth = region_depth_of(octree.depth(), options.region_depth),
            .world_size = std::ldexp(voxel_size_of(octree.depth(), options), octree.depth()),
            .cache = {octree.depth(), options.cache_budget}} {}

VoxelTerrainCollider::VoxelTerrainCollider(VoxelOctree octree, const ColliderOptions& options) {
  const internal::DefaultFloatMode float_mode;
  state_ = std::make_unique<ColliderState>(std::move(octree), options);
}

VoxelTerrainCollider::VoxelTerrainCollider(StreamOptions stream, const OctreeOptions& voxels,
                                           const ColliderOptions& options)
    : VoxelTerrainCollider(VoxelOctree(voxels), for_streaming(options, stream)) {
  if (const int least = voxels.depth - internal::kChunkLevel; region_depth() < least) {
    throw Error("this streamed world needs a region_depth of " + std::to_string(least) +
                " or more");
  }
  // Past the budget there must be room for the chunks that one call needs.
  stream.memory_budget = std::min(stream.memory_budget, voxels.memory_limit / 2);
  state_->stream = std::make_unique<internal::ChunkStream>(internal::store_of(state_->octree),
                                                           std::move(stream), *state_);
}

VoxelTerrainCollider::VoxelTerrainCollider(std::unique_ptr<ColliderState> state)
    : state_(std::move(state)) {}
VoxelTerrainCollider::VoxelTerrainCollider(VoxelTerrainCollider&& other) noexcept = default;
VoxelTerrainCollider& VoxelTerrainCollider::operator=(VoxelTerrainCollider&& other) noexcept =
    default;
VoxelTerrainCollider::~VoxelTerrainCollider() = default;

std::optional<CellBox> VoxelTerrainCollider::streamed_bounds() const {
  return state_->stream ? std::optional(state_->stream->bounds()) : std::nullopt;
}

StreamStats VoxelTerrainCollider::stream_stats() const {
  return state_->stream ? state_->stream->stats() : StreamStats{};
}

void VoxelTerrainCollider::preload(const CellBox& cells) {
  state_->preload(cells, internal::in_one_range);
}

bool VoxelTerrainCollider::is_loaded(const CellBox& cells) const {
  return state_->faces.view.voxels.is_loaded(cells);
}

void VoxelTerrainCollider::flush() {
  if (!state_->stream) throw Error("only a streamed world can be flushed");
  state_->stream->flush();
}

void VoxelTerrainCollider::visit_edited_chunks(
    FunctionRef<void(const CellBox&, std::span<const Material>)> visit) const {
  if (state_->stream) state_->stream->visit_edited(visit);
}

std::uint64_t VoxelTerrainCollider::terrain_version() const { return state_->version; }

Aabb VoxelTerrainCollider::compute_local_aabb() const {
  return internal::shifted(RegionId{}.world_aabb(world_size()), origin());
}

BoundingSphere VoxelTerrainCollider::compute_local_bounding_sphere() const {
  constexpr double kHalfDiagonal = 0.866025403784439;  // Rounded up.
  return {.centre = origin(), .radius = kHalfDiagonal * world_size()};
}

const VoxelOctree& VoxelTerrainCollider::octree() const { return state_->octree; }
double VoxelTerrainCollider::world_size() const { return state_->faces.world_size; }
double VoxelTerrainCollider::voxel_size() const { return state_->faces.view.scale.size; }
int VoxelTerrainCollider::region_depth() const { return state_->faces.region_depth; }
UpAxis VoxelTerrainCollider::up() const { return state_->faces.view.scale.up; }
Point VoxelTerrainCollider::origin() const { return state_->faces.view.scale.origin; }

std::size_t VoxelTerrainCollider::memory_bytes() const {
  const std::optional<Bvh>& regions = state_->region_bvh;
  return octree().memory_bytes() + state_->faces.cache.memory_bytes() +
         (regions ? regions->memory_bytes() : 0) +
         (state_->stream ? state_->stream->memory_bytes() : 0);
}

}  // namespace talus
