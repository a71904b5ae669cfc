// Overlaps and contacts in all three forms.
#include "talus/core/voxel/contacts.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus {
namespace {

constexpr Aabb kEverywhere = {{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};
constexpr Vec3 kUp = {0, 1, 0};
constexpr Box kCrate = {{0.3F, 0.9F, 0.3F}};
constexpr Sphere kBall = {0.3F};
constexpr Capsule kPerson = {0.3F, 0.6F};

VoxelTerrainCollider terrain_of(std::initializer_list<CellBox> boxes, double voxel = 1) {
  VoxelTerrainCollider terrain(VoxelOctree(), {.voxel_size = voxel});
  for (const CellBox& box : boxes) terrain.fill_box(box, 1);
  return terrain;
}

constexpr CellBox kFloor = {{-40, -1, -40}, {40, 0, 40}};

void expect_all(const std::vector<Contact>& contacts, std::size_t count, const Vec3& normal,
                double depth) {
  EXPECT_EQ(contacts.size(), count);
  for (const Contact& contact : contacts) {
    for (int axis = 0; axis < 3; ++axis) EXPECT_NEAR(contact.normal[axis], normal[axis], 1e-5);
    EXPECT_NEAR(contact.depth, depth, 1e-5);
  }
}

double length(const Point& v) { return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z); }

/// How far a shape is from a cell, or minus how far it is into it.
double gap_to_cell(const Shape& shape, const Point& at, const Cell& cell) {
  Point gap;
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] = std::abs(cell[axis] + 0.5 - at[axis]) - 0.5 - shape.half_extents[axis];
  }
  const double outside = length({std::max(gap.x, 0.0), std::max(gap.y, 0.0), std::max(gap.z, 0.0)});
  return (outside > 0 ? outside : std::max({gap.x, gap.y, gap.z})) - shape.radius;
}

/// The oracle: the least such gap, over every solid voxel around.
double gap_to_terrain(const VoxelOctree& octree, const Shape& shape, const Point& at) {
  const Cell centre = vector_cast<std::int32_t>(at);
  const Cell reach =
      vector_cast<std::int32_t>(shape.half_extents + Vec3{3, 3, 3} + Vec3{1, 1, 1} * shape.radius);
  double least = 1e9;
  for (int x = centre.x - reach.x; x <= centre.x + reach.x; ++x) {
    for (int y = centre.y - reach.y; y <= centre.y + reach.y; ++y) {
      for (int z = centre.z - reach.z; z <= centre.z + reach.z; ++z) {
        if (octree.is_solid_at({x, y, z}))
          least = std::min(least, gap_to_cell(shape, at, {x, y, z}));
      }
    }
  }
  return least;
}

Shape random_shape(test::Random& random) {
  const auto size = [&] {
    return static_cast<float>(random.real(0.02, random.chance(0.2) ? 2.5 : 0.8));
  };
  const int kind = random.integer(0, 2);
  if (kind == 0) return Box{{size(), size(), size()}};
  return kind == 1 ? Shape(Sphere{size()}) : Shape(Capsule{size(), size()});
}

Cell cell_at(const Point& at) {
  return vector_cast<std::int32_t>(Point{std::floor(at.x), std::floor(at.y), std::floor(at.z)});
}

TEST(Contacts, AFlatFloorGivesOnlyUpwardNormalsAcrossSeams) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  terrain.set({0, -1, 0}, 2);
  for (const double x : {0.0, 0.05, -0.3, 0.3, 1.0, 16.0, 15.9}) {
    expect_all(find_contacts(terrain, kCrate, {x, 0.89, x}), 4, kUp, 0.01);
    expect_all(find_contacts(terrain, kBall, {x, 0.29, x}), 1, kUp, 0.01);
    expect_all(find_contacts(terrain, kPerson, {x, 0.89, x}), 1, kUp, 0.01);
    expect_all(find_contacts(terrain, kBall, {x, 0.4, x}, {.margin = 2}), 1, kUp, -0.1);
    EXPECT_TRUE(find_contacts(terrain, kPerson, {x, 1.4, x}).empty());
  }
}

TEST(Contacts, OfABoxAreTheCornersOfItsFootprintWithTheirVoxels) {
  VoxelTerrainCollider terrain = terrain_of({kFloor});
  terrain.set({0, -1, 0}, 2);
  std::set<std::tuple<double, double, double, int, int, int, int>> found;
  for (const Contact& c : find_contacts(terrain, Box{{1, 0.5F, 0.25F}}, {0, 0.4, 0})) {
    found.emplace(c.point.x, c.point.y, c.point.z, c.cell.x, c.cell.y, c.cell.z, c.material);
  }
  EXPECT_EQ(found, (decltype(found){{-1, 0, -0.25, -1, -1, -1, 1},
                                    {-1, 0, 0.25, -1, -1, 0, 1},
                                    {1, 0, -0.25, 0, -1, -1, 1},
                                    {1, 0, 0.25, 0, -1, 0, 2}}));
}

TEST(Contacts, TouchingIsNotOverlappingButIsWithinAnyMargin) {
  const VoxelTerrainCollider terrain = terrain_of({kFloor});
  for (const Shape shape : {Shape(kCrate), Shape(kPerson)}) {
    EXPECT_FALSE(shape_overlaps(terrain, shape, {3, 0.9 - 5e-6, 3}));
    EXPECT_TRUE(shape_overlaps(terrain, shape, {3, 0.9 - 5e-5, 3}));
    EXPECT_TRUE(find_contacts(terrain, shape, {3, 0.9, 3}).empty());
    EXPECT_FALSE(find_contacts(terrain, shape, {3, 0.9, 3}, {.margin = 1e-6F}).empty());
    EXPECT_TRUE(find_contacts(terrain, shape, {3, 1.01, 3}, {.margin = 0.1F}).empty());
  }
}

TEST(Contacts, AUnitBoxFitsAUnitShaft) {
  VoxelTerrainCollider terrain = terrain_of({{{-5, -9, -5}, {5, 0, 5}}});
  terrain.fill_box({{0, -9, 0}, {1, 0, 1}}, kAir);
  const Box unit = {{0.5F, 0.5F, 0.5F}};
  EXPECT_TRUE(find_contacts(terrain, unit, {0.5, 0.55, 0.5}, {.margin = 0.1F}).empty());
  EXPECT_FALSE(shape_overlaps(terrain, unit, {0.5, 0.2, 0.5}));
  EXPECT_FALSE(shape_overlaps(terrain, unit, {0.5, -3.3, 0.5}));
}

TEST(Contacts, OnlyARoundShapeIsPushedSidewaysByALedge) {
  const VoxelTerrainCollider terrain = terrain_of({{{-20, -3, -20}, {0, 0, 20}}});
  expect_all(find_contacts(terrain, kCrate, {0.1, 0.89, 0}), 4, kUp, 0.01);
  expect_all(find_contacts(terrain, kBall, {0.15, 0.2, 0}), 1, {0.6F, 0.8F, 0}, 0.05);
  expect_all(find_contacts(terrain, kPerson, {0.2, 0.8, 0}), 1, {0.707107F, 0.707107F, 0},
             0.3 - 0.2 * std::sqrt(2));
}

TEST(Contacts, ABoxInTheCornerOfAStepAndAWallIsNotPushedOffIt) {
  const VoxelTerrainCollider terrain =
      terrain_of({{{-9, -3, -9}, {0, 0, 9}}, {{-9, 0, 0}, {0, 5, 9}}});
  const std::vector<Contact> contacts = find_contacts(terrain, kCrate, {0.1, 0.89, -0.28});
  ASSERT_FALSE(contacts.empty());
  for (const Contact& contact : contacts) EXPECT_LT(contact.depth, 0.021);
}

TEST(Contacts, ACapsuleMeetsAWallOfManyVoxelsAtItsTwoEnds) {
  VoxelTerrainCollider terrain = terrain_of({{{0, -20, -20}, {1, 20, 20}}});
  terrain.fill_box({{0, 0, -20}, {1, 20, 0}}, 2);
  expect_all(find_contacts(terrain, kPerson, {-0.25, 0.1, 0}), 2, {-1, 0, 0}, 0.05);
}

TEST(Contacts, ABuriedShapeGetsAWayOutThatItFitsThrough) {
  VoxelTerrainCollider terrain = terrain_of({{{-30, -30, -30}, {30, 0, 30}}});
  expect_all(find_contacts(terrain, kBall, {1, -0.1, 1}), 1, kUp, 0.4);
  expect_all(find_contacts(terrain, kCrate, {25, -20, 1}), 4, {1, 0, 0}, 5.3);
  terrain.set({1, -7, 1}, kAir);
  expect_all(find_contacts(terrain, kPerson, {1.5, -10, 1.5}), 1, kUp, 10.9);
  EXPECT_TRUE(shape_overlaps(terrain, Sphere{0}, {5, -5, 5}));
  EXPECT_FALSE(shape_overlaps(terrain, Sphere{0}, {5.5, -30, 5.5}));
}

TEST(Contacts, AreQuickAtAnyDepthAndSizeInHalfTheLargestWorld) {
  const VoxelTerrainCollider terrain =
      terrain_of({{{-(1 << 17), -(1 << 17), -(1 << 17)}, {1 << 17, 0, 1 << 17}}});
  expect_all(find_contacts(terrain, Sphere{1}, {7, -50000, 7}), 1, kUp, 50001);
  expect_all(find_contacts(terrain, Sphere{60000}, {7, 59998, 7}), 1, kUp, 2);
  expect_all(find_contacts(terrain, kCrate, {100000, 0.89, -100000}), 4, kUp, 0.01);
}

TEST(Contacts, AreInWorldUnits) {
  const VoxelTerrainCollider terrain = terrain_of({{{-9, 0, -9}, {9, 3, 9}}}, 0.1);
  const std::vector<Contact> contacts = find_contacts(terrain, kBall, {0.25, 0.59, 0.25});
  expect_all(contacts, 1, kUp, 0.01);
  EXPECT_NEAR(length(contacts.at(0).point - Point{0.25, 0.3, 0.25}), 0, 1e-9);
  EXPECT_EQ(contacts.at(0).cell, (Cell{2, 2, 2}));
  EXPECT_FALSE(shape_overlaps(terrain, kBall, {0.25, 0.6, 0.25}));
}

TEST(Contacts, RefuseBadInput) {
  const VoxelTerrainCollider terrain = terrain_of({kFloor});
  EXPECT_THROW(find_contacts(terrain, Sphere{-1}, {}), Error);
  EXPECT_THROW(find_contacts(terrain, kBall, {NAN, 0, 0}), Error);
  EXPECT_THROW(find_contacts(terrain, kBall, {}, {.margin = -1}), Error);
  EXPECT_THROW(shape_overlaps(terrain, Box{{1, INFINITY, 1}}, {}), Error);
  Contacts too_few(1, 4);
  const Array3<double> two(2);
  EXPECT_THROW(simd::find_contacts(terrain, {kBall}, two, too_few), Error);
}

/// Every contact is on an exposed side of its voxel, and no seam or buried edge is among them.
void expect_on_surface(const VoxelOctree& octree, const Contact& contact) {
  EXPECT_TRUE(octree.is_solid_at(contact.cell));
  EXPECT_EQ(octree.material_at(contact.cell), contact.material);
  EXPECT_LE(gap_to_cell(Sphere{0}, contact.point, contact.cell), 1e-6);
  EXPECT_NEAR(length(vector_cast<double>(contact.normal)), 1, 1e-5);
  for (int axis = 0; axis < 3; ++axis) {
    if (contact.normal[axis] == 0) continue;
    Cell beside = contact.cell;
    beside[axis] += contact.normal[axis] > 0 ? 1 : -1;
    EXPECT_FALSE(octree.is_solid_at(beside));
    EXPECT_EQ(contact.point[axis], std::max(beside[axis], contact.cell[axis]));
  }
}

TEST(Contacts, AgreeWithEveryVoxelTriedInTurnAsTheWorldIsEdited) {
  constexpr float kMargin = 0.4F;
  test::Random random(6);
  const Cell centre = {-100000, 5, 100000};
  VoxelTerrainCollider terrain(test::rough_octree(random, 18, 14, 60, centre));
  int shallow = 0;
  int buried = 0;
  for (int round = 0; round < 6000 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    if (round % 100 == 0) terrain.update_triangle_bvh(kEverywhere);
    if (round % 100 == 80) terrain.apply(std::vector{test::rough_edit(random, 14, centre)});
    const Shape shape = random_shape(random);
    const Point at = vector_cast<double>(centre) + test::random_point(random, 16);
    const double gap = gap_to_terrain(terrain.octree(), shape, at);
    const std::vector<Contact> contacts = find_contacts(terrain, shape, at, {.margin = kMargin});
    EXPECT_EQ(shape_overlaps(terrain, shape, at), gap < -1e-5);
    ASSERT_EQ(contacts.empty(), gap > kMargin);
    if (contacts.empty()) continue;
    for (const Contact& contact : contacts) expect_on_surface(terrain.octree(), contact);
    EXPECT_TRUE(std::ranges::is_sorted(contacts, std::greater(), &Contact::depth));

    const Point push = vector_cast<double>(contacts[0].normal * contacts[0].depth);
    if (gap > -shape.radius) {
      EXPECT_NEAR(contacts[0].depth, -gap, 1e-5);
      EXPECT_NEAR(gap_to_cell(shape, at + push, contacts[0].cell), 0, 1e-5);
      ++shallow;
    } else if (terrain.octree().is_solid_at(cell_at(at))) {
      EXPECT_GT(contacts[0].depth, shape.radius);
      ++buried;
    } else if (contacts.front().normal == contacts.back().normal && shape.radius == 0) {
      // One direction, so nothing else was cut: moving along it frees the box from what it cut.
      EXPECT_GT(gap_to_cell(shape, at + push, contacts[0].cell), -1e-5);
    }
  }
  EXPECT_GT(shallow, 500);
  EXPECT_GT(buried, 500);
}

TALUS_TEST_ON_EVERY_ISA(ContactBatches);

TEST_P(ContactBatches, GiveTheOneItemAnswersFromAColdWarmOrFreshCache) {
  constexpr std::size_t kCount = 1100;
  constexpr std::size_t kCapacity = 5;
  constexpr ContactOptions kOptions = {.margin = 0.1F};
  test::Random random(7);
  VoxelTerrainCollider terrain(test::rough_octree(random, 7, 14, 70));
  terrain.update_triangle_bvh(kEverywhere);
  terrain.fill_sphere({8, 8, 8}, 3, 2);
  const VoxelTerrainCollider fresh(terrain.octree());

  std::vector<Shape> shapes;
  Array3<float> half;
  std::vector<float> radius;
  Array3<double> at;
  for (std::size_t i = 0; i < kCount; ++i) {
    const Shape& shape = shapes.emplace_back(random_shape(random));
    half.push_back(shape.half_extents);
    radius.push_back(shape.radius);
    const Point point = test::random_point(random, 16);
    at.push_back(random.chance(0.2) ? vector_cast<double>(cell_at(point)) : point);
  }
  const ShapeBatch columns = {.half_extents = half, .radius = radius};
  std::vector<Contacts> results(2, Contacts(kCount, kCapacity));
  std::vector<OverlapStatus> overlaps(kCount);
  std::vector<OverlapStatus> threaded_overlaps(kCount);
  simd::find_contacts(terrain, columns, at, results[0], kOptions, batch_options());
  terrain.update_triangle_bvh(kEverywhere);
  simd::find_overlaps(terrain, columns, at, overlaps, batch_options());
  tbb::task_arena(3).execute([&] {
    parallel::find_contacts(terrain, columns, at, results[1], kOptions, batch_options());
    parallel::find_overlaps(terrain, columns, at, threaded_overlaps, batch_options());
  });

  EXPECT_EQ(overlaps, threaded_overlaps);
  EXPECT_GT(std::ranges::count(results[0].status, ListStatus::kFull), 0);
  for (std::size_t i = 0; i < kCount; ++i) {
    const std::vector<Contact> all = find_contacts(fresh, shapes[i], at[i], kOptions);
    ASSERT_EQ(overlaps[i] == OverlapStatus::kOverlapping, shape_overlaps(fresh, shapes[i], at[i]));
    for (const Contacts& result : results) {
      ASSERT_EQ(result.status[i],
                all.size() > kCapacity ? ListStatus::kFull : ListStatus::kComplete);
      ASSERT_EQ(result.count[i], std::min(all.size(), kCapacity));
      for (std::size_t j = 0; j < result.count[i]; ++j) ASSERT_EQ(result.at(i, j), all[j]) << i;
    }
  }
}

TEST_P(ContactBatches, MarkBadItemsAndAnswerTheRest) {
  const VoxelTerrainCollider terrain = terrain_of({kFloor});
  Array3<double> at(6);
  at.x = {NAN, INFINITY, 1e9, 0, 0, 0};
  const std::vector<float> radius = {1, 1, 1, -1, NAN, 1};
  Contacts contacts(6, 2);
  std::vector<OverlapStatus> overlaps(6);
  simd::find_contacts(terrain, {.radius = radius}, at, contacts, {}, batch_options());
  simd::find_overlaps(terrain, {.radius = radius}, at, overlaps, batch_options());
  EXPECT_EQ(std::ranges::count(contacts.status, ListStatus::kInvalid), 5);
  EXPECT_EQ(std::ranges::count(overlaps, OverlapStatus::kInvalid), 5);
  EXPECT_EQ(contacts.count, (std::vector<std::uint32_t>{0, 0, 0, 0, 0, 1}));
  EXPECT_EQ(overlaps[5], OverlapStatus::kOverlapping);
}

}  // namespace
}  // namespace talus
