// Making and changing tile terrain, and turning it into files and pictures.

#include <algorithm>
#include <filesystem>
#include <memory>
#include <tuple>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "talus/core/error.h"
#include "talus/io/tile/internal/bitmap.h"
#include "talus/io/tile/picture.h"
#include "talus/io/tile/png_mask.h"
#include "talus/io/tile/talus_file.h"
#include "talus/io/tile/tiled.h"
#include "talus/python/native/batch.h"
#include "talus/python/native/module.h"
#include "talus/python/native/tiles.h"
#include "talus/scenes/tile/worlds.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;
using std::filesystem::path;

// The library's structures as tuples, with their fields in order.
using Pair = std::array<std::int32_t, 2>;
using Corners = std::pair<Pair, Pair>;
using TileFields = std::tuple<TileRows, ByteAngle, std::uint8_t, Material>;
using End = std::array<float, 2>;
using LineFields = std::tuple<End, End, std::uint8_t, std::uint8_t, bool>;

Cell2 to_cell(const Pair& cell) { return {cell[0], cell[1]}; }

std::optional<Corners> to_corners(const CellBox2& box) {
  if (box.empty()) return std::nullopt;
  return Corners{{box.min.x, box.min.y}, {box.max.x, box.max.y}};
}

Solidity to_solidity(std::uint8_t value) { return static_cast<Solidity>(value & 3); }

Tile to_tile(const TileFields& fields) {
  const auto& [rows, angle, solidity, material] = fields;
  return {rows, angle, to_solidity(solidity), material};
}

TileFields to_fields(const Tile& tile) {
  return {tile.rows, tile.angle, static_cast<std::uint8_t>(tile.solidity), tile.material};
}

/// One layer by its number, or both.
Layers to_layers(std::optional<int> layer) {
  if (!layer) return Layers::kAll;
  if (*layer != 0 && *layer != 1) throw Error("layer must be 0 or 1");
  return *layer == 0 ? Layers::kLayer0 : Layers::kLayer1;
}

std::unique_ptr<Tiles> make(FunctionRef<TileMap()> make_map) {
  auto made = std::make_unique<Tiles>();
  without_gil([&] { made->map = make_map(); });
  return made;
}

void require_in_world(const CellBox2& cells) {
  if (cells.empty() || intersect(cells, kTileWorld) == cells) return;
  throw Error("tiles must be within " + std::to_string(kMaxTileCoordinate) + " of the origin");
}

/// The pixels from `corner`. Throws `Error` unless they are all in the world.
CellBox2 pixels_from(const Pair& corner, std::size_t width, std::size_t height) {
  constexpr std::int32_t kFar = 1 << 24;
  const Cell2 min = {std::clamp(corner[0], -kFar, kFar), std::clamp(corner[1], -kFar, kFar)};
  const CellBox2 pixels = {min,
                           {min.x + static_cast<int>(std::min<std::size_t>(width, kFar)),
                            min.y + static_cast<int>(std::min<std::size_t>(height, kFar))}};
  require_in_world(internal::cells_over(pixels));
  return pixels;
}

std::optional<Corners> set_cells(Tiles& self, const Batch& batch,
                                 const std::vector<TileFields>& tiles, std::optional<int> layer) {
  CellBox2 changed;
  self.write([&](TileMap& map) {
    std::vector<std::pair<Cell2, std::int32_t>> edits;
    batch.whole([&](Block& block) {
      const auto x = block.column<const std::int32_t>("cell", 0);
      const auto y = block.column<const std::int32_t>("cell", 1);
      const auto tile = block.column<const std::int32_t>("tile");
      for (std::size_t i = 0; i < std::min(x.size(), tile.size()); ++i) {
        edits.push_back({{x[i], y[i]}, tile[i]});
      }
    });
    for (const auto& [cell, tile] : edits) {
      if (!kTileWorld.contains(cell)) map.set(cell, {});  // Throws, before anything has changed.
    }
    for (const auto& [cell, tile] : edits) {
      changed = join(changed, map.set(cell, to_tile(tiles.at(tile)), to_layers(layer)));
    }
  });
  return to_corners(changed);
}

void add_pixels(Tiles& self, const nb::ndarray<const bool, nb::ndim<2>, nb::device::cpu>& mask,
                const Pair& corner, std::uint8_t solidity, Material material,
                std::optional<int> layer) {
  const CellBox2 box = pixels_from(corner, mask.shape(1), mask.shape(0));
  self.write([&](TileMap& map) {
    const auto bitmap = internal::Bitmap::of(box.width(), box.height(), [&](int x, int y) {
      return *reinterpret_cast<const std::uint8_t*>(&mask(y, x)) != 0;
    });
    internal::stamp(map, bitmap, box.min, {{}, to_solidity(solidity), material}, to_layers(layer));
  });
}

/// The `Sees` bit of each pixel's solidity, or zero.
Picture read_pixels(Tiles& self, const Pair& corner, std::uint32_t width, std::uint32_t height,
                    int layer) {
  std::vector<std::uint8_t> pixels(std::size_t{width} * height);
  self.read([&](const TileMap& map) {
    if (pixels.empty()) return;
    std::uint8_t* next = pixels.data();
    for (std::int64_t y = corner[1]; y < std::int64_t{corner[1]} + height; ++y) {
      std::vector<Tile> tiles;
      for (std::int64_t x = corner[0]; x < std::int64_t{corner[0]} + width; ++x, ++next) {
        if (x == corner[0] || x % kTileSize == 0) {
          tiles = map.tiles_at({static_cast<int>(x >> 4), static_cast<int>(y >> 4)}, layer);
        }
        for (const Tile& tile : tiles) {
          if (tile.has_pixel(x & 15, y & 15))
            *next = static_cast<std::uint8_t>(sees(tile.solidity));
        }
      }
    }
  });
  return to_numpy(std::move(pixels), {height, width});
}

Picture render_tiles(Tiles& self, const Batch& bodies, int max_width, int max_height) {
  return to_picture(self.read([&](const TileMap& map) {
    std::vector<float> x;
    std::vector<float> y;
    bodies.whole([&](Block& block) {
      for (const float value : block.column<const float>("position", 0)) x.push_back(value);
      for (const float value : block.column<const float>("position", 1)) y.push_back(value);
    });
    return render(map, {max_width, max_height, {x, y}});
  }));
}

void bind_makers(nb::class_<Tiles>& tiles) {
  tiles.def_static("empty", [] { return std::make_unique<Tiles>(); });
  tiles.def_static("loops", [] { return make([] { return make_loops(); }); });
  tiles.def_static(
      "read_png", [](const path& file) { return make([&] { return read_png_mask(file); }); },
      "path"_a);
  tiles.def_static(
      "read_tiled",
      [](const path& file, const std::vector<std::string>& layers, bool opaque_pixels) {
        std::vector<std::string> warnings;
        auto made = make([&] { return read_tiled(file, {layers, opaque_pixels, &warnings}); });
        // A file's names need not be UTF-8.
        std::vector<nb::bytes> lines;
        lines.reserve(warnings.size());
        for (const std::string& line : warnings) lines.emplace_back(line.data(), line.size());
        return std::pair(std::move(made), std::move(lines));
      },
      "path"_a, "layers"_a, "opaque_pixels"_a);
  tiles.def_static(
      "read_talus",
      [](const path& file) {
        return make([&] { return read_talus_tiles(file, {.bodies = false}).map; });
      },
      "path"_a);
  tiles.def(
      "write_talus",
      [](Tiles& self, const path& file) {
        self.read([&](const TileMap& map) { write_talus(file, map); });
      },
      "path"_a);
}

void bind_edits(nb::class_<Tiles>& tiles) {
  tiles.def("set_cells", set_cells, "batch"_a, "tiles"_a, "layer"_a.none());
  tiles.def("add_pixels", add_pixels, "mask"_a, "corner"_a, "solidity"_a, "material"_a,
            "layer"_a.none());
  tiles.def(
      "fill_box",
      [](Tiles& self, const Corners& corners, const std::optional<TileFields>& tile,
         std::optional<int> layer) {
        const CellBox2 box = {to_cell(corners.first), to_cell(corners.second)};
        CellBox2 changed;
        self.write([&](TileMap& map) {
          changed = tile ? map.fill_box(box, to_tile(*tile), to_layers(layer))
                         : map.clear_box(box, to_layers(layer));
        });
        return to_corners(changed);
      },
      "box"_a, "tile"_a.none(), "layer"_a.none());
  tiles.def(
      "add_switch_line",
      [](Tiles& self, const LineFields& fields) {
        const auto& [from, to, before, after, grounded_only] = fields;
        const SwitchLine line = {{from[0], from[1]}, {to[0], to[1]}, before, after, grounded_only};
        self.write([&](TileMap& map) { map.add_switch_line(line); });
      },
      "line"_a);
  tiles.def("clear_switch_lines",
            [](Tiles& self) { self.write([](TileMap& map) { map.clear_switch_lines(); }); });
}

TileMap fork_of(Tiles& self) {
  return self.read([](const TileMap& map) { return map.fork(); });
}

void bind_forks(nb::class_<Tiles>& tiles) {
  tiles.def(
      "fork",
      [](Tiles& self, bool as_snapshot) {
        auto made = std::make_unique<Tiles>();
        made->map = fork_of(self);
        made->turns.is_snapshot = as_snapshot;
        return made;
      },
      "as_snapshot"_a);
  tiles.def(
      "restore",
      [](Tiles& self, Tiles& source) {
        const TileMap from = fork_of(source);
        self.write([&](TileMap& map) { map.restore(from); });
      },
      "source"_a);
  tiles.def_prop_ro("is_snapshot", [](const Tiles& self) { return self.turns.is_snapshot; });
}

/// A method with no arguments that reads one fact.
template <class Read>
auto fact(Read read) {
  return [read](Tiles& self) { return self.read(read); };
}

void bind_contents(nb::class_<Tiles>& tiles) {
  tiles.def("read_pixels", read_pixels, "corner"_a, "width"_a, "height"_a, "layer"_a);
  tiles.def("render", render_tiles, "bodies"_a, "max_width"_a, "max_height"_a);
  tiles.def(
      "tile_at",
      [](Tiles& self, const Pair& cell, int layer) {
        const auto tile =
            self.read([&](const TileMap& map) { return map.tile_at(to_cell(cell), layer); });
        return tile ? std::optional(to_fields(*tile)) : std::nullopt;
      },
      "cell"_a, "layer"_a);
  tiles.def(
      "tiles_at",
      [](Tiles& self, const Pair& cell, int layer) {
        std::vector<TileFields> fields;
        for (const Tile& tile :
             self.read([&](const TileMap& map) { return map.tiles_at(to_cell(cell), layer); })) {
          fields.push_back(to_fields(tile));
        }
        return fields;
      },
      "cell"_a, "layer"_a);
  tiles.def("switch_lines", fact([](const TileMap& map) {
              std::vector<LineFields> lines;
              for (const auto& [from, to, before, after, grounded_only] : map.switch_lines()) {
                lines.push_back({{from.x, from.y}, {to.x, to.y}, before, after, grounded_only});
              }
              return lines;
            }));
  tiles.def("solid_bounds",
            fact([](const TileMap& map) { return to_corners(map.solid_bounds()); }));
  tiles.def("solid_count", fact([](const TileMap& map) { return map.solid_count(); }));
  tiles.def("memory_bytes", fact([](const TileMap& map) { return map.memory_bytes(); }));
}

}  // namespace

void bind_tiles(nb::module_& module) {
  module.attr("TILE_SIZE") = kTileSize;
  module.def(
      "derive_angle", [](const TileRows& rows) { return Tile::from_rows(rows).angle; }, "rows"_a);
  module.def(
      "flip_tile",
      [](const TileFields& tile, bool horizontal, bool vertical, bool diagonal) {
        const auto when = [](bool wanted, Flip flip) { return wanted ? flip : Flip::kNone; };
        return to_fields(to_tile(tile).flipped(when(horizontal, Flip::kHorizontal) |
                                               when(vertical, Flip::kVertical) |
                                               when(diagonal, Flip::kDiagonal)));
      },
      "tile"_a, "horizontal"_a, "vertical"_a, "diagonal"_a);

  nb::class_<Tiles> tiles(module, "Tiles");
  bind_makers(tiles);
  bind_edits(tiles);
  bind_forks(tiles);
  bind_contents(tiles);
  bind_tile_boxes(module, tiles);
  bind_tile_queries(module, tiles);
}

}  // namespace talus::python
