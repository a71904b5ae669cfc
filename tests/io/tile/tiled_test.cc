#include "talus/io/tile/tiled.h"

#include <filesystem>
#include <format>

#include <gmock/gmock.h>

#include "talus/tests/io/tile/fixtures.h"
#include "talus/tests/io/tile/tiled_text.h"
#include "talus/tests/io/utf16.h"

namespace talus::test::tiled {
namespace {

using std::string;
using ::testing::HasSubstr;

TileMap read_xml(const string& inside, const TiledOptions& options = {}, int edge = 16) {
  return read_tiled(make_file("map.tmx", map_xml(inside, edge)), options);
}

TileMap read_json(const string& members) {
  return read_tiled(make_file("map.tmj", map_json(members)));
}

TileMap read_objects(const string& objects, const string& tiles = "") {
  return read_xml(tiles + "<objectgroup name='collision'>" + objects + "</objectgroup>");
}

void expect_diagonal(const TileMap& map) {
  expect_pixels(map, {{0, 0}, {32, 32}}, [](int x, int y) { return x / 16 == y / 16; });
}

TEST(Tiled, ReadsEveryEncodingInBothSyntaxes) {
  const string head = R"("tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16}],
      "layers": [{"type": "tilelayer", "width": 2, "height": 2, )";
  expect_diagonal(read_xml(square_layer("", "<tile gid='1'/><tile/><tile/><tile gid='1'/>")));
  expect_diagonal(read_xml(square_layer("encoding='csv'", "\r\n1,0,\r\n 0, 1\r\n")));
  expect_diagonal(read_json(head + R"("data": [1, 0, 0, 1]}])"));
  for (const string compression : {"", "zlib", "gzip", "zstd"}) {
    SCOPED_TRACE(compression);
    const string cells = diagonal_cells(compression);
    expect_diagonal(read_xml(
        square_layer("encoding='base64' compression='" + compression + "'", "\n " + cells + "\n")));
    expect_diagonal(read_json(head + R"("encoding": "base64", "compression": ")" + compression +
                              R"(", "data": ")" + cells + "\"}]"));
  }
}

TEST(Tiled, ReadsFilesAsEditorsAndWindowsSaveThem) {
  const string xml = "<?xml version='1.0'?>\r\n\r\n" +
                     map_xml(square_layer("encoding='csv'", "\r\n1,0,\r\n\r\n0,1\r\n")) + "\r\n";
  const string json =
      "\r\n"
      R"({"layers": [{"data": [1, 0, 0, 1], "height": 2, "width": 2,)"
      "\r\n"
      R"("type": "tilelayer"}], "tilesets": [{"tileheight": 16, "tilewidth": 16, "firstgid": 1}],
      "tileheight": 16, "tilewidth": 16, "orientation": "orthogonal"})"
      "\r\n\r\n";
  for (const auto& [name, text] : {std::pair("FORÊT.TMX", xml), std::pair("Forêt.Json", json)}) {
    for (const string& bytes : {text, "\xEF\xBB\xBF" + text}) {
      expect_diagonal(read_tiled(make_file(name, bytes)));
    }
  }
  expect_diagonal(read_tiled(make_file("wide.tmx", utf16(xml))));
}

TEST(Tiled, FollowsPathsWithAccentsCapitalsAndBackslashes) {
  std::filesystem::create_directories(temporary_path("été"));
  make_file("été/😀.TSX", tileset(tile(0, "<object template='..\\été\\half.TX'/>")));
  make_file("été/half.TX", "<template>" + string(kLowerHalf) + "</template>");
  const TileMap map = read_tiled(make_file("map.tmj", R"({"orientation": "orthogonal",
      "tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, "source": "été\\😀.TSX"}],
      "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [1]}]})"));
  EXPECT_EQ(map.tile_at({0, 0}), slab(8));
}

TEST(Tiled, ReadsTheJsonOfOlderVersions) {
  EXPECT_EQ(read_json(kOldJson).tile_at({0, 0}),
            slab(8, {.solidity = Solidity::kTopOnly, .material = 5}));
}

TEST(Tiled, PlacesChunksAtNegativeCoordinates) {
  const string chunk = "<chunk x='-16' y='-2' width='2' height='1'>0,1</chunk>";
  const CellBox2 expected = {{-15, -2}, {-14, -1}};
  EXPECT_EQ(read_xml(square_layer("encoding='csv'", chunk)).tile_bounds(), expected);
  EXPECT_EQ(read_json(R"("infinite": true,
      "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16}],
      "layers": [{"type": "tilelayer", "chunks": []}, {"type": "tilelayer", "chunks":
        [{"x": -16, "y": -2, "width": 2, "height": 1, "data": [0, 1]}]}])")
                .tile_bounds(),
            expected);
}

TEST(Tiled, FindsEachGidInAnExternalTilesetOfEitherSyntax) {
  std::filesystem::create_directories(test::temporary_path("sets"));
  make_file("sets/a.tsx", tileset(tile(1, kLowerHalf)));
  make_file("sets/b.tsj", R"({"tilewidth": 16, "tileheight": 16, "tiles": [{"id": 0,
      "properties": [{"name": "material", "type": "int", "value": 5}], "objectgroup": {"objects":
      [{"y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": -16}, {"x": 16, "y": 0}]}]}}]})");
  const TileMap map = read_xml(
      "<tileset firstgid='9' source='sets/b.tsj'/>"
      "<tileset firstgid='1' source='sets/a.tsx'/>" +
      layer("2,9,1"));
  EXPECT_EQ(map.tile_at({0, 0}), slab(8));
  EXPECT_EQ(map.tile_at({1, 0}), ramp({.material = 5}));
  EXPECT_EQ(map.tile_at({2, 0}), std::nullopt) << "its tileset has shapes, and it has none";
}

TEST(Tiled, FlipsShapesAndGivenAnglesWithTheTile) {
  const string shapes = string(kUpperQuarter) + "<object width='2' height='9'/>";
  const string set = tileset(tile(0, shapes, property("angle", "10")));
  const Tile plain = read_xml(set + layer("1")).tile_at({0, 0}).value();
  EXPECT_EQ(plain.angle, 10);
  for (const auto& [bits, flip] :
       {std::pair(0x1U, Flip::kNone), std::pair(0x8U, Flip::kHorizontal),
        std::pair(0x4U, Flip::kVertical), std::pair(0x2U, Flip::kDiagonal),
        std::pair(0xAU, Flip::kDiagonal | Flip::kHorizontal)}) {
    EXPECT_EQ(read_xml(set + layer(std::to_string(bits << 28 | 1))).tile_at({0, 0}),
              plain.flipped(flip));
  }
}

TEST(Tiled, ChoosesLayersByOptionThenNameThenVisibility) {
  const string plain =
      tileset() + layer("1", "name='a'") + layer("0,1", "name='b' visible='0'") +
      "<group name='g' visible='0'>" + layer("0,0,1", "name='c'") + "</group>" +
      "<objectgroup name='o'><object x='48' width='16' height='16'/></objectgroup>";
  const string named = plain + layer("0,0,0,0,1", "name='My COLLISIONS' visible='0'");
  const auto columns = [](const TileMap& map) {
    string found;
    map.visit_tiles([&](const Cell2& at, const Tile&, Layers) { found += std::to_string(at.x); });
    return found;
  };
  EXPECT_EQ(columns(read_xml(plain)), "0");
  EXPECT_EQ(columns(read_xml(named)), "4");
  EXPECT_EQ(columns(read_xml(named, {.layers = {"b", "g", "o"}})), "123");
  EXPECT_THAT(error_of([&] { read_xml(plain, {.layers = {"z"}}); }),
              HasSubstr("no layer named 'z'; it has 'a', 'b', 'c', 'o'"));
}

TEST(Tiled, AddsUpTheOffsetsOfGroupsLayersAndTilesets) {
  const TileMap map = read_xml(tileset("<tileoffset x='1' y='2'/>") + "<group offsetx='-20'>" +
                               layer("1", "offsetx='3.75' offsety='5'") + "</group>");
  expect_pixels(map, {{-15, 7}, {1, 23}}, [](int, int) { return true; });
}

TEST(Tiled, KeepsThePixelScaleOfAnyTileSize) {
  for (const int edge : {5, 8, 24, 70}) {
    const string size = std::format("tilewidth='{0}' tileheight='{0}'", edge);
    expect_pixels(read_xml(tileset("", size) + layer("1,0,1"), {}, edge),
                  {{0, 0}, {3 * edge, edge}}, [&](int x, int) { return x / edge != 1; });
  }
}

TEST(Tiled, ALargeTileRisesFromTheBottomLeftOfItsCellUnlessFittedToIt) {
  const string size = "tilewidth='20' tileheight='40'";
  EXPECT_EQ(read_xml(tileset("", size) + layer("1")).solid_bounds(),
            (CellBox2{{0, -24}, {20, 16}}));
  EXPECT_EQ(read_xml(tileset("", size + " tilerendersize='grid'") + layer("1")).solid_count(), 256);
  const string collection =
      tileset("<tile id='0'><image source='a.png' width='3' height='5'/></tile>");
  EXPECT_EQ(read_xml(collection + layer("1")).solid_bounds(), (CellBox2{{0, 11}, {3, 16}}));
}

TEST(Tiled, AFittedTileScalesItsOffsetAndMayKeepItsProportions) {
  const string size = "tilewidth='32' tileheight='64' tilerendersize='grid'";
  EXPECT_EQ(read_xml(tileset("<tileoffset x='8' y='8'/>", size) + layer("1")).solid_bounds(),
            (CellBox2{{4, 2}, {20, 18}}));
  const string kept = tileset("", size + " fillmode='preserve-aspect-fit'");
  EXPECT_EQ(read_xml(kept + layer("1")).solid_bounds(), (CellBox2{{4, 0}, {12, 16}}));
  EXPECT_EQ(read_objects("<object gid='1' width='10' height='40'/>", kept).solid_bounds(),
            (CellBox2{{0, -30}, {10, -10}}));
}

TEST(Tiled, ATallShapeHasNoSeamsBetweenTheBandsThatItIsDrawnIn) {
  expect_pixels(read_objects("<object y='-5'><polygon points='0,0 30,3000 0,3000'/></object>"),
                {{0, -5}, {30, 2995}}, [](int x, int y) { return 100 * x + 50 <= y + 5; });
}

TEST(Tiled, APixelIsSolidIfItsCentreIsInsideAShape) {
  const CellBox2 area = {{-50, -50}, {50, 50}};
  expect_pixels(read_objects("<object x='0.6' y='0.4' width='3' height='2'/>"), area,
                [](int x, int y) { return x >= 1 && x < 4 && y >= 0 && y < 2; });
  const auto in_ellipse = [](double along, double across) {
    return (along - 20) * (along - 20) / 400 + (across - 9) * (across - 9) / 81 < 1;
  };
  expect_pixels(read_objects("<object width='40' height='18'><ellipse/></object>"), area,
                [&](int x, int y) { return in_ellipse(x + 0.5, y + 0.5); });
  // The angle whose sine is 0.6.
  expect_pixels(
      read_objects("<object width='40' height='18' rotation='36.869897646'><ellipse/></object>"),
      area, [&](int x, int y) {
        return in_ellipse(0.8 * (x + 0.5) + 0.6 * (y + 0.5), 0.8 * (y + 0.5) - 0.6 * (x + 0.5));
      });
  expect_pixels(
      read_objects("<object><polygon points='0,0 9,0 9,20 20,20 20,0 30,0 30,30 0,30'/></object>"
                   "<object><point/></object>"),
      {{0, 0}, {30, 30}}, [](int x, int y) { return x < 9 || x >= 20 || y >= 20; });
}

TEST(Tiled, ATileObjectIsItsShapeStretchedAndTurned) {
  const string set = tileset(tile(0, kLowerHalf));
  EXPECT_EQ(
      read_objects("<object gid='1' x='5' y='50' width='48' height='32'/>", set).solid_bounds(),
      (CellBox2{{5, 34}, {53, 50}}));
  EXPECT_EQ(
      read_objects("<object gid='1' width='16' height='16' rotation='90'/>", set).solid_bounds(),
      (CellBox2{{0, 0}, {8, 16}}));
}

TEST(Tiled, TakesOpaquePixelsOnlyWhenAskedTo) {
  const string size = "tilewidth='16' tileheight='16' margin='1' spacing='2'";
  const string map = tileset("<image source='sheet.png' trans='ff0000'/>", size) + layer("4");
  EXPECT_EQ(read_xml(map).tile_at({0, 0}), Tile::full());
  EXPECT_THAT(error_of([&] { read_xml(map, {.opaque_pixels = true}); }), HasSubstr("sheet.png"));
  test::make_png("sheet.png", 36, 36, [](int x, int y) -> std::uint32_t {
    if (x - 19 + y - 19 >= 15) return 0xFF102030;
    return x % 2 == 0 ? 0xFF0000FF : 0x00102030;
  });
  EXPECT_EQ(read_xml(map, {.opaque_pixels = true}).tile_at({0, 0}), ramp());
}

TEST(Tiled, SolidityComesFromTheTileThenTheLayerThenTheGroup) {
  const string set = tileset("<tile id='1'>" + property("Solidity", "LRB only") + "</tile>");
  const TileMap map = read_xml(set + "<group>" + property("solidity", "0") + layer("1") +
                               layer("0,1,2", "", property("solidity", "top_only")) + "</group>");
  EXPECT_EQ(map.tile_at({0, 0}).value().solidity, Solidity::kNotSolid);
  EXPECT_EQ(map.tile_at({1, 0}).value().solidity, Solidity::kTopOnly);
  EXPECT_EQ(map.tile_at({2, 0}).value().solidity, Solidity::kLrbOnly);
}

TEST(Tiled, OverlappingMasksJoinAndFullWins) {
  const string set = tileset(tile(0, kLowerHalf) + tile(1, kUpperQuarter) + tile(2, kRamp));
  const string top_only = property("solidity", "top_only");
  const TileMap map = read_xml(set + layer("0,2,0", "", top_only) + layer("1,3,3") +
                               layer("2,0,0") + layer("0,0,2", "", top_only));
  EXPECT_EQ(map.tile_at({0, 0}).value().height_array(), slab(12).height_array());
  EXPECT_EQ(map.tile_at({1, 0}), ramp());
  EXPECT_EQ(map.tile_at({2, 0}), ramp());
}

TEST(Tiled, AGivenAngleSurvivesAnOverlapUnlessItsTileIsHidden) {
  const string set = tileset(tile(0, kLowerHalf, property("angle", "9")) + tile(1, kUpperQuarter) +
                             tile(2, "<object width='16' height='16'/>"));
  const TileMap map = read_xml(set + layer("1,1,3") + layer("2,3,1"));
  EXPECT_EQ(map.tile_at({0, 0}).value().angle, 9);
  EXPECT_EQ(map.tile_at({1, 0}).value().angle, 0);
  EXPECT_EQ(map.tile_at({2, 0}).value().angle, 0);
}

TEST(Tiled, PathPicksTheCollisionLayer) {
  const TileMap map =
      read_xml(tileset(tile(0, kRamp) + tile(1, kLowerHalf)) +
               layer("1", "", property("path", "0")) + layer("2", "", property("path", "1")));
  EXPECT_EQ(map.tile_at({0, 0}, 0), ramp());
  EXPECT_EQ(map.tile_at({0, 0}, 1), slab(8));
}

TEST(Tiled, ReadsSwitchLinesFromAnyObjectLayerAndThroughTemplates) {
  make_file("switch.tx", "<template><object type='switch'>" + property("before", "1") +
                             property("after", "1") +
                             "<polyline points='0,0 9,0'/></object></template>");
  const TileMap map =
      read_xml("<objectgroup offsetx='10' visible='0'><object class='switch' x='5' y='6'>" +
               property("grounded", "true") + "<polyline points='0,0 0.4,30'/></object>" +
               "<object template='switch.tx' y='3'>" + property("after", "0") + "</object>" +
               "<object class='switch' width='9' height='9'/></objectgroup>");
  EXPECT_THAT(map.switch_lines(),
              ::testing::ElementsAre(SwitchLine{{15, 6}, {15, 36}, 0, 1, true},
                                     SwitchLine{{10, 3}, {19, 3}, 1, 0, false}));
}

}  // namespace
}  // namespace talus::test::tiled
