#include "talus/core/voxel/internal/faces/face_cache.h"

#include <algorithm>
#include <utility>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/bvh/bvh_tree.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/internal/faces/region_faces.h"

namespace talus::internal {
namespace {

RegionId region_of(std::uint64_t key) { return TerrainPartId(key).region(); }

std::size_t bytes_of(const CachedRegion& region) {
  return sizeof region + (region.data ? region.data->memory_bytes() : 0);
}

std::size_t triangles_of(const CachedRegion& region) {
  return region.data ? static_cast<std::size_t>(region.data->triangle_count()) : 0;
}

std::span<const BvhNode> tree_of(const CachedRegion& region) {
  return region.data ? nodes_of(*region.data) : std::span<const BvhNode>();
}

}  // namespace

FaceCache FaceCache::active_copy() const {
  FaceCache copy = empty_copy();
  regions_.for_each([&](std::uint64_t key, const CachedRegion& region) {
    if (!is_active(region)) return;
    copy.regions_.insert(key, region);
    ++copy.count_at_depth_[region_of(key).depth];
    copy.stats_.cached_bytes += bytes_of(region);
  });
  copy.stats_.active_triangles = stats_.active_triangles;
  copy.activation_ = activation_;
  copy.nodes_ = nodes_;
  copy.ids_ = ids_;
  copy.subtrees_ = subtrees_;
  return copy;
}

std::optional<RegionId> FaceCache::find_ancestor(const RegionId& id) const {
  for (int depth = 0; depth < id.depth; ++depth) {
    if (count_at_depth_[depth] == 0) continue;
    const RegionId ancestor = ancestor_of(id, depth);
    const CachedRegion* const region = find(ancestor);
    if (region != nullptr && !region->is_subregion) return ancestor;
  }
  return std::nullopt;
}

void FaceCache::install(const RegionId& id, CachedRegion built) {
  // It counts as a subregion, which is always safe, until it is activated.
  built.is_subregion = true;
  const CachedRegion& region = regions_.insert(key_of(id), std::move(built));
  ++count_at_depth_[id.depth];
  ++stats_.regions_built;
  stats_.cached_bytes += bytes_of(region);
}

void FaceCache::erase(std::uint64_t key) {
  const CachedRegion* const region = regions_.find(key);
  if (region == nullptr) return;
  if (region->leaf >= 0) {
    subtrees_[region->leaf] = {};
    stats_.active_triangles -= triangles_of(*region);
  }
  --count_at_depth_[region_of(key).depth];
  stats_.cached_bytes -= bytes_of(*region);
  regions_.erase(key);
}

void FaceCache::drop(const CellBox& cells) {
  const CellBox inside = intersect(cells, cells_of(RegionId{}, octree_depth_));
  if (inside.empty()) return;
  for (int depth = 0; depth <= kMaxRegionDepth; ++depth) {
    if (count_at_depth_[depth] == 0) continue;
    const RegionBounds bounds = regions_over(inside, depth, octree_depth_);
    if (region_count(bounds) > regions_.size()) {
      std::vector<std::uint64_t> reached;
      regions_.for_each([&](std::uint64_t key, const CachedRegion& /*region*/) {
        if (overlap(cells_of(region_of(key), octree_depth_), inside)) reached.push_back(key);
      });
      for (const std::uint64_t key : reached) erase(key);
      return;
    }
    for_each_id(bounds, [&](const RegionId& id) { erase(key_of(id)); });
  }
}

void FaceCache::begin_activation() {
  ++activation_;
  active_.clear();
  bvh_has_active_ = true;
}

const CachedRegion& FaceCache::activate(const RegionId& id, bool is_subregion) {
  CachedRegion& region = *regions_.find(key_of(id));
  if (!is_active(region) && triangles_of(region) > 0) {
    active_.push_back(key_of(id));
    bvh_has_active_ = bvh_has_active_ && region.leaf >= 0;
  }
  region.is_subregion = is_subregion;
  region.last_active = activation_;
  return region;
}

void FaceCache::finish_activation() {
  if (!bvh_has_active_ || active_.size() != ids_.size()) rebuild_bvh();
  if (stats_.cached_bytes > budget_) trim();
}

void FaceCache::rebuild_bvh() {
  std::ranges::sort(active_);
  std::vector<FloatBox> boxes;
  boxes.reserve(active_.size());
  for (const std::uint64_t key : active_) {
    boxes.push_back(regions_.find(key)->bounds);
  }
  BuiltTree tree = build_tree(boxes);
  std::vector<std::uint64_t> ids(active_.size());
  std::vector<std::span<const BvhNode>> subtrees(active_.size());

  for (const std::uint64_t key : ids_) {
    if (CachedRegion* const region = regions_.find(key)) region->leaf = -1;
  }
  stats_.active_triangles = 0;
  for (std::size_t leaf = 0; leaf < ids.size(); ++leaf) {
    ids[leaf] = active_[tree.order[leaf]];
    CachedRegion& region = *regions_.find(ids[leaf]);
    region.leaf = static_cast<int>(leaf);
    subtrees[leaf] = tree_of(region);
    stats_.active_triangles += triangles_of(region);
  }
  nodes_ = std::move(tree.nodes);
  ids_ = std::move(ids);
  subtrees_ = std::move(subtrees);
}

void FaceCache::trim() {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> oldest;
  regions_.for_each([&](std::uint64_t key, const CachedRegion& region) {
    if (!is_active(region)) oldest.emplace_back(region.last_active, key);
  });
  std::ranges::sort(oldest);
  for (const auto& [last_active, key] : oldest) {
    if (stats_.cached_bytes <= budget_) break;
    erase(key);
  }
}

BvhView FaceCache::bvh(double voxel_size) const {
  return {
      .nodes = nodes_, .ids = ids_, .subtrees = subtrees_, .parts_per_leaf = 2, .unit = voxel_size};
}

FaceCacheStats FaceCache::stats() const {
  FaceCacheStats stats = stats_;
  stats.cached_regions = regions_.size();
  return stats;
}

std::size_t FaceCache::memory_bytes() const {
  return stats_.cached_bytes + regions_.slot_bytes() + std::span(nodes_).size_bytes() +
         std::span(ids_).size_bytes() + std::span(subtrees_).size_bytes() +
         active_.capacity() * sizeof(std::uint64_t);
}

}  // namespace talus::internal
