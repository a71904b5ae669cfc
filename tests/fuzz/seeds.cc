// Inputs for the fuzzer to start from, made with the builders of the readers' own tests.

#include "talus/io/internal/archive.h"
#include "talus/io/internal/file.h"
#include "talus/io/voxel/edits.h"
#include "talus/simulation/tile/checkpoint.h"
#include "talus/simulation/voxel/checkpoint.h"
#include "talus/tests/fuzz/readers.h"
#include "talus/tests/io/talus_bytes.h"
#include "talus/tests/io/tile/png_bytes.h"
#include "talus/tests/io/tile/tiled_text.h"
#include "talus/tests/io/voxel/vox_bytes.h"

namespace talus::test::fuzz {
namespace {

using std::string;

string joined(const std::vector<string>& parts) {
  string all;
  for (const string& part : parts) all += (&part == parts.data() ? "" : string(kBreak)) + part;
  return all;
}

/// Bytes below 5, so that any of them may be the filter that starts a row.
string scanlines(int size) {
  string rows = "IDAT";
  for (int i = 0; i < size; ++i) rows += static_cast<char>(i * i % 5);
  return rows;
}

/// The file that was last saved, as plain sections.
string saved_sections(const string& path) {
  std::vector<string> parts;
  for (const Section& section : unpack(internal::read_file(path, 1 << 20))) {
    parts.push_back(section.tag + section.content);
  }
  return joined(parts);
}

}  // namespace

std::vector<string> vox_seeds() {
  const string models = vox::model({3, 4, 5}, {{0, 0, 0, 1}, {2, 1, 0, 2}, {1, 3, 4, 3}}) +
                        vox::model({256, 256, 256}, {{255, 0, 99, 7}, {0, 255, 0, 0}});
  const string scene =
      vox::transform(0, 1, {{{"_r", "17"}, {"_t", "-7 20 3"}}}) + vox::group(1, {2, 3, 2}) +
      vox::transform(2, 4, {{{"_f", "9"}}, {{"_f", "0"}, {"_t", "130000 0 -9000"}}}, {}, 0) +
      vox::transform(3, 4, {{}}, {{"_hidden", "0"}}, 1) + vox::shape(4, {1, 0}) +
      vox::layer(0, {{"_hidden", "0"}}) + vox::layer(1, {{"_hidden", "1"}});
  return {vox::file(models), vox::file(models + scene, 200), vox::file(models + vox::doubling(5)),
          vox::file(vox::chunk("rCAM", "abc") + models + vox::chunk("RGBA", string(1024, 'c')))};
}

std::vector<string> png_seeds() {
  return {joined({png::header(20, 18, 1, 0), scanlines(18 * 4)}),
          joined({png::header(5, 4, 8, 6), "gAMA" + png::big_endian(45'455), scanlines(4 * 21)}),
          joined({png::header(3, 3, 16, 2, true), "zTXtkey", scanlines(60)}),
          joined({png::header(9, 9, 2, 3), "PLTEabcdefghijkl", "tRNS\x01\xFF", scanlines(9 * 4)})};
}

std::vector<string> tiled_seeds() {
  using tiled::layer, tiled::map_json, tiled::map_xml, tiled::property, tiled::tile, tiled::tileset;
  const string shapes = tile(0, tiled::kRamp, property("angle", "10")) +
                        tile(1, "<object width='9' height='7' rotation='30'><ellipse/></object>",
                             property("solidity", "top_only"));
  const string objects =
      "<objectgroup name='collision' offsetx='3.5'>"
      "<object gid='1' x='5' y='50' width='48' height='32' rotation='90'/>"
      "<object template='object.tx' y='3'/><object template='object.tj' x='70'/>"
      "<object width='9' height='20'><capsule/></object>"
      "<object><polyline points='0,0 9,3 9,-20'/></object>"
      "<object><polygon points='0,0 9,0 9,20 20,20 0,30'/></object></objectgroup>";
  const string set_json = R"({"type": "tileset", "tilewidth": 16, "tileheight": 16, "tiles": [
      {"id": 0, "properties": [{"name": "material", "value": 5}], "objectgroup": {"objects":
      [{"y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": -16}, {"x": 16, "y": 0}]}]}}]})";
  const string files = joined({"", tileset(shapes), set_json,
                               "<template><object type='switch'>" + property("before", "1") +
                                   "<polyline points='0,0 9,0'/></object></template>",
                               R"({"object": {"width": 9, "height": 5, "ellipse": true}})"});
  const string sheet = joined({"", "", "", "", "", png_seeds().back()});
  const string small = "tilewidth='4' tileheight='3' ";
  std::vector<string> seeds = {
      map_xml(tileset(shapes) + "<group name='wanted' offsety='-9'>" + property("path", "1") +
              layer("1,2,2684354561") + layer("2,1,0", "visible='0'") + "</group>"),
      map_xml("<tileset firstgid='1' source='set.tsx'/><tileset firstgid='9' source='set.tsj'/>" +
              layer("1,9", "name='Collision'") + objects) +
          files,
      map_xml(tiled::square_layer("", "<tile gid='1'/><tile/><tile/><tile gid='1'/>")),
      map_xml(tiled::square_layer("encoding='csv'",
                                  "<chunk x='-16' y='-2' width='2' height='1'>0,1</chunk>")),
      map_xml(tileset("<tileoffset x='1' y='2'/><image source='sheet.png' trans='ff0000'/>",
                      small + "margin='1' spacing='1' columns='1' tilerendersize='grid' "
                              "fillmode='preserve-aspect-fit'") +
              layer("1,2")) +
          sheet,
      map_xml(tileset("<tile id='0' x='1' width='3'><image source='sheet.png' height='5'/></tile>",
                      small + "objectalignment='topright'") +
              "<objectgroup name='collision'><object gid='1'/></objectgroup>") +
          sheet,
      map_json(R"("infinite": true, "tilesets": [{"firstgid": 1, "source": "set.tsj"}], "layers": [
          {"type": "group", "layers": [{"type": "tilelayer", "chunks":
          [{"x": -16, "y": -2, "width": 2, "height": 1, "data": [0, 1]}]}]},
          {"type": "objectgroup", "objects": [{"id": 1, "template": "object.tx"}]}])") +
          files,
      map_json(tiled::kOldJson)};
  for (const string compression : {"", "zlib", "gzip", "zstd"}) {
    seeds.push_back(
        map_xml(tiled::square_layer("encoding='base64' compression='" + compression + "'",
                                    tiled::diagonal_cells(compression))));
  }
  return seeds;
}

std::vector<string> talus_seeds() {
  std::vector<string> seeds;
  const string path = scratch_path("seed.talus");
  const auto keep = [&] { seeds.push_back(saved_sections(path)); };
  const std::vector<VoxelEdit> edits = {BoxEdit{{{-8, -4, -4}, {4, 0, 0}}, 1},
                                        PointEdit{{1, 2, -3}, 5}, SphereEdit{{1, -1, -1}, 1.5, 9}};
  const std::vector<std::byte> packet = serialize_edits(edits);
  seeds.emplace_back(reinterpret_cast<const char*>(packet.data()), packet.size() - 4);

  VoxelTerrainCollider deep{VoxelOctree()};
  VoxelTerrainCollider streamed({.fill = [](const CellBox&, std::span<Material>) {}}, {.depth = 7});
  VoxelTerrainCollider small(VoxelOctree({.depth = 6, .non_solid_materials = {9}}));
  for (VoxelTerrainCollider* terrain : {&deep, &streamed, &small}) {
    terrain->apply(edits);
    write_talus(path, *terrain, {.name = "seed", .source = "air"});
    keep();
  }
  seeds.push_back("!" + internal::read_file(path, 1 << 20).substr(24));
  for (const Shape& shape : {Shape(Box{{0.3F, 0.9F, 0.3F}}), Shape(Sphere{0.3F})}) {
    const internal::VoxelCrowd crowd(small, {.bodies = 2, .shape = shape, .craters = 1});
    internal::write_archive(
        path, [&](auto& archive) { write_checkpoint(archive, small, crowd.state()); });
    keep();
  }
  write_talus(path, VoxelTerrainCollider(VoxelOctree()), {.palette = Palette()});
  keep();

  TileMap map;
  map.fill_box({{-2, 4}, {3, 5}}, Tile::full());
  map.set({0, 3}, Tile::from_rows({0, 0, 1, 3}, {.solidity = Solidity::kTopOnly}), Layers::kLayer1);
  map.add_switch_line({{8, 0}, {8, 64}});
  write_talus(path, map);
  keep();
  internal::write_archive(path, [&](auto& archive) {
    write_checkpoint(archive, map, internal::TileCrowd(map, {.bodies = 2, .craters = 1}).state());
  });
  keep();
  return seeds;
}

std::vector<string> query_seeds() {
  const string ground = R"({"op":"fill","min":[-9,-1,-9],"max":[9,0,9],"material":7})"
                        "\n";
  const string tiles = R"(t{"op":"tile","at":[-4,2],"size":[9,2],"material":4})"
                       "\r\n";
  std::vector<string> seeds;
  for (
      const char* query : {
          R"({"op":"ray","from":[2,5.5,2],"motion":[0,-1e1,0]})",
          R"({"op":"cast","shape":{"capsule":[1,3]},"from":[0,5,0],"motion":[1,-10,0]})",
          R"({"op":"move","shape":{"box":[1,1,1]},"from":[0,3,0],"motion":[4,-4,0],"step_height":1})",
          R"({"op":"move","shape":{"sphere":0.5},"from":[0,0.25,0],"motion":[4,-4,0]})",
          R"({"op":"contacts","shape":{"sphere":1},"at":[0.5,1.25,0.5],"margin":0.5})",
          R"({"op":"scan","from":[0,2,0],"range":9,"lidar":[2,8,1],"rotation":[0,1,0,0],"materials":[7]})",
          R"({"op":"scan","from":[0,2,0],"range":9,"directions":[[1,-1,0]]})",
          R"({"op":"nearest","at":[1,4,1],"max_distance":9})",
          R"({"op":"cast","shape":{"hull":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]},"from":[0,5,0],"motion":[1,-9,0],"rotation":[0.6,0,0,0.8]})",
          R"({"op":"contacts","shape":{"box":[1,2,1]},"at":[0,1,0],"rotation":[0.6,0,0,0.8]})",
          R"({"op":"overlap","shape":{"capsule":[1,2]},"at":[0,1,0],"rotation":[0.6,0,0,0.8]})",
          R"({"op":"materials","shape":{"sphere":1},"at":[0,0.5,0]})",
          R"({"op":"robot","at":[0,1,0],"parts":[{"centre":[0,0,0],"radius":1.5,"half_axis":[1,0,0]}]})",
          R"({"op":"route","shape":{"box":[0.3,0.9,0.3]},"from":[-5,1,0],"goal":[5,1,3],"step_height":1,"costs":[[7,2]],"min":[-9,-9,-9],"max":[9,9,9]})",
          R"({"op":"islands","min":[-1,-1,-1],"max":[1,1,1],"around":true,"anchors":[3]})",
          R"({"op":"boxes","min":[-1,-1,-1],"max":[9,1,1],"by_material":true})",
          R"({"op":"fill","min":[0,3,0],"max":[3,5,2],"only":[0],"report":true}
{"op":"snapshot","name":"a"}
{"op":"lift","name":"a","min":[-9,1,-9],"max":[9,9,9],"densities":[[1,5]]}
{"op":"stamp","name":"a","at":[1,2,3],"rotation":[0.6,0,0,0.8],"keep":true}
{"op":"restore","name":"a"})",
          R"({"op":"triangles","min":[3.2,-0.1,3.2],"max":[3.4,0.1,3.4]})",
          R"({"op":"info"})",
      }) {
    for (const char* world : {"v", "s"}) seeds.push_back(world + ground + query);
  }
  for (
      const char* query : {
          R"({"op":"tile","at":[0,1],"rows":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,3],"angle":9,"layer":1})",
          R"({"op":"tile","at":[1,1],"heights":[0,1,2,3,4,5,6,7,8,9,9,9,9,9,9,16],"solidity":"top_only"})",
          R"({"op":"switch","from":[50,-99],"to":[50,99],"before":1,"after":0,"grounded":true})",
          R"({"op":"sensor","at":[0.5,20],"direction":"down","sees":["full","lrb_only"]})",
          R"({"op":"ray","from":[20,-8],"motion":[60,80],"layer":1})",
          R"({"op":"move","half":[4,5.5],"from":[0,9],"motion":[30,40],"step_height":2,"snap_distance":2,"drop":true})",
          R"({"op":"cast","half":[4,5.5],"from":[0,9],"motion":[30,40]})",
          R"({"op":"overlap","half":[4,5.5],"at":[0,30],"sees":["top_only"]})",
          R"({"op":"platforms","list":[{"half":[9,2],"from":[0,20],"motion":[1,-2],"one_way":true}]})",
          R"({"op":"resolve","body":{"y":14,"x_vel":3,"y_vel":2,"angle":9,"rolling":true}})",
          R"({"op":"step","body":{"x":1,"y":12,"on_ground":true,"ground_speed":6},"hold":["right","jump"],"frames":9})",
          R"({"op":"info"})",
      }) {
    seeds.push_back(tiles + query);
  }
  return seeds;
}

}  // namespace talus::test::fuzz
