#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/bvh/bvh_tree.h"
#include "talus/core/voxel/internal/faces/region_table.h"
#include "talus/core/voxel/region_data.h"

namespace talus::internal {

struct CachedRegion {
  /// Nothing if the region overflows, and its children hold its faces.
  std::optional<RegionCollisionData> data;
  /// Around its faces.
  FloatBox bounds;

  /// It was reached by splitting its parent, so a search must come to it that way.
  bool is_subregion = false;

  /// Its leaf in the triangle BVH, or -1.
  int leaf = -1;

  /// The last activation that included it.
  std::uint64_t last_active = 0;
};

/// The regions whose faces are known, and the triangle BVH over the active ones. Every entry is
/// current: the collider drops those that an edit reaches.
class FaceCache {
 public:
  FaceCache(int octree_depth, std::size_t budget) : octree_depth_(octree_depth), budget_(budget) {}

  /// A cache with the same budget: empty, or with the active regions, whose faces it shares.
  FaceCache empty_copy() const { return {octree_depth_, budget_}; }
  FaceCache active_copy() const;

  const CachedRegion* find(const RegionId& id) const { return regions_.find(key_of(id)); }

  /// The cached region above `id` that is not a subregion, if there is one.
  std::optional<RegionId> find_ancestor(const RegionId& id) const;

  bool empty() const { return regions_.size() == 0; }
  bool is_active(const CachedRegion& region) const { return region.last_active == activation_; }

  /// `id` is not cached yet.
  void install(const RegionId& id, CachedRegion built);

  /// Drops every region that holds some of `cells`.
  void drop(const CellBox& cells);

  /// An activation is one `begin`, an `activate` for each of its regions, which are cached, and one
  /// `finish`. That brings the triangle BVH up to date and the cache within its budget.
  void begin_activation();
  const CachedRegion& activate(const RegionId& id, bool is_subregion);
  void finish_activation();

  BvhView bvh(double voxel_size) const;
  FaceCacheStats stats() const;
  std::size_t memory_bytes() const;

 private:
  static std::uint64_t key_of(const RegionId& id) { return TerrainPartId(id, 0).bits(); }

  /// Does nothing if the key is not cached.
  void erase(std::uint64_t key);
  void rebuild_bvh();
  void trim();

  int octree_depth_;
  std::size_t budget_;
  RegionTable<CachedRegion> regions_;
  std::array<std::size_t, kMaxRegionDepth + 1> count_at_depth_ = {};
  FaceCacheStats stats_;

  std::uint64_t activation_ = 1;
  /// The keys of this activation's regions that have faces, and whether all are in the BVH.
  std::vector<std::uint64_t> active_;
  bool bvh_has_active_ = true;

  std::vector<BvhNode> nodes_;
  std::vector<std::uint64_t> ids_;
  std::vector<std::span<const BvhNode>> subtrees_;
};

}  // namespace talus::internal
