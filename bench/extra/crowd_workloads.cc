// Crowds and routes, against Recast and DetourCrowd.

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <random>

#include "talus/bench/extra/recast.h"
#include "talus/bench/extra/workloads.h"
#include "talus/bench/peers/mesh.h"
#include "talus/bench/voxel/scene.h"
#include "talus/talus.h"

namespace talus::bench {
namespace {

using Place = RecastWorld::Place;

constexpr int kStepsARound = 10;
constexpr float kSpeed = 1.4F;

Place to_place(const Point& at) {
  const Vec3 single = vector_cast<float>(at);
  return {single.x, single.y, single.z};
}

std::unique_ptr<RecastWorld> load_recast(int walkers) {
  return std::unique_ptr<RecastWorld>(reinterpret_cast<decltype(&make_recast_world)>(
      load_peer("TALUS_RECAST_PEER", "make_recast_world"))(walkers));
}

/// The corners of the triangles that each tile under `cells` needs.
struct TileMesh {
  int x;
  int z;
  std::vector<Place> corners;
};

std::vector<TileMesh> tiles_under(const DenseGrid& grid, const CellBox& cells) {
  constexpr int kEdge = RecastWorld::kTileEdge;
  constexpr int kBorder = RecastWorld::kBorder;
  const auto tile_of = [](int cell) { return static_cast<int>(std::floor(1.0 * cell / kEdge)); };
  std::vector<TileMesh> tiles;
  for (int x = tile_of(cells.min.x - 1); x <= tile_of(cells.max.x); ++x) {
    for (int z = tile_of(cells.min.z - 1); z <= tile_of(cells.max.z); ++z) {
      const CellBox reach = intersect(
          grid.box, {{x * kEdge - kBorder, grid.box.min.y, z * kEdge - kBorder},
                     {(x + 1) * kEdge + kBorder, grid.box.max.y, (z + 1) * kEdge + kBorder}});
      if (reach.empty()) continue;
      TileMesh& tile = tiles.emplace_back(x, z);
      for (const auto& quad : greedy_mesh(grid, whole_chunks(reach))) {
        const auto [low_x, high_x] = std::minmax({quad[0].x, quad[2].x});
        const auto [low_z, high_z] = std::minmax({quad[0].z, quad[2].z});
        if (high_x < reach.min.x || low_x > reach.max.x || high_z < reach.min.z ||
            low_z > reach.max.z)
          continue;
        for (const int corner : {0, 1, 2, 0, 2, 3})
          tile.corners.push_back({quad[corner].x, quad[corner].y, quad[corner].z});
      }
    }
  }
  return tiles;
}

/// A square with a pillar every 8 m, and `side` by `side` walkers 1.2 m apart, in random order.
/// They make for the far edge.
class Plaza {
 public:
  Plaza(int side, const BatchOptions& batch) : batch_(batch) {
    const int edge = side * 12 / 10 + 2;
    terrain.fill_box({{0, -1, 0}, {edge + 32, 0, edge}}, 1);
    for (int x = 4; x < edge + 28; x += 8) {
      for (int z = 4; z < edge; z += 8) terrain.fill_box({{x, 0, z}, {x + 1, 3, z + 1}}, 1);
    }
    std::vector<Point> goals;
    for (int z = 0; z < edge; ++z) goals.push_back({edge + 31.5, 0, z + 0.5});
    goal_x = goals[0].x;
    field_.emplace(terrain, RouteOptions{kCapsule, 1.1F}, goals);

    std::vector<int> order(static_cast<std::size_t>(side) * side);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, std::mt19937(1));
    walkers = VoxelBodies(order.size(), kCapsule);
    for (std::size_t i = 0; i < order.size(); ++i) {
      const int row = order[i] / side;
      Point at = {1 + 1.2 * (order[i] % side), 0.9, 1 + 1.2 * row};
      while (shape_overlaps(terrain, kCapsule, at)) at.x += 0.3;
      walkers.position.set(i, at);
    }
    status_.resize(order.size());
    direction_ = carry_ = Array3<float>(order.size());
  }

  Contender contender(int rounds = 1) {
    return {[this, rounds] {
      for (int step = 0; step < rounds * kStepsARound; ++step) advance();
    }};
  }

  VoxelTerrainCollider terrain{VoxelOctree()};
  VoxelBodies walkers{0, {}};
  double goal_x = 0;

 private:
  void advance() {
    parallel::headings(*field_, walkers.position, {status_, direction_});
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      walkers.velocity.x[i] = kSpeed * direction_.x[i];
      walkers.velocity.z[i] = kSpeed * direction_.z[i];
    }
    parallel::assign(neighbours_, {{kCapsule}, walkers.position});
    parallel::separate(neighbours_, walkers.velocity, carry_);
    VoxelBodyBatch bodies = walkers;
    bodies.carry = carry_;
    parallel::step(terrain, bodies, kWalking, batch_);
  }

  BatchOptions batch_;
  std::optional<RouteField> field_;
  Neighbours neighbours_;
  std::vector<RouteStatus> status_;
  Array3<float> direction_;
  Array3<float> carry_;
};

void race_detour(Comparison& comparison) {
  Plaza plaza(100, comparison.batch());
  const Array3<double> start = plaza.walkers.position;
  const auto peer = load_recast(static_cast<int>(start.size()));
  const DenseGrid grid(plaza.terrain.octree());
  for (const TileMesh& tile : tiles_under(grid, grid.box))
    peer->set_tile(tile.x, tile.z, tile.corners);
  for (std::size_t i = 0; i < start.size(); ++i)
    peer->add_walker(to_place(start[i] - Point{0, 0.9, 0}),
                     to_place({plaza.goal_x, 0, start.z[i]}));
  const Contender detour = {[&] {
                              for (int step = 0; step < kStepsARound; ++step) peer->step(1.0F / 60);
                            },
                            "separation, with no obstacle avoidance"};
  // Until both crowds are under way.
  for (int round = 0; round < 20; ++round) {
    detour.run();
    plaza.contender().run();
  }
  comparison.race({"crowd_step", "plaza", "DetourCrowd", start.size() * kStepsARound},
                  plaza.contender(), {detour});
  double ours = 0;
  double theirs = 0;
  for (std::size_t i = 0; i < start.size(); ++i) {
    ours += plaza.walkers.position.x[i] - start.x[i];
    theirs += peer->position_of(static_cast<int>(i))[0] - start.x[i];
  }
  comparison.require_at_most("the difference in how far the crowds have come",
                             std::abs(ours / theirs - 1), 0.25);
}

}  // namespace

void compare_crowd_steps(Comparison& comparison) {
  if (comparison.wants("crowd_step")) race_detour(comparison);
  if (comparison.wants("crowd_million")) {
    Plaza large(1000, comparison.batch());
    Plaza small(100, comparison.batch());
    const Array3<double> start = small.walkers.position;
    // Both stay in their first seconds, and so at one density.
    const Contender many_small = {[&] {
      for (int round = 0; round < 100; ++round) {
        if (round % 8 == 0) small.walkers.position = start;
        small.contender().run();
      }
    }};
    comparison.race(
        {"crowd_million", "plaza", "10,000 walkers", large.walkers.size() * kStepsARound},
        large.contender(), {many_small});
  }
  if (comparison.wants("threads_crowd")) {
    Plaza on_many(316, comparison.batch());
    Plaza on_one(316, comparison.batch());
    comparison.race_threads(
        {"threads_crowd", "plaza", "One thread", on_one.walkers.size() * kStepsARound},
        on_many.contender(), on_one.contender());
    comparison.require_at_most("whether the crowds differ",
                               on_many.walkers.position.x == on_one.walkers.position.x ? 0 : 1, 0);
  }
}

void compare_route_repairs(Comparison& comparison) {
  if (!comparison.wants("route_repair")) return;
  const VoxelScene scene = VoxelScene::open("hills").value();
  const Paths craters = scene.craters(128);
  const Point goal = cast_ray(scene.terrain, {{0.5, 120, 0.5}, {0, -120, 0}})->point;
  const RouteOptions options = {kCapsule, 1.1F};
  VoxelTerrainCollider terrain = scene.terrain.fork();
  std::optional<RouteField> field;
  const Contender talus = {.run =
                               [&] {
                                 for (std::size_t i = 0; i < craters.size(); ++i) {
                                   const CellBox changed =
                                       terrain.fill_sphere(craters.from[i], kCraterRadius, kAir);
                                   field->update(terrain, {&changed, 1});
                                 }
                               },
                           .prepare =
                               [&] {
                                 terrain.restore(scene.terrain);
                                 field.emplace(terrain, options, std::span(&goal, 1));
                               }};

  // Recast is spared the edits, their meshing, and the planning of its walkers' routes again.
  DenseGrid grid = scene.grid;
  std::vector<TileMesh> tiles;
  for (std::size_t i = 0; i < craters.size(); ++i) {
    for (TileMesh& tile : tiles_under(grid, grid.carve(craters.from[i], kCraterRadius)))
      tiles.push_back(std::move(tile));
  }
  const auto peer = load_recast(1);
  double empty = 0;
  const Contender recast = {[&] {
                              empty = 0;
                              for (const TileMesh& tile : tiles)
                                empty += peer->set_tile(tile.x, tile.z, tile.corners) == 0 ? 1 : 0;
                            },
                            "tiles of 8 m, monotone regions"};
  comparison.race({"route_repair", "hills", "Recast", craters.size()}, talus, {recast});
  comparison.require_at_most("the share of Recast's tiles that are empty", empty / tiles.size(),
                             0.01);

  const RouteField fresh(terrain, options, {&goal, 1});
  const Paths walks = scene.walks(10'000, kCapsule);
  double differing = 0;
  for (std::size_t i = 0; i < walks.size(); ++i)
    differing += field->heading(walks.from[i]) != fresh.heading(walks.from[i]) ? 1 : 0;
  comparison.require_at_most("the number of headings that differ from a new field's", differing, 0);
}

}  // namespace talus::bench
