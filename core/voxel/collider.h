#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/composite_shape.h"
#include "talus/core/voxel/octree.h"
#include "talus/core/voxel/region_data.h"
#include "talus/core/voxel/stream.h"
#include "talus/core/voxel/up_axis.h"

namespace talus {

namespace internal {
struct Access;
struct ColliderState;
}  // namespace internal

class VoxelTerrainCollider;

/// A world that never changes. Pass `*snapshot` to any query.
using VoxelSnapshot = std::shared_ptr<const VoxelTerrainCollider>;

struct ColliderOptions {
  /// The edge of a voxel in world units, from 1e-6 to 1e6; or the edge of the world, which is
  /// 2^depth times that. Give at most one. With neither, voxels have an edge of 1.
  std::optional<double> voxel_size = {};
  std::optional<double> world_size = {};

  /// Faces are cached in regions of this depth: from 0 to the octree's, and at most
  /// `kMaxRegionDepth`. By default a region is 16 voxels an edge.
  std::optional<int> region_depth = {};

  /// Past this many bytes, the cache drops the regions that have been inactive longest. On a
  /// streamed world it has at most a quarter of the `memory_budget`.
  std::size_t cache_budget = std::size_t{64} << 20;

  /// Ground faces this way, and capsules and pictures stand along it. It turns no voxel.
  UpAxis up = UpAxis::kY;

  /// Where cell (0, 0, 0) starts, in world units: within 1e9 voxels of zero on each axis.
  Point origin = {};
};

/// Voxel terrain, ready for queries. An edit is seen by the very next one.
///
/// Rays, casts and movement read the voxels. Triangles and contacts come from a cache of faces,
/// which activation fills. A region that is not cached makes a spatial query slower, never
/// different.
///
/// A streamed world holds only some of its voxels. Calls that are not `const` load what they need,
/// and may evict the rest. One that needs more than `kMaxChunksAtOnce` throws `Error`. An exception
/// from the host's functions reaches the caller, and leaves the terrain usable.
///
/// Any number of threads may make `const` calls at once. Other calls need the terrain to
/// themselves.
class VoxelTerrainCollider {
 public:
  using Part = Triangle;
  using PartId = TerrainPartId;

  /// Throws `Error` if an option is out of range.
  explicit VoxelTerrainCollider(VoxelOctree octree, const ColliderOptions& options = {});
  /// A streamed world, with nothing loaded yet. It also throws if there is no `fill`, or if regions
  /// would be wider than a chunk.
  explicit VoxelTerrainCollider(StreamOptions stream, const OctreeOptions& voxels = {},
                                const ColliderOptions& options = {});

  VoxelTerrainCollider(VoxelTerrainCollider&& other) noexcept;
  VoxelTerrainCollider& operator=(VoxelTerrainCollider&& other) noexcept;
  ~VoxelTerrainCollider();

  /// The world as it is now, with its active regions. Any threads may query it, with no locks,
  /// whatever becomes of this one. What a streamed world has not loaded stays not loaded.
  VoxelSnapshot snapshot() const;

  /// A world that shares each chunk with this one until either changes it. The two may be used on
  /// different threads at once. It has no regions cached. A streamed fork loads for itself, through
  /// the same `fill`. Throws `Error` if there is a `store`, to which both would write.
  VoxelTerrainCollider fork() const;

  /// Takes the voxels of a snapshot, or of any other world, as a fork would. Returns a box around
  /// the chunks that may have changed. Throws `Error` if the two differ in depth, voxel size, frame
  /// or non-solid materials; if either is streamed, and they do not come from one terrain; or if
  /// there is a `store`, which may have taken later edits.
  CellBox restore(const VoxelTerrainCollider& snapshot);

  /// The edits of `VoxelOctree`, except that spheres are in world units. One that changes anything
  /// does what `on_terrain_modified` does, for every region whose faces may have changed.
  CellBox set(const Cell& cell, Material material);
  CellBox fill_box(const CellBox& box, Material material);
  CellBox fill_sphere(const Point& centre, double radius, Material material);
  CellBox apply(std::span<const VoxelEdit> edits);
  CellBox apply(std::span<const VoxelEdit> edits, const EditOptions& options);
  CellBox load_dense(const CellBox& box, std::span<const Material> materials);
  CellBox paste(const VoxelOctree& source, const Cell& offset, const PasteOptions& options = {});

  /// The octree's call. It also throws `Error` if the box reaches a chunk that is not loaded.
  void read_dense(const CellBox& box, std::span<Material> materials) const;

  /// Drops whatever overlaps `region` from the cache and the triangle BVH, and raises
  /// `terrain_version`. Throws `Error` if the region is outside the world or smaller than a voxel.
  void on_terrain_modified(const RegionId& region);
  std::uint64_t terrain_version() const;

  /// Makes the regions under `box`, in world units, the active ones: those that are missing are
  /// built, and the triangle BVH holds their triangles and no others. talus/parallel/voxel/faces.h
  /// has a threaded form. Throws `Error` if the box is inside out or has a NaN.
  void update_triangle_bvh(const Aabb& box);

  /// Returns false, and leaves them be, while the regions that each body touches are active.
  /// Otherwise it makes those within `margin` world units of a body the active ones. Either way, a
  /// streamed world loads that far. A box that is inside out or not finite is ignored. Throws
  /// `Error` if the margin is negative or not finite.
  bool activate_around(std::span<const Aabb> bodies, double margin);

  /// Visits each triangle whose own box overlaps or touches `box`, in world units, whether its
  /// region is cached or not. Throws `Error` if the box is inside out or has a NaN; the `const`
  /// form also if it is near a chunk that is not loaded. `visit` must make only `const` calls.
  void visit_triangles(const Aabb& box,
                       FunctionRef<void(TerrainPartId, const Triangle&)> visit) const;
  void visit_triangles(const Aabb& box, FunctionRef<void(TerrainPartId, const Triangle&)> visit);

  /// Hands `callback` a triangle in world units, if its region is cached and has it.
  void map_part_at(TerrainPartId id, FunctionRef<void(const Triangle&)> callback) const;

  /// The triangle BVH. The view is valid until the next call that is not `const`.
  BvhView bvh() const;

  /// The region BVH, over all the regions that hold solid. Uniform space is one region at its own
  /// depth. Its ids are `TerrainPartId`s of triangle 0. It is built here, if an edit has made it
  /// stale, and the view is valid until the next edit. In a streamed world it covers what is
  /// loaded, until that changes.
  BvhView region_bvh();

  /// Null unless it is cached. The pointer is valid until the next call that is not `const`.
  const RegionCollisionData* cached_region(const RegionId& region) const;
  FaceCacheStats cache_stats() const;

  /// The area of the whole surface, in voxel faces, summed region by region. In a streamed world,
  /// of what is loaded, as if the rest were air.
  std::uint64_t exposed_area() const;

  /// The world's cube, and a sphere around it.
  Aabb compute_local_aabb() const;
  BoundingSphere compute_local_bounding_sphere() const;
  /// For an engine: a shape of its own kind, which never moves.
  static ShapeType shape_type() { return ShapeType::kCustom; }
  static MassProperties mass_properties() { return {}; }

  /// Outside these cells a streamed world starts as air. Nothing if the world is not streamed.
  std::optional<CellBox> streamed_bounds() const;
  /// Zeros if it is not.
  StreamStats stream_stats() const;

  /// Loads the chunks of a streamed world that `cells` reach, for `const` calls to read. They stay
  /// until the next call that is not `const`. talus/parallel/voxel/edits.h has a threaded form.
  void preload(const CellBox& cells);
  /// Always true if the world is not streamed.
  bool is_loaded(const CellBox& cells) const;

  /// Hands a streamed world's `store` every edited chunk that it has not taken yet. Throws `Error`
  /// if there is no `store`.
  void flush();

  /// Visits the edited chunks of a streamed world that its `store` has not taken in their present
  /// state, in an order that depends only on where they are. Voxels are as `fill` orders them.
  /// It calls `fill` for a chunk whose edits have been waiting for it to load.
  void visit_edited_chunks(
      FunctionRef<void(const CellBox& chunk, std::span<const Material> voxels)> visit) const;

  /// Replaces a whole chunk of a streamed world, as an edit would, and loads nothing. Throws
  /// `Error` unless the world is streamed, and these are a chunk of it and its voxels.
  void restore_chunk(const CellBox& chunk, std::span<const Material> voxels);

  /// Of a streamed world, this has what is loaded, and the rest reads as air.
  const VoxelOctree& octree() const;
  /// Edges, in world units.
  double world_size() const;
  double voxel_size() const;
  int region_depth() const;
  UpAxis up() const;
  Point origin() const;

  /// The bytes held, caches included. It holds the voxels of its forks and snapshots together with
  /// them, so each of those counts all.
  std::size_t memory_bytes() const;

 private:
  friend struct internal::Access;

  explicit VoxelTerrainCollider(std::unique_ptr<internal::ColliderState> state);

  std::unique_ptr<internal::ColliderState> state_;
};

static_assert(CompositeShape<VoxelTerrainCollider>);

}  // namespace talus
