// What a Tiled map says about collision, whichever syntax it was in.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/tile/map.h"
#include "talus/io/internal/budget.h"
#include "talus/io/tile/internal/outline.h"
#include "talus/io/tile/internal/tiled_warnings.h"
#include "talus/io/tile/tiled.h"

namespace talus::internal {

/// The most cells that a map's colliding layers may hold, or cover, added up over the layers.
inline constexpr std::uint64_t kMaxTiledCells = work_limit(26);

/// The longest edge of a Tiled tile, in pixels.
inline constexpr int kMaxTileEdge = 4096;

/// The custom properties of a tile, an object, a layer or a group.
struct TiledProperties {
  std::optional<ByteAngle> angle;
  std::optional<Solidity> solidity;
  std::optional<Material> material;
  std::optional<Layers> layers;

  /// These, with any that are missing taken from what contains their owner.
  TiledProperties within(const TiledProperties& outer) const {
    return {angle ? angle : outer.angle, solidity ? solidity : outer.solidity,
            material ? material : outer.material, layers ? layers : outer.layers};
  }

  friend bool operator==(const TiledProperties&, const TiledProperties&) = default;
};

/// Outlines that have the same properties.
struct TiledShapes {
  std::vector<Outline> outlines;
  TiledProperties properties;
};

struct TiledTile {
  std::vector<TiledShapes> shapes;
  TiledProperties properties;
  /// In a collection of images: its own, and the part of it that is used.
  std::filesystem::path image;
  CellBox2 region;
  /// These count only if the map uses the tile. `fault` says why it could not be read.
  std::string fault;
  TiledWarnings warnings;
};

struct TiledTileset {
  std::string name;
  std::uint32_t first_gid = 1;
  Cell2 tile_size;
  /// Moves the tiles where they are drawn.
  Vertex offset;
  /// Tiles are stretched to the map's grid.
  bool fits_grid = false;
  /// A stretched tile keeps its proportions, in the middle of its place.
  bool keeps_aspect = false;
  /// The point of a tile object that its position names, as shares of its size from the top left.
  Vertex anchor = {0, 1};
  bool has_shapes = false;
  std::map<std::uint32_t, TiledTile> tiles;

  std::filesystem::path image;
  /// 0 if the file does not say.
  int columns = 0;
  int margin = 0;
  int spacing = 0;
  /// 0xRRGGBB.
  std::optional<std::uint32_t> transparent_color;
  /// Why it could not be read, which refuses the map only if that uses one of its tiles.
  std::string fault;
};

struct TiledChunk {
  /// In the map's own tiles.
  CellBox2 box;
  std::vector<std::uint32_t> gids;
};

/// A shape, or if `gid` is not 0, a tile stretched to `size`.
struct TiledObject {
  TiledShapes shapes;
  std::uint32_t gid = 0;
  /// Which of the document's lists of tilesets numbers `gid`.
  std::uint32_t numbering = 0;
  Placement placement;
  Vertex size;
};

struct TiledLayer {
  /// What errors call it.
  std::string place;
  /// Both include those of its groups. Objects have been moved by the offset already.
  Vertex offset;
  TiledProperties properties;
  std::vector<TiledChunk> chunks;
  std::vector<TiledObject> objects;
};

struct TiledDocument {
  Cell2 tile_size;
  /// The map's, by rising `first_gid`. Then a list for each template that has a tile.
  std::vector<std::vector<TiledTileset>> tilesets;
  /// Only those that collide.
  std::vector<TiledLayer> layers;
  std::vector<SwitchLine> switch_lines;
  /// Of all the tile and object layers, for a message.
  std::string layer_names;
  TiledWarnings warnings;
};

/// Throws `Error`, naming the file and the cause.
TiledDocument read_tiled_document(const std::filesystem::path& path, const TiledOptions& options);

}  // namespace talus::internal
