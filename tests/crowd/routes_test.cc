#include "talus/parallel/crowd/routes.h"

#include <cmath>
#include <map>
#include <numbers>
#include <queue>
#include <random>
#include <tuple>

#include <gmock/gmock.h>

#include "talus/parallel/voxel/queries.h"
#include "talus/tests/support/errors.h"

namespace talus::test {
namespace {

using ::testing::HasSubstr;

constexpr Box kPerson = {{0.3F, 0.9F, 0.3F}};
constexpr int kSide = 22;

/// Three storeys of walls, steps and holes, in blocks of a metre, on voxels `scale` times finer.
struct Maze {
  std::mt19937 random;
  int scale;
  UpAxis up;
  VoxelTerrainCollider terrain;

  Maze(int seed, int finer, UpAxis axis = UpAxis::kY)
      : random(seed),
        scale(finer),
        up(axis),
        terrain(VoxelOctree(), {.voxel_size = 1.0 / finer, .up = axis}) {
    for (const int y : {0, 4, 8}) fill({0, y - 1, 0}, {kSide, 1, kSide}, 1);
    for (int i = 0; i < 70; ++i) edit();
    // A flight of 45 degrees to each upper storey.
    for (const int y : {0, 4}) {
      const Cell foot = {2 + below(10), y, 2 + below(16)};
      fill(foot - Cell{1, 0, 0}, {6, 6, 2}, kAir);
      for (int i = 0; i < 4 * scale; ++i)
        terrain.fill_box({host(foot * scale + Cell{i, 0, 0}),
                          host(foot * scale + Cell{5 * scale, i + 1, 2 * scale})},
                         1);
    }
  }

  int below(int count) { return static_cast<int>(random() % count); }

  template <class T>
  Vector3<T> host(const Vector3<T>& v) const {
    return up == UpAxis::kY ? v : Vector3<T>{v.x, v.z, v.y};
  }

  CellBox fill(const Cell& corner, const Cell& size, Material material) {
    return terrain.fill_box({host(corner * scale), host((corner + size) * scale)}, material);
  }

  CellBox edit() {
    const Cell at = {below(kSide), 4 * below(3), below(kSide)};
    const int length = 1 + below(7);
    switch (below(6)) {
      case 0:
        return fill(at, {length, 3, 1}, 1);
      case 1:
        return fill(at, {1, 3, length}, 1);
      case 2:
        return fill(at, {2, 1, 2}, 2);
      case 3:
        return fill(at - Cell{0, 1, 0}, {2, 1, 2}, kAir);
      case 4:
        return fill(at, {3, 2, 3}, kAir);
      default:
        return terrain.fill_sphere(host(vector_cast<double>(at)), 1.3, below(2) == 0 ? kAir : 2);
    }
  }

  /// A body's centre over each block of each storey.
  std::vector<Point> places() const {
    std::vector<Point> all;
    for (int i = 0; i < 3 * kSide * kSide; ++i) {
      const Cell block = {i % kSide, 4 * (i / kSide / kSide), i / kSide % kSide};
      all.push_back(host(vector_cast<double>(block) + Point{0.5, 0.9, 0.5}));
    }
    return all;
  }
};

/// Dijkstra's search back from a goal, on unit voxels, for a body one cell wide and two tall.
std::map<std::tuple<int, int, int>, double> plain_search(const VoxelOctree& voxels,
                                                         const Cell& goal, int drop) {
  const auto is_free = [&](int x, int z, int low, int high) {
    while (low < high && !voxels.is_solid_at({x, low, z})) ++low;
    return low >= high;
  };
  const auto stands = [&](const Cell& at) {
    return voxels.is_solid_at(at - Cell{0, 1, 0}) && is_free(at.x, at.z, at.y, at.y + 2);
  };
  const auto can_go = [&](const Cell& a, const Cell& b) {
    const int head = std::max(a.y, b.y) + 2;
    return stands(a) && stands(b) && b.y - a.y <= 1 && a.y - b.y <= drop &&
           is_free(a.x, a.z, a.y, head) && is_free(b.x, b.z, b.y, head);
  };
  std::map<std::tuple<int, int, int>, double> distances;
  std::priority_queue<std::tuple<double, int, int, int>> queue;
  for (queue.emplace(0, goal.x, goal.y, goal.z); !queue.empty();) {
    const auto [negative, x, y, z] = queue.top();
    queue.pop();
    if (!distances.try_emplace({x, y, z}, -negative).second) continue;
    const Cell to = {x, y, z};
    for (int i = 0; i < 9 * (drop + 2); ++i) {
      const Cell from = to + Cell{i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1};
      const auto goes_by = [&](int by_x, int by_z) {
        for (int by_y = from.y - drop; by_y <= from.y + 1; ++by_y) {
          if (can_go(from, {by_x, by_y, by_z}) && can_go({by_x, by_y, by_z}, to)) return true;
        }
        return false;
      };
      const bool diagonal = from.x != x && from.z != z;
      if (!can_go(from, to) || (diagonal && !(goes_by(from.x, z) && goes_by(x, from.z)))) continue;
      queue.emplace(negative - (diagonal ? std::numbers::sqrt2 : 1), from.x, from.y, from.z);
    }
  }
  return distances;
}

TEST(Routes, AgreeWithAPlainSearch) {
  int routed = 0;
  for (int seed = 0; seed < 20; ++seed) {
    Maze maze(seed, 1);
    const int drop = seed % 2 == 0 ? 1 : 4;
    maze.fill({0, 0, 0}, {1, 3, 1}, kAir);
    maze.fill({0, -1, 0}, {1, 1, 1}, 1);
    const Point goal = {0.5, 0.9, 0.5};
    const RouteField field(maze.terrain, {kPerson, 1.1F, drop}, {&goal, 1});
    const auto plain = plain_search(maze.terrain.octree(), {0, 0, 0}, drop);
    for (const Point& at : maze.places()) {
      const Cell cell = vector_cast<std::int32_t>(at);
      const VoxelOctree& voxels = maze.terrain.octree();
      if (!voxels.is_solid_at(cell - Cell{0, 1, 0}) || voxels.is_solid_at(cell) ||
          voxels.is_solid_at(cell + Cell{0, 1, 0}))
        continue;
      const auto known = plain.find({cell.x, cell.y, cell.z});
      const std::optional<Route> route = field.route_from(at);
      ASSERT_EQ(route.has_value(), known != plain.end())
          << seed << ": " << at.x << ' ' << at.y << ' ' << at.z;
      if (!route) continue;
      ++routed;
      ASSERT_NEAR(field.heading(at).distance, known->second, 0.02 * known->second + 1e-6) << seed;
      ASSERT_NEAR(route->length, known->second, 0.09 * known->second + 1e-6) << seed;
    }
  }
  EXPECT_GT(routed, 10'000);
}

TEST(Routes, ThatAreRepairedEqualNewOnes) {
  for (int seed = 0; seed < 6; ++seed) {
    Maze maze(seed, 1 + seed / 2 * 2, seed % 2 == 0 ? UpAxis::kY : UpAxis::kZ);
    const RouteOptions options = {kPerson, seed < 2 ? 1.1F : 0.45F, 1.5F, {{2, 3}}};
    const std::vector<Point> goals = {maze.host(Point{3, 0, 3}), maze.host(Point{18, 4, 11})};
    RouteField field = parallel::make_route_field(maze.terrain, options, goals);
    for (int round = 0; round < 25; ++round) {
      const std::vector<CellBox> changed = {maze.edit(), maze.edit()};
      parallel::update(field, maze.terrain, changed);
      const RouteField fresh(maze.terrain, options, goals);
      for (const Point& at : maze.places())
        ASSERT_EQ(field.heading(at), fresh.heading(at)) << seed << ' ' << round;
    }
  }
}

/// Walks bodies along a field, and returns how many of those that had a route have not arrived.
int count_stranded(const VoxelTerrainCollider& terrain, const RouteField& field, VoxelBodies bodies,
                   const MoveOptions& move, int& routed) {
  const std::size_t count = bodies.size();
  std::vector<RouteStatus> status(count);
  Array3<float> direction(count);
  std::vector<bool> expected(count);
  const Vec3 down = terrain.up() == UpAxis::kY ? Vec3{0, -1.3F, 0} : Vec3{0, 0, -1.3F};
  std::vector<float>& rise = terrain.up() == UpAxis::kY ? bodies.velocity.y : bodies.velocity.z;
  for (int step = 0; step < 2400; ++step) {
    parallel::headings(field, bodies.position, {status, direction});
    for (std::size_t i = 0; i < count; ++i) {
      // They first settle. One that hangs over a drop by its very edge may slip off.
      if (step == 120) {
        expected[i] = status[i] == RouteStatus::kOnTheWay &&
                      has(bodies.flags[i], MoveFlags::kGrounded) &&
                      ray_is_blocked(terrain, {bodies.position[i], down});
        routed += expected[i] ? 1 : 0;
      }
      if (status[i] == RouteStatus::kArrived) expected[i] = false;
      const float falling = rise[i];
      bodies.velocity.set(i, direction[i] * (step < 120 ? 0.0F : 3.0F));
      rise[i] = falling;
    }
    parallel::step(terrain, bodies, {.move = move});
  }
  return static_cast<int>(std::ranges::count(expected, true));
}

TEST(Routes, BringEveryBodyThatHasOneToItsGoal) {
  int routed = 0;
  for (int seed = 0; seed < 16; ++seed) {
    const int scale = std::array{1, 4, 10, 20}[seed % 4];
    Maze maze(seed, scale, seed % 3 == 0 ? UpAxis::kZ : UpAxis::kY);
    const Shape shape = seed / 4 % 2 == 0 ? Shape(Box{maze.host(kPerson.half_extents)})
                                          : Shape(Capsule{0.3F, 0.6F});
    const MoveOptions move = {.step_height = scale == 1 ? 1.1F : 0.44F,
                              .snap_distance = 0.44F,
                              .max_climb = scale == 1 ? 1.57F : 0.873F};
    const Point goal = maze.host(Point{11, 0.9, 11});
    const RouteField field(
        maze.terrain, {shape, move.step_height, seed < 8 ? move.step_height : 1.2F}, {&goal, 1});
    const std::vector<Point> places = maze.places();
    VoxelBodies bodies(100, shape);
    for (std::size_t i = 0; i < bodies.size(); ++i)
      bodies.position.set(i, places[maze.below(static_cast<int>(places.size()))] +
                                 maze.host(Point{0.15, 0.01, -0.1}));
    EXPECT_EQ(count_stranded(maze.terrain, field, bodies, move, routed), 0) << seed;
  }
  EXPECT_GT(routed, 600);
}

VoxelTerrainCollider plain() {
  VoxelTerrainCollider terrain(VoxelOctree({.non_solid_materials = {7}}));
  terrain.fill_box({{-40, -9, -40}, {40, 0, 40}}, 1);
  return terrain;
}

TEST(Routes, ACapsuleWalksBackOntoTheRimThatItHangsOver) {
  VoxelTerrainCollider terrain(VoxelOctree(), {.voxel_size = 0.1});
  terrain.fill_box({{0, -30, -30}, {60, 0, 30}}, 1);
  VoxelBody body = {Capsule{0.3F, 0.6F}, {-0.1, 0.9, 0}};
  for (int frame = 0; frame < 90; ++frame) {
    body.velocity.x = frame < 30 ? 0 : 1;
    step(terrain, body, {.move = {.step_height = 0.44F, .max_climb = 0.87F}});
  }
  EXPECT_NEAR(body.position.x, 0.9, 0.02);
}

TEST(Routes, GoRoundWhatIsDearAndNeverOverWhatIsForbidden) {
  VoxelTerrainCollider terrain = plain();
  terrain.fill_box({{-2, 0, -40}, {2, 1, 12}}, 7);
  const auto length = [&](float cost) {
    const auto route = find_route(terrain, {.shape = kPerson, .costs = {{7, cost}}},
                                  {-9.5, 0.9, 0.5}, {9.5, 0.9, 0.5});
    return route ? route->length : -1;
  };
  EXPECT_EQ(length(2), 19);
  EXPECT_NEAR(length(9), 4 + 2 * std::hypot(7.5, 11.5), 1.5);
  terrain.fill_box({{-2, 0, 12}, {2, 1, 40}}, 7);
  EXPECT_EQ(length(INFINITY), -1);
}

TEST(Routes, MoveAGoalToStandingRoomOrSayThatThereIsNone) {
  const VoxelTerrainCollider terrain = plain();
  const auto end_for = [&](double height) {
    return find_route(terrain, {kPerson}, {9, 30, 9}, {0.5, height, 0.5})->path.back();
  };
  for (const double height : {-2.0, 5.0}) EXPECT_NEAR(end_for(height).y, 0.9, 1e-6);
  for (const double height : {-8.0, 20.0, std::nan("")})
    EXPECT_THAT(error_of([&] { end_for(height); }), HasSubstr("no standing room"));

  const Point goal = {0.5, 0, 0.5};
  const RouteField field(terrain, {kPerson}, {&goal, 1});
  EXPECT_EQ(field.heading({0.4, 0.9, 0.7}), Heading{RouteStatus::kArrived});
  EXPECT_EQ(field.heading({5.5, 0.9, 0.5}), (Heading{RouteStatus::kOnTheWay, {-1, 0, 0}, 5}));
  EXPECT_EQ(field.heading({50, 0.9, 0}), (Heading{RouteStatus::kNoRoute, {}, INFINITY}));
  EXPECT_EQ(field.heading({NAN, 0, 0}).status, RouteStatus::kInvalid);
}

TEST(Routes, FollowAGoalWhoseGroundIsTakenAway) {
  VoxelTerrainCollider terrain = plain();
  terrain.fill_box({{-3, -9, -3}, {3, 0, 3}}, kAir);
  terrain.set({0, -1, 0}, 1);
  const Point goal = {0.5, 0, 0.5};
  RouteField field(terrain, {kPerson}, {&goal, 1});
  EXPECT_EQ(field.heading({9, 0.9, 0}).status, RouteStatus::kNoRoute);
  const CellBox changed = terrain.set({0, -1, 0}, kAir);
  field.update(terrain, {&changed, 1});
  EXPECT_EQ(field.heading({9, 0.9, 0}).status, RouteStatus::kOnTheWay);
}

TEST(Routes, CoverTheStatedBoundsOfAStreamedWorld) {
  const auto fill = [](const CellBox& chunk, std::span<Material> voxels) {
    std::ranges::fill(voxels, chunk.min.y < 0 ? 1 : kAir);
  };
  VoxelTerrainCollider terrain(StreamOptions{.fill = fill});
  const Point goal = {0.5, 0, 0.5};
  EXPECT_THAT(error_of([&] { RouteField(terrain, {kPerson}, {&goal, 1}); }),
              HasSubstr("need bounds"));
  const RouteOptions options = {.shape = kPerson, .bounds = CellBox{{-50, -5, -50}, {50, 9, 50}}};
  EXPECT_THAT(error_of([&] { RouteField(*terrain.snapshot(), options, {&goal, 1}); }),
              HasSubstr("loaded"));
  RouteField field(terrain, options, {&goal, 1});
  EXPECT_EQ(field.heading({40.5, 0.9, 0.5}).distance, 40);
  EXPECT_EQ(field.heading({60, 0.9, 0}).status, RouteStatus::kNoRoute);
  const CellBox wall = terrain.fill_box({{20, 0, -60}, {21, 3, 60}}, 1);
  field.update(terrain, {&wall, 1});
  EXPECT_EQ(field.heading({40.5, 0.9, 0.5}).status, RouteStatus::kNoRoute);
}

}  // namespace
}  // namespace talus::test
