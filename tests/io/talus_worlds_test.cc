// Worlds and crowds come back whole from .talus files.
#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <tuple>

#include <gmock/gmock.h>

#include "talus/core/tile/internal/body_columns.h"
#include "talus/core/voxel/internal/base/body_columns.h"
#include "talus/io/internal/archive.h"
#include "talus/simulation/voxel/checkpoint.h"
#include "talus/talus.h"
#include "talus/tests/support/files.h"
#include "talus/tests/support/rough_terrain.h"
#include "talus/tests/support/tile_levels.h"

namespace talus::test {
namespace {

using internal::for_each_column;

const std::string kPath = temporary_path("world.talus");
const std::string kData = "tests/io/data/";

std::string saved_bytes(const auto& world) {
  write_talus(kPath, world);
  return contents_of(kPath);
}

std::vector<Material> materials_in(const VoxelOctree& octree, const CellBox& box) {
  std::vector<Material> materials;
  for (int z = box.min.z; z < box.max.z; ++z) {
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int x = box.min.x; x < box.max.x; ++x)
        materials.push_back(octree.material_at({x, y, z}));
    }
  }
  return materials;
}

CellBox around(const Cell& centre, int reach) {
  return {centre - Cell{reach, reach, reach}, centre + Cell{reach, reach, reach}};
}

auto contents(const TileMap& map) {
  std::vector<std::tuple<Cell2, Tile, Layers>> tiles;
  map.visit_tiles([&](const auto&... visit) { tiles.emplace_back(visit...); });
  return std::pair(tiles, std::vector(map.switch_lines().begin(), map.switch_lines().end()));
}

/// Each column's bytes.
std::vector<std::string> columns_of(const auto& bodies) {
  std::vector<std::string> columns;
  for_each_column(bodies, [&](const auto& column) {
    columns.emplace_back(reinterpret_cast<const char*>(column.data()),
                         column.size() * sizeof column[0]);
  });
  return columns;
}

/// Gives every byte of every column a random value: NaNs are among them.
void scramble(auto& bodies) {
  Random random(7);
  for_each_column(bodies, [&](auto& column) {
    for (std::byte& byte : std::as_writable_bytes(std::span(column))) {
      byte = static_cast<std::byte>(random.integer(0, 255));
    }
  });
}

TEST(SavedVoxels, EveryVoxelAndOptionComesBackAtEveryDepth) {
  for (int depth = 1; depth <= kMaxOctreeDepth; ++depth) {
    Random random(depth);
    const VoxelTerrainCollider terrain(rough_octree(random, depth, std::min(1 << depth, 30), 200),
                                       {.world_size = 100.1, .region_depth = depth / 2});
    write_talus(kPath, terrain);
    const SavedVoxels saved = read_talus_voxels(kPath);
    const VoxelOctree& octree = saved.terrain.octree();
    EXPECT_EQ(octree.depth(), depth);
    EXPECT_EQ(saved.terrain.world_size(), 100.1);
    EXPECT_EQ(saved.terrain.region_depth(), depth / 2);
    EXPECT_FALSE(octree.is_solid(kRoughWater));
    EXPECT_EQ(octree.solid_count(), terrain.octree().solid_count());
    EXPECT_TRUE(materials_in(octree, around({}, 48)) ==
                materials_in(terrain.octree(), around({}, 48)));
    EXPECT_FALSE(saved.palette || saved.bodies);
  }
}

TEST(SavedVoxels, UniformSpaceStaysUniform) {
  VoxelOctree octree({.non_solid_materials = {kRoughWater}});
  const CellBox world = octree.world_cells();
  octree.fill_box({world.min, {world.max.x, 0, world.max.z}}, 1);
  octree.fill_box({{0, 0, 0}, {world.max.x, 8192, world.max.z}}, kRoughWater);
  octree.set({-70'000, -70'000, 5}, kAir);
  EXPECT_LT(saved_bytes(VoxelTerrainCollider(octree)).size(), 400);
  const SavedVoxels saved = read_talus_voxels(kPath);
  EXPECT_EQ(saved.terrain.octree().solid_count(), (std::uint64_t{1} << 53) - 1);
  EXPECT_EQ(saved.terrain.octree().material_at({131'071, 8191, 0}), kRoughWater);
  EXPECT_LT(saved.terrain.memory_bytes(), 1 << 20);
}

TEST(SavedVoxels, AFarFlungWorldComesBack) {
  Random random(3);
  VoxelOctree octree({.non_solid_materials = {kRoughWater}});
  std::vector<Cell> islands = {octree.world_cells().min, octree.world_cells().max};
  for (int i = 0; i < 30; ++i) islands.push_back(vector_cast<int>(random_point(random, 131'000)));
  for (const Cell& island : islands) {
    for (int i = 0; i < 40; ++i) octree.apply({{rough_edit(random, 6, island)}});
  }
  write_talus(kPath, VoxelTerrainCollider(octree));
  const SavedVoxels saved = read_talus_voxels(kPath);
  EXPECT_EQ(saved.terrain.octree().solid_count(), octree.solid_count());
  for (const Cell& island : islands) {
    EXPECT_TRUE(materials_in(saved.terrain.octree(), around(island, 20)) ==
                materials_in(octree, around(island, 20)));
  }
}

TEST(SavedVoxels, TheBytesDoNotDependOnHowTheWorldWasMade) {
  Random random(4);
  VoxelOctree edited = rough_octree(random, kMaxOctreeDepth, 40, 500);
  for (int x = 0; x < 64; ++x) edited.fill_box({{x, 0, 0}, {x + 1, 64, 64}}, 2);
  edited.fill_sphere({90'000, 0, -90'000}, 20, 1);  // This gives the tree more levels.
  edited.fill_sphere({90'000, 0, -90'000}, 20, kAir);
  VoxelOctree loaded({.non_solid_materials = {kRoughWater, kAir, kRoughWater}});
  loaded.load_dense(around({}, 64), materials_in(edited, around({}, 64)));
  EXPECT_TRUE(saved_bytes(VoxelTerrainCollider(edited)) ==
              saved_bytes(VoxelTerrainCollider(loaded)));
}

TEST(SavedVoxels, BodiesComeBackBitForBitUnlessTheyAreLeftUnread) {
  const VoxelTerrainCollider terrain{VoxelOctree()};
  VoxelBodies bodies(70'000, Box{{1, 2, 3}});
  scramble(bodies);
  write_talus(kPath, terrain, {.bodies = &bodies});
  const SavedVoxels saved = read_talus_voxels(kPath);
  EXPECT_TRUE(columns_of(*saved.bodies) == columns_of(bodies));
  EXPECT_EQ(saved.bodies->shape.half_extents, (Vec3{1, 2, 3}));
  EXPECT_FALSE(read_talus_voxels(kPath, {.bodies = false}).bodies);
}

TEST(SavedVoxels, BodiesThatCompressLikeABombStillOpen) {
  const VoxelBodies bodies(1'000'000, Sphere{1});
  write_talus(kPath, VoxelTerrainCollider(VoxelOctree()), {.bodies = &bodies});
  EXPECT_LT(std::filesystem::file_size(kPath), 40'000);
  EXPECT_EQ(read_talus_voxels(kPath).bodies->size(), bodies.size());
}

/// Ground below y = 0.
StreamOptions plain(const std::string& source) {
  if (source != "plain") throw std::invalid_argument(source);
  return {.fill = [](const CellBox& chunk, std::span<Material> voxels) {
    if (chunk.min.y < 0) std::ranges::fill(voxels, 1);
  }};
}

TEST(SavedStreams, EditsComeBackAndTheBudgetChangesNoByte) {
  for (const int depth : {3, kMaxOctreeDepth}) {
    std::vector<std::string> files;
    for (const std::size_t budget : {1, 1 << 30}) {
      StreamOptions stream = plain("plain");
      stream.memory_budget = budget;
      VoxelTerrainCollider terrain(stream, {.depth = depth, .non_solid_materials = {kRoughWater}});
      Random random(8);
      const std::vector<Cell> sites = {{-131'060, 0, 90'000}, {}, {5000, 20, -7}};
      for (int i = 0; i < 150; ++i) terrain.apply({{rough_edit(random, 12, sites[i % 3])}});
      write_talus(kPath, terrain, {.source = "plain"});
      files.push_back(contents_of(kPath));

      SavedVoxels saved = read_talus_voxels(kPath, {.stream = plain});
      EXPECT_EQ(saved.source, "plain");
      for (const Cell& site : sites) {
        terrain.preload(around(site, 30));
        saved.terrain.preload(around(site, 30));
        EXPECT_TRUE(materials_in(saved.terrain.octree(), around(site, 30)) ==
                    materials_in(terrain.octree(), around(site, 30)));
      }
      write_talus(kPath, saved.terrain, {.source = "plain"});
      files.push_back(contents_of(kPath));
    }
    EXPECT_EQ(std::ranges::count(files, files[0]), 4);
  }
}

TEST(SavedStreams, OpeningOneNeedsItsSource) {
  write_talus(kPath, VoxelTerrainCollider(plain("plain")), {.source = "moon"});
  EXPECT_THAT([] { read_talus_voxels(kPath); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("streamed from 'moon'")));
  EXPECT_THROW(read_talus_voxels(kPath, {.stream = plain}), std::invalid_argument);
}

TEST(SavedTiles, EveryTileAndSwitchLineComesBack) {
  Random random(5);
  std::vector<TileMap> maps = {TileMap(), make_loops(), random_level(random), random_level(random)};
  maps.back().set(kTileWorld.min, ramp(), Layers::kLayer1);
  maps.back().fill_box({{kTileWorld.min.x, kMaxTileCoordinate - 1}, kTileWorld.max}, slab(3));
  for (const TileMap& map : maps) {
    write_talus(kPath, map, {.name = "léger"});
    const SavedTiles saved = read_talus_tiles(kPath);
    EXPECT_TRUE(contents(saved.map) == contents(map));
    EXPECT_EQ(saved.name, "léger");
    EXPECT_FALSE(saved.bodies);
  }
}

TEST(SavedTiles, TheBytesDoNotDependOnHowTheMapWasMade) {
  Random random(6);
  const TileMap map = random_level(random);
  auto [tiles, lines] = contents(map);
  std::ranges::reverse(tiles);
  TileMap backwards;
  backwards.set({4000, -4000}, slab(5));
  for (const auto& [cell, tile, layers] : tiles) backwards.set(cell, tile, layers);
  for (const SwitchLine& line : lines) backwards.add_switch_line(line);
  backwards.set({4000, -4000}, {});
  EXPECT_TRUE(saved_bytes(map) == saved_bytes(backwards));
}

TEST(SavedTiles, BodiesComeBackBitForBitWithOrWithoutButtons) {
  TileBodies bodies(1000);
  scramble(bodies);
  for (const std::size_t buttons : {1000, 0}) {
    bodies.buttons.resize(buttons);
    write_talus(kPath, TileMap(), {.bodies = &bodies});
    EXPECT_TRUE(columns_of(*read_talus_tiles(kPath).bodies) == columns_of(bodies));
  }
  EXPECT_FALSE(read_talus_tiles(kPath, {.bodies = false}).bodies);
}

// The files were written from these.
VoxelTerrainCollider version_one_voxels() {
  VoxelOctree octree({.depth = 12, .non_solid_materials = {9, 200}});
  octree.fill_box({{-2048, -2048, -2048}, {2048, 0, 2048}}, 1);
  octree.fill_box({{-9, -3, -5}, {7, 0, 6}}, 9);
  octree.fill_sphere({10, 3, -4}, 6.5, 255);
  octree.set({2047, 2047, -2048}, 200);
  return VoxelTerrainCollider(std::move(octree), {.world_size = 1024, .region_depth = 7});
}

TileMap version_one_tiles() {
  TileMap map;
  map.fill_box({{-5, 2}, {5, 4}}, Tile::full({.angle = 0, .material = 3}));
  map.set({0, 1}, {{0, 1, 2, 0xFFFF}, 32, Solidity::kTopOnly, 4}, Layers::kLayer0);
  map.set({0, 1}, {{0x8000}, 200, Solidity::kLrbOnly, 5}, Layers::kLayer1);
  map.set({-4096, 7}, {{7}, 1, Solidity::kNotSolid, 255}, Layers::kLayer1);
  map.add_switch_line({{0.5F, -8}, {0.5F, 40}, 1, 0, true});
  map.add_switch_line({{-16, 3}, {16, 3}});
  return map;
}

TEST(VersionOneFiles, VoxelsOpenWhole) {
  const SavedVoxels saved = read_talus_voxels(kData + "v1-voxels.talus");
  EXPECT_TRUE(saved_bytes(saved.terrain) == saved_bytes(version_one_voxels()));
  EXPECT_EQ(saved.name, "pond");
  EXPECT_EQ(saved.palette->at(9), (Color{10, 20, 250}));
  ASSERT_EQ(saved.bodies->size(), 2);
  EXPECT_EQ(saved.bodies->shape.half_extents, (Vec3{0, 0.6F, 0}));
  EXPECT_EQ(saved.bodies->shape.radius, 0.3F);
  EXPECT_EQ(saved.bodies->position[1], (Point{0.1, 0.9, -500.25}));
  EXPECT_EQ(saved.bodies->velocity[1], (Vec3{1, -2, 3}));
  EXPECT_EQ(saved.bodies->flags[1], MoveFlags::kGrounded | MoveFlags::kWall);
  EXPECT_EQ(saved.bodies->ground_material[1], 255);
}

TEST(VersionOneFiles, AStreamedWorldOpensWhole) {
  VoxelTerrainCollider made(plain("plain"));
  made.fill_sphere({100'000, 0, -64}, 9, kAir);
  made.fill_box({{-32, 0, 0}, {1, 32, 32}}, 7);
  SavedVoxels saved = read_talus_voxels(kData + "v1-streamed.talus", {.stream = plain});
  EXPECT_TRUE(saved_bytes(saved.terrain) == saved_bytes(made));
  EXPECT_EQ(cast_ray(saved.terrain, {{100'000, 1, -64}, {0, -20, 0}})->point.y, -9);
}

constexpr ColliderOptions kSurveyed = {
    .voxel_size = 0.25, .up = UpAxis::kZ, .origin = {476'800.1, 4'206'250, -63}};

TEST(SavedVoxels, OnlyAWorldWithAFrameNeedsVersionTwo) {
  constexpr int kVersionByte = 8;
  EXPECT_EQ(saved_bytes(version_one_voxels())[kVersionByte], 1);
  EXPECT_EQ(saved_bytes(VoxelTerrainCollider(plain("plain"), {}, kSurveyed))[kVersionByte], 2);
  const SavedVoxels saved =
      read_talus_voxels(kPath, {.stream = [](auto&) { return plain("plain"); }});
  EXPECT_EQ(saved.terrain.up(), UpAxis::kZ);
  EXPECT_EQ(saved.terrain.origin(), kSurveyed.origin);
}

// The file was written from this.
internal::VoxelCrowd version_two_crowd(VoxelTerrainCollider& terrain) {
  for (const int top : {0, 12}) terrain.fill_box({{0, 0, top - 1}, {24, 16, top}}, 3);
  internal::VoxelCrowd crowd(terrain, {.bodies = 20, .on_floors = true});
  for (int step = 0; step < 30; ++step) crowd.step();
  return crowd;
}

TEST(VersionTwoFiles, ACrowdOnFloorsGoesOnInItsFrame) {
  VoxelTerrainCollider terrain(VoxelOctree(), kSurveyed);
  internal::VoxelCrowd made = version_two_crowd(terrain);
  internal::write_archive(
      kPath, [&](auto& archive) { write_checkpoint(archive, terrain, made.state(), {}); });
  auto [world, state] = internal::read_voxel_checkpoint(kPath);
  auto [old_world, old_state] =
      internal::read_voxel_checkpoint(kData + "v2-floors-checkpoint.talus");
  EXPECT_TRUE(saved_bytes(old_world.terrain) == saved_bytes(terrain));
  EXPECT_TRUE(old_state.options.on_floors);
  EXPECT_EQ(old_state.options.shape, made.state().options.shape);
  EXPECT_EQ(old_state.ids.size(), 20);

  // Long enough for bodies to walk off the edge, and start again.
  auto resumed = internal::VoxelCrowd::resume(world.terrain, std::move(state));
  for (int step = 0; step < 200; ++step) {
    made.step();
    resumed.step();
  }
  EXPECT_EQ(resumed.checksum(), made.checksum());
}

TEST(VersionOneFiles, TilesOpenWhole) {
  const SavedTiles saved = read_talus_tiles(kData + "v1-tiles.talus");
  EXPECT_TRUE(contents(saved.map) == contents(version_one_tiles()));
  EXPECT_EQ(saved.name, "ledge");
  ASSERT_EQ(saved.bodies->size(), 2);
  EXPECT_EQ((*saved.bodies)[1],
            (PhysicsState{1.5F, -2, 3, 4, 5, 6, true, true, false, true, 1, 7}));
  EXPECT_EQ(saved.bodies->buttons[1], Buttons::kLeft);
  EXPECT_EQ(saved.bodies->events[1], TileEvents::kLanded);
  EXPECT_EQ(saved.bodies->ground_material[1], 3);
}

}  // namespace
}  // namespace talus::test
