// The bytes of .talus files, and which are refused.
#include <gmock/gmock.h>

#include "talus/io/internal/archive.h"
#include "talus/simulation/tile/checkpoint.h"
#include "talus/simulation/voxel/checkpoint.h"
#include "talus/talus.h"
#include "talus/tests/io/talus_bytes.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/files.h"
#include "talus/tests/support/random.h"

namespace talus::test {
namespace {

using internal::read_tile_checkpoint;
using internal::read_voxel_checkpoint;
using internal::TileCrowd;
using internal::TileCrowdState;
using internal::VoxelCrowd;

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string repeated(const std::string& part, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += part;
  return all;
}

const std::string kAirCube = u8(0, 0);

// Depth 6 and 128 units wide, with water (9) in its lowest eighth and stone (5) in cell (1, 2, 3).
const Section kSettings = {"VOXW", u8(6, 2) + bytes(128.0) + u64(1) + u8(9)};
const Section kTree = {"TREE", u8(1, 0, 9) + repeated(kAirCube, 6) + u8(1, 1, 1, 1) +
                                   std::string(57, '\0') + u8(5) + std::string(6, '\0') +
                                   repeated(kAirCube, 3 * 7)};

// Three ramps on layer 1, from cell (-1, 2), and a switch line.
const Section kRuns = {"TRUN", bytes(4098 * 8193 + 4095, 3, 0, 1)};
const Section kTileSet = {"TSET", u64(1) + std::string(30, '\0') + u8(0x0F, 0x80, 32, 1, 7)};
const Section kLines = {"SWCH", u64(1) + bytes(8.0F, 0.0F, 8.0F, 32.0F) + u8(1, 0, 1)};

// Body 9 of 10, with seed 11 and 12 craters, after 13 steps.
const std::string kCrowd = u64(10) + u64(11) + bytes(12) + u64(13) + u64(1) + bytes(9);

StreamOptions air(const std::string& /*source*/) {
  return {.fill = [](const CellBox&, std::span<Material>) {}};
}

/// Why the file does not open, which must start with its name.
std::string refusal_of(const std::string& contents) {
  const std::string path = make_file("bad.talus", contents);
  const std::string error = error_of([&] {
    if (read_talus_kind(path) == TerrainKind::kVoxels) {
      read_talus_voxels(path, {.stream = air});
    } else {
      read_talus_tiles(path);
    }
  });
  EXPECT_THAT(error, StartsWith(path + ": "));
  return error;
}

TEST(TalusBytes, VoxelsAreReadAndWrittenAsDocumented) {
  const Section bodies = {"vbod", bytes(0.0F, 0.5F, 0.0F, 0.25F) + u64(1) + bytes(1.0) + u64(1) +
                                      bytes(2.0) + u64(1) + bytes(3.0) + u64(1) + bytes(4.0F) +
                                      u64(1) + bytes(5.0F) + u64(1) + bytes(6.0F) + u64(1) + u8(1) +
                                      u64(1) + u8(5)};
  const std::vector<Section> sections = {
      kSettings,
      kTree,
      {"name", u64(2) + "hi"},
      {"palt", repeated(u8(1, 2, 3), 256)},
      bodies,
      {"vcrw", kCrowd + u64(1) + bytes(7.0F) + u64(1) + bytes(8.0F) + bytes(1, 2, 3, 2, 3, 4) +
                   u64(1) + bytes(1, 3)}};
  const std::string path = make_file("voxels.talus", pack(sections));
  const SavedVoxels saved = read_talus_voxels(path);
  const VoxelOctree& octree = saved.terrain.octree();
  EXPECT_EQ(saved.terrain.voxel_size(), 2);
  EXPECT_EQ(octree.solid_bounds(), (CellBox{{1, 2, 3}, {2, 3, 4}}));
  EXPECT_EQ(octree.material_at({1, 2, 3}), 5);
  EXPECT_EQ(octree.material_at({-32, -1, -1}), 9);
  EXPECT_EQ(saved.palette->at(255), (Color{1, 2, 3}));
  EXPECT_EQ(saved.bodies->shape.radius, 0.25F);
  EXPECT_EQ(saved.bodies->position[0], (Point{1, 2, 3}));
  EXPECT_EQ(saved.bodies->velocity[0], (Vec3{4, 5, 6}));
  EXPECT_EQ(saved.bodies->flags[0], MoveFlags::kGrounded);

  const auto [world, crowd] = read_voxel_checkpoint(path);
  EXPECT_EQ(
      std::tuple(crowd.options.bodies, crowd.options.seed, crowd.options.craters, crowd.steps),
      std::tuple(10U, 11U, 12, 13U));
  EXPECT_EQ(std::tuple(crowd.ids[0], crowd.wish_x[0], crowd.wish_z[0], crowd.spawns[0].z),
            std::tuple(9U, 7.0F, 8.0F, 3));
  EXPECT_EQ(crowd.bounds, octree.solid_bounds());

  internal::write_archive(path, [&](auto& archive) {
    write_checkpoint(archive, saved.terrain, crowd, {.name = saved.name, .palette = saved.palette});
  });
  EXPECT_EQ(unpack(contents_of(path)), sections);
  EXPECT_EQ(contents_of(path), with_header(contents_of(path).substr(24)));
}

TEST(TalusBytes, TilesAreReadAndWrittenAsDocumented) {
  Section bodies = {"tbod"};
  for (const float value : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) bodies.content += u64(1) + bytes(value);
  for (const int value : {6, 2, 1, 7, 8, 4, 9}) bodies.content += u64(1) + u8(value);
  const std::vector<Section> sections = {
      kRuns, kTileSet, kLines, bodies, {"tcrw", kCrowd + u64(1) + bytes(7.0F, 8.0F) + u8(1)}};
  const std::string path = make_file("tiles.talus", pack(sections));
  const SavedTiles saved = read_talus_tiles(path);
  Tile tile = {.angle = 32, .solidity = Solidity::kTopOnly, .material = 7};
  tile.rows.back() = 0x800F;
  EXPECT_EQ(saved.map.tile_bounds(), (CellBox2{{-1, 2}, {2, 3}}));
  EXPECT_EQ(saved.map.tile_at({0, 2}, 1), tile);
  EXPECT_EQ(saved.map.tile_at({0, 2}, 0), std::nullopt);
  EXPECT_EQ(saved.map.switch_lines()[0], (SwitchLine{{8, 0}, {8, 32}, 1, 0, true}));
  EXPECT_EQ((*saved.bodies)[0], (PhysicsState{1, 2, 3, 4, 5, 6, false, true, false, false, 1, 7}));
  EXPECT_EQ(saved.bodies->buttons[0], Buttons::kJump);
  EXPECT_EQ(saved.bodies->events[0], TileEvents::kWall);

  const TileCrowdState crowd = read_tile_checkpoint(path).crowd;
  EXPECT_EQ(std::pair(crowd.spawns[0].at, +crowd.spawns[0].layer), std::pair(Vec2{7, 8}, 1));

  internal::write_archive(path,
                          [&](auto& archive) { write_checkpoint(archive, saved.map, crowd); });
  EXPECT_EQ(unpack(contents_of(path)), sections);
}

TEST(TalusBytes, CellsOfSeveralTilesAreReadAndWrittenAsDocumented) {
  const auto top_row = [](std::uint16_t row) { return bytes(row) + std::string(30, '\0'); };
  std::vector<Section> sections = {
      {"TRUN", bytes(4096U * 8194, 1U, 1U << 31, 2U)},
      {"TSET", u64(2) + top_row(0x0F) + u8(0, 2, 7) + top_row(0xF0) + u8(0, 1, 8)},
      {"TMIX", u64(1) + u64(2) + bytes(1U, 2U)},
      {"SWCH", u64(0)}};
  const std::string path = make_file("mixed.talus", pack(sections));
  const TileMap map = read_talus_tiles(path).map;
  const Tile second = {{0xF0}, 0, Solidity::kTopOnly, 8};
  EXPECT_EQ(map.tiles_at({0, 0}, 0), (std::vector<Tile>{{{0x0F}, 0, Solidity::kFull, 7}, second}));
  EXPECT_EQ(map.tiles_at({0, 0}, 1), std::vector{second});
  write_talus(path, map);
  EXPECT_EQ(unpack(contents_of(path)), sections);

  for (const std::string& broken : {u64(0), u64(1) + u64(1) + bytes(3U)}) {
    sections[2].content = broken;
    EXPECT_THROW(read_talus_tiles(make_file("mixed.talus", pack(sections))), Error);
  }
}

TEST(TalusBytes, StreamedWorldsAreReadAndWrittenAsDocumented) {
  const std::vector<Section> sections = {
      kSettings,
      {"STRM", u64(3) + "air" + bytes(0, 0, -32) + u8(0, 3) + bytes(-32, 0, 0) + u8(1, 0, 0, 0, 4) +
                   repeated(kAirCube, 6) + bytes(0, -32, 0) + u8(0, 5)}};
  const std::string path = make_file("streamed.talus", pack(sections));
  SavedVoxels saved = read_talus_voxels(path, {.stream = air});
  saved.terrain.preload(saved.terrain.octree().world_cells());
  EXPECT_EQ(saved.terrain.octree().material_at({31, 0, -1}), 3);
  EXPECT_EQ(saved.terrain.octree().material_at({-16, 15, 15}), 4);
  EXPECT_EQ(saved.terrain.octree().solid_count(), 2 * 32 * 32 * 32 + 16 * 16 * 16);

  write_talus(path, saved.terrain, {.source = saved.source});
  EXPECT_EQ(unpack(contents_of(path)), sections);
  EXPECT_THAT(error_of([&] { read_talus_voxels(path, {.memory_limit = 200, .stream = air}); }),
              HasSubstr("memory limit"));
}

TEST(TalusBytes, SectionsComeInAnyOrderAndUnknownOptionalOnesAreSkipped) {
  const std::string path = make_file("later.talus", pack({{"snow", "?"}, kTree, kSettings}));
  EXPECT_EQ(read_talus_voxels(path).terrain.octree().solid_count(), 1);
}

TEST(BadTalusFiles, EveryCutAndEveryFlippedBitIsRefused) {
  for (std::string file : {pack({kSettings, kTree}), pack({kRuns, kTileSet, kLines})}) {
    for (std::size_t size = 1; size < file.size(); ++size) {
      EXPECT_THAT(refusal_of(file.substr(0, size)), HasSubstr("cut short"));
    }
    for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
      char& byte = file[bit / 8];
      byte = static_cast<char>(byte ^ 1 << bit % 8);
      EXPECT_THAT(refusal_of(file), HasSubstr(bit / 8 >= 24 ? "corrupt" : ""));
      byte = static_cast<char>(byte ^ 1 << bit % 8);
    }
    EXPECT_THAT(refusal_of(file + "\n"), HasSubstr("corrupt"));
  }
}

TEST(BadTalusFiles, OtherAndNewerFilesAreRefusedByName) {
  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("VOX "), HasSubstr("not a .talus file"));
  EXPECT_THAT(refusal_of(with_header("anything", 3)),
              AllOf(HasSubstr("newer Talus"), HasSubstr("version is 3")));
  EXPECT_THAT(refusal_of(pack({kSettings, kTree, {"SNOW", ""}})),
              AllOf(HasSubstr("newer Talus"), HasSubstr("SNOW")));

  const std::string voxels = make_file("voxels.talus", pack({kSettings, kTree}));
  EXPECT_THAT(error_of([&] { read_talus_tiles(voxels); }), HasSubstr("holds voxels, not tiles"));
  EXPECT_THAT(error_of([&] { read_voxel_checkpoint(voxels); }), HasSubstr("no crowd"));
  EXPECT_THAT(error_of([&] { read_talus_kind("absent"); }), StartsWith("absent: No such file"));
  EXPECT_THAT(error_of([&] { read_talus_kind("."); }), HasSubstr("not a regular file"));
}

TEST(BadTalusFiles, NonsenseUnderAGoodChecksumIsRefusedByName) {
  const std::string& tree = kTree.content;
  const std::pair<std::vector<Section>, const char*> cases[] = {
      {{}, "does not hold one world"},
      {{kSettings}, "no TREE section"},
      {{kSettings, kTree, kTree}, "two TREE sections"},
      {{kSettings, kTree, {"a\nbc", ""}}, "tag is not text"},
      {{kSettings, {"TREE", u8(1)}}, "TREE section ends too soon"},
      {{kSettings, {"TREE", u8(2)}}, "unknown kind 2"},
      {{kSettings, {"TREE", tree + "!"}}, "bytes left over"},
      {{kSettings, {"TREE", tree + "!", tree.size()}}, "more bytes than it says"},
      {{kSettings, {"TREE", u8(1), 99}}, "fewer bytes than it says"},
      {{{"VOXW", u8(19, 2) + bytes(1.0) + u64(0)}, kTree}, "depth must be"},
      {{{"VOXW", u8(6, 2) + bytes(-1.0) + u64(0)}, kTree}, "world_size"},
      {{kSettings, kTree, {"vbod", std::string(16, '\0') + u64(1) + std::string(64, '\0')}},
       "column 'position'"},
      {{kSettings, {"STRM", u64(0) + bytes(INT32_MAX, 0, 0) + kAirCube}}, "outside the world"},
      {{kSettings, {"STRM", u64(0) + repeated(bytes(0, 0, 0) + kAirCube, 2)}}, "out of order"},
      {{kSettings, {"STRM", u64(0) + bytes(1, 0, 0) + kAirCube}}, "not a chunk"},
      {{{"TRUN", bytes(0, 1, 2, 0)}, kTileSet, kLines}, "missing tile, 2"},
      {{{"TRUN", bytes(8192, 2, 1, 1)}, kTileSet, kLines}, "leaves the world"},
      {{{"TRUN", bytes(-1, 1, 1, 1)}, kTileSet, kLines}, "leaves the world"},
      {{kRuns, {"TSET", u64(1) + std::string(35, '\7')}, kLines}, "solidity"},
      {{kRuns, kTileSet, {"SWCH", u64(1) + std::string(19, '\0')}}, "switch line"},
  };
  for (const auto& [sections, cause] : cases) {
    EXPECT_THAT(refusal_of(pack(sections)), HasSubstr(cause));
  }
  const auto with_tree = [](const std::string& stored, std::uint64_t stored_size) {
    return with_header(pack({kSettings}).substr(24) + "TREE" + bytes(0) + u64(stored_size) +
                       u64(2) + stored);
  };
  EXPECT_THAT(refusal_of(with_tree("not zstd", 8)), HasSubstr("cannot be unpacked"));
  EXPECT_THAT(refusal_of(with_tree("", 0)), HasSubstr("within its zstd frame"));
  EXPECT_THAT(refusal_of(with_tree("", -1)), HasSubstr("passes its end"));
}

TEST(BadTalusFiles, BombsAndCountsPastALimitAreRefusedBeforeAnyMemoryIsTaken) {
  const auto with_bodies = [](const std::string& lists, std::optional<std::uint64_t> size = {}) {
    return pack({kSettings, kTree, {"vbod", std::string(16, '\0') + lists, size}});
  };
  EXPECT_THAT(refusal_of(with_bodies(u64(1 << 20) + std::string(8 << 20, '\0'))),
              HasSubstr("the limit is 1024 times"));
  EXPECT_THAT(refusal_of(with_bodies(u64(999'999'999), 1ULL << 40)), HasSubstr("1024 times"));
  EXPECT_THAT(refusal_of(with_bodies(u64(999'999'999))), HasSubstr("ends too soon"));
  EXPECT_THAT(refusal_of(with_bodies(u64(1ULL << 61))), HasSubstr("the limit is 1000000000"));
  EXPECT_THAT(refusal_of(pack({kRuns, {"TSET", u64(500'001)}, kLines})),
              HasSubstr("the limit is 500000"));

  std::vector<Section> many;
  for (int i = 1000; i <= 2024; ++i) many.push_back({std::to_string(i)});
  EXPECT_THAT(refusal_of(pack(many)), HasSubstr("1024 sections"));

  const std::string path = make_file("large.talus", pack({kSettings, kTree}));
  EXPECT_THAT(error_of([&] { read_talus_voxels(path, {.memory_limit = 1000}); }),
              HasSubstr("memory limit"));
}

TEST(BadTalusFiles, ATreeTooWidelySpreadForTheMemoryLimitIsRefusedBeforeItIsBuilt) {
  // Building these divided chunks would leave only air, and so would never reach the limit.
  const std::string chunks = u8(1) + repeated(u8(1) + repeated(kAirCube, 8), 8);
  const Section settings = {"VOXW", u8(7, 3) + bytes(128.0) + u64(0)};
  const std::string path =
      make_file("spread.talus", pack({settings, {"TREE", u8(1) + repeated(chunks, 8)}}));
  EXPECT_THAT(error_of([&] { read_talus_voxels(path, {.memory_limit = 100'000}); }),
              HasSubstr("memory limit"));
  EXPECT_EQ(read_talus_voxels(path, {.memory_limit = 200'000}).terrain.octree().solid_count(), 0);
}

TEST(BadTalusFiles, ATreeTooDenseForTheMemoryLimitIsRefusedBeforeItIsBuilt) {
  // The tree is cut short after four chunks, which is found first unless the limit is. A chunk
  // takes 2,048 bytes, and each of its 512 bricks 12, or 76 if it is mixed.
  const auto refusal = [](const std::string& two_voxels, std::size_t limit) {
    std::string cube = u8(1) + repeated(two_voxels, 32);
    for (int level = 3; level <= 5; ++level) cube = u8(1) + repeated(cube, 8);
    const Section settings = {"VOXW", u8(6, 3) + bytes(64.0) + u64(0)};
    const std::string path =
        make_file("dense.talus", pack({settings, {"TREE", u8(1) + repeated(cube, 4)}}));
    return error_of([&] { read_talus_voxels(path, {.memory_limit = limit}); });
  };
  EXPECT_THAT(refusal(u8(5, 0), 32'000), HasSubstr("memory limit"));
  EXPECT_THAT(refusal(u8(5, 0), 36'000), HasSubstr("ends too soon"));
  EXPECT_THAT(refusal(u8(5, 6), 163'000), HasSubstr("memory limit"));
  EXPECT_THAT(refusal(u8(5, 6), 167'000), HasSubstr("ends too soon"));
  EXPECT_THAT(refusal(u8(5, 5), 11'000), HasSubstr("ends too soon"));
}

TEST(BadTalusFiles, DamagedContentsNeverDoMoreThanThrow) {
  Random random(1);
  int refused = 0;
  for (const char* name : {"v1-voxel-checkpoint", "v1-tile-checkpoint"}) {
    const std::vector<Section> whole =
        unpack(contents_of(std::string("tests/io/data/") + name + ".talus"));
    for (int trial = 0; trial < 300; ++trial) {
      std::vector<Section> sections = whole;
      std::string& content = sections[trial % sections.size()].content;
      const int last = static_cast<int>(content.size()) - 1;
      content[random.integer(0, random.chance(0.5) ? last : std::min(last, 40))] =
          static_cast<char>(random.integer(0, 255));
      const std::string path = make_file("damaged.talus", pack(sections));
      refused += !error_of([&] {
                    if (read_talus_kind(path) == TerrainKind::kVoxels) {
                      auto [world, crowd] = read_voxel_checkpoint(path);
                      crowd.options.craters = 1;
                      VoxelCrowd::resume(world.terrain, crowd).step();
                    } else {
                      auto [world, crowd] = read_tile_checkpoint(path);
                      crowd.options.craters = 1;
                      TileCrowd::resume(world.map, crowd).step();
                    }
                  }).empty();
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace talus::test
