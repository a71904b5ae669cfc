#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"
#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/face.h"
#include "talus/core/voxel/region.h"

namespace talus {

namespace internal {
struct Access;
class VoxelStore;
}  // namespace internal

/// The largest world is 262,144 voxels an edge.
inline constexpr int kMaxOctreeDepth = 18;

struct OctreeOptions {
  /// The world has 2^depth voxels an edge, centred on the origin. From 1 to `kMaxOctreeDepth`.
  /// Memory follows the surface in use, not the depth.
  int depth = kMaxOctreeDepth;

  /// Materials that are stored, but count as air for collision: water, say.
  std::vector<Material> non_solid_materials = {};

  /// An edit or load that would take the voxels past this many bytes is refused. Each fork has the
  /// limit to itself, and what it shares counts as its own.
  std::size_t memory_limit = std::size_t{2} << 30;
};

/// The voxels of a world: a sparse octree whose leaves are 4x4x4 bit masks.
///
/// Whatever an edit or load puts outside the world is dropped. One that is refused throws `Error`
/// and changes nothing. Each returns a box around the cells it changed, empty if it changed none.
///
/// Any number of threads may make `const` calls at once. Other calls need the octree to themselves.
class VoxelOctree {
 public:
  /// A world of air. Throws `Error` if an option is out of range.
  explicit VoxelOctree(const OctreeOptions& options = {});
  /// A copy shares nothing. `VoxelTerrainCollider::fork` is far cheaper.
  VoxelOctree(const VoxelOctree& other);
  VoxelOctree(VoxelOctree&& other) noexcept;
  VoxelOctree& operator=(const VoxelOctree& other);
  VoxelOctree& operator=(VoxelOctree&& other) noexcept;
  ~VoxelOctree();

  CellBox set(const Cell& cell, Material material);
  CellBox fill_box(const CellBox& box, Material material);

  /// Fills the voxels whose centres are within `radius` of `centre`. Both are in voxels, and within
  /// 1e12; the radius is not negative.
  CellBox fill_sphere(const Point& centre, double radius, Material material);

  /// Applies the edits in order. If one is refused, none is applied.
  CellBox apply(std::span<const VoxelEdit> edits);
  CellBox apply(std::span<const VoxelEdit> edits, const EditOptions& options);

  /// Replaces the voxels of `box` with as many `materials`: x runs fastest, then y, then z.
  CellBox load_dense(const CellBox& box, std::span<const Material> materials);

  /// Gives each cell the material at the same index of an equally long list. Of two for one cell,
  /// the later wins.
  CellBox load_cells(std::span<const Cell> cells, std::span<const Material> materials);

  /// Raises columns of `material` from `origin`. `heights` is rows of `width` along x, one for each
  /// z. A height counts voxels, from 0 up, and the voxels above it stay as they are.
  CellBox load_height_map(const Cell& origin, int width, std::span<const std::int32_t> heights,
                          Material material);

  /// Copies each cell of `source`, which may be this octree, to that cell plus `offset`. Throws
  /// `Error` if `source` is of a streamed world, and those cells are not loaded.
  CellBox paste(const VoxelOctree& source, const Cell& offset, const PasteOptions& options = {});

  /// Reads `box` into as many `materials`, in the order of `load_dense`.
  void read_dense(const CellBox& box, std::span<Material> materials) const;

  /// `kAir` outside the world.
  Material material_at(const Cell& cell) const;

  /// Whether queries collide with a material, or with a voxel.
  bool is_solid(Material material) const;
  bool is_solid_at(const Cell& cell) const;

  /// Visits the exposed faces of the solid voxels in `bounds`, merged into rectangles that cover
  /// that surface once. Throws `Error` if the bounds leave the world or are finer than its voxels.
  /// `visit` must make only `const` calls.
  void visit_faces_in_region(const RegionBounds& bounds,
                             FunctionRef<void(const FaceInfo&)> visit) const;

  int depth() const;

  /// Every cell of the world.
  CellBox world_cells() const;

  /// The smallest box around the solid voxels; empty if there are none. It walks the tree.
  CellBox solid_bounds() const;

  /// The number of solid voxels. It walks the tree.
  std::uint64_t solid_count() const;

  /// The bytes held. Those of a collider are held together with its forks and snapshots.
  std::size_t memory_bytes() const;

 private:
  friend struct internal::Access;

  explicit VoxelOctree(std::unique_ptr<internal::VoxelStore> store);

  std::unique_ptr<internal::VoxelStore> store_;
};

}  // namespace talus
