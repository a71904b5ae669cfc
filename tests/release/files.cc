// Files and pictures, as release 0.1 declared them.

#include "talus/tests/support/files.h"

#include "talus/talus.h"
#include "talus/tests/io/voxel/vox_bytes.h"
#include "talus/tests/release/pin.h"

namespace talus::test {
namespace {

using std::optional;
using std::size_t;
using std::string;
using std::vector;

TEST(Files, Voxels) {
  PIN_STRUCT(VoxelSaveOptions, (name, string), (source, string), (palette, optional<Palette>),
             (bodies, const VoxelBodies*));
  PIN_STRUCT(VoxelOpenOptions, (bodies, bool, true), (memory_limit, size_t, size_t{2} << 30),
             (cache_budget, size_t, 64 << 20),
             (stream, std::function<StreamOptions(const string&)>));
  PIN_FIELDS(SavedVoxels, (terrain, VoxelTerrainCollider), (name, string),
             (palette, optional<Palette>), (bodies, optional<VoxelBodies>), (source, string));
  const string model = make_file("model.vox", vox::file(vox::model({1, 1, 1}, {{0, 0, 0, 1}})));
  PIN(read_vox(model, {.depth = 6}).depth() == 6);
  const VoxelTerrainCollider terrain(as<VoxelOctree>(read_vox(model)));
  const Palette palette = as<Palette>(read_vox_palette(model));
  const VoxelBodies bodies(3, Sphere{1});

  const std::filesystem::path file = temporary_path("voxels.talus");
  write_talus(file, terrain);
  PIN(as<TerrainKind>(read_talus_kind(file)) == TerrainKind::kVoxels);
  write_talus(file, terrain, {.name = "dot", .palette = palette, .bodies = &bodies});
  const SavedVoxels saved = as<SavedVoxels>(read_talus_voxels(file));
  PIN(saved.terrain.octree().solid_count() == 1 && saved.name == "dot" && saved.palette == palette);
  PIN(saved.bodies->size() == 3 && !read_talus_voxels(file, {.bodies = false}).bodies);
}

TEST(Files, Tiles) {
  PIN_STRUCT(TiledOptions, (layers, vector<string>), (opaque_pixels, bool));
  PIN_STRUCT(TileSaveOptions, (name, string), (bodies, const TileBodies*));
  PIN_STRUCT(TileOpenOptions, (bodies, bool, true));
  PIN_FIELDS(SavedTiles, (map, TileMap), (name, string), (bodies, optional<TileBodies>));
  const string level = make_file("two.tmj", R"({"orientation": "orthogonal", "width": 2,
      "height": 1, "tilewidth": 16, "tileheight": 16,
      "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tilecount": 1}],
      "layers": [{"type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [1, 0]},
                 {"type": "tilelayer", "name": "b", "width": 2, "height": 1, "data": [0, 1]}]})");
  const TileMap map = as<TileMap>(read_tiled(level));
  PIN(read_tiled(level, {.layers = {"b"}}).solid_count() == 256);
  const TileBodies bodies(3);

  const std::filesystem::path file = temporary_path("tiles.talus");
  write_talus(file, map);
  PIN(read_talus_kind(file) == TerrainKind::kTiles);
  write_talus(file, map, {"pair", &bodies});
  const SavedTiles saved = as<SavedTiles>(read_talus_tiles(file));
  PIN(saved.map.solid_count() == 512 && saved.name == "pair" && saved.bodies->size() == 3);
  PIN(!read_talus_tiles(file, {false}).bodies);
}

TEST(Files, EditLists) {
  const vector<VoxelEdit> edits = {PointEdit{{1, 2, 3}, 4}};
  const vector<std::byte> bytes = as<vector<std::byte>>(serialize_edits(edits));
  PIN(std::get<PointEdit>(as<vector<VoxelEdit>>(parse_edits(bytes)).at(0)).material == 4);
}

TEST(Files, Images) {
  PIN_STRUCT(Color, (red, std::uint8_t), (green, std::uint8_t), (blue, std::uint8_t));
  Image image(3, 2, {255, 255, 255});
  as<Color&>(image.at(2, 0)) = {};
  const Image black = {3, 2};
  PIN(as<int>(black.width()) == 3 && as<int>(black.height()) == 2);
  PIN(as<const Color&>(black.at(2, 1)) == Color{});
  write_png(temporary_path("mask.png"), image);
  PIN(as<TileMap>(read_png_mask(temporary_path("mask.png"))).solid_bounds().min == Cell2{2, 0});
}

TEST(Files, Pictures) {
  PIN_STRUCT(VoxelPictureOptions, (width, int, 1280), (height, int, 720), (samples, int, 16),
             (yaw, float, 35), (pitch, float, 27), (zoom, float, 1),
             (bodies, Columns3<const double>), (body_shape, Shape));
  PIN_STRUCT(TilePictureOptions, (max_width, int, 3200), (max_height, int, 1800),
             (bodies, Columns2<const float>), (trails, std::span<const vector<Vec2>>));
  const VoxelTerrainCollider terrain(make_building());
  static_assert(std::same_as<decltype(render(terrain, scene_palette())), Image>);  // Slow to run.
  PIN(render(terrain, scene_palette(), {8, 6}) ==
      render(terrain, scene_palette(), {.width = 8, .height = 6}, {Isa::kScalar}));
  TileMap map;
  map.set({0, 0}, Tile::full());
  PIN(as<Image>(render(map)).width() > 20 && render(map, {.max_width = 20}).width() <= 20);
}

}  // namespace
}  // namespace talus::test
