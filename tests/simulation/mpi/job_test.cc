#include "talus/simulation/mpi/job.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <stdexcept>

#include <gmock/gmock.h>

#include "talus/core/error.h"
#include "talus/scenes/tile/worlds.h"
#include "talus/scenes/voxel/worlds.h"
#include "talus/simulation/job_crowd.h"
#include "talus/tests/adapters/mpi/mpirun.h"

namespace talus::test {
namespace {

using internal::JobCrowd;
using internal::MpiJob;
using internal::TileCrowd;
using internal::TileCrowdOptions;
using internal::TileCrowdState;
using internal::VoxelCrowd;
using internal::VoxelCrowdOptions;

VoxelTerrainCollider building() { return VoxelTerrainCollider(make_building()); }

void run(auto& crowd, int steps) {
  for (int step = 0; step < steps; ++step) crowd.step();
}

template <class Local>
void expect_the_checksum_of_one_process(const auto& make_terrain) {
  for (const std::size_t bodies : {0, 2, 1500}) {
    const typename Local::Options options = {.bodies = bodies, .craters = 2};
    // Each ends on a migration. A step is slow when ranks must take turns on a processor.
    const int steps = bodies > 2 ? 96 : 32;
    typename Local::Terrain own_terrain = make_terrain();
    Local alone(own_terrain, options);
    run(alone, steps);

    MpiJob job;
    typename Local::Terrain terrain = make_terrain();
    JobCrowd<Local> crowd(job, terrain, options);
    run(crowd, steps);
    EXPECT_EQ(crowd.checksum(), alone.checksum());
    EXPECT_EQ(crowd.count_inside_solid(), 0);
    EXPECT_LE(crowd.state().ids.size(), bodies * 21 / 20 / job.domain().size() + 1);
  }
}

TEST(CrowdOnRanks, OnVoxelsHasTheChecksumOfOneProcess) {
  on_ranks(3, [] { expect_the_checksum_of_one_process<VoxelCrowd>(building); });
}

TEST(CrowdOnRanks, OnTilesHasTheChecksumOfOneProcess) {
  on_ranks(4, [] { expect_the_checksum_of_one_process<TileCrowd>(make_loops); });
}

TEST(CrowdOnRanks, OnAStreamedWorldLoadsOnlyTheTerrainNearItsSubdomain) {
  on_ranks(4, [] {
    constexpr VoxelCrowdOptions kOptions = {.bodies = 2000, .craters = 3};
    std::mutex mutex;
    std::set<std::pair<int, int>> columns_loaded;
    const auto fill = [&](const CellBox& chunk, std::span<Material> voxels) {
      if (chunk.min.y == 0) std::ranges::fill(voxels, 1);
      const std::scoped_lock lock(mutex);
      columns_loaded.emplace(chunk.min.x, chunk.min.z);
    };
    const StreamOptions plain = {.fill = fill, .bounds = CellBox{{-512, 0, -512}, {512, 64, 512}}};
    VoxelTerrainCollider terrain(plain);
    MpiJob job({.imbalance = 1.5});
    JobCrowd<VoxelCrowd> crowd(job, terrain, kOptions);
    // Too soon for a body to walk off the edge, and be dropped again in another rank's subdomain.
    run(crowd, 70);
    for (const auto& [x, z] : columns_loaded) {
      bool near = false;
      for (const int across : {-8, kChunkSize + 8}) {
        for (const int along : {-8, kChunkSize + 8}) {
          near |= job.owns(x + across, z + along);
        }
      }
      EXPECT_TRUE(near) << x << ", " << z;
    }
    const std::size_t loaded_here = columns_loaded.size();

    VoxelTerrainCollider own_terrain(plain);
    VoxelCrowd alone(own_terrain, kOptions);
    run(alone, 70);
    EXPECT_EQ(crowd.checksum(), alone.checksum());
    EXPECT_GT(loaded_here, columns_loaded.size() / 5);
    EXPECT_LT(loaded_here, columns_loaded.size() / 3);
  });
}

TEST(CrowdOnRanks, TellsEveryRankWhenOneCannotFillAChunk) {
  on_ranks(3, [] {
    const auto fill = [](const CellBox& chunk, std::span<Material>) {
      if (chunk.min == Cell{224, 0, 224}) throw std::runtime_error("no such chunk");
    };
    VoxelTerrainCollider terrain({.fill = fill, .bounds = CellBox{{}, {256, 32, 256}}});
    MpiJob job({.patience_seconds = 100});
    const auto simulate = [&] {
      JobCrowd<VoxelCrowd> crowd(job, terrain, {.bodies = 1000});
      crowd.checksum();
    };
    EXPECT_THAT([&] { job.run(simulate); },
                testing::ThrowsMessage<Error>(testing::StrEq("rank 2: no such chunk")));
  });
}

TEST(CrowdOnRanks, IsRebalancedAsItsGroundIsTakenAway) {
  on_ranks(4, [] {
    VoxelOctree plate;
    plate.fill_box({{0, 0, 0}, {64, 1, 64}}, 1);
    VoxelTerrainCollider terrain(std::move(plate));
    MpiJob job;
    JobCrowd<VoxelCrowd> crowd(job, terrain, {.bodies = 2000});
    // Bodies fall where there is no floor, and are dropped again until they find one.
    terrain.fill_box({{24, 0, 0}, {64, 1, 64}}, kAir);
    run(crowd, 640);
    EXPECT_GT(job.domain().stats().rebalances, 1);
    EXPECT_NE(job.domain().owner(0, 0), job.domain().owner(28, 0));
    EXPECT_LE(crowd.state().ids.size(), 525);
  });
}

TEST(CrowdOnRanks, IsCollectedInPagesInOrderOfId) {
  on_ranks(3, [] {
    constexpr TileCrowdOptions kOptions = {.bodies = 70'000};
    TileMap map = make_loops();
    MpiJob job;
    JobCrowd<TileCrowd> crowd(job, map, kOptions);
    std::vector<float> x_vel;
    std::vector<std::size_t> pages;
    crowd.collect([&](const TileCrowdState& page) {
      x_vel.insert(x_vel.end(), page.bodies.velocity.x.begin(), page.bodies.velocity.x.end());
      pages.push_back(page.ids.size());
    });
    EXPECT_EQ(pages.empty(), !job.is_root());
    if (!job.is_root()) return;
    EXPECT_EQ(pages, (std::vector<std::size_t>{65'536, 4464}));
    EXPECT_TRUE(x_vel == TileCrowd(map, kOptions).bodies().velocity.x);
  });
}

}  // namespace
}  // namespace talus::test
