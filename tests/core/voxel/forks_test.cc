#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "talus/core/error.h"
#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/queries.h"
#include "talus/tests/support/plain_voxels.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/streamed_copy.h"
#include "talus/tests/support/tree_validator.h"

namespace talus::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr CellBox kCells = {{-64, -64, -64}, {64, 64, 64}};
constexpr Cell kFar = {90'000, -70'000, 120'000};

std::vector<Material> dense(const VoxelTerrainCollider& terrain) {
  std::vector<Material> materials(PlainVoxels(kCells).materials);
  terrain.read_dense(kCells, materials);
  return materials;
}

/// Worlds and snapshots of one family, each beside a plain array.
class Family {
 public:
  Family(int seed, bool streamed) : random_(seed), streamed_(streamed) {
    const OctreeOptions options = {.non_solid_materials = {kRoughWater}};
    const VoxelOctree start = rough_octree(random_, kMaxOctreeDepth, 40, 300);
    worlds_.push_back({streamed ? VoxelTerrainCollider(stream_of(start, kCells, 60'000), options)
                                : VoxelTerrainCollider(start),
                       PlainVoxels(kCells)});
    worlds_[0].plain.materials = voxels_in(start, kCells);
  }

  void act() {
    World& world = worlds_[pick(worlds_)];
    switch (random_.integer(0, 9)) {
      case 0:
        worlds_.push_back({world.terrain.fork(), world.plain});
        return;
      case 1:
        snapshots_.push_back({world.terrain.snapshot(), world.plain});
        return;
      case 2:
        return restore(world);
      case 3:
        if (worlds_.size() > 1) worlds_.erase(worlds_.begin() + pick(worlds_));
        if (snapshots_.size() > 2) snapshots_.erase(snapshots_.begin() + pick(snapshots_));
        return;
      case 4:
        // The root gains tables, or loses them.
        world.terrain.set(kFar, random_.chance(0.5) ? 1 : kAir);
        return;
      default:
        return edit(world);
    }
  }

  void check() {
    for (World& world : worlds_) {
      ASSERT_EQ(find_tree_fault(world.terrain.octree()), "");
      ASSERT_TRUE(content_of(world.terrain) == world.plain.materials);
    }
    for (const Snapshot& one : snapshots_)
      ASSERT_TRUE(content_of(*one.terrain) == one.plain.materials);
  }

  /// Once the others have gone, the validator finds any brick that they have left behind.
  void check_the_last() {
    snapshots_.clear();
    worlds_.erase(worlds_.begin() + 1, worlds_.end());
    check();
  }

 private:
  struct World {
    VoxelTerrainCollider terrain;
    PlainVoxels plain;
  };
  struct Snapshot {
    VoxelSnapshot terrain;
    PlainVoxels plain;
  };

  int pick(const auto& list) { return random_.integer(0, static_cast<int>(list.size()) - 1); }

  std::vector<Material> content_of(const VoxelTerrainCollider& terrain) const {
    if (!streamed_) return dense(terrain);
    VoxelTerrainCollider loading = terrain.fork();
    loading.preload(kCells);
    return dense(loading);
  }

  void edit(World& world) {
    std::vector<VoxelEdit> edits(random_.chance(0.5) ? 1 : 30);
    for (VoxelEdit& one : edits) one = rough_edit(random_, 40);
    if (random_.chance(0.2))
      edits[pick(edits)] =
          BoxEdit{{{-32, -40, -32}, {40, 0, 32}}, static_cast<Material>(random_.integer(0, 1))};
    const MaterialSet only =
        random_.chance(0.6) ? MaterialSet::all()
                            : MaterialSet{kAir, 2, static_cast<Material>(random_.integer(0, 9))};
    const EditReport expected = world.plain.apply(edits, only);
    EditReport report;
    const bool reports = random_.chance(0.5);
    const CellBox changed = world.terrain.apply(edits, {only, reports ? &report : nullptr});
    EXPECT_EQ(changed.empty(), expected.chunks.empty());
    EXPECT_TRUE(!reports ||
                (report.removed == expected.removed && report.chunks == expected.chunks));
  }

  void restore(World& world) {
    if (snapshots_.empty()) return;
    Snapshot& snapshot = snapshots_[pick(snapshots_)];
    const CellBox changed = world.terrain.restore(*snapshot.terrain);
    int unreported = 0;
    for_each_cell(kCells, [&](const Cell& cell) {
      if (!changed.contains(cell) && world.plain[cell] != snapshot.plain[cell]) ++unreported;
    });
    EXPECT_EQ(unreported, 0);
    world.plain = snapshot.plain;
  }

  Random random_;
  bool streamed_;
  std::vector<World> worlds_;
  std::vector<Snapshot> snapshots_;
};

TEST(Forks, AgreeWithPlainArraysUnderRandomForksEditsRestoresAndDrops) {
  for (int seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Family family(seed, seed == 3);
    for (int round = 1; round <= 120 && !HasFailure(); ++round) {
      family.act();
      if (round % 15 == 0) family.check();
    }
    family.check_the_last();
  }
}

VoxelTerrainCollider rough_terrain(const ColliderOptions& options = {}) {
  Random random(5);
  return VoxelTerrainCollider(rough_octree(random, kMaxOctreeDepth, 40, 2000), options);
}

TEST(Snapshots, AnswerAsTheWorldDidAfterItIsEditedAndDestroyed) {
  std::optional<VoxelTerrainCollider> terrain =
      rough_terrain({.voxel_size = 0.25, .up = UpAxis::kZ, .origin = {1, 2, 3}});
  const auto ask = [](const VoxelTerrainCollider& world) {
    Random random(1);
    std::vector<std::tuple<std::optional<Hit>, Point, std::size_t>> answers;
    for (int i = 0; i < 200; ++i) {
      const Path path = {random_point(random, 9), vector_cast<float>(random_point(random, 3))};
      VoxelBody body = {Capsule{0.1F, 0.2F}, path.from, path.motion};
      step(world, body);
      answers.emplace_back(cast_ray(world, path), body.position,
                           find_contacts(world, Sphere{0.3F}, path.from).size());
    }
    return answers;
  };
  terrain->update_triangle_bvh({{-4, -4, -4}, {4, 4, 4}});
  const auto before = ask(*terrain);
  const std::size_t triangles = terrain->cache_stats().active_triangles;
  const VoxelSnapshot snapshot = terrain->snapshot();
  terrain->fill_sphere({0, 0, 0}, 8, kAir);
  EXPECT_FALSE(ask(*terrain) == before);
  terrain.reset();
  EXPECT_TRUE(ask(*snapshot) == before);
  EXPECT_GT(triangles, 0U);
  EXPECT_EQ(snapshot->cache_stats().active_triangles, triangles);
}

TEST(Forks, CopyOnlyTheChunksThatTheyChange) {
  const VoxelTerrainCollider terrain = rough_terrain();
  const internal::Arena& arena = internal::store_of(terrain.octree()).arena();
  const std::size_t bricks = arena.bricks_in_use();
  std::optional<VoxelTerrainCollider> fork = terrain.fork();
  const VoxelSnapshot snapshot = fork->snapshot();
  EXPECT_TRUE(fork->set({3, 3, 3}, terrain.octree().material_at({3, 3, 3})).empty());
  EXPECT_EQ(arena.bricks_in_use(), bricks);
  fork->set({3, 3, 3}, 7);
  EXPECT_GT(arena.bricks_in_use(), bricks);
  EXPECT_LE(arena.bricks_in_use(), bricks + 512);
  EXPECT_EQ(fork->restore(*snapshot), (CellBox{{0, 0, 0}, {32, 32, 32}}));
  EXPECT_EQ(arena.bricks_in_use(), bricks);
}

TEST(Forks, GiveTheirMemoryBackWhenTheyAreDropped) {
  const VoxelTerrainCollider terrain = rough_terrain();
  const std::size_t alone = terrain.memory_bytes();
  std::vector<VoxelTerrainCollider> forks;
  for (int i = 0; i < 200; ++i) forks.emplace_back(terrain.fork()).fill_sphere({0, 0, 0}, 4, 7);
  EXPECT_GT(terrain.memory_bytes(), 20 * alone);
  forks.clear();
  EXPECT_LT(terrain.memory_bytes(), 3 * alone);
  EXPECT_EQ(find_tree_fault(terrain.fork().octree()), "");
}

TEST(Forks, EachHaveTheMemoryLimitToThemselves) {
  VoxelTerrainCollider terrain(VoxelOctree({.memory_limit = 100'000}));
  terrain.fill_sphere({0, 0, 0}, 20, 1);
  const std::vector<Material> before = dense(terrain);
  std::vector<VoxelTerrainCollider> forks;
  for (int i = 0; i < 50; ++i) forks.emplace_back(terrain.fork()).fill_sphere({0, 0, 0}, 5, kAir);
  const std::vector<Material> carved = dense(forks[0]);

  const std::vector<VoxelEdit> edits = {SphereEdit{{0, 0, 0}, 10, 2}, SphereEdit{{0, 0, 0}, 60, 3},
                                        SphereEdit{{0, 0, 0}, 57, 4}};
  EXPECT_THAT([&] { forks[1].apply(edits); }, ThrowsMessage<Error>(HasSubstr("memory limit")));
  EXPECT_TRUE(dense(forks[1]) == carved && dense(forks[2]) == carved && dense(terrain) == before);
  EXPECT_EQ(find_tree_fault(forks[1].octree()), "");
  EXPECT_EQ(forks[1].terrain_version(), forks[2].terrain_version());
}

TEST(Restore, KeepsTheFacesOfWhatHasNotChanged) {
  VoxelTerrainCollider terrain = rough_terrain();
  const std::uint64_t area = terrain.exposed_area();
  const VoxelSnapshot snapshot = terrain.snapshot();
  terrain.fill_box({{32, 32, 32}, {64, 64, 64}}, 1);
  const Aabb all = {{-70, -70, -70}, {70, 70, 70}};
  terrain.update_triangle_bvh(all);
  const FaceCacheStats before = terrain.cache_stats();
  const std::uint64_t version = terrain.terrain_version();

  terrain.restore(*snapshot);
  EXPECT_GT(terrain.terrain_version(), version);
  EXPECT_GT(terrain.cache_stats().cached_regions, before.cached_regions / 2);
  EXPECT_EQ(terrain.exposed_area(), area);
  EXPECT_TRUE(terrain.restore(*snapshot).empty());
}

TEST(Restore, TakesAnUnrelatedWorldOnlyIfItsSettingsMatch) {
  VoxelTerrainCollider terrain(VoxelOctree({.non_solid_materials = {kRoughWater}}));
  terrain.set({500, 0, 0}, 1);
  EXPECT_TRUE(terrain.restore(rough_terrain()).contains({500, 0, 0}));
  EXPECT_TRUE(dense(terrain) == dense(rough_terrain()));
  EXPECT_THROW(terrain.restore(rough_terrain({.voxel_size = 2})), Error);
  EXPECT_THROW(terrain.restore(rough_terrain({.origin = {1, 0, 0}})), Error);
  EXPECT_THROW(terrain.restore(VoxelTerrainCollider(VoxelOctree())), Error);
}

void fill_floor(const CellBox& chunk, std::span<Material> voxels) {
  if (chunk.min.y < 0) std::ranges::fill(voxels, 1);
}

TEST(Snapshots, OfAStreamedWorldKeepItsGaps) {
  VoxelTerrainCollider terrain({.fill = fill_floor, .memory_budget = 0});
  const Path here = {{5, 5, 5}, {0, -9, 0}};
  const Path there = {{500, 5, 5}, {0, -9, 0}};
  terrain.preload({{0, -9, 0}, {9, 9, 9}});
  const VoxelSnapshot snapshot = terrain.snapshot();
  EXPECT_TRUE(cast_ray(terrain, there));
  EXPECT_FALSE(terrain.is_loaded({{5, -1, 5}, {6, 0, 6}}));
  EXPECT_TRUE(cast_ray(*snapshot, here));
  EXPECT_THAT([&] { cast_ray(*snapshot, there); }, ThrowsMessage<Error>(HasSubstr("not loaded")));
  EXPECT_THROW(dense(*snapshot), Error);
}

TEST(Forks, AreRefusedWhereAStreamedWorldCannotHaveThem) {
  VoxelTerrainCollider stored({.fill = fill_floor, .store = [](auto&&...) {}});
  const VoxelSnapshot snapshot = stored.snapshot();
  EXPECT_THAT([&] { stored.fork(); }, ThrowsMessage<Error>(HasSubstr("store")));
  EXPECT_THAT([&] { stored.restore(*snapshot); }, ThrowsMessage<Error>(HasSubstr("store")));
  VoxelTerrainCollider other({.fill = fill_floor});
  EXPECT_THAT([&] { other.restore(*snapshot); }, ThrowsMessage<Error>(HasSubstr("one terrain")));
  EXPECT_THROW(VoxelTerrainCollider(VoxelOctree()).restore(other), Error);
}

}  // namespace
}  // namespace talus::test
