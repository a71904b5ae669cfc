// Tiled maps that are broken, or past a limit.
#include <filesystem>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "talus/io/tile/tiled.h"
#include "talus/tests/io/tile/fixtures.h"
#include "talus/tests/io/tile/png_bytes.h"
#include "talus/tests/io/tile/tiled_text.h"
#include "talus/tests/io/utf16.h"

namespace talus::test::tiled {
namespace {

using std::string;
using ::testing::AllOf;
using ::testing::HasSubstr;

string refusal_of(const string& inside, const TiledOptions& options = {}) {
  return error_of([&] { read_tiled(make_file("bad.tmx", map_xml(inside)), options); });
}

string objects(const string& inside) {
  return "<objectgroup name='collision'>" + inside + "</objectgroup>";
}

string repeated(const string& part, int count) {
  string all;
  for (int i = 0; i < count; ++i) all += part;
  return all;
}

TEST(BadMaps, ErrorsNameTheFileAndTheCause) {
  const string zlib = "encoding='base64' compression='zlib'";
  const string nested = repeated("<group>", 100'000) + repeated("</group>", 100'000);
  const std::vector<std::pair<string, string>> cases = {
      {"", "the file is empty"},
      {"<map>\n<layer></map>", "not valid XML, at line 2"},
      {"<html/>", "not a Tiled map"},
      {"<map orientation='isometric'/>", "the map is isometric"},
      {"<map orientation='orthogonal' tilewidth='0'/>", "tilewidth must be a whole number from 1"},
      {map_xml("<tileset firstgid='1' source='gone.tsx'/>" + layer("1")), "gone.tsx: No such file"},
      {map_xml("<tileset firstgid='1' source='bad.tmx'/>" + layer("1")), "not a tileset"},
      {map_xml(layer("7", "name='L'")), "layer 'L': tile 7 is in no tileset"},
      {map_xml(square_layer("encoding='csv'", "1,1,1")), "has 3 cells, but its size needs 4"},
      {map_xml(square_layer("encoding='csv'", "1,-1,1,1")), "'-1' in its data"},
      {map_xml(square_layer("encoding='hex'", "")), "must be csv or base64, not 'hex'"},
      {map_xml(square_layer("encoding='base64'", "AA?A")), "not valid base64"},
      {map_xml(square_layer(zlib, "AAAAAAAA")), "zlib data is broken"},
      {map_xml(square_layer(zlib, diagonal_cells("zlib").substr(0, 12))), "ends early"},
      {map_xml(square_layer(zlib, diagonal_cells("zlib"), 1)), "longer than the layer"},
      {map_xml(square_layer("encoding='base64' compression='zstd'", "AAAA")),
       "zstd data is broken"},
      {map_xml(square_layer("encoding='base64' compression='lz4'", "")), "'lz4'"},
      {map_xml(square_layer(zlib, "", 100'000)), "more than 67108864 cells"},
      {map_xml(tileset() + layer("1", "offsetx='70000'")), "more than 65536 pixels"},
      {map_xml(tileset() + layer("1", "offsetx='nan'")), "offsetx must be a number"},
      {map_xml("<objectgroup><object id='4' type='switch'><polyline points='0,0 9,9'/></object>"
               "</objectgroup>"),
       "object 4: a switch line must be horizontal or vertical"},
      {map_xml(square_layer("encoding='base64' compression='zstd'", diagonal_cells("zstd"), 1)),
       "longer than the layer"},
      {map_xml(objects("<object><polygon points='0,0 5'/></object>")), "point '5' is not x,y"},
      {map_xml(tileset() + "<layer><data><chunk x='262144' y='262144' width='262144' height='1'>" +
                   repeated("0,", 262'143) + "1</chunk></data></layer>",
               4096),
       "more than 65536 pixels"},
      {map_xml(nested), "nests more than"},
  };
  for (const auto& [contents, cause] : cases) {
    const string path = make_file("bad.tmx", contents);
    EXPECT_THAT(error_of([&] { read_tiled(path); }),
                AllOf(HasSubstr("bad.tmx: "), HasSubstr(cause)));
  }
}

TEST(BadMaps, JsonErrorsNameTheFileAndTheCause) {
  const auto error_for = [](const string& contents) {
    return error_of([&] { read_tiled(make_file("bad.json", contents)); });
  };
  EXPECT_THAT(error_for("{\n\"a\": "),
              AllOf(HasSubstr("bad.json: not valid JSON"), HasSubstr("line 2")));
  EXPECT_THAT(error_for("[1]"), HasSubstr("bad.json: not a Tiled map"));
  EXPECT_THAT(error_for(string(100'000, '[') + string(100'000, ']')), HasSubstr("nests more than"));
  EXPECT_THAT(error_for(map_json(R"("layers": 5)")), HasSubstr("layers must be a list"));
  EXPECT_THAT(error_for(utf16("{}")), HasSubstr("save it as UTF-8"));
}

TEST(BadMaps, AMessageIsOneShortLineWhateverTheMapCallsThings) {
  const string message = refusal_of(layer("7", "name='a&#10;b" + repeated("é", 9000) + "'"));
  EXPECT_THAT(message, AllOf(HasSubstr("layer 'a béé"), HasSubstr("é...': tile 7")));
  EXPECT_LT(message.size(), temporary_path("").size() + 200);
  EXPECT_THAT(refusal_of(repeated(layer("0", "name='sky'"), 9000), {.layers = {"ground"}}),
              ::testing::EndsWith("'sky' and more"));
}

TEST(BadMaps, OnlyRegularFilesAreOpened) {
  std::filesystem::remove(temporary_path("pipe.tsx"));
  ASSERT_EQ(mkfifo(temporary_path("pipe.tsx").c_str(), 0600), 0);
  for (const string name : {"pipe.tsx", ".", "/dev/zero"}) {
    const auto refused = HasSubstr(name + ": not a regular file");
    EXPECT_THAT(refusal_of("<tileset firstgid='1' source='" + name + "'/>" + layer("1")), refused);
    EXPECT_THAT(refusal_of(objects("<object template='" + name + "'/>")), refused);
    EXPECT_THAT(
        refusal_of(tileset("<image source='" + name + "'/>") + layer("1"), {.opaque_pixels = true}),
        refused);
  }
}

TEST(BadMaps, FilesThatNameThemselvesAreNotFollowed) {
  make_file("loop.tx", "<template><object template='loop.tx' width='2' height='2'/></template>");
  make_file("loop.tsx", "<tileset source='loop.tsx' tilewidth='16' tileheight='16'/>");
  const string map = "<tileset firstgid='1' source='loop.tsx'/>" +
                     layer("0,1", "name='collision'") + objects("<object template='loop.tx'/>");
  EXPECT_EQ(read_tiled(make_file("loop.tmx", map_xml(map))).solid_count(), 256 + 4);
}

TEST(BadMaps, EachUseOfATilesetOrATemplateCounts) {
  make_file("many.tx", "<template><object><polygon points='" + repeated("0,0 ", 10'000) +
                           "'/></object></template>");
  const string uses = repeated("<object template='many.tx'/>", 1000);
  EXPECT_THAT(refusal_of(objects(uses)), HasSubstr("more than 8388608 parts"));
  EXPECT_THAT(refusal_of(tileset(tile(0, uses))), HasSubstr("more than 8388608 parts"));
  make_file("long.tsx", tileset(string(1 << 20, ' ')));
  EXPECT_THAT(refusal_of(repeated("<tileset firstgid='1' source='long.tsx'/>", 256)),
              HasSubstr("more than 268435456 bytes"));
}

TEST(BadMaps, PartsAreCountedBeforeTheyAreParsed) {
  EXPECT_THAT(refusal_of(string(1 << 23, '<')), HasSubstr("more than 8388608 parts"));
  EXPECT_THAT(error_of([] { read_tiled(make_file("bad.tmj", string((1 << 24) + 2, '"'))); }),
              HasSubstr("more than 8388608 parts"));
}

TEST(BadMaps, TheWorkOfDrawingIsCountedBeforeItIsDone) {
  const auto zigzag = [](const string& height, int count) {
    return "<object><polygon points='" + repeated("0,0 9," + height + " ", count) + "'/></object>";
  };
  const string large = "tilewidth='4096' tileheight='4096'";
  EXPECT_THAT(refusal_of(objects(zigzag("60000", 600))), HasSubstr("cross more than 67108864"));
  EXPECT_THAT(refusal_of(tileset(tile(0, zigzag("4096", 9000)), large) + layer("1")),
              HasSubstr("cross more than 67108864"));
  EXPECT_THAT(
      refusal_of(tileset(tile(0, repeated("<object width='4096' height='4096'/>", 256)), large) +
                 layer("1")),
      HasSubstr("tiles in use have more than 268435456 pixels"));
}

TEST(BadMaps, ImagesAreMeasuredBeforeAnyIsDecoded) {
  make_file("vast.png",
            png::file(png::chunk(png::header(16384, 16384, 1, 0)) + png::chunk("IDAT")));
  const string images =
      "<tile id='0'><image source='vast.png'/></tile>"
      "<tile id='1'><image source='./vast.png'/></tile>";
  EXPECT_THAT(refusal_of(tileset(images) + layer("1,2"), {.opaque_pixels = true}),
              HasSubstr("images in use have more than 268435456 pixels"));
}

}  // namespace
}  // namespace talus::test::tiled
