// Tiled maps as people draw them: small tiles, every kind of shape, and things that are not ours.
#include <cmath>

#include <gmock/gmock.h>

#include "talus/io/tile/talus_file.h"
#include "talus/io/tile/tiled.h"
#include "talus/tests/io/tile/fixtures.h"
#include "talus/tests/io/tile/png_bytes.h"
#include "talus/tests/io/tile/tiled_text.h"

namespace talus::test::tiled {
namespace {

using std::string;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kAll = static_cast<Sees>(15);

struct Loaded {
  std::vector<string> warnings;
  TileMap map;

  explicit Loaded(const string& inside, int edge = 16, bool opaque_pixels = false)
      : map(read_tiled(make_file("map.tmx", map_xml(inside, edge)),
                       {{}, opaque_pixels, &warnings})) {}

  std::pair<Solidity, int> at(int x, int y) const {
    const Tile tile = tile_over(map, {x, y}, kAll).value_or(Tile{.material = kAir});
    return {tile.solidity, tile.material};
  }
};

string objects(const string& inside) {
  return "<objectgroup name='collision'>" + inside + "</objectgroup>";
}

bool always(int /*x*/, int /*y*/) { return true; }

TEST(DrawnMaps, EveryPixelKeepsItsOwnSolidityAndMaterialAndSoDoesASavedCopy) {
  const std::pair<Solidity, int> kinds[] = {{Solidity::kFull, 0},
                                            {Solidity::kFull, 1},
                                            {Solidity::kTopOnly, 1},
                                            {Solidity::kFull, 9},
                                            {Solidity::kLrbOnly, 1}};
  Random random(1);
  for (const int edge : {1, 5, 8, 24}) {
    std::vector<int> gids(90);
    string cells;
    for (int& gid : gids)
      cells += (cells.empty() ? "" : ",") + std::to_string(gid = random.integer(0, 4));
    Loaded loaded(tileset(tile(1, "", property("solidity", "top_only")) +
                              tile(2, "", property("material", "9")) +
                              tile(3, "", property("solidity", "lrb_only")),
                          std::format("tilewidth='{0}' tileheight='{0}'", edge)) +
                      layer(cells),
                  edge);
    for (int pass = 0; pass < 2; ++pass) {
      for (int x = 0; x < 90 * edge; ++x)
        ASSERT_EQ(loaded.at(x, edge - 1), kinds[gids[x / edge]]) << edge << " " << x;
      write_talus(temporary_path("copy.talus"), loaded.map);
      loaded.map = read_talus_tiles(temporary_path("copy.talus")).map;
    }
  }
}

TEST(DrawnMaps, TilesOfOneSurfaceShareItsAngle) {
  const Loaded loaded(
      tileset(tile(1, "", property("material", "9")), "tilewidth='8' tileheight='8'") +
          layer("1,2", "offsety='8'"),
      8);
  EXPECT_THAT(loaded.map.tiles_at({0, 0}),
              AllOf(testing::SizeIs(2), testing::Each(testing::Field(&Tile::angle, 0))));
}

TEST(DrawnMaps, APolylineIsThinWithNoDiagonalGapsOrAPolygonIfItCloses) {
  expect_pixels(
      Loaded(objects("<object x='2' y='3'><polyline points='0,0 40,0 40,9'/></object>")).map,
      {{2, 3}, {43, 12}}, [](int x, int y) { return y == 3 || x == 42; });
  expect_pixels(Loaded(objects("<object><polyline points='0,0 9,0 9,9 0,9 0,0'/></object>")).map,
                {{0, 0}, {9, 9}}, always);
  Random random(2);
  for (int i = 0; i < 60; ++i) {
    const Vec2 to = {random.integer(-80, 80) / 2.0F + 0.25F,
                     random.integer(-80, 80) / 2.0F + 0.25F};
    const TileMap map =
        Loaded(objects(std::format("<object><polyline points='0,0 {},{}'/></object>", to.x, to.y)))
            .map;
    // Each step of an unbroken path goes to a pixel that shares an edge.
    EXPECT_EQ(map.solid_count(), 1 + std::abs(std::floor(to.x)) + std::abs(std::floor(to.y)));
    for (float t = 0.013F; t < 1; t += 0.0317F) {
      const Cell2 pixel = {static_cast<int>(std::floor(t * to.x)),
                           static_cast<int>(std::floor(t * to.y))};
      ASSERT_TRUE(tile_over(map, pixel, Sees::kFull)) << to.x << " " << to.y << " " << t;
    }
  }
}

TEST(DrawnMaps, ACapsuleIsRoundAtTheEndsOfItsLongerSide) {
  const auto inside = [](int along, int across) {
    return std::hypot(along + 0.5 - std::clamp(along + 0.5, 8.0, 40.0), across + 0.5 - 8) < 8;
  };
  expect_pixels(Loaded(objects("<object width='48' height='16'><capsule/></object>")).map,
                {{0, 0}, {48, 16}}, inside);
  expect_pixels(Loaded(objects("<object width='16' height='48'><capsule/></object>")).map,
                {{0, 0}, {16, 48}}, [&](int x, int y) { return inside(y, x); });
}

TEST(DrawnMaps, AShapeReachesPastItsTileHoweverThatIsFlippedOrStretched) {
  const string shape = tile(0, "<object x='2' y='-6' width='20' height='10'/>");
  const auto bounds = [&](const string& inside) { return Loaded(inside).map.solid_bounds(); };
  EXPECT_EQ(bounds(tileset(shape) + layer("1")), (CellBox2{{2, -6}, {22, 4}}));
  EXPECT_EQ(bounds(tileset(shape) + layer("3221225473")), (CellBox2{{-6, 12}, {14, 22}}));
  EXPECT_EQ(bounds(tileset(shape) + layer("536870913")), (CellBox2{{-6, 2}, {4, 22}}));
  EXPECT_EQ(
      bounds(tileset(shape, "tilewidth='8' tileheight='8' tilerendersize='grid'") + layer("1")),
      (CellBox2{{4, -12}, {44, 8}}));
  EXPECT_EQ(bounds(tileset(shape) + objects("<object gid='1' y='48' width='32' height='48'/>")),
            (CellBox2{{4, -18}, {44, 12}}));
}

TEST(DrawnMaps, EachShapeOfATileHasItsOwnProperties) {
  const string shapes = "<object width='16' height='4'>" + property("solidity", "top_only") +
                        "</object>" + kLowerHalf;
  const Loaded loaded(tileset(tile(0, shapes, property("material", "3"))) + layer("1"));
  EXPECT_EQ(loaded.at(0, 0), std::pair(Solidity::kTopOnly, 3));
  EXPECT_EQ(loaded.at(0, 8), std::pair(Solidity::kFull, 3));
}

TEST(DrawnMaps, ATemplateNumbersItsTileInItsOwnTileset) {
  make_file("crate.tsx", tileset(tile(1, kLowerHalf)));
  make_file("crate.tx",
            "<template><tileset firstgid='5' source='crate.tsx'/><object gid='6' width='16' "
            "height='16'/></template>");
  make_file(
      "crate.tj",
      R"({"tileset": {"firstgid": 1, "source": "crate.tsx"}, "object": {"gid": 2, "width": 16, "height": 16}})");
  const TileMap map =
      Loaded(
          tileset() +
          objects("<object template='crate.tx' y='16'/><object template='crate.tj' x='16' y='16'/>"
                  "<object template='crate.tx' gid='6' x='32' y='16'/>"))
          .map;
  expect_pixels(map, {{0, 0}, {48, 16}}, [](int x, int y) { return y >= 8 || x >= 32; });
}

TEST(DrawnMaps, APointIsEmptyAndAnInstancesShapeReplacesItsTemplates) {
  make_file("wedge.tx", "<template><object><polygon points='0,0 99,0 0,99'/></object></template>");
  EXPECT_EQ(Loaded(objects("<object width='9' height='9'><point/></object>"
                           "<object template='wedge.tx'><point/></object>"
                           "<object template='wedge.tx' x='9'><polyline points='0,0 5,0'/></object>"
                           "<object template='wedge.tx' width='2' height='2'><ellipse/></object>"))
                .map.solid_count(),
            5 + 4);
}

TEST(DrawnMaps, APicturesGammaDoesNotChangeItsTransparentColour) {
  make_file("linear.png",
            png::file(png::chunk(png::header(2, 1, 8, 2)) +
                      png::chunk("gAMA" + png::big_endian(100'000)) +
                      png::chunk("IDAT" + png::deflated({0, 0x40, 0x50, 0x60, 1, 2, 3}))));
  const string set =
      tileset("<image source='linear.png' trans='405060'/>", "tilewidth='2' tileheight='1'");
  expect_pixels(Loaded(set + layer("1"), 16, true).map, {{1, 15}, {2, 16}}, always);
}

TEST(DrawnMaps, WhatIsNeverUsedRefusesNothing) {
  const string sets =
      tileset(tile(0, kLowerHalf) + tile(1, "<object><polygon points='5'/></object>") +
              tile(2, "<object template='gone.tx'/>", property("angle", "steep"))) +
      "<tileset firstgid='9' source='gone.tsx'/>";
  const Loaded loaded(sets + layer("1"));
  EXPECT_EQ(loaded.map.solid_count(), 128);
  EXPECT_THAT(loaded.warnings, ElementsAre(HasSubstr("gone.tsx")));
  EXPECT_THAT(error_of([&] { Loaded(sets + layer("2")); }),
              HasSubstr("tile 1 of 'set': object : the point '5'"));
  EXPECT_THAT(error_of([&] { Loaded(sets + layer("9")); }), HasSubstr("gone.tsx"));
}

TEST(DrawnMaps, APropertyThatMeansSomethingElseIsAWarning) {
  const string slate = property("material", "slate");
  const Loaded loaded(
      tileset(tile(0, "", slate) + tile(1, "", slate) + tile(2, "", property("angle", "300"))) +
      layer("1,2,3", "name='a'",
            "<properties><property name='path' type='object' value='1'/></properties>") +
      "<objectgroup name='b'><object id='4' type='switch'>" + property("before", "door") +
      "<polyline points='0,0 0,9'/></object></objectgroup>");
  expect_pixels(loaded.map, {{0, 0}, {48, 16}}, always);
  EXPECT_THAT(
      loaded.warnings,
      ElementsAre(HasSubstr("map.tmx: layer 'a': a property is ignored: path links to an object"),
                  AllOf(HasSubstr("layer 'b': object 4: "), HasSubstr("'door'")),
                  AllOf(HasSubstr("tile 0 of 'set': "), HasSubstr("'slate'")), HasSubstr("'300'")));
}

TEST(DrawnMaps, AnEmptyOneNamesItsLayers) {
  EXPECT_THAT(
      Loaded("<objectgroup name='ground'><object width='9' height='9'/></objectgroup>" +
             layer("0", "name='sky'"))
          .warnings,
      ElementsAre(AllOf(HasSubstr("empty"), HasSubstr("'ground', 'sky'"), HasSubstr("--layer"))));
  EXPECT_THAT(Loaded(tileset() + layer("1")).warnings, ElementsAre());
}

}  // namespace
}  // namespace talus::test::tiled
