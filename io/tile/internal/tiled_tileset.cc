#include "talus/io/tile/internal/tiled_tileset.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/io/tile/internal/tiled_objects.h"

namespace talus::internal {
namespace {

using Path = std::filesystem::path;

constexpr int kMaxGid = (1 << 28) - 1;
constexpr int kMaxImageCoordinate = 1 << 16;

Vertex read_anchor(const std::string& alignment) {
  if (alignment.empty() || alignment == "unspecified") return {0, 1};
  const auto share = [](bool low, bool high) { return low ? 0 : high ? 1 : 0.5; };
  return {share(alignment.ends_with("left"), alignment.ends_with("right")),
          share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

std::optional<std::uint32_t> read_color(const TiledNode& node) {
  const std::string text = node.text();
  if (text.empty()) return std::nullopt;
  std::uint32_t color = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + (text.starts_with('#') ? 1 : 0), end, color, 16).ptr != end) {
    node.reject("must be a colour");
  }
  return color & 0xFFFFFF;
}

TiledTile read_tile(const TiledNode& node, const Path& folder, TiledFiles& files) {
  TiledTile tile = {.properties = read_properties(node["properties"]),
                    .image = node["image"].path(folder)};
  const TiledObjectGroup shapes = {node["objectgroup"], folder};
  shapes.count_templates(files);
  shapes.for_each(files, [&](const TiledNode& object) {
    Outline outline = read_outline(object, {});
    if (!outline.corners.empty()) tile.shapes.push_back(std::move(outline));
  });
  if (!tile.image.empty()) {
    const auto length = [&](std::string_view key, int fallback = 0) {
      return node[key].integer(0, kMaxImageCoordinate, fallback);
    };
    const Cell2 from = {length("x"), length("y")};
    tile.region = {from,
                   {from.x + length("width", length("imagewidth")),
                    from.y + length("height", length("imageheight"))}};
  }
  return tile;
}

/// Up to Tiled 1.1, JSON has the tiles in one object, and their properties in another, by id.
int parse_tile_id(std::string_view key) {
  int id = -1;
  const char* end = key.data() + key.size();
  if (std::from_chars(key.data(), end, id).ptr != end || id < 0 || id > kMaxGid) {
    throw Error(in_quotes(key) + " is not a tile's id");
  }
  return id;
}

void read_tiles(const TiledNode& node, const Path& folder, TiledFiles& files,
                TiledTileset& tileset) {
  const auto add = [&](int id, const TiledNode& entry) {
    const TiledTile& tile = tileset.tiles[id] =
        in_context("tile " + std::to_string(id), [&] { return read_tile(entry, folder, files); });
    tileset.has_shapes = tileset.has_shapes || !tile.shapes.empty();
  };
  if (node["tiles"].is_object()) {
    for (const auto& [key, entry] : node["tiles"].members()) add(parse_tile_id(key), entry);
  } else {
    for (const TiledNode& entry : node["tiles"].items())
      add(entry["id"].integer(0, kMaxGid), entry);
  }
  for (const auto& [key, properties] : node["tileproperties"].members()) {
    tileset.tiles[parse_tile_id(key)].properties = read_properties(properties);
  }
}

TiledTileset read_tileset(const TiledNode& node, const Path& folder, TiledFiles& files) {
  TiledTileset tileset = {
      .name = excerpt(node["name"].text()),
      // A collection of images gives its largest size here, or 0, and each tile has its own.
      .tile_size = {node["tilewidth"].integer(0, kMaxImageCoordinate),
                    node["tileheight"].integer(0, kMaxImageCoordinate)},
      .offset = node["tileoffset"].vertex(),
      .fits_grid = node["tilerendersize"].text() == "grid",
      .keeps_aspect = node["fillmode"].text() == "preserve-aspect-fit",
      .anchor = read_anchor(node["objectalignment"].text()),
      .image = node["image"].path(folder),
      .columns = node["columns"].integer(0, kMaxGid, 0),
      .margin = node["margin"].integer(0, kMaxTileEdge, 0),
      .spacing = node["spacing"].integer(0, kMaxTileEdge, 0),
      .transparent_color = read_color(node["transparentcolor"])};
  read_tiles(node, folder, files, tileset);
  return tileset;
}

TiledTileset read_entry(const TiledNode& entry, const Path& folder, TiledFiles& files) {
  const Path path = entry["source"].path(folder);
  if (path.empty()) {
    return in_context("tileset " + in_quotes(entry["name"].text()),
                      [&] { return read_tileset(entry, folder, files); });
  }
  return in_context("its tileset: " + path.string(), [&] {
    const TiledNode root = files.root(path);
    if (root["type"].present() && root["type"].text() != "tileset") throw Error("not a tileset");
    return read_tileset(root, path.parent_path(), files);
  });
}

}  // namespace

std::vector<TiledTileset> read_tilesets(const TiledNode& map, const Path& folder,
                                        TiledFiles& files) {
  const std::vector<TiledNode> entries = map["tilesets"].items();
  for (const TiledNode& entry : entries) {
    const Path path = entry["source"].path(folder);
    if (!path.empty()) in_context("its tileset", [&] { files.count_use(path); });
  }
  std::vector<TiledTileset> tilesets;
  for (const TiledNode& entry : entries) {
    tilesets.push_back(read_entry(entry, folder, files));
    tilesets.back().first_gid = entry["firstgid"].integer(1, kMaxGid);
  }
  std::ranges::stable_sort(tilesets, {}, &TiledTileset::first_gid);
  return tilesets;
}

}  // namespace talus::internal
