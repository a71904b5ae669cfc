#include "talus/io/tile/internal/tiled_document.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "talus/core/tile/internal/checks.h"
#include "talus/io/tile/internal/layer_data.h"
#include "talus/io/tile/internal/tiled_syntax.h"

namespace talus::internal {
namespace {

using Json = nlohmann::json;
using Path = std::filesystem::path;

constexpr int kMaxGid = (1 << 28) - 1;
/// No layer of 1-pixel tiles that fits the world has a larger coordinate or size.
constexpr int kMaxLayerEdge = 1 << 18;

Solidity read_solidity(const TiledNode& node) {
  std::string name = lower_case(node.text());
  if (name.size() == 1) return static_cast<Solidity>(node.integer(0, 3));
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return parse_solidity(name);
}

TiledProperties read_properties(const TiledNode& owner) {
  TiledProperties properties;
  if (const TiledNode angle = owner.property("angle"); angle.present()) {
    properties.angle = static_cast<ByteAngle>(angle.integer(0, 255));
  }
  if (const TiledNode solidity = owner.property("solidity"); solidity.present()) {
    properties.solidity = read_solidity(solidity);
  }
  if (const TiledNode material = owner.property("material"); material.present()) {
    properties.material = static_cast<Material>(material.integer(0, 255));
  }
  if (const TiledNode path = owner.property("path"); path.present()) {
    properties.layers = path.integer(0, 1) == 0 ? Layers::kLayer0 : Layers::kLayer1;
  }
  return properties;
}

Vertex read_vertex(const TiledNode& node) { return {node["x"].number(0), node["y"].number(0)}; }

Vertex read_size(const TiledNode& node) {
  return {node["width"].number(0), node["height"].number(0)};
}

Placement read_placement(const TiledNode& object, const Vertex& offset) {
  const Vertex at = read_vertex(object);
  return {{at.x + offset.x, at.y + offset.y}, object["rotation"].number(0)};
}

/// It has no corners if the object encloses nothing.
Outline read_outline(const TiledNode& object, const Vertex& offset) {
  if (object["capsule"].flag()) throw Error("capsules are not read; use a rectangle and ellipses");
  Outline outline;
  const Vertex size = read_size(object);
  if (object["polygon"].present()) {
    for (const TiledNode& point : object["polygon"].items()) {
      outline.corners.push_back(read_vertex(point));
    }
  } else if (!object["polyline"].present() && !object["text"].present() && size.x * size.y != 0) {
    outline = {{{0, 0}, {size.x, 0}, size, {0, size.y}}, object["ellipse"].flag()};
  }
  const Placement placement = read_placement(object, offset);
  for (Vertex& corner : outline.corners) corner = placement.to_world(corner);
  return outline;
}

SwitchLine read_switch_line(const TiledNode& object, const Vertex& offset) {
  const std::vector<TiledNode> points = object["polyline"].items();
  if (points.size() != 2) throw Error("a switch line must be a polyline of two points");
  const Placement placement = read_placement(object, offset);
  const auto end = [&](const TiledNode& point) {
    const Vertex at = placement.to_world(read_vertex(point));
    return Vec2{static_cast<float>(at.x), static_cast<float>(at.y)};
  };
  const auto layer = [&](std::string_view side, int fallback) {
    return static_cast<std::uint8_t>(object.property(side).integer(0, 1, fallback));
  };
  SwitchLine line = {end(points[0]), end(points[1]), layer("before", 0), layer("after", 1),
                     object.property("grounded").flag()};
  // A line drawn without snapping is rarely exact, so one within a pixel of straight is straight.
  const Vec2 extent = {std::abs(line.to.x - line.from.x), std::abs(line.to.y - line.from.y)};
  if (extent.x <= 1 && extent.x < extent.y) line.to.x = line.from.x;
  if (extent.y <= 1 && extent.y < extent.x) line.to.y = line.from.y;
  check_switch_line(line);
  return line;
}

/// Reads objects, which may each stand on a template in another file.
class Objects {
 public:
  /// Calls `visit` with each object of a layer or a tile, in a file in `folder`.
  template <class Visit>
  void for_each(const TiledNode& group, const Path& folder, const Visit& visit) {
    for (const TiledNode& object : group["objects"].items()) {
      in_context("object " + object["id"].text(), [&] {
        if (!object["template"].present()) return visit(object);
        const Json whole = with_template(object, folder / object["template"].text());
        return visit(TiledNode(&whole, "the object"));
      });
    }
  }

 private:
  Json with_template(const TiledNode& object, const Path& path) {
    if (!templates_.contains(path)) templates_[path] = read_tiled_file(path);
    const TiledNode base = TiledNode(&templates_[path])["object"];
    if (!base.present() || !base.json().is_object()) {
      throw Error(path.string() + " is not an object template");
    }
    Json whole = base.json();
    // The template counts its tile in a tileset of its own.
    if (whole.erase("gid") != 0 && !object["gid"].present()) whole["tile_template"] = true;
    whole.update(object.json());
    // The first property of a name counts, so the object's own stay in front.
    if (object["properties"].is_list()) {
      for (const TiledNode& entry : base["properties"].items()) {
        whole["properties"].push_back(entry.json());
      }
    }
    return whole;
  }

  std::map<Path, Json> templates_;
};

Vertex read_anchor(const std::string& alignment) {
  if (alignment.empty() || alignment == "unspecified") return {0, 1};
  const auto share = [](bool low, bool high) { return low ? 0 : high ? 1 : 0.5; };
  return {share(alignment.ends_with("left"), alignment.ends_with("right")),
          share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

std::optional<std::uint32_t> read_color(const TiledNode& node) {
  if (!node.present()) return std::nullopt;
  const std::string text = node.text();
  std::uint32_t color = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + (text.starts_with('#') ? 1 : 0), end, color, 16).ptr != end) {
    node.reject("must be a colour");
  }
  return color & 0xFFFFFF;
}

Cell2 read_tile_size(const TiledNode& node) {
  return {node["tilewidth"].integer(1, kMaxTileEdge), node["tileheight"].integer(1, kMaxTileEdge)};
}

TiledTile read_tile(const TiledNode& node, const Path& folder, Objects& objects) {
  TiledTile tile = {.properties = read_properties(node)};
  objects.for_each(node["objectgroup"], folder, [&](const TiledNode& object) {
    Outline outline = read_outline(object, {});
    if (!outline.corners.empty()) tile.shapes.push_back(std::move(outline));
  });
  if (node["image"].present()) {
    const auto length = [&](std::string_view key, std::string_view fallback) {
      return node[node[key].present() ? key : fallback].integer(0, 1 << 16, 0);
    };
    tile.image = folder / node["image"].text();
    const Cell2 from = {length("x", "x"), length("y", "y")};
    tile.region = {
        from, {from.x + length("width", "imagewidth"), from.y + length("height", "imageheight")}};
  }
  return tile;
}

TiledTileset read_tileset(const TiledNode& node, const Path& folder, Objects& objects) {
  TiledTileset tileset = {
      .name = node["name"].text(),
      // A collection of images gives its largest size here, or 0, and each tile has its own.
      .tile_size = {node["tilewidth"].integer(0, 1 << 16), node["tileheight"].integer(0, 1 << 16)},
      .offset = read_vertex(node["tileoffset"]),
      .fits_grid = node["tilerendersize"].text() == "grid",
      .anchor = read_anchor(node["objectalignment"].text()),
      .image = node["image"].present() ? folder / node["image"].text() : Path(),
      .columns = node["columns"].integer(0, kMaxGid, 0),
      .margin = node["margin"].integer(0, kMaxTileEdge, 0),
      .spacing = node["spacing"].integer(0, kMaxTileEdge, 0),
      .transparent_color = read_color(node["transparentcolor"])};
  for (const TiledNode& entry : node["tiles"].items()) {
    const int id = entry["id"].integer(0, kMaxGid);
    const TiledTile& tile = tileset.tiles[id] =
        in_context("tile " + std::to_string(id), [&] { return read_tile(entry, folder, objects); });
    tileset.has_shapes = tileset.has_shapes || !tile.shapes.empty();
  }
  return tileset;
}

TiledTileset read_tileset_entry(const TiledNode& entry, const Path& folder, Objects& objects) {
  TiledTileset tileset;
  if (entry["source"].present()) {
    const Path path = folder / entry["source"].text();
    const Json file = in_context("its tileset", [&] { return read_tiled_file(path); });
    tileset = in_context("its tileset: " + path.string(), [&] {
      const TiledNode root(&file);
      if (root["type"].present() && root["type"].text() != "tileset") throw Error("not a tileset");
      return read_tileset(root, path.parent_path(), objects);
    });
  } else {
    tileset = in_context("tileset '" + entry["name"].text() + "'",
                         [&] { return read_tileset(entry, folder, objects); });
  }
  tileset.first_gid = entry["firstgid"].integer(1, kMaxGid);
  return tileset;
}

/// A layer, with what it takes from the groups around it.
struct Leaf {
  /// Its groups, outermost first, and then itself.
  std::vector<TiledNode> lineage;
  Vertex offset;
  bool visible = true;

  const TiledNode& node() const { return lineage.back(); }
  bool holds_tiles() const { return node()["type"].text() == "tilelayer"; }
  std::string place() const { return "layer '" + node()["name"].text() + "'"; }

  template <class Test>
  bool has_name(const Test& test) const {
    return std::ranges::any_of(lineage, [&](const TiledNode& n) { return test(n["name"].text()); });
  }
};

void collect_leaves(const TiledNode& group, const Leaf& outer, std::vector<Leaf>& leaves) {
  for (const TiledNode& node : group["layers"].items()) {
    Leaf leaf = {
        outer.lineage,
        {outer.offset.x + node["offsetx"].number(0), outer.offset.y + node["offsety"].number(0)},
        outer.visible && node["visible"].flag(true)};
    leaf.lineage.push_back(node);
    const std::string type = node["type"].text();
    if (type == "group") collect_leaves(node, leaf, leaves);
    if (type == "tilelayer" || type == "objectgroup") leaves.push_back(std::move(leaf));
  }
}

void require_layer(const std::vector<Leaf>& leaves, const std::string& wanted) {
  std::string known;
  for (const Leaf& leaf : leaves) {
    if (leaf.has_name([&](const std::string& name) { return name == wanted; })) return;
    known += (known.empty() ? "'" : ", '") + leaf.node()["name"].text() + "'";
  }
  throw Error("it has no layer named '" + wanted + "'; it has " + (known.empty() ? "none" : known));
}

std::vector<Leaf> colliding_leaves(const std::vector<Leaf>& leaves, const TiledOptions& options) {
  for (const std::string& wanted : options.layers) require_layer(leaves, wanted);
  const auto is_chosen = [&](const std::string& name) {
    return options.layers.empty() ? lower_case(name).find("collision") != std::string::npos
                                  : std::ranges::count(options.layers, name) > 0;
  };
  std::vector<Leaf> chosen;
  std::ranges::copy_if(leaves, std::back_inserter(chosen),
                       [&](const Leaf& leaf) { return leaf.has_name(is_chosen); });
  if (!chosen.empty()) return chosen;
  std::ranges::copy_if(leaves, std::back_inserter(chosen),
                       [](const Leaf& leaf) { return leaf.visible && leaf.holds_tiles(); });
  return chosen;
}

bool is_switch(const TiledNode& object) {
  return lower_case(object["class"].text()) == "switch" ||
         lower_case(object["type"].text()) == "switch";
}

class MapReader {
 public:
  explicit MapReader(Path folder) : folder_(std::move(folder)) {}

  TiledDocument read(const TiledNode& map, const TiledOptions& options) {
    const std::string orientation = map["orientation"].text();
    if (orientation.empty()) throw Error("not a Tiled map: it has no orientation");
    if (orientation != "orthogonal") {
      throw Error("the map is " + orientation + ", and only orthogonal maps are read");
    }
    infinite_ = map["infinite"].flag();
    TiledDocument document = {.tile_size = read_tile_size(map)};
    for (const TiledNode& entry : map["tilesets"].items()) {
      document.tilesets.push_back(read_tileset_entry(entry, folder_, objects_));
    }
    std::ranges::stable_sort(document.tilesets, {}, &TiledTileset::first_gid);

    std::vector<Leaf> leaves;
    collect_leaves(map, {}, leaves);
    for (const Leaf& leaf : colliding_leaves(leaves, options)) {
      document.layers.push_back(in_context(leaf.place(), [&] { return read_layer(leaf); }));
    }
    for (const Leaf& leaf : leaves) {
      in_context(leaf.place(), [&] {
        objects_.for_each(leaf.node(), folder_, [&](const TiledNode& object) {
          // A game may well have other switches, for doors and lights.
          if (!is_switch(object) || !object["polyline"].present()) return;
          document.switch_lines.push_back(read_switch_line(object, leaf.offset));
        });
      });
    }
    return document;
  }

 private:
  TiledLayer read_layer(const Leaf& leaf) {
    const TiledNode& node = leaf.node();
    TiledLayer layer = {.name = node["name"].text(), .offset = leaf.offset};
    for (const TiledNode& owner : leaf.lineage) {
      layer.properties = read_properties(owner).within(layer.properties);
    }
    for (const TiledNode& chunk : node["chunks"].items()) {
      const auto coordinate = [&](std::string_view axis) {
        return chunk[axis].integer(-kMaxLayerEdge, kMaxLayerEdge);
      };
      layer.chunks.push_back(read_chunk(node, chunk, {coordinate("x"), coordinate("y")}));
    }
    if (leaf.holds_tiles() && layer.chunks.empty() && !infinite_) {
      layer.chunks.push_back(read_chunk(node, node, {}));
    }
    objects_.for_each(node, folder_, [&](const TiledNode& object) {
      if (object["tile_template"].present()) {
        throw Error("a tile from a template cannot collide; detach it from its template");
      }
      layer.objects.push_back({read_outline(object, leaf.offset), read_properties(object),
                               object["gid"].gid(), read_placement(object, leaf.offset),
                               read_size(object)});
    });
    return layer;
  }

  TiledChunk read_chunk(const TiledNode& layer, const TiledNode& node, const Cell2& corner) {
    const Cell2 size = {node["width"].integer(0, kMaxLayerEdge),
                        node["height"].integer(0, kMaxLayerEdge)};
    const std::size_t count = static_cast<std::size_t>(size.x) * size.y;
    cells_ += count;
    if (cells_ > kMaxTiledCells) {
      throw Error("the colliding layers have more than " + std::to_string(kMaxTiledCells) +
                  " cells");
    }
    TiledChunk chunk = {{corner, {corner.x + size.x, corner.y + size.y}}};
    const TiledNode data = node["data"];
    const std::string encoding = layer["encoding"].text();
    if (data.is_list()) {
      require_cell_count(data.json().size(), count);
      for (const Json& gid : data.json()) chunk.gids.push_back(TiledNode(&gid, "a cell").gid());
    } else if (encoding == "base64") {
      chunk.gids = decode_base64_cells(data.text(), layer["compression"].text(), count);
    } else if (encoding == "csv" || encoding.empty()) {
      chunk.gids = decode_csv_cells(data.text(), count);
    } else {
      layer["encoding"].reject("must be csv or base64");
    }
    return chunk;
  }

  Path folder_;
  Objects objects_;
  bool infinite_ = false;
  std::size_t cells_ = 0;
};

}  // namespace

TiledDocument read_tiled_document(const Path& path, const TiledOptions& options) {
  const Json file = read_tiled_file(path);
  return in_context(path.string(), [&] {
    if (!file.is_object()) throw Error("not a Tiled map");
    return MapReader(path.parent_path()).read(TiledNode(&file), options);
  });
}

}  // namespace talus::internal
