// What voxels and tiles share, as release 0.1 declared it.

#include <stdexcept>

#include "talus/talus.h"
#include "talus/tests/release/pin.h"

namespace talus::test {
namespace {

using std::size_t;
using std::span;
using std::vector;

static_assert(std::same_as<Material, std::uint8_t> && kAir == 0);
static_assert(std::same_as<Point, Vector3<double>> && std::same_as<Vec3, Vector3<float>>);
static_assert(std::same_as<Cell, Vector3<std::int32_t>> && std::same_as<Vec2, Vector2<float>>);
static_assert(std::same_as<Cell2, Vector2<std::int32_t>>);
static_assert(std::same_as<Palette, std::array<Color, 256>> && kMaxImageEdge >= 16384);
static_assert(Comparable<Aabb, CellBox, CellBox2, Shape, Triangle, Color, Image>);
static_assert(Copyable<Array3<float>, Array2<float>, Image, FunctionRef<void()>, Error>);
static_assert(count_up(HitStatus::kMiss, HitStatus::kHit, HitStatus::kInside, HitStatus::kInvalid,
                       HitStatus::kNotLoaded));
static_assert(count_up(Isa::kScalar, Isa::kSse2, Isa::kAvx2, Isa::kAvx512, Isa::kNeon));
static_assert(count_up(TerrainKind::kVoxels, TerrainKind::kTiles));
static_assert(has(Buttons::kLeft | Buttons::kJump, Buttons::kJump | Buttons::kDown));
static_assert(!has(MoveFlags::kWall | MoveFlags::kStuck, MoveFlags::kGrounded));

TEST(Common, Vectors) {
  PIN_STRUCT(Point, (x, double), (y, double), (z, double));
  PIN_STRUCT(Vec2, (x, float), (y, float));
  static_assert(Cell{1, 2, 3} + Cell{2, 2, 2} * 2 - -Cell{0, 0, 1} == Cell{5, 6, 8});
  static_assert(Cell2{1, 2} + Cell2{2, 2} * 2 - -Cell2{0, 1} == Cell2{5, 7});
  static_assert(as<Cell>(vector_cast<int>(Point{1.5, -2.5, 3})) == Cell{1, -2, 3});
  static_assert(as<Vec2>(vector_cast<float>(Cell2{1, 2})) == Vec2{1, 2});
  Vec3 vector;
  as<float&>(vector[2]) = 7;
  PIN(as<const float&>(std::as_const(vector)[2]) == 7 && vector.z == 7);
}

TEST(Common, Boxes) {
  PIN_STRUCT(Aabb, (min, Point), (max, Point));
  PIN_STRUCT(CellBox, (min, Cell), (max, Cell));
  PIN_STRUCT(CellBox2, (min, Cell2), (max, Cell2));
  constexpr CellBox kBox = {{0, 0, 0}, {2, 2, 2}};
  static_assert(!kBox.empty() && kBox.contains({1, 1, 1}) && !kBox.contains(kBox.max));
  static_assert(intersect(kBox, {{1, 1, 1}, {3, 3, 3}}) == CellBox{{1, 1, 1}, {2, 2, 2}});
  static_assert(join(kBox, {{1, 1, 1}, {3, 3, 3}}) == CellBox{{0, 0, 0}, {3, 3, 3}});
  constexpr CellBox2 kFlat = {{0, 0}, {2, 3}};
  static_assert(!kFlat.empty() && kFlat.contains({1, 1}) && !kFlat.contains(kFlat.max));
  static_assert(as<int>(kFlat.width()) == 2 && as<int>(kFlat.height()) == 3);
  static_assert(intersect(kFlat, {{1, 1}, {4, 4}}) == CellBox2{{1, 1}, {2, 3}});
  static_assert(join(kFlat, {{1, 1}, {4, 4}}) == CellBox2{{0, 0}, {4, 4}});
}

TEST(Common, Columns) {
  PIN_STRUCT(Columns3<float>, (x, span<float>), (y, span<float>), (z, span<float>));
  PIN_MEMBERS(Array3<float>, (x, vector<float>), (y, vector<float>), (z, vector<float>));
  static_assert(std::same_as<Columns3<const float>::Value, Vec3>);
  Array3<float> owner(2);
  owner.push_back({1, 2, 3});
  owner.set(0, {4, 5, 6});
  const Columns3<float> view = owner;
  view.set(1, {7, 8, 9});
  const Columns3<const float> readers[] = {view, std::as_const(owner)};
  PIN(as<size_t>(owner.size()) == 3 && Array3<float>().size() == 0 && owner[1] == Vec3{7, 8, 9});
  PIN(as<size_t>(view.size()) == 3 && !view.empty());
  PIN(readers[0][0] == Vec3{4, 5, 6} && readers[1][2] == Vec3{1, 2, 3});
}

TEST(Common, ColumnsInThePlane) {
  PIN_STRUCT(Columns2<float>, (x, span<float>), (y, span<float>));
  PIN_MEMBERS(Array2<float>, (x, vector<float>), (y, vector<float>));
  static_assert(std::same_as<Columns2<const float>::Value, Vec2>);
  Array2<float> owner(1);
  owner.push_back({1, 2});
  owner.set(0, {4, 5});
  const Columns2<const float> reader = std::as_const(owner);
  PIN(as<size_t>(owner.size()) == 2 && Array2<float>().size() == 0 && reader[0] == Vec2{4, 5});
  const Columns2<float> view = owner;
  view.set(0, {7, 8});
  PIN(as<size_t>(view.size()) == 2 && !view.empty() && owner[0] == Vec2{7, 8});
  PIN(Columns2<const float>(view)[1] == Vec2{1, 2});
}

TEST(Common, Shapes) {
  PIN_STRUCT(Box, (half_extents, Vec3));
  PIN_STRUCT(Sphere, (radius, float));
  PIN_STRUCT(Capsule, (radius, float), (half_height, float));
  PIN_MEMBERS(Shape, (half_extents, Vec3), (radius, float));
  PIN_STRUCT(ShapeBatch, (all, Shape), (half_extents, Columns3<const float>),
             (radius, span<const float>));
  constexpr Shape kShapes[] = {{}, Box{{1, 2, 3}}, Sphere{4}, Capsule{5, 6}};
  static_assert(kShapes[0].half_extents == Vec3{} && kShapes[0].radius == 0);
  static_assert(kShapes[1].half_extents == Vec3{1, 2, 3} && kShapes[2].radius == 4);
  static_assert(kShapes[3].half_extents == Vec3{0, 6, 0} && kShapes[3].radius == 5);

  using Corners = std::array<Point, 3>;
  PIN_STRUCT(Triangle, (vertices, Corners));
  const Triangle triangle = {{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}}};
  PIN(as<Vec3>(triangle.normal()) == Vec3{0, 0, 1});
  PIN(as<Aabb>(triangle.aabb()).max == Point{1, 2, 0});
}

TEST(Common, ErrorsAndCallbacks) {
  static_assert(std::derived_from<Error, std::runtime_error>);
  PIN(Error("cause").what() == std::string(Error(std::string("cause")).what()));
  const auto twice = [](int number) { return 2 * number; };
  const FunctionRef<int(int)> reference = twice;
  PIN(as<int>(reference(4)) == 8);
}

TEST(Common, InstructionSets) {
  PIN_STRUCT(BatchOptions, (isa, Isa, best_isa()));
  PIN(as<span<const Isa>>(supported_isas()).back() == as<Isa>(best_isa()));
  PIN(as<Isa>(parse_isa("scalar")) == Isa::kScalar);
  std::string names;
  for (const Isa isa : {Isa::kScalar, Isa::kSse2, Isa::kAvx2, Isa::kAvx512, Isa::kNeon}) {
    names.append(as<std::string_view>(isa_name(isa))).append(" ");
  }
  PIN(names == "scalar sse2 avx2 avx512 neon ");
}

}  // namespace
}  // namespace talus::test
