// Questions about voxel terrain, as release 0.1 declared them.

#include "talus/talus.h"
#include "talus/tests/release/pin.h"

namespace talus::test {
namespace {

using std::int32_t;
using std::optional;
using std::size_t;
using std::span;
using std::uint32_t;
using std::uint64_t;
using std::vector;

static_assert(Comparable<Hit, MoveResult, VoxelBody, Contact>);
static_assert(Copyable<Hits, VoxelBodies, Contacts, Parts, Bvh>);
static_assert(are_bits(MoveFlags::kNone, MoveFlags::kGrounded, MoveFlags::kWall,
                       MoveFlags::kCeiling, MoveFlags::kStuck, MoveFlags::kInvalid,
                       MoveFlags::kNotLoaded));
static_assert(count_up(ListStatus::kComplete, ListStatus::kFull, ListStatus::kInvalid,
                       ListStatus::kNotLoaded));
static_assert(count_up(OverlapStatus::kClear, OverlapStatus::kOverlapping, OverlapStatus::kInvalid,
                       OverlapStatus::kNotLoaded));

constexpr Box kCube = {{0.5F, 0.5F, 0.5F}};
constexpr Path kDown = {{0.5, 2, 0.5}, {0, -4, 0}};

/// A floor of material 7 below y = 0, and `kDown` as a batch of one.
struct VoxelQueries : testing::Test {
  VoxelQueries() {
    terrain.fill_box({{-8, -4, -8}, {8, 0, 8}}, 7);
    from.push_back(kDown.from);
    motion.push_back(kDown.motion);
  }

  VoxelTerrainCollider terrain{VoxelOctree()};
  const VoxelTerrainCollider& reader = terrain;
  Array3<double> from;
  Array3<float> motion;
};

TEST_F(VoxelQueries, Casts) {
  PIN_STRUCT(Path, (from, Point), (motion, Vec3));
  PIN_STRUCT(Hit, (t, float), (inside, bool), (point, Point), (normal, Vec3), (cell, Cell),
             (material, Material));
  PIN(as<optional<Hit>>(cast_ray(reader, kDown))->t == 0.5F);
  PIN(cast_ray(terrain, {{0, 2, 0}, {0, -4, 0}}) && !cast_ray(terrain, {.from = {0, 2, 0}}));
  PIN(as<bool>(ray_is_blocked(reader, {{0, 2, 0}, {0, -4, 0}})));
  PIN(as<optional<Hit>>(cast_shape(reader, kCube, {{0, 2, 0}, {0, -4, 0}}))->t == 0.375F);
  PIN(cast_shape(terrain, Sphere{1}, kDown) && cast_shape(terrain, Capsule{1, 0.5F}, kDown));
}

TEST_F(VoxelQueries, BatchesOfCasts) {
  PIN_STRUCT(PathBatch, (from, Columns3<const double>), (motion, Columns3<const float>));
  PIN_STRUCT(HitBatch, (status, span<HitStatus>), (t, span<float>), (point, Columns3<double>),
             (normal, Columns3<float>), (cell, Columns3<int32_t>), (material, span<Material>));
  PIN_MEMBERS(Hits, (status, vector<HitStatus>), (t, vector<float>), (point, Array3<double>),
              (normal, Array3<float>), (cell, Array3<int32_t>), (material, vector<Material>));
  const PathBatch paths = {from, motion};
  vector<Hits> hits(8, Hits(as<size_t>(paths.size())));
  simd::cast_rays(reader, {from, motion}, hits[0]);
  simd::cast_rays(terrain, paths, {.status = hits[1].status}, {.isa = Isa::kScalar});
  parallel::cast_rays(reader, {.from = from, .motion = motion}, hits[2]);
  parallel::cast_rays(terrain, paths, {hits[3].status}, {Isa::kScalar});
  simd::cast_shapes(reader, {kCube}, {from, motion}, hits[4]);
  simd::cast_shapes(terrain, {.all = kCube}, paths, {hits[5].status}, {Isa::kScalar});
  parallel::cast_shapes(reader, {kCube}, {from, motion}, hits[6]);
  parallel::cast_shapes(terrain, {.all = kCube}, paths, {hits[7].status}, {Isa::kScalar});
  for (const Hits& each : hits) PIN(as<size_t>(each.size()) == 1 && as<optional<Hit>>(each[0]));
  PIN(hits[2][0]->t == 0.5F && hits[6][0]->t == 0.375F);
}

TEST_F(VoxelQueries, Moves) {
  PIN_STRUCT(MoveOptions, (step_height, float), (snap_distance, float),
             (max_slope, float, 0.87266463F), (recovery_voxels, float, 2));
  PIN_STRUCT(MoveResult, (position, Point), (flags, MoveFlags), (ground_material, Material));
  PIN_STRUCT(MoveBatch, (shapes, ShapeBatch), (position, Columns3<double>),
             (motion, Columns3<const float>), (flags, span<MoveFlags>),
             (ground_material, span<Material>));
  PIN(as<MoveResult>(move_shape(reader, kCube, kDown)).ground_material == 7);
  PIN(move_shape(terrain, kCube, {{0, 2, 0}, {0, -4, 0}}, {.step_height = 1}).position.y > 0);

  vector<MoveFlags> flags(1);
  const MoveBatch moves = {{kCube}, from, motion, flags};
  const auto landed = [&] { return has(std::exchange(flags[0], {}), MoveFlags::kGrounded); };
  simd::move_shapes(reader, {{kCube}, from, motion, flags});
  PIN(landed() && as<size_t>(moves.size()) == 1);
  simd::move_shapes(terrain, moves, {.step_height = 1}, {Isa::kScalar});
  PIN(landed());
  parallel::move_shapes(reader, {{kCube}, from, motion, flags});
  PIN(landed());
  parallel::move_shapes(terrain, moves, {}, {Isa::kScalar});
  PIN(landed());
}

TEST_F(VoxelQueries, Steps) {
  PIN_STRUCT(StepOptions, (dt, float, 1.0F / 60), (gravity, Vec3, {0, -9.81F, 0}),
             (move, MoveOptions));
  constexpr MoveOptions kMove = StepOptions().move;
  static_assert(kMove.step_height == 0 && kMove.snap_distance == 0 &&
                kMove.max_slope == 0.87266463F && kMove.recovery_voxels == 2);
  PIN_STRUCT(VoxelBody, (shape, Shape), (position, Point), (velocity, Vec3), (flags, MoveFlags),
             (ground_material, Material));
  PIN_STRUCT(VoxelBodyBatch, (shapes, ShapeBatch), (position, Columns3<double>),
             (velocity, Columns3<float>), (flags, span<MoveFlags>),
             (ground_material, span<Material>));
  PIN_MEMBERS(VoxelBodies, (shape, Shape), (position, Array3<double>), (velocity, Array3<float>),
              (flags, vector<MoveFlags>), (ground_material, vector<Material>));

  VoxelBody body = {kCube, {0, 50, 0}};
  VoxelBodies bodies(1, kCube);
  bodies.set(0, body);
  const VoxelBodyBatch batch = bodies;
  for (int form = 0; form < 2; ++form) {
    step(terrain, body);
    step(terrain, body, {.dt = 1});
  }
  simd::step(terrain, bodies);
  simd::step(terrain, batch, {.dt = 1}, {Isa::kScalar});
  parallel::step(terrain, {{kCube}, bodies.position, bodies.velocity, bodies.flags});
  parallel::step(terrain, bodies, {1}, {Isa::kScalar});
  PIN(std::as_const(bodies)[0].position == body.position && body.velocity.y < -19);
  PIN(as<size_t>(bodies.size()) == 1 && as<size_t>(batch.size()) == 1);
}

TEST_F(VoxelQueries, Overlaps) {
  PIN(as<bool>(shape_overlaps(reader, kCube, {0, 0, 0})));
  vector<OverlapStatus> found(4);
  const ShapeBatch shapes = {Sphere{3}};
  simd::find_overlaps(reader, {Sphere{3}}, from, span(found).subspan(0, 1));
  simd::find_overlaps(terrain, shapes, from, span(found).subspan(1, 1), {Isa::kScalar});
  parallel::find_overlaps(reader, {Sphere{3}}, from, span(found).subspan(2, 1));
  parallel::find_overlaps(terrain, shapes, from, span(found).subspan(3, 1), {Isa::kScalar});
  PIN(found == vector(4, OverlapStatus::kOverlapping));
}

TEST_F(VoxelQueries, Contacts) {
  PIN_STRUCT(Contact, (point, Point), (normal, Vec3), (depth, float), (cell, Cell),
             (material, Material));
  PIN_STRUCT(ContactOptions, (margin, float));
  PIN_STRUCT(ContactBatch, (status, span<ListStatus>), (count, span<uint32_t>),
             (depth, span<float>), (normal, Columns3<float>), (point, Columns3<double>),
             (cell, Columns3<int32_t>), (material, span<Material>));
  PIN_MEMBERS(Contacts, (status, vector<ListStatus>), (count, vector<uint32_t>),
              (depth, vector<float>), (normal, Array3<float>), (point, Array3<double>),
              (cell, Array3<int32_t>), (material, vector<Material>));
  PIN(as<vector<Contact>>(find_contacts(reader, Sphere{3}, {0, 2, 0})).at(0).depth == 1);
  PIN(find_contacts(terrain, Sphere{1}, kDown.from, {.margin = 2}).at(0).depth == -1);

  vector<Contacts> found(4, Contacts(1, 5));
  simd::find_contacts(reader, {Sphere{3}}, from, found[0]);
  simd::find_contacts(terrain, {Sphere{1}}, from, found[1], {.margin = 2}, {Isa::kScalar});
  parallel::find_contacts(reader, {Sphere{3}}, from, found[2]);
  parallel::find_contacts(terrain, {Sphere{1}}, from, found[3], {2}, {Isa::kScalar});
  for (const Contacts& each : found) {
    PIN(as<size_t>(each.size()) == 1 && each.depth.size() == 5);
    PIN(as<Contact>(each.at(0, 0)).material == 7 && each.at(0, 1).material == kAir);
  }
}

TEST_F(VoxelQueries, Hierarchies) {
  using Sides = float[3][16];
  PIN_MEMBERS(BvhNode, (min, Sides), (max, Sides));
  static_assert(BvhNode::kWidth == 16 && offsetof(BvhNode, max) == sizeof(Sides));
  PIN_STRUCT(BvhView, (nodes, span<const BvhNode>), (ids, span<const uint64_t>),
             (subtrees, span<const span<const BvhNode>>), (parts_per_leaf, int, 1),
             (unit, double, 1));
  PIN_STRUCT(AabbBatch, (min, Columns3<const double>), (max, Columns3<const double>));
  PIN_STRUCT(PartBatch, (status, span<ListStatus>), (count, span<uint32_t>), (ids, span<uint64_t>));
  PIN_MEMBERS(Parts, (status, vector<ListStatus>), (count, vector<uint32_t>),
              (ids, vector<uint64_t>));

  const vector<Aabb> boxes = {{{0, 0, 0}, {1, 3, 1}}};
  const vector<uint64_t> ids = {9};
  const Bvh trees[] = {{boxes, ids}, {boxes, ids, 0.5}, {}};
  const BvhView view = as<BvhView>(trees[0].view());
  PIN(view.unit == 1 && trees[1].view().unit == 0.5 && trees[2].view().ids.empty());
  PIN(as<size_t>(trees[0].memory_bytes()) > 0);
  PIN(as<vector<uint64_t>>(find_parts(view, {{0, 0, 0}, {1, 1, 1}})) == ids);
  PIN(as<vector<uint64_t>>(find_parts_on_ray(view, {{0.5, 5, 0.5}, {0, -4, 0}})) == ids);

  const AabbBatch points = {from, from};
  vector<Parts> found(8, Parts(as<size_t>(points.size()), 5));
  simd::find_parts(view, {from, from}, found[0]);
  simd::find_parts(view, points, found[1], {Isa::kScalar});
  parallel::find_parts(view, {from, from}, found[2]);
  parallel::find_parts(view, points, found[3], {Isa::kScalar});
  simd::find_parts_on_rays(view, {from, motion}, found[4]);
  simd::find_parts_on_rays(view, {from, motion}, found[5], {Isa::kScalar});
  parallel::find_parts_on_rays(view, {from, motion}, found[6]);
  parallel::find_parts_on_rays(view, {from, motion}, found[7], {Isa::kScalar});
  for (const Parts& each : found) {
    PIN(as<size_t>(each.size()) == 1 && each.ids.size() == 5);
    PIN(as<span<const uint64_t>>(each[0]).size() == 1 && each[0][0] == 9);
  }
}

}  // namespace
}  // namespace talus::test
