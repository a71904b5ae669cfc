#include "talus/parallel/voxel/scan.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "talus/parallel/voxel/queries.h"
#include "talus/simd/voxel/queries.h"
#include "talus/tests/support/cells.h"
#include "talus/tests/support/convex_oracle.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/every_isa.h"
#include "talus/tests/support/rough_terrain.h"

namespace talus::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr double kPi = std::numbers::pi;

/// `t` holds the ranges.
ScanBatch columns_of(Hits& hits) {
  return {hits.t, hits.status, hits.point, hits.normal, hits.cell, hits.material};
}

/// Fails unless each beam has its ray's answer in `terrain`. Returns how many hit.
int expect_rays(const VoxelTerrainCollider& terrain, const ScanPattern& pattern, const Poses& poses,
                const Hits& found, const QueryOptions& options = {}) {
  int hits = 0;
  for (std::size_t place = 0; place < found.size(); ++place) {
    const Path ray = pattern.ray(terrain, poses[place / pattern.size()], place % pattern.size());
    std::optional<Hit> hit =
        options.materials ? cast_ray(terrain, ray, *options.materials) : cast_ray(terrain, ray);
    if (hit) hit->t *= pattern.range();
    hits += hit && !hit->inside ? 1 : 0;
    if (found[place] == hit && (hit || found.t[place] == kInfinity)) continue;
    ADD_FAILURE() << "beam " << place << " has " << found.t[place] << ", not "
                  << (hit ? hit->t : kInfinity);
    break;
  }
  return hits;
}

/// Every direction between the cells of a cube, so that many beams go through edges and corners.
ScanPattern lattice(float range) {
  std::vector<Vec3> directions;
  for_each_cell({{-10, -10, -10}, {11, 11, 11}}, [&](const Cell& cell) {
    if (cell != Cell{}) directions.push_back(vector_cast<float>(cell));
  });
  return {directions, range};
}

ScanPattern pattern_for(int seed, double voxel) {
  const auto range = static_cast<float>((seed % 3 == 0 ? 16 : 300) * voxel);
  switch (seed % 7) {
    case 0:
    case 1:
      return ScanPattern::lidar({.rings = 17, .columns = 200, .range = range});
    case 2:
    case 3:
      return ScanPattern::camera(
          {.width = 65, .height = 49, .range = range, .depth = seed % 2 == 0});
    case 4:
      return ScanPattern::grid(
          {.rows = 9, .columns = 13, .range = range, .spacing = static_cast<float>(voxel / 2)});
    case 5:
      return ScanPattern::lidar({.rings = 2, .columns = 12, .range = range});
    default:
      return lattice(range);
  }
}

Poses random_poses(ListedWorld& world, int count) {
  Poses poses;
  for (int i = 0; i < count; ++i)
    poses.push_back({world.random_point(22), world.random_rotation()});
  return poses;
}

VoxelTerrainCollider floor_and_wall(const ColliderOptions& options = {}) {
  VoxelTerrainCollider terrain(VoxelOctree(), options);
  terrain.fill_box(options.up == UpAxis::kY ? CellBox{{-40, -1, -40}, {40, 0, 40}}
                                            : CellBox{{-40, -40, -1}, {40, 40, 0}},
                   1);
  terrain.fill_box({{10, -40, -40}, {11, 40, 40}}, 2);
  return terrain;
}

std::vector<float> ranges_of(VoxelTerrainRef terrain, const ScanPattern& pattern, const Pose& pose,
                             const BatchOptions& batch = {}) {
  std::vector<float> ranges(pattern.size());
  simd::scan(terrain, pattern, PoseBatch::of(pose), {ranges}, {}, batch);
  return ranges;
}

TALUS_TEST_ON_EVERY_ISA(Scans);

TEST_P(Scans, EachPoseHasItsOwnWorld) {
  VoxelWorlds worlds(floor_and_wall(), 3);
  const std::vector<VoxelEdit> holes = {SphereEdit{{10, 2, 0}, 3, kAir},
                                        SphereEdit{{3, 0, 1}, 2, kAir}};
  std::vector<EditStatus> status(2);
  worlds.apply(std::vector<std::uint32_t>{0, 2}, holes, status);
  const std::vector<std::uint32_t> world = {2, 0, 3, 1, 0};
  const Pose pose = {{0.3, 2.2, 0.1}};
  Poses poses;
  while (poses.size() < world.size()) poses.push_back(pose);
  for (const int seed : {1, 2, 4, 5, 6}) {
    const ScanPattern pattern = pattern_for(seed, 1);
    std::vector<float> ranges(poses.size() * pattern.size());
    parallel::scan(worlds, world, pattern, poses, {ranges}, {}, batch_options());
    for (std::size_t i = 0; i < world.size(); ++i) {
      const auto own = std::span(ranges).subspan(i * pattern.size(), pattern.size());
      EXPECT_TRUE(world[i] < worlds.size()
                      ? std::ranges::equal(own, ranges_of(worlds[world[i]], pattern, pose))
                      : std::ranges::all_of(own, [](float range) { return std::isnan(range); }));
    }
  }
}

TEST_P(Scans, EachBeamIsItsRayAlsoAfterEdits) {
  int hits = 0;
  for (int seed = 0; seed < 42; ++seed) {
    SCOPED_TRACE(seed);
    // Few edits leave chunks of a few boxes, and many leave rough ones.
    ListedWorld world(seed, seed % 4 == 0 ? 6 : 40);
    const ScanPattern pattern = pattern_for(seed, world.terrain.voxel_size());
    for (int round = 0; round < 2; ++round) {
      const Poses poses = random_poses(world, 5);
      Hits found(poses.size() * pattern.size());
      using Scan = void (*)(VoxelTerrainRef, const ScanPattern&, const PoseBatch&, const ScanBatch&,
                            const QueryOptions&, const BatchOptions&);
      (round == 0 ? Scan{simd::scan} : Scan{parallel::scan})(
          world.terrain, pattern, poses, columns_of(found), {}, batch_options());
      hits += expect_rays(world.terrain, pattern, poses, found);
      const Cell corner = world.centre + vector_cast<int>(random_point(world.random, 20));
      world.terrain.fill_box({corner - Cell{40, 9, 40}, corner + Cell{30, 0, 30}}, 3);
    }
  }
  EXPECT_GT(hits, 100'000);
}

TEST_P(Scans, MeetChosenMaterialsAndLoadStreamedWorlds) {
  for (int seed = 0; seed < 14; ++seed) {
    SCOPED_TRACE(seed);
    ListedWorld world(seed);
    const ScanPattern pattern = pattern_for(seed, world.terrain.voxel_size());
    const Poses poses = random_poses(world, 3);
    VoxelTerrainCollider streamed = world.streamed();
    for (const QueryOptions& options : {QueryOptions{}, {MaterialSet{2}}, {~MaterialSet{1}}}) {
      for (VoxelTerrainCollider* terrain : {&world.terrain, &streamed, &streamed}) {
        Hits found(poses.size() * pattern.size());
        parallel::scan(*terrain, pattern, poses, columns_of(found), options, batch_options());
        expect_rays(world.terrain, pattern, poses, found, options);
      }
    }
  }
}

TEST_P(Scans, MarkOnlyTheBeamsThatReachWhatIsNotLoaded) {
  ListedWorld world(0);
  VoxelTerrainCollider streamed = world.streamed();
  streamed.preload({{-20, 0, -20}, {20, 20, 20}});
  const ScanPattern pattern = lattice(100);
  const Pose pose = {{0.3, 22.4, 0.5}};
  Hits found(pattern.size());
  simd::scan(std::as_const(streamed), pattern, PoseBatch::of(pose), columns_of(found), {},
             batch_options());
  int waiting = 0;
  for (std::size_t beam = 0; beam < pattern.size(); ++beam) {
    const Path ray = pattern.ray(streamed, pose, beam);
    const bool waits = !error_of([&] { cast_ray(std::as_const(streamed), ray); }).empty();
    ASSERT_EQ(found.status[beam] == HitStatus::kNotLoaded, waits);
    ASSERT_EQ(std::isnan(found.t[beam]), waits);
    waiting += waits ? 1 : 0;
  }
  EXPECT_GT(waiting, 100);
}

TEST_P(Scans, TurnWithTheirSensor) {
  const VoxelTerrainCollider terrain = floor_and_wall();
  const ScanPattern pattern(std::vector<Vec3>{{5, 0, 0}, {0, -1, 0}, {0, 0, 1e-30F}}, 32);
  EXPECT_EQ(ranges_of(terrain, pattern, {{0.5, 2, 0.5}}, batch_options()),
            (std::vector<float>{9.5, 2, kInfinity}));
  EXPECT_EQ(ranges_of(terrain, pattern, {{0.5, 2, 0.5}, {0, 0.7F, 0, 0.7F}}, batch_options()),
            (std::vector<float>{kInfinity, 2, 9.5}));
}

TEST_P(Scans, MarkBadBeamsAndPosesAndAnswerTheRest) {
  const VoxelTerrainCollider terrain = floor_and_wall();
  std::vector<Vec3> directions(100, {1, 0, 0});
  directions[7] = {};
  directions[8].y = kNan;
  Poses poses;
  for (const Pose& pose : {Pose{{2, 1.5, 0}},
                           {{kNan, 1, 0}},
                           {{2, 1, 0}, {0, 0, 0, 0}},
                           {{2, 1, 0}, {0, 1, 0, 1}},
                           {{-1e6, 1, 0}}}) {
    poses.push_back(pose);
  }
  Hits found(500);
  simd::scan(terrain, {directions, 0x1p21F}, poses, columns_of(found), {}, batch_options());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const bool valid = (i < 100 || i >= 400) && i % 100 != 7 && i % 100 != 8;
    EXPECT_EQ(found.status[i], valid ? HitStatus::kHit : HitStatus::kInvalid) << i;
    EXPECT_TRUE(valid ? found.t[i] == (i < 100 ? 8 : 1'000'010) : std::isnan(found.t[i])) << i;
  }
}

TEST(Scan, OnePoseHasTheBatchsAnswers) {
  ListedWorld world(2);
  const ScanPattern pattern = pattern_for(2, world.terrain.voxel_size());
  const Poses poses = random_poses(world, 1);
  Hits found(pattern.size());
  scan(world.terrain, pattern, poses[0], columns_of(found));
  expect_rays(world.terrain, pattern, poses, found);
  EXPECT_NE(error_of([&] { scan(world.terrain, pattern, {{}, {0, 0, 0, 2}}, {found.t}); }), "");
}

TEST(Scan, SensorsLookAlongXAndStandAlongTheUpAxis) {
  for (const UpAxis up : {UpAxis::kY, UpAxis::kZ}) {
    const VoxelTerrainCollider terrain =
        floor_and_wall({.voxel_size = 0.5, .up = up, .origin = {100, 0, 0}});
    const Point above = up == UpAxis::kY ? Point{0, 1, 0} : Point{0, 0, 1};
    const Point left = up == UpAxis::kY ? Point{0, 0, -1} : Point{0, 1, 0};
    const Pose pose = {Point{101, 0, 0} + above * 3};
    const auto expect_beam = [&](const ScanPattern& pattern, std::size_t beam, const Point& offset,
                                 const Point& direction) {
      const Path ray = pattern.ray(terrain, pose, beam);
      EXPECT_LT(norm_of(ray.from - pose.position - offset), 1e-6);
      EXPECT_LT(norm_of(vector_cast<double>(ray.motion) - direction * pattern.range()), 1e-4);
    };
    const Point ahead = {1, 0, 0};
    const ScanPattern lidar =
        ScanPattern::lidar({.rings = 3, .columns = 4, .highest = 0.3, .lowest = -0.3});
    expect_beam(lidar, 0, {}, above * std::sin(0.3) - ahead * std::cos(0.3));
    expect_beam(lidar, 7, {}, left);
    expect_beam(ScanPattern::lidar({.columns = 5, .sweep = kPi, .elevations = {0}}), 0, {}, -left);

    const ScanPattern camera = ScanPattern::camera({.width = 4, .height = 2});
    expect_beam(camera, 0, {}, ahead + above * 0.25 + left * 0.75);
    for (const float depth : ranges_of(terrain, camera, pose)) EXPECT_FLOAT_EQ(depth, 4);

    const ScanPattern grid = ScanPattern::grid({.rows = 3, .columns = 2, .spacing = 1});
    expect_beam(grid, 0, ahead + left * 0.5, -above);
    for (const float height : ranges_of(terrain, grid, pose)) EXPECT_FLOAT_EQ(height, 3);
  }
}

TEST(Scan, RefusesBadPatternsAndColumns) {
  const auto expect_error = [](const auto& work, const std::string& word) {
    EXPECT_NE(error_of(work).find(word), std::string::npos) << word;
  };
  expect_error([] { ScanPattern(std::span<const Vec3>(), 1); }, "beams");
  expect_error([] { ScanPattern::camera({.width = 1 << 30, .height = 1 << 30}); }, "beams");
  expect_error([] { ScanPattern::camera({.field_of_view = 90}); }, "radians");
  expect_error([] { ScanPattern::lidar({.highest = 15}); }, "radians");
  expect_error([] { ScanPattern::lidar({.sweep = 360}); }, "radians");
  expect_error([] { ScanPattern::grid({.range = kInfinity}); }, "range");
  expect_error([] { ScanPattern::grid({.spacing = 0}); }, "spacing");
  expect_error([] { ranges_of(floor_and_wall(), ScanPattern::grid({.range = 1e10F}), {}); }, "1e9");
  expect_error([] { simd::scan(floor_and_wall(), ScanPattern::grid(), PoseBatch::of({}), {}); },
               "range");
}

TEST(RaysAmongMaterials, MeetWhatTheyWouldInAWorldOfThoseAlone) {
  for (int seed = 0; seed < 10; ++seed) {
    ListedWorld world(seed);
    for (const MaterialSet& materials :
         {MaterialSet{kRoughWater}, MaterialSet{2}, ~MaterialSet{1}}) {
      VoxelTerrainCollider alone(VoxelOctree(), {.voxel_size = world.terrain.voxel_size(),
                                                 .origin = world.terrain.origin()});
      for (const Cell& cell : world.cells) {
        const Material material = world.terrain.octree().material_at(cell);
        if (materials.contains(material)) alone.set(cell, material);
      }
      Array3<double> from;
      Array3<float> motion;
      for (int ray = 0; ray < 600; ++ray) {
        from.push_back(world.random_point(ray % 2 == 0 ? 14 : 50));
        motion.push_back(vector_cast<float>(world.random_point() - from[ray]));
      }
      Hits found(from.size());
      parallel::cast_rays(world.terrain, {from, motion}, materials, found);
      for (std::size_t ray = 0; ray < from.size(); ++ray) {
        ASSERT_EQ(found[ray], cast_ray(alone, {from[ray], motion[ray]})) << seed;
        ASSERT_EQ(found[ray], cast_ray(world.terrain, {from[ray], motion[ray]}, materials));
      }
    }
  }
}

}  // namespace
}  // namespace talus::test
