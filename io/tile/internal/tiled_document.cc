#include "talus/io/tile/internal/tiled_document.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/io/tile/internal/layer_data.h"
#include "talus/io/tile/internal/tiled_objects.h"
#include "talus/io/tile/internal/tiled_tileset.h"

namespace talus::internal {
namespace {

using Path = std::filesystem::path;

/// No layer of 1-pixel tiles that fits the world has a larger coordinate or size.
constexpr int kMaxLayerEdge = 1 << 18;

/// A layer or a group, with what it takes from the groups around it.
struct Branch {
  TiledNode node;
  Branch* group = nullptr;
  Vertex offset;
  bool visible = true;
  /// Its name, or a group's, makes it collide.
  bool chosen = false;
  /// Read only if it collides, since a game may give these names other meanings.
  std::optional<TiledProperties> known_properties;

  bool is(std::string_view type) const { return node["type"].text() == type; }
  std::string place() const { return "layer " + in_quotes(node["name"].text()); }

  const TiledProperties& properties(TiledWarnings& warnings) {
    if (!known_properties) {
      TiledWarnings own;
      known_properties =
          read_properties(node["properties"], own)
              .within(group != nullptr ? group->properties(warnings) : TiledProperties());
      warnings.add(own, place());
    }
    return *known_properties;
  }
};

/// The tile and object layers of a map, in its order.
class LayerTree {
 public:
  LayerTree(const TiledNode& map, const std::vector<std::string>& wanted)
      : wanted_(wanted.begin(), wanted.end()), missing_(wanted_) {
    add_children(map, nullptr);
    if (!missing_.empty()) {
      throw Error("it has no layer named " + in_quotes(*missing_.begin()) + "; it has " + names());
    }
    by_name_ = !wanted.empty() || std::ranges::any_of(layers_, &Branch::chosen);
  }

  const std::vector<Branch*>& layers() const { return layers_; }

  bool collides(const Branch& layer) const {
    return by_name_ ? layer.chosen : layer.visible && layer.is("tilelayer");
  }

  std::string names() const {
    constexpr std::size_t kMostBytes = 500;
    std::string list;
    for (const Branch* layer : layers_) {
      if (list.size() > kMostBytes) return list + " and more";
      list += (list.empty() ? "" : ", ") + in_quotes(layer->node["name"].text());
    }
    return list.empty() ? "none" : list;
  }

 private:
  void add_children(const TiledNode& owner, Branch* group) {
    const Branch outer = group != nullptr ? *group : Branch{owner};
    for (const TiledNode& node : owner["layers"].items()) {
      Branch branch = {
          node,
          group,
          {outer.offset.x + node["offsetx"].number(0), outer.offset.y + node["offsety"].number(0)},
          outer.visible && node["visible"].flag(true)};
      if (!branch.is("group") && !branch.is("tilelayer") && !branch.is("objectgroup")) continue;
      branch.chosen = choose(node["name"].text()) || outer.chosen;
      Branch& kept = branches_.emplace_back(branch);
      kept.is("group") ? add_children(node, &kept) : layers_.push_back(&kept);
    }
  }

  bool choose(const std::string& name) {
    if (wanted_.empty()) return lower_case(name).find("collision") != std::string::npos;
    missing_.erase(name);
    return wanted_.contains(name);
  }

  std::set<std::string> wanted_;
  std::set<std::string> missing_;
  std::deque<Branch> branches_;
  std::vector<Branch*> layers_;
  bool by_name_ = false;
};

class MapReader {
 public:
  MapReader(Path folder, TiledFiles& files) : folder_(std::move(folder)), files_(files) {}

  TiledDocument read(const TiledNode& map, const TiledOptions& options) {
    if (!map.is_object()) throw Error("not a Tiled map");
    const std::string orientation = map["orientation"].text();
    if (orientation.empty()) throw Error("not a Tiled map: it has no orientation");
    if (orientation != "orthogonal") {
      throw Error("the map is " + excerpt(orientation) + ", and only orthogonal maps are read");
    }
    infinite_ = map["infinite"].flag();
    document_.tile_size = {map["tilewidth"].integer(1, kMaxTileEdge),
                           map["tileheight"].integer(1, kMaxTileEdge)};
    document_.tilesets.push_back(read_tilesets(map["tilesets"].items(), folder_, files_));
    for (const TiledTileset& tileset : document_.tilesets.front()) {
      if (!tileset.fault.empty()) document_.warnings.add(tileset.fault + "; nothing solid uses it");
    }

    const LayerTree tree(map, options.layers);
    document_.layer_names = tree.names();
    // The limits come first, so that no work is done for a map that passes one.
    for (const Branch* layer : tree.layers()) {
      in_context(layer->place(), [&] {
        objects_of(*layer).count_templates(files_);
        if (!tree.collides(*layer)) return;
        for_each_chunk(
            *layer, [&](const TiledNode&, const CellBox2& box) { cells_.spend(cell_count(box)); });
      });
    }
    for (Branch* layer : tree.layers()) {
      in_context(layer->place(), [&] {
        if (tree.collides(*layer)) document_.layers.push_back(read_layer(*layer));
        for_each_object(*layer, [&](const TiledNode& object, TiledWarnings& warnings) {
          const std::optional<SwitchLine> line = read_switch_line(object, layer->offset, warnings);
          if (line) document_.switch_lines.push_back(*line);
        });
      });
    }
    return std::move(document_);
  }

 private:
  TiledObjectGroup objects_of(const Branch& layer) const { return {layer.node, folder_}; }

  void for_each_object(const Branch& layer,
                       FunctionRef<void(const TiledNode&, TiledWarnings&)> visit) {
    TiledWarnings warnings;
    objects_of(layer).for_each(files_, warnings, visit);
    document_.warnings.add(warnings, layer.place());
  }

  /// A finite map's layer is one chunk.
  void for_each_chunk(const Branch& layer,
                      FunctionRef<void(const TiledNode&, const CellBox2&)> visit) const {
    const auto visit_at = [&](const TiledNode& chunk, const Cell2& corner) {
      visit(chunk, {corner,
                    {corner.x + chunk["width"].integer(0, kMaxLayerEdge),
                     corner.y + chunk["height"].integer(0, kMaxLayerEdge)}});
    };
    const std::vector<TiledNode> chunks = layer.node["chunks"].items();
    for (const TiledNode& chunk : chunks) {
      visit_at(chunk, {chunk["x"].integer(-kMaxLayerEdge, kMaxLayerEdge),
                       chunk["y"].integer(-kMaxLayerEdge, kMaxLayerEdge)});
    }
    if (layer.is("tilelayer") && chunks.empty() && !infinite_) visit_at(layer.node, {});
  }

  TiledLayer read_layer(Branch& branch) {
    const TiledNode& node = branch.node;
    TiledLayer layer = {branch.place(), branch.offset, branch.properties(document_.warnings)};
    const std::string encoding = node["encoding"].text();
    const std::string compression = node["compression"].text();
    for_each_chunk(branch, [&](const TiledNode& chunk, const CellBox2& box) {
      const TiledNode data = chunk["data"];
      std::vector<std::uint32_t> gids;
      if (data.is_list()) {
        gids = data.gids(cell_count(box));
      } else if (encoding == "base64") {
        gids = decode_base64_cells(data.text(), compression, cell_count(box));
      } else if (encoding == "csv" || encoding.empty()) {
        gids = decode_csv_cells(data.text(), cell_count(box));
      } else {
        node["encoding"].reject("must be csv or base64");
      }
      if (!box.empty()) layer.chunks.push_back({box, std::move(gids)});
    });
    for_each_object(branch, [&](const TiledNode& object, TiledWarnings& warnings) {
      layer.objects.push_back(read_object(object, branch.offset, warnings));
      if (object["gid"].present() && !object.without_template()["gid"].present()) {
        layer.objects.back().numbering = numbering_of(object["template"].path(folder_));
      }
    });
    return layer;
  }

  /// A template counts its tile in a tileset of its own.
  std::uint32_t numbering_of(const Path& template_file) {
    const auto [entry, is_new] = numberings_.try_emplace(template_file, document_.tilesets.size());
    if (is_new) {
      const TiledNode tileset = files_.root(template_file)["tileset"];
      if (!tileset.present()) throw Error(template_file.string() + " has a tile, but no tileset");
      document_.tilesets.push_back(read_tilesets({tileset}, template_file.parent_path(), files_));
    }
    return entry->second;
  }

  Path folder_;
  TiledFiles& files_;
  TiledDocument document_;
  std::map<Path, std::uint32_t> numberings_;
  bool infinite_ = false;
  Budget cells_{"the colliding layers have", kMaxTiledCells, "cells"};
};

}  // namespace

TiledDocument read_tiled_document(const Path& path, const TiledOptions& options) {
  TiledFiles files;
  files.count_use(path);
  return in_context(
      path, [&] { return MapReader(path.parent_path(), files).read(files.root(path), options); });
}

}  // namespace talus::internal
