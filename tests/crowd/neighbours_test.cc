#include "talus/parallel/crowd/neighbours.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <gmock/gmock.h>

#include "talus/core/error.h"
#include "talus/parallel/crowd/routes.h"
#include "talus/parallel/voxel/queries.h"

namespace talus::test {
namespace {

using ::testing::ElementsAre;

constexpr Capsule kPerson = {0.25F, 0.6F};

/// Boxes, spheres and capsules, most of them small.
struct Mixed {
  std::mt19937 random;
  Array3<double> position;
  Array3<float> velocity;
  Array3<float> half;
  std::vector<float> radius;
  std::vector<BodyId> ids;

  Mixed(int seed, int count, float spread) : random(seed) {
    for (int i = 0; i < count; ++i) {
      const float size = i % 50 == 0 ? between(1, 4) : between(0.02F, 0.5F);
      position.push_back(point(spread));
      velocity.push_back(vector_cast<float>(point(2)));
      half.push_back(i % 3 == 0 ? Vec3{size, 2 * size, size / 2}
                                : Vec3{0, i % 3 == 1 ? size : 0, 0});
      radius.push_back(i % 3 == 0 ? 0 : size);
      ids.push_back(i);
    }
  }

  float between(float low, float high) { return std::uniform_real_distribution(low, high)(random); }
  Point point(float spread) {
    return {between(-spread, spread), between(-3, 3), between(-spread, spread)};
  }
  CrowdBatch batch() const { return {{{}, half, radius}, position, ids}; }

  /// From a body's surface; negative inside.
  double clearance(std::size_t i, const Point& at) const {
    Point gap = at - position[i];
    for (int axis = 0; axis < 3; ++axis) gap[axis] = std::abs(gap[axis]) - half[i][axis];
    const double outside =
        std::hypot(std::max(gap.x, 0.0), std::max(gap.y, 0.0), std::max(gap.z, 0.0));
    return (outside > 0 ? outside : std::max({gap.x, gap.y, gap.z})) - radius[i];
  }
};

double length_of(const Point& v) { return std::hypot(v.x, v.y, v.z); }

TEST(Neighbours, AreThoseThatAPlainSearchFinds) {
  for (const float spread : {2.0F, 30.0F, 3000.0F}) {
    Mixed crowd(1, 600, spread);
    const Neighbours neighbours(crowd.batch());
    std::vector<ListStatus> status(600);
    std::vector<std::uint32_t> count(600);
    std::vector<std::uint32_t> body(600 * 4);
    parallel::find_near(neighbours, crowd.position, spread / 8, {status, count, body}, crowd.ids);
    for (const BodyId i : crowd.ids) {
      const auto distance = [&](BodyId j) {
        return length_of(crowd.position[j] - crowd.position[i]);
      };
      std::vector<std::uint32_t> near = crowd.ids;
      std::erase_if(near, [&](BodyId j) { return j == i || distance(j) > spread / 8; });
      std::ranges::sort(near, {}, distance);
      ASSERT_EQ(neighbours.find_near(crowd.position[i], spread / 8, i), near);
      ASSERT_EQ(status[i], near.size() > 4 ? ListStatus::kFull : ListStatus::kComplete);
      near.resize(std::min<std::size_t>(near.size(), 4));
      ASSERT_TRUE(std::ranges::equal(std::span(body).subspan(4 * i, count[i]), near));
    }
  }
}

TEST(Neighbours, ARayStopsAtTheFirstSurface) {
  Mixed crowd(2, 300, 15);
  const Neighbours neighbours(crowd.batch());
  int hits = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Path ray = {crowd.point(20),
                      trial % 9 == 0 ? Vec3{0, -6, 0} : vector_cast<float>(crowd.point(20))};
    const auto at = [&](double t) { return ray.from + vector_cast<double>(ray.motion) * t; };
    const std::optional<BodyHit> hit = neighbours.cast_ray(ray);
    if (hit) {
      ++hits;
      ASSERT_LT(crowd.clearance(hit->body, at(hit->t)), 1e-4);
    }
    for (int step = 0; step < 200 && step / 200.0 < (hit ? hit->t : 1); ++step) {
      for (const BodyId i : crowd.ids)
        ASSERT_GT(crowd.clearance(i, at(step / 200.0)), -1e-4) << trial;
    }
  }
  EXPECT_GT(hits, 40);
}

TEST(Separation, DoesNotDependOnOrderOrThreadsOrOnBodiesFarAway) {
  for (const float spread : {1.0F, 40.0F}) {
    Mixed crowd(3, 5000, spread);
    Array3<float> carry(5000);
    Neighbours(crowd.batch()).separate(crowd.velocity, carry);

    Mixed other(0, 0, 0);
    other.ids = crowd.ids;
    std::ranges::shuffle(other.ids, other.random);
    for (const BodyId id : other.ids) {
      other.position.push_back(crowd.position[id]);
      other.velocity.push_back(crowd.velocity[id]);
      other.half.push_back(crowd.half[id]);
      other.radius.push_back(crowd.radius[id]);
    }
    for (const double far : {1e4, std::nan("")}) {
      other.position.push_back({far, 0, 0});
      other.velocity.push_back({});
      other.half.push_back(crowd.half[1]);
      other.radius.push_back(crowd.radius[1]);
      other.ids.push_back(static_cast<BodyId>(other.ids.size()));
    }
    Neighbours neighbours;
    parallel::assign(neighbours, other.batch());
    Array3<float> again(other.ids.size());
    parallel::separate(neighbours, other.velocity, again);
    for (std::size_t i = 0; i < other.ids.size(); ++i)
      ASSERT_EQ(again[i], i < 5000 ? carry[other.ids[i]] : Vec3{});
  }
}

/// People on a floor of voxels of 0.1, which is 40 m square.
struct Hall {
  VoxelTerrainCollider terrain{VoxelOctree(), {.voxel_size = 0.1}};
  VoxelBodies people{0, kPerson};
  Roster roster;
  Neighbours neighbours;

  Hall() { terrain.fill_box({{-200, -1, -200}, {200, 0, 200}}, 1); }

  void add(double x, double z, double floor = 0) {
    const std::size_t index = roster.add(1, people);
    people.position.set(index, {x, floor + 0.85, z});
  }

  /// Returns the farthest that anyone has moved.
  double step(const auto& wish_of) {
    for (std::size_t i = 0; i < people.size(); ++i)
      people.velocity.set(i, wish_of(i) + Vec3{0, people.velocity.y[i], 0});
    neighbours.assign({{kPerson}, people.position, roster.ids()});
    Array3<float> carry(people.size());
    neighbours.separate(people.velocity, carry);
    const Array3<double> before = people.position;
    VoxelBodyBatch batch = people;
    batch.carry = carry;
    parallel::step(terrain, batch);
    double farthest = 0;
    for (std::size_t i = 0; i < people.size(); ++i)
      farthest = std::max(farthest, length_of(people.position[i] - before[i]));
    return farthest;
  }

  double deepest_overlap() const {
    double nearest = 0.5;
    for (std::size_t i = 0; i < people.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j)
        nearest = std::min(nearest, length_of(people.position[i] - people.position[j]));
    }
    return 0.5 - nearest;
  }
};

Vec3 stand_still(std::size_t /*index*/) { return {}; }

TEST(Separation, AHeapComesToRestApartAndEachStoreyByItself) {
  Hall hall;
  hall.terrain.fill_box({{-200, 29, -200}, {200, 30, 200}}, 1);
  hall.add(0, 0, 3);
  for (int i = 0; i < 200; ++i) hall.add(0, 0);
  for (int step = 0; step < 2400; ++step) hall.step(stand_still);
  EXPECT_LT(hall.deepest_overlap(), 0.01);
  EXPECT_LT(hall.step(stand_still), 1e-5);
  EXPECT_EQ(hall.people.position.x[0], 0);
}

TEST(Separation, ASmallBodyGivesWayToALargeOne) {
  Array3<double> position;
  position.push_back({0, 0, 0});
  position.push_back({2, 0, 0});
  const std::vector<float> radius = {2, 0.2F};
  Array3<float> carry(2);
  Neighbours({{.radius = radius}, position, {}, UpAxis::kZ}).separate({}, carry);
  EXPECT_NEAR(carry.x[0], -0.0014, 0.0005);
  EXPECT_NEAR(carry.x[1], 0.1, 0.01);
}

TEST(Separation, NoCrushGoesThroughAWall) {
  Hall hall;
  hall.terrain.fill_box({{-11, 0, -11}, {11, 30, 11}}, 1);
  hall.terrain.fill_box({{-10, 0, -10}, {10, 30, 10}}, kAir);
  for (int i = 0; i < 1000; ++i) hall.add(0, 0);
  for (int step = 0; step < 100; ++step) hall.step([](std::size_t) { return Vec3{5, 0, 0}; });
  for (std::size_t i = 0; i < 1000; ++i)
    ASSERT_LT(std::max(std::abs(hall.people.position.x[i]), std::abs(hall.people.position.z[i])),
              0.7501);
}

TEST(Separation, TwoStreamsPassInACorridor) {
  Hall hall;
  hall.terrain.fill_box({{-200, 0, -16}, {200, 30, 16}}, 1);
  hall.terrain.fill_box({{-200, 0, -15}, {200, 30, 15}}, kAir);
  for (int i = 0; i < 80; ++i)
    hall.add((i % 2 == 0 ? -1 : 1) * (2 + std::floor(i / 8.0)), i / 2 % 4 * 0.7 - 1.05);
  double deepest = 0;
  int step = 0;
  for (; step < 3600 && hall.roster.size() > 0; ++step) {
    hall.step(
        [&](std::size_t i) { return Vec3{hall.roster.ids()[i] % 2 == 0 ? 1.3F : -1.3F, 0, 0}; });
    deepest = std::max(deepest, hall.deepest_overlap());
    std::vector<BodyId> through;
    for (std::size_t i = 0; i < hall.people.size(); ++i) {
      if (std::abs(hall.people.position.x[i]) > 12) through.push_back(hall.roster.ids()[i]);
    }
    hall.roster.remove(through, hall.people);
  }
  // With the corridor to themselves, the last would take 18 seconds.
  EXPECT_LT(step / 60.0, 36);
  EXPECT_LT(deepest, 0.1);
}

TEST(Separation, TwoWhoseRoutesShareALinePassEachOther) {
  for (int start = 0; start < 8; ++start) {
    Hall hall;
    hall.add(-3, 0.01 * start);
    hall.add(3 + 0.03 * start, 0);
    const std::vector<Point> east = {{8, 0, 0}}, west = {{-8, 0, 0}};
    VoxelTerrainCollider fine(VoxelOctree(), {.voxel_size = 0.05});
    fine.fill_box({{-180, -1, -40}, {180, 0, 40}}, 1);
    const RouteField fields[] = {{fine, {kPerson}, east}, {fine, {kPerson}, west}};
    for (int step = 0; step < 6 * 60; ++step) {
      hall.step([&](std::size_t i) {
        return fields[i].heading(hall.people.position[i]).direction * 1.4F;
      });
    }
    // With nobody in the way, each would have gone 8.4 m.
    EXPECT_GT(hall.people.position.x[0], 4) << start;
    EXPECT_LT(hall.people.position.x[1], -4) << start;
  }
}

TEST(Separation, AQueueDrainsThroughADoorAsPeopleDo) {
  for (const int door : {8, 12, 20}) {
    Hall hall;
    hall.terrain.fill_box({{0, 0, -200}, {2, 30, 200}}, 1);
    hall.terrain.fill_box({{0, 0, -door / 2}, {2, 22, door / 2}}, kAir);
    for (int i = 0; i < 150; ++i) hall.add(-1 - 0.7 * std::floor(i / 15.0), 0.7 * (i % 15 - 7));
    std::vector<Point> goals;
    for (int z = -20; z <= 20; ++z) goals.push_back({4, 0, z / 10.0});
    const RouteField field(hall.terrain, {kPerson}, goals);
    std::vector<double> times;
    double deepest = 0;
    for (int step = 0; step < 12'000 && hall.roster.size() > 0; ++step) {
      hall.step(
          [&](std::size_t i) { return field.heading(hall.people.position[i]).direction * 1.34F; });
      if (step % 10 == 0) deepest = std::max(deepest, hall.deepest_overlap());
      std::vector<BodyId> out;
      for (std::size_t i = 0; i < hall.people.size(); ++i) {
        if (hall.people.position.x[i] > 3) out.push_back(hall.roster.ids()[i]);
      }
      hall.roster.remove(out, hall.people);
      times.insert(times.end(), out.size(), step / 60.0);
    }
    ASSERT_EQ(times.size(), 150U);
    const double flow = 120 / (times[135] - times[15]) / (door / 10.0);
    std::printf("Through a door of %.1f m: %.2f people a metre a second.\n", door / 10.0, flow);
    EXPECT_NEAR(flow, 1.6, 0.6);
    EXPECT_LT(deepest, 0.1);
  }
}

TEST(Roster, IdsLastAndAreNeverGivenAgain) {
  Roster roster;
  VoxelBodies bodies(0, kPerson);
  std::vector<int> health;
  roster.add(4, bodies, health);
  std::iota(health.begin(), health.end(), 10);
  roster.remove(std::vector<BodyId>{3, 1, 3}, bodies, health);
  EXPECT_EQ(roster.add(1, bodies, health), 2U);
  EXPECT_THROW(roster.remove(std::vector<BodyId>{0, 1}, bodies, health), Error);
  EXPECT_THAT(roster.ids(), ElementsAre(0, 2, 4));
  EXPECT_THAT(health, ElementsAre(10, 12, 0));
  EXPECT_EQ(bodies.size(), 3U);
  EXPECT_EQ(roster.index_of(2), 1U);
  health.clear();
  EXPECT_THROW(roster.add(1, bodies, health), Error);
}

}  // namespace
}  // namespace talus::test
