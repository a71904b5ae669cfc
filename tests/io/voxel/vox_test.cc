#include "talus/io/voxel/vox.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <gmock/gmock.h>

#include "talus/core/error.h"
#include "talus/io/voxel/internal/vox_instance.h"
#include "talus/tests/io/tile/png_bytes.h"
#include "talus/tests/io/voxel/vox_bytes.h"
#include "talus/tests/support/files.h"
#include "talus/tests/support/random.h"

namespace talus::test::vox {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

VoxelOctree read(const std::string& bytes) { return read_vox(make_file("model.vox", bytes)); }

std::string refusal_of_file(const std::string& path, const OctreeOptions& options = {}) {
  try {
    read_vox(path, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

std::string refusal(const std::string& bytes) {
  return refusal_of_file(make_file("broken.vox", bytes));
}

std::string dot(int colour = 1) { return model({1, 1, 1}, {{0, 0, 0, colour}}); }

Attributes moved(const std::string& translation) { return {{"_t", translation}}; }

/// A scene of one dot, under a transform with this frame.
std::string dot_scene(const Attributes& frame) {
  return file(dot() + transform(0, 1, {frame}) + shape(1, {0}));
}

/// What a rotation byte does to a point, as a matrix product.
Point rotate(int rotation, const Point& point) {
  std::array<Point, 3> rows = {};
  const std::array columns = {rotation & 3, rotation >> 2 & 3,
                              3 - (rotation & 3) - (rotation >> 2 & 3)};
  Point result;
  for (int row = 0; row < 3; ++row) {
    rows[row][columns[row]] = (rotation & 16 << row) != 0 ? -1 : 1;
    for (int axis = 0; axis < 3; ++axis) result[row] += rows[row][axis] * point[axis];
  }
  return result;
}

std::string compressed_model(const Cell& edges, const std::string& cells) {
  return size(edges) + chunk("TDCZ", size(edges).substr(12) + png::deflated(cells));
}

std::vector<int> all_rotations() {
  std::vector<int> rotations;
  for (int bits = 0; bits < 128; ++bits) {
    const int first = bits & 3;
    const int second = bits >> 2 & 3;
    if (first != 3 && second != 3 && first != second) rotations.push_back(bits);
  }
  return rotations;
}

TEST(Vox, TeardownsCompressedModelsLoadAtAnySize) {
  std::string cells(std::size_t{600} * 3 * 2, '\0');
  cells[599 + 600 * (2 + 3 * 1)] = 7;
  cells[1] = 9;
  const std::string model = compressed_model({600, 3, 2}, cells);
  const VoxelOctree alone = read(file(model));
  EXPECT_EQ(alone.solid_count(), 2);
  EXPECT_EQ(alone.material_at({599, 1, -3}), 7);
  EXPECT_EQ(alone.material_at({1, 0, -1}), 9);
  // Mirrored in x, about its middle.
  const VoxelOctree placed = read(file(model + transform(0, 1, {{{"_r", "20"}}}) + shape(1, {0})));
  EXPECT_EQ(placed.material_at({-300, 0, -2}), 7);

  EXPECT_THAT(refusal(file(compressed_model({600, 3, 3}, cells))), HasSubstr("does not unpack"));
  EXPECT_THAT(refusal(file(compressed_model({600, 3, 1}, cells))), HasSubstr("does not unpack"));
  EXPECT_THAT(refusal(file(compressed_model({1 << 30, 1 << 30, 99}, cells))), HasSubstr("cells"));
}

TEST(Vox, AShortPaletteAndAnEmptySceneLoad) {
  const Palette palette =
      read_vox_palette(make_file("short.vox", file(dot() + chunk("RGBA", "abcd"))));
  EXPECT_EQ(palette[1], (Color{'a', 'b', 'c'}));
  EXPECT_EQ(read(file(transform(0, 1) + group(1, {}))).solid_count(), 0);
  EXPECT_EQ(read(file(chunk("RGBA", "abcd"))).solid_count(), 0);
}

TEST(Vox, OptionsKeepZUpAndTheNumbersThatThePaletteShows) {
  // Colour 3 has been dragged to the front of the palette.
  std::string order = {3, 1, 2};
  for (int index = 4; index <= 256; ++index) order += static_cast<char>(index);
  const std::string path =
      make_file("dragged.vox", file(model({4, 4, 4}, {{1, 2, 3, 3}}) +
                                    chunk("RGBA", "aaaabbbbcccc") + chunk("IMAP", order)));
  EXPECT_EQ(read_vox(path).material_at({1, 3, -3}), 3);
  const VoxOptions options = {.up = UpAxis::kZ, .shown_indices = true};
  EXPECT_EQ(read_vox(path, {}, options).material_at({1, 2, 3}), 1);
  EXPECT_EQ(read_vox_palette(path, options)[1].red, 'c');
  EXPECT_EQ(read_vox_palette(path, options)[2].red, 'a');
}

TEST(Vox, WithNoSceneGraphLoadsTheFirstModelWithYUp) {
  const VoxelOctree octree =
      read(file(chunk("PACK", integer(2)) + model({4, 5, 6}, {{1, 2, 3, 200}}) + dot()));
  EXPECT_EQ(octree.solid_count(), 1);
  EXPECT_EQ(octree.material_at({1, 3, -3}), 200);
}

TEST(Vox, SkipsUnknownChunksWithTheirChildrenAndWhateverFollowsMain) {
  const std::string unknown = chunk("rCAM", "abc", dot(9));
  EXPECT_EQ(read(file(unknown + dot(7), 200) + "\n").material_at({0, 0, -1}), 7);
}

TEST(Vox, ComposesEveryRotationAndMirrorAboutTheModelsMiddle) {
  const std::vector<Voxel> voxels = {{0, 0, 0, 1}, {2, 1, 0, 2}, {1, 3, 4, 3}};
  const std::vector<int> rotations = all_rotations();
  ASSERT_EQ(rotations.size(), 48);
  Random random(1);
  for (const int inner : rotations) {
    const int outer = rotations[random.integer(0, 47)];
    const VoxelOctree octree = read(file(
        model({3, 4, 5}, voxels) +
        transform(0, 1, {{{"_r", std::to_string(outer)}, {"_t", "-7 20 3"}}}) + group(1, {2}) +
        transform(2, 3, {{{"_r", std::to_string(inner)}, {"_t", "5 -11 2"}}}) + shape(3, {0})));
    for (const auto& [x, y, z, colour] : voxels) {
      const Point centre = {x + 0.5 - 1, y + 0.5 - 2, z + 0.5 - 2};
      const Point at = rotate(outer, rotate(inner, centre) + Point{5, -11, 2}) + Point{-7, 20, 3};
      const Point cell = {std::floor(at.x), std::floor(at.z), -1 - std::floor(at.y)};
      EXPECT_EQ(octree.material_at(vector_cast<int>(cell)), colour) << inner << " in " << outer;
    }
  }
}

TEST(Vox, PlacesAModelOnceForEachUse) {
  const VoxelOctree octree =
      read(file(dot() + transform(0, 1) + group(1, {2, 3}) + transform(2, 4, {moved("10 0 0")}) +
                transform(3, 4, {moved("-100000 0 0")}) + shape(4, {0})));
  EXPECT_EQ(octree.solid_count(), 2);
  EXPECT_TRUE(octree.is_solid_at({10, 0, -1}));
  EXPECT_TRUE(octree.is_solid_at({-100000, 0, -1}));
}

TEST(Vox, LeavesOutWhatIsHiddenByItselfAnAncestorOrALayer) {
  const Attributes hidden = {{"_hidden", "1"}};
  const Attributes shown = {{"_name", "roof"}, {"_hidden", "0"}};
  const VoxelOctree octree = read(file(
      dot() + transform(0, 1) + group(1, {2, 3, 4, 5}) + shape(9, {0}) +
      transform(2, 9, {moved("2 0 0")}, hidden) + transform(3, 6, {{}}, hidden) + group(6, {7}) +
      transform(7, 9, {moved("3 0 0")}, shown) + transform(4, 9, {moved("4 0 0")}, {}, 1) +
      transform(5, 9, {moved("5 0 0")}, shown, 2) + layer(1, hidden) + layer(2, shown)));
  EXPECT_EQ(octree.solid_count(), 1);
  EXPECT_TRUE(octree.is_solid_at({5, 0, -1}));
}

TEST(Vox, UsesTheFirstFrameOfTransformsAndShapes) {
  const std::vector<Attributes> frames = {{{"_f", "9"}, {"_t", "9 0 0"}},
                                          {{"_f", "0"}, {"_t", "1 0 0"}},
                                          {{"_f", "4"}, {"_t", "4 0 0"}}};
  const VoxelOctree octree =
      read(file(dot(1) + dot(2) + transform(0, 1, frames) + shape(1, {1, 0})));
  EXPECT_EQ(octree.solid_count(), 1);
  EXPECT_EQ(octree.material_at({1, 0, -1}), 2);
}

TEST(Vox, AnEmptyModelAndColourZeroEraseNothing) {
  const std::string models = dot(5) + dot(0) + model({8, 8, 8}, {});
  const VoxelOctree octree =
      read(file(models + group(0, {1, 2, 3}) + shape(1, {0}) + shape(2, {1}) + shape(3, {2})));
  EXPECT_EQ(octree.solid_count(), 1);
  EXPECT_EQ(octree.material_at({0, 0, -1}), 5);
}

TEST(Vox, PaletteEntryIColoursMaterialIPlusOne) {
  std::string colours(1024, '\0');
  colours.replace(0, 4, "\x01\x02\x03\xFF");
  colours.replace(4 * 254, 4, "\x04\x05\x06\xFF");
  const Palette own = read_vox_palette(make_file("own.vox", file(dot() + chunk("RGBA", colours))));
  EXPECT_EQ(own[1], (Color{1, 2, 3}));
  EXPECT_EQ(own[255], (Color{4, 5, 6}));

  const Palette standard = read_vox_palette(make_file("standard.vox", file(dot())));
  EXPECT_EQ(standard[1], (Color{255, 255, 255}));
  EXPECT_EQ(standard[2], (Color{255, 255, 204}));
  EXPECT_EQ(standard[216], (Color{238, 0, 0}));
  EXPECT_EQ(standard[255], (Color{17, 17, 17}));
}

TEST(Vox, NamesTheFileAndTheCauseOfEachFault) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "the file is empty"},
      {"RIFF", "not a MagicaVoxel file"},
      {file(dot(), 99), "version is 99"},
      {"VOX " + integer(150) + dot(), "not MAIN"},
      {file(""), "no model"},
      {file(size({1, 1, 1})), "no XYZI"},
      {file(chunk("XYZI", integer(0))), "no SIZE"},
      {file(model({-1, 1, 1}, {})), "negative"},
      {file(model({2, 2, 2}, {{0, 2, 0, 1}})), "outside its model"},
      {file(size({1, 1, 1}) + chunk("XYZI", integer(0xFFFFFFFF))), "XYZI chunk is cut short"},
      {file(dot() + chunk("nGRP", integer(0) + integer(0) + integer(0x7FFFFFFF))), "cut short"},
      {file(dot() + chunk("RGBA", "123")), "RGBA chunk is cut short"},
      {dot_scene(moved("1 2")), "_t is not three integers"},
      {dot_scene(moved("1 2 3.5")), "_t is not three integers"},
      {dot_scene(moved("1 2 99999999999")), "_t is not three integers"},
      {dot_scene(moved("2147483647 0 0")), "outside the world"},
      {dot_scene({{"_r", "5"}}), "no rotation"},
      {file(dot() + transform(0, 7)), "node 7, which is missing"},
      {file(dot() + shape(0, {3})), "model 3, which is missing"},
      {file(dot() + shape(0, {0}) + shape(0, {0})), "two scene nodes"},
      {file(dot() + transform(0, 1) + group(1, {0})), "cycle"},
  };
  for (const auto& [bytes, cause] : cases) {
    EXPECT_THAT(refusal(bytes), AllOf(HasSubstr("broken.vox: "), HasSubstr(cause)));
  }
  EXPECT_THAT(refusal_of_file(temporary_path("absent.vox")), HasSubstr("absent.vox: No such file"));
}

TEST(Vox, RefusesScenesPastItsLimits) {
  EXPECT_THAT(refusal(file(dot() + doubling(60))), HasSubstr("expands to more than 1048576"));
  EXPECT_THAT(
      refusal(file(model({1, 1, 1}, std::vector<Voxel>(4096, {0, 0, 0, 1})) + doubling(17))),
      HasSubstr("536870912 voxels"));
  std::string chain = shape(10000, {0});
  for (int id = 0; id < 10000; ++id) chain += transform(id, id + 1);
  EXPECT_THAT(refusal(file(dot() + chain)), HasSubstr("nested more than 256"));

  EXPECT_THAT(refusal(file(dot() + std::string(12 << 20, '\0'))), HasSubstr("1048576 chunks"));

  const std::string sparse = make_file("huge.vox", file(dot()));
  std::filesystem::resize_file(sparse, (1U << 30) + 1);
  EXPECT_THAT(refusal_of_file(sparse), HasSubstr("the limit is 1073741824"));
  std::filesystem::remove(sparse);
}

TEST(Vox, RefusesAScatterOfVoxelsThatWouldPassTheMemoryLimit) {
  std::vector<Voxel> scatter(512);
  for (int i = 0; i < 512; ++i) scatter[i] = {i % 8 * 32, i / 8 % 8 * 32, i / 64 * 32, 1};
  const std::string path = make_file("scatter.vox", file(model({256, 256, 256}, scatter)));
  EXPECT_THAT(refusal_of_file(path, {.memory_limit = 1 << 20}), HasSubstr("memory limit"));
  EXPECT_EQ(read_vox(path, {.memory_limit = 2 << 20}).solid_count(), 512);
}

TEST(Vox, RefusesASceneOfTooManyBricks) {
  // Each use of the model reaches 2^18.
  std::vector<Voxel> lattice(1 << 18);
  for (int i = 0; i < 1 << 18; ++i) lattice[i] = {i % 64 * 4, i / 64 % 64 * 4, i / 4096 * 4, 1};
  std::string nodes = shape(1, {0});
  std::vector<int> uses;
  for (int use = 0; use < 33; ++use) {
    uses.push_back(use + 2);
    nodes += transform(use + 2, 1, {moved(std::to_string(256 * use) + " 0 0")});
  }
  EXPECT_THAT(refusal(file(model({256, 256, 256}, lattice) + group(0, uses) + nodes)),
              HasSubstr("more than 8388608 bricks"));
}

TEST(Vox, AnInstancesPhaseTellsWhichVoxelsShareABrick) {
  const auto brick_of = [](const auto& cell) {
    return Cell{static_cast<int>(cell.x >> 2), static_cast<int>(cell.y >> 2),
                static_cast<int>(cell.z >> 2)};
  };
  Random random(1);
  const auto below = [&](int end) { return random.integer(0, end - 1); };
  std::array columns = {0, 1, 2};
  for (int trial = 0; trial < 2000; ++trial) {
    std::ranges::next_permutation(columns);
    internal::VoxInstance instance = {.pivot = {below(9), below(9), below(9)}};
    for (int row = 0; row < 3; ++row) {
      instance.transform.column[row] = columns[row];
      instance.transform.sign[row] = 2 * below(2) - 1;
      instance.transform.translation[row] = below(41) - 20;
    }
    const Cell voxel = {below(255), below(255), below(255)};
    Cell next = voxel;
    ++next[below(3)];
    const Cell phase = instance.phase(4);
    ASSERT_EQ(brick_of(voxel + phase) == brick_of(next + phase),
              brick_of(instance.place(voxel)) == brick_of(instance.place(next)))
        << trial;
  }
}

TEST(Vox, CountsOnlyTheBricksThatADenseSceneNeeds) {
  // Both reach 32,768 bricks, at 12 bytes each, in 64 chunks of 2,048. Full bricks take nothing.
  const auto cube = [](int spacing) {
    std::vector<Voxel> voxels;
    for (int z = 0; z < 128; z += spacing) {
      for (int y = 0; y < 128; y += spacing) {
        for (int x = 0; x < 128; x += spacing) voxels.push_back({x, y, z, 1});
      }
    }
    return make_file("dense.vox", file(model({128, 128, 128}, voxels)));
  };
  EXPECT_THAT(refusal_of_file(cube(4), {.memory_limit = 500'000}), HasSubstr("memory limit"));
  EXPECT_EQ(read_vox(cube(4), {.memory_limit = 600'000}).solid_count(), 32 * 32 * 32);
  EXPECT_EQ(read_vox(cube(1), {.memory_limit = 300'000}).solid_count(), 128 * 128 * 128);
}

TEST(Vox, FitsTheWorldThatItIsGivenOrIsRefused) {
  EXPECT_EQ(read_vox(make_file("in.vox", dot_scene(moved("7 0 0"))), {.depth = 4}).depth(), 4);
  EXPECT_THAT(refusal_of_file(make_file("out.vox", dot_scene(moved("8 0 0"))), {.depth = 4}),
              HasSubstr("outside the world"));
}

TEST(Vox, EveryTruncationIsRefusedAndEveryDamagedByteIsSurvived) {
  const std::string whole =
      file(model({3, 3, 3}, {{1, 2, 0, 4}}) + transform(0, 1, {moved("1 2 3")}) + group(1, {2}) +
           transform(2, 3, {{{"_r", "17"}}}, {}, 0) + shape(3, {0}) + layer(0, {{"_hidden", "0"}}));
  ASSERT_EQ(refusal(whole), "accepted");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THAT(refusal(whole.substr(0, at)), HasSubstr("broken.vox: ")) << at;
    for (const char byte : {'\x00', '\x7F', '\xFF'}) {
      std::string damaged = whole;
      damaged[at] = byte;
      EXPECT_NO_THROW(refusal(damaged)) << at;
    }
  }
}

}  // namespace
}  // namespace talus::test::vox
