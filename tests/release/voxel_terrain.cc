// Making, changing and meshing voxel terrain, as release 0.1 declared it.

#include "talus/talus.h"
#include "talus/tests/release/pin.h"

namespace talus::test {
namespace {

using std::optional;
using std::size_t;
using std::span;
using std::uint64_t;
using std::vector;

static_assert(kChunkSize == 32 && kMaxRegionDepth == 15 && kMaxRegionTriangles == 4096);
static_assert(kMaxOctreeDepth >= 18 && kMaxChunksAtOnce >= 65'536);
static_assert(Comparable<FaceInfo, RegionBounds, RegionId> && std::totally_ordered<TerrainPartId>);
static_assert(Copyable<VoxelOctree, RegionCollisionData, ActiveRegionTracker, VoxelEdit>);
static_assert(MoveWithoutThrowing<VoxelOctree, VoxelTerrainCollider>);
static_assert(count_up(FaceDirection::kLeft, FaceDirection::kRight, FaceDirection::kBottom,
                       FaceDirection::kTop, FaceDirection::kBack, FaceDirection::kFront));
static_assert(axis_of(FaceDirection::kBack) == 2 && sign_of(FaceDirection::kBack) == -1);
static_assert(count_up(ShapeType::kCustom));

constexpr CellBox kVoxel = {{0, 0, 0}, {1, 1, 1}};
constexpr CellBox kChunk = {{0, 0, 0}, {32, 32, 32}};
constexpr Aabb kAround = {{-1, -1, -1}, {2, 2, 2}};

/// A world of edge 32 with `kVoxel` in it, in the region `kRegion`.
VoxelOctree one_voxel() {
  VoxelOctree octree({.depth = 5});
  octree.fill_box(kVoxel, 7);
  return octree;
}

constexpr RegionId kRegion = {{1, 1, 1}, 1};

TEST(VoxelTerrain, Options) {
  PIN_STRUCT(OctreeOptions, (depth, int, 18), (non_solid_materials, vector<Material>),
             (memory_limit, size_t, size_t{2} << 30));
  PIN_STRUCT(ColliderOptions, (voxel_size, optional<double>), (world_size, optional<double>),
             (region_depth, optional<int>), (cache_budget, size_t, 64 << 20));
  PIN_STRUCT(StreamOptions, (fill, std::function<void(const CellBox&, span<Material>)>),
             (store, std::function<void(const CellBox&, span<const Material>)>),
             (bounds, optional<CellBox>), (memory_budget, size_t, 256 << 20));
}

TEST(VoxelTerrain, Edits) {
  PIN_STRUCT(PointEdit, (cell, Cell), (material, Material));
  PIN_STRUCT(BoxEdit, (box, CellBox), (material, Material));
  PIN_STRUCT(SphereEdit, (centre, Point), (radius, double), (material, Material));
  static_assert(VoxelEdit(PointEdit{}).index() == 0 && VoxelEdit(BoxEdit{}).index() == 1 &&
                VoxelEdit(SphereEdit{}).index() == 2);
  const vector<VoxelEdit> edits = {PointEdit{{0, 0, 0}, 4}, BoxEdit{kVoxel, 5}};
  const auto edit = [&](auto& world) {
    PIN(as<CellBox>(world.set({0, 0, 0}, 1)) == kVoxel);
    PIN(as<CellBox>(world.fill_box({{0, 0, 0}, {1, 1, 1}}, 2)) == kVoxel);
    PIN(as<CellBox>(world.fill_sphere({0.5, 0.5, 0.5}, 0.25, 3)) == kVoxel);
    PIN(as<CellBox>(world.apply(edits)) == kVoxel);
  };
  VoxelOctree octree;
  edit(octree);
  VoxelTerrainCollider terrain(octree);
  edit(terrain);
  PIN(as<CellBox>(parallel::apply(terrain, span(edits).first(1))) == kVoxel);
  parallel::apply_lazily(terrain, edits);
  PIN(terrain.octree().material_at({0, 0, 0}) == 5);
}

TEST(VoxelTerrain, Octree) {
  VoxelOctree octree({5, {9}, 1 << 24});
  const vector<Material> materials = {1, 9};
  const vector<Cell> cells = {{0, 1, 0}, {1, 1, 0}};
  const vector<std::int32_t> heights = {1, 2};
  PIN(as<CellBox>(octree.load_dense({{0, 0, 0}, {2, 1, 1}}, materials)).max == Cell{2, 1, 1});
  PIN(as<CellBox>(octree.load_cells(cells, materials)).max == Cell{2, 2, 1});
  PIN(as<CellBox>(octree.load_height_map({4, 0, 0}, 2, heights, 3)).max == Cell{6, 2, 1});

  const VoxelOctree& world = octree;
  PIN(as<Material>(world.material_at({1, 0, 0})) == 9 && !as<bool>(world.is_solid(9)));
  PIN(as<bool>(world.is_solid_at({0, 0, 0})) && as<int>(world.depth()) == 5);
  PIN(as<CellBox>(world.world_cells()).min == Cell{-16, -16, -16});
  PIN(as<CellBox>(world.solid_bounds()) == CellBox{{0, 0, 0}, {6, 2, 1}});
  PIN(as<uint64_t>(world.solid_count()) == 5 && as<size_t>(world.memory_bytes()) > 0);
  PIN(VoxelOctree().depth() == 18);
}

TEST(VoxelTerrain, Collider) {
  PIN_STRUCT(MassProperties, (mass, double), (centre, Point));
  PIN_STRUCT(BoundingSphere, (centre, Point), (radius, double));
  const VoxelTerrainCollider terrain(one_voxel(), {.voxel_size = 0.5, .region_depth = 2});
  PIN(as<double>(terrain.voxel_size()) == 0.5 && as<double>(terrain.world_size()) == 16);
  PIN(as<int>(terrain.region_depth()) == 2 && as<size_t>(terrain.memory_bytes()) > 0);
  PIN(as<const VoxelOctree&>(terrain.octree()).solid_count() == 1);
  PIN(as<uint64_t>(terrain.exposed_area()) == 6);
  PIN(as<Aabb>(terrain.compute_local_aabb()).max == Point{8, 8, 8});
  PIN(as<BoundingSphere>(terrain.compute_local_bounding_sphere()).radius > 13);
  PIN(as<ShapeType>(VoxelTerrainCollider::shape_type()) == ShapeType::kCustom);
  PIN(as<MassProperties>(VoxelTerrainCollider::mass_properties()).mass == 0);

  VoxelTerrainCollider plain(one_voxel());
  PIN(plain.voxel_size() == 1 && plain.region_depth() == 1);
  const VoxelTerrainRef references[] = {terrain, plain};
  PIN(&as<const VoxelTerrainCollider&>(references[1].get()) == &plain);
}

/// A host's own shape.
struct OnePart {
  using Part = Sphere;
  using PartId = uint64_t;
  void map_part_at(PartId, FunctionRef<void(const Part&)>) const {}
  BvhView bvh() const { return {}; }
};

static_assert(CompositeShape<OnePart> && CompositeShape<VoxelTerrainCollider>);
static_assert(std::same_as<VoxelTerrainCollider::Part, Triangle>);
static_assert(std::same_as<VoxelTerrainCollider::PartId, TerrainPartId>);

TEST(VoxelTerrain, Regions) {
  PIN_STRUCT(RegionBounds, (pos, Cell), (depth, int), (size, Cell, {1, 1, 1}));
  PIN_STRUCT(RegionId, (pos, Cell), (depth, int));
  static_assert(as<RegionBounds>(kRegion.bounds()).pos == kRegion.pos);
  PIN(as<Aabb>(kRegion.local_aabb()).min.x == 0.5 && as<Aabb>(kRegion.world_aabb(32)).max.x == 16);
  PIN(as<vector<RegionId>>(regions_under({{1, 1, 1}, {2, 2, 2}}, 32.0, 1)) == vector{kRegion});

  constexpr TerrainPartId kId({{1, 2, 3}, 4}, 5);
  static_assert(as<uint64_t>(kId.bits()) == 0x4'0001'0002'0003'005);
  static_assert(TerrainPartId(kId.bits()) == kId && TerrainPartId().bits() == 0);
  static_assert(as<RegionId>(kId.region()) == RegionId{{1, 2, 3}, 4});
  static_assert(kId.triangle_idx() == 5 && kId.face_idx() == 2 && kId.triangle_in_face() == 1);
}

TEST(VoxelTerrain, Faces) {
  using Extents = std::array<double, 2>;
  PIN_STRUCT(FaceInfo, (direction, FaceDirection, FaceDirection::kTop), (material, Material),
             (position, Point), (size, Extents));
  const VoxelOctree octree = one_voxel();
  int faces = 0;
  octree.visit_faces_in_region({{1, 1, 1}, 1}, [&](const FaceInfo&) { ++faces; });
  PIN(faces == 6);

  const RegionCollisionData data =
      as<optional<RegionCollisionData>>(RegionCollisionData::extract(octree, kRegion, 32)).value();
  PIN(as<const RegionId&>(data.id()) == kRegion && as<Aabb>(data.aabb()).max.x == 16);
  PIN(as<int>(data.face_count()) == 6 && as<int>(data.triangle_count()) == 12);
  const FaceInfo face = as<FaceInfo>(data.face(0));
  PIN(as<std::array<Triangle, 2>>(face.triangles(32))[1] == as<Triangle>(data.triangle(1)));
  PIN(as<Aabb>(data.triangle_aabb(1)) == data.triangle(1).aabb());
  PIN(as<uint64_t>(data.area()) == 6 && as<size_t>(data.memory_bytes()) > 0);
}

TEST(VoxelTerrain, FaceCache) {
  PIN_STRUCT(FaceCacheStats, (cached_regions, size_t), (cached_bytes, size_t),
             (active_triangles, size_t), (regions_built, uint64_t));
  VoxelTerrainCollider terrain(one_voxel());
  const VoxelTerrainCollider& reader = terrain;
  const vector<Aabb> bodies = {kAround};
  const auto drop_cache = [&] {
    PIN(as<FaceCacheStats>(reader.cache_stats()).active_triangles == 12);
    PIN(as<const RegionCollisionData*>(reader.cached_region(kRegion)) != nullptr);
    terrain.on_terrain_modified(kRegion);
    PIN(reader.cached_region(kRegion) == nullptr);
  };
  PIN(as<bool>(terrain.activate_around(bodies, 1.0)));
  drop_cache();
  PIN(as<bool>(parallel::activate_around(terrain, bodies, 1.0)));
  drop_cache();
  parallel::update_triangle_bvh(terrain, kAround);
  drop_cache();
  PIN(as<uint64_t>(reader.terrain_version()) == 3);

  terrain.update_triangle_bvh({{-1, -1, -1}, {2, 2, 2}});
  int mapped = 0;
  const auto visit = [&](TerrainPartId id, const Triangle& triangle) {
    reader.map_part_at(id, [&](const Triangle& part) { mapped += part == triangle ? 1 : 0; });
  };
  reader.visit_triangles(kAround, visit);
  terrain.visit_triangles(kAround, visit);
  PIN(mapped == 24 && find_parts(as<BvhView>(reader.bvh()), kAround).size() == 12);
  PIN(find_parts(as<BvhView>(terrain.region_bvh()), kAround).size() == 1);

  ActiveRegionTracker tracker(2.0);
  PIN(as<optional<Aabb>>(tracker.update(bodies))->max == Point{4, 4, 4});
  PIN(as<const optional<Aabb>&>(std::as_const(tracker).stored_box()).has_value());
  tracker.reset();
  PIN(!tracker.stored_box());
}

TEST(VoxelTerrain, Streams) {
  PIN_STRUCT(StreamStats, (loaded_chunks, size_t), (loaded_bytes, size_t), (kept_chunks, size_t),
             (kept_bytes, size_t), (chunks_loaded, uint64_t), (chunks_evicted, uint64_t));
  int stored = 0;
  const StreamOptions stream = {[](const CellBox&, span<Material> voxels) { voxels[0] = 1; },
                                [&](const CellBox&, span<const Material>) { ++stored; }, kChunk};
  VoxelTerrainCollider terrain(stream, {.depth = 8}, {.voxel_size = 2});
  const VoxelTerrainCollider& reader = terrain;
  PIN(as<optional<CellBox>>(reader.streamed_bounds()) == kChunk && reader.world_size() == 512);
  PIN(!as<bool>(reader.is_loaded(kVoxel)));
  terrain.preload(kVoxel);
  PIN(as<StreamStats>(reader.stream_stats()).loaded_chunks == 1);

  terrain.restore_chunk(kChunk, vector<Material>(32 * 32 * 32, 3));
  int edited = 0;
  reader.visit_edited_chunks([&](const CellBox& chunk, span<const Material> voxels) {
    edited += chunk == kChunk && voxels[5] == 3 ? 1 : 0;
  });
  terrain.flush();
  PIN(edited == 1 && stored == 1);

  VoxelTerrainCollider plain(stream);
  parallel::preload(plain, kVoxel);
  PIN(plain.is_loaded(kVoxel) && plain.world_size() == 1 << 18);
}

TEST(VoxelTerrain, Scenes) {
  PIN(as<VoxelOctree>(make_hills()).solid_bounds().min == Cell{-256, 0, -256});
  PIN(as<VoxelOctree>(make_building()).solid_count() > 0);
  PIN(as<StreamOptions>(make_endless()).fill);
  PIN(as<Palette>(scene_palette())[1] != Color{});
}

}  // namespace
}  // namespace talus::test
