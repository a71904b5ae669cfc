// Levels read from pictures, and pictures drawn of levels.
#include <cmath>
#include <set>
#include <tuple>

#include <gmock/gmock.h>

#include "talus/io/tile/picture.h"
#include "talus/io/tile/png_mask.h"
#include "talus/tests/io/tile/fixtures.h"
#include "talus/tests/io/tile/png_bytes.h"

namespace talus {
namespace {

namespace png = test::png;
using test::error_of;
using test::make_png;
using ::testing::HasSubstr;

bool under_slope(int x, int y) { return x + y >= 31; }

TEST(PngMask, OpaquePixelsAreSolidWhateverTheirColour) {
  const TileMap map = read_png_mask(make_png("mask.png", 37, 35, [](int x, int y) {
    return under_slope(x, y) ? 0x80FFFFFF : 0x7F000000;
  }));
  test::expect_pixels(map, {{0, 0}, {37, 35}}, under_slope);
  EXPECT_EQ(map.tile_at({1, 0}, 1), test::ramp());
}

TEST(PngMask, DarkPixelsAreSolidWhenNoneIsTransparent) {
  const TileMap map = read_png_mask(make_png("mask.png", 37, 35, [](int x, int y) {
    return under_slope(x, y) ? 0xFFFF0000 : 0xFF00FF00;
  }));
  test::expect_pixels(map, {{0, 0}, {37, 35}}, under_slope);
}

TEST(PngMask, ErrorsNameTheFileAndTheCause) {
  const std::string bytes = test::contents_of(make_png("whole.png", 64, 64, std::multiplies()));
  const auto error_for = [](const std::string& contents) {
    return error_of([&] { read_png_mask(test::make_file("bad.png", contents)); });
  };
  EXPECT_THAT(error_for(bytes.substr(0, bytes.size() / 2)),
              HasSubstr("bad.png: not a readable PNG"));
  EXPECT_THAT(error_for("GIF89a and so on"), HasSubstr("bad.png: not a readable PNG"));
  EXPECT_THAT(error_for(""), HasSubstr("bad.png: the file is empty"));

  EXPECT_THAT(
      error_for(png::file(png::chunk(png::header(32576, 32576, 8, 6)) + png::chunk("IDAT"))),
      HasSubstr("32576 by 32576 pixels, and the limits are"));
}

TEST(PngMask, HoldsAsManyDistinctTilesAsAMapDoesAndNoMore) {
  // Each tile's number is in its first two rows. After the last come a copy of it and empty cells.
  const auto numbered = [](std::size_t count) {
    constexpr int kColumns = 1000;
    constexpr int kRows = 501;
    constexpr std::size_t kRowBytes = 1 + 2 * kColumns;
    std::string rows(kRowBytes * kRows * kTileSize, '\xFF');
    for (std::size_t at = 0; at < rows.size(); at += kRowBytes) rows[at] = 0;
    for (std::size_t cell = 0; cell <= count; ++cell) {
      const std::string number = png::big_endian(~std::min(cell + 1, count));
      const std::size_t at = cell / kColumns * kTileSize * kRowBytes + 1 + cell % kColumns * 2;
      rows.replace(at, 2, number, 0, 2).replace(at + kRowBytes, 2, number, 2, 2);
    }
    const std::string header = png::header(kColumns * kTileSize, kRows * kTileSize, 1, 0);
    return test::make_file(
        "many.png", png::file(png::chunk(header) + png::chunk("IDAT" + png::deflated(rows))));
  };
  constexpr std::size_t kMost = TileMap::kMaxDistinctTiles;
  EXPECT_EQ(read_png_mask(numbered(kMost)).distinct_tile_count(), kMost);
  EXPECT_THAT(error_of([&] { read_png_mask(numbered(kMost + 1)); }),
              HasSubstr("many.png: a map holds at most 500000 distinct tiles"));
}

TEST(PngMask, CompressedTextIsLeftUnread) {
  // libpng refuses a file that starts with anything but its header, so it cannot have seen these.
  const std::string notes = png::chunk("zTXt" + png::deflated("a")) + png::chunk("iTXtb");
  const std::string pixels =
      png::chunk(png::header(8, 1, 1, 0)) + notes + png::chunk("IDAT" + png::deflated({0, 0x1F}));
  const TileMap map = read_png_mask(test::make_file("notes.png", png::file(notes + pixels)));
  test::expect_pixels(map, {{0, 0}, {8, 1}}, [](int x, int) { return x < 3; });
}

// The view has margins of 32 pixels, and 128 above. These limits keep it at its own scale.
constexpr TilePictureOptions kUnscaled = {.max_width = 200, .max_height = 200};

Color color_at(const Image& image, int x, int y) { return image.at(x + 32, y + 128); }

TEST(TilePicture, GivesEachSolidityAndLayerAColour) {
  std::set<std::tuple<int, int, int>> colors;
  for (int solidity = 0; solidity < 4; ++solidity) {
    for (const Layers layers : {Layers::kLayer0, Layers::kLayer1, Layers::kAll}) {
      TileMap map;
      map.set({0, 0}, test::slab(8, {.solidity = static_cast<Solidity>(solidity)}), layers);
      const Image image = render(map, kUnscaled);
      const Color solid = color_at(image, 8, 8);
      EXPECT_NE(solid, color_at(image, 8, 7));
      colors.emplace(solid.red, solid.green, solid.blue);
    }
  }
  EXPECT_EQ(colors.size(), 12);
}

TEST(TilePicture, ShowsAnglesAsNormals) {
  TileMap map;
  map.set({0, 0}, test::ramp());
  const Image image = render(map, kUnscaled);
  EXPECT_NE(color_at(image, 3, 3), image.at(0, 0));
  EXPECT_EQ(color_at(image, 9, 1), image.at(0, 0));
}

TEST(TilePicture, DrawsBodiesTrailsAndSwitchLines) {
  TileMap map;
  map.set({0, 0}, Tile::full());
  map.add_switch_line({{30, -1e9F}, {30, 1e9F}});
  const std::vector<float> x = {0, std::nanf(""), 1e9F};
  const std::vector<float> y = {-20, 0, 0};
  const std::vector<std::vector<Vec2>> trails = {{{-20, -60}, {20, -60}, {1e9F, -60}}, {}};
  TilePictureOptions options = kUnscaled;
  options.bodies = {x, y};
  options.trails = trails;
  const Image image = render(map, options);
  const Color sky = image.at(0, 0);
  EXPECT_NE(color_at(image, 0, -20), sky);
  EXPECT_NE(color_at(image, 0, -60), sky);
  EXPECT_NE(color_at(image, 29, -40), color_at(image, 30, -40));
  EXPECT_EQ(color_at(image, 0, -40), sky);
}

TEST(TilePicture, FitsAnyMapWithinItsLimitsAndLosesNoTile) {
  TileMap map;
  EXPECT_LE(render(map, kUnscaled).height(), 200);
  map.set({-4096, 0}, Tile::full());
  map.set({4096, 4096}, Tile::full());
  const Image image = render(map, kUnscaled);
  EXPECT_EQ(image.width(), 200);
  EXPECT_NE(image.at(0, 0), image.at(1, 0));
  EXPECT_THROW(render(map, {.max_width = 0}), Error);
}

}  // namespace
}  // namespace talus
