#include "talus/io/tile/internal/tiled_tileset.h"

#include <algorithm>
#include <charconv>
#include <iterator>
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

/// Runs `read`, and returns why it failed, if it did. A passed limit still refuses the map.
std::string fault_of(const TiledFiles& files, FunctionRef<void()> read) {
  try {
    read();
    return {};
  } catch (const Error& error) {
    if (files.passed_limits()) throw;
    return error.what();
  }
}

void read_tile(const TiledNode& node, const Path& folder, TiledFiles& files, TiledTile& tile) {
  tile.properties = read_properties(node["properties"], tile.warnings);
  tile.image = node["image"].path(folder);
  const TiledObjectGroup objects = {node["objectgroup"], folder};
  const TiledProperties shared = read_properties(objects.node["properties"], tile.warnings);
  objects.count_templates(files);
  objects.for_each(files, tile.warnings, [&](const TiledNode& object, TiledWarnings& warnings) {
    TiledShapes shapes = read_object(object, {}, warnings).shapes;
    if (shapes.outlines.empty()) return;
    shapes.properties = shapes.properties.within(shared);
    if (tile.shapes.empty() || tile.shapes.back().properties != shapes.properties) {
      tile.shapes.push_back({{}, shapes.properties});
    }
    std::ranges::move(shapes.outlines, std::back_inserter(tile.shapes.back().outlines));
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
    TiledTile& tile = tileset.tiles[id] = {};
    tile.fault = fault_of(files, [&] { read_tile(entry, folder, files, tile); });
    const bool has_broken_shapes =
        !tile.fault.empty() && entry.is_object() && entry["objectgroup"].present();
    tileset.has_shapes = tileset.has_shapes || !tile.shapes.empty() || has_broken_shapes;
  };
  if (node["tiles"].is_object()) {
    for (const auto& [key, entry] : node["tiles"].members()) add(parse_tile_id(key), entry);
  } else {
    for (const TiledNode& entry : node["tiles"].items())
      add(entry["id"].integer(0, kMaxGid), entry);
  }
  for (const auto& [key, properties] : node["tileproperties"].members()) {
    TiledTile& tile = tileset.tiles[parse_tile_id(key)];
    tile.properties = read_properties(properties, tile.warnings);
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

std::vector<TiledTileset> read_tilesets(const std::vector<TiledNode>& entries, const Path& folder,
                                        TiledFiles& files) {
  std::vector<TiledTileset> tilesets(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    tilesets[i].fault = fault_of(files, [&] {
      const Path path = entries[i]["source"].path(folder);
      if (!path.empty()) in_context("its tileset", [&] { files.count_use(path); });
    });
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    TiledTileset& tileset = tilesets[i];
    if (tileset.fault.empty()) {
      tileset.fault = fault_of(files, [&] { tileset = read_entry(entries[i], folder, files); });
    }
    tileset.first_gid = entries[i]["firstgid"].integer(1, kMaxGid);
  }
  std::ranges::stable_sort(tilesets, {}, &TiledTileset::first_gid);
  return tilesets;
}

}  // namespace talus::internal
