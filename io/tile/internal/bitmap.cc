#include "talus/io/tile/internal/bitmap.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "talus/core/tile/internal/masks.h"
#include "talus/core/tile/internal/tile_shape.h"

namespace talus::internal {
namespace {

/// A tile in a cell, with an angle only if its author gave one. Otherwise the angle comes from all
/// the cell's pixels of that solidity, which are one surface.
struct Part {
  TileRows rows;
  TileOptions options;
};

std::optional<ByteAngle> given_angle(ByteAngle angle, const TileRows& surface) {
  return angle == derive_angle(surface) ? std::nullopt : std::optional(angle);
}

/// When two tiles become one, a given angle survives unless the other hides its tile, or was given
/// a different one.
std::optional<ByteAngle> joined_angle(const Part& below, const Part& above) {
  const TileRows rows = joined(below.rows, above.rows);
  const std::optional<ByteAngle>& first = below.options.angle;
  const std::optional<ByteAngle>& second = above.options.angle;
  if (below.rows == above.rows) return second ? second : first;
  if (rows == above.rows) return second;
  if (rows == below.rows || !second) return first;
  if (!first || *first == *second) return second;
  return std::nullopt;
}

std::vector<Tile> overlay(const std::vector<Tile>& tiles, Part above) {
  const Solidity solidity = above.options.solidity;
  std::vector<Part> parts;
  TileRows fuller = {};
  for (const Tile& tile : tiles) {
    const Part below = {
        tile.rows,
        {given_angle(tile.angle, rows_of(tiles, tile.solidity)), tile.solidity, tile.material}};
    const bool overlaps = without(tile.rows, above.rows) != tile.rows;
    if (tile.solidity == solidity && overlaps &&
        (tile.material == above.options.material || tile.rows == above.rows)) {
      above.options.angle = joined_angle(below, above);
      above.rows = joined(below.rows, above.rows);
      continue;
    }
    if (fullness(tile.solidity) > fullness(solidity)) fuller = joined(fuller, tile.rows);
    parts.push_back(below);
  }
  above.rows = without(above.rows, fuller);
  for (Part& part : parts) part.rows = without(part.rows, above.rows);
  parts.push_back(above);

  std::vector<Tile> result;
  result.reserve(parts.size());
  for (const Part& part : parts) {
    result.push_back({part.rows, 0, part.options.solidity, part.options.material});
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<ByteAngle> angle = parts[i].options.angle;
    result[i].angle = angle ? *angle : derive_angle(rows_of(result, result[i].solidity));
  }
  return result;
}

}  // namespace

void Bitmap::set_run(int y, int begin, int end) {
  for (int x = begin; x < end; x = (x | 15) + 1) {
    const int count = std::min(end, (x | 15) + 1) - x;
    words_[word_index(x / 16, y)] |= ((1U << count) - 1) << (x % 16);
  }
}

std::uint16_t Bitmap::run_from(int x, int y) const {
  if (y < 0 || y >= height_) return 0;
  const auto word = [&](int index) -> std::uint32_t {
    return index < 0 || index >= stride_ ? 0 : words_[word_index(index, y)];
  };
  return static_cast<std::uint16_t>((word(x >> 4) | word((x >> 4) + 1) << 16) >> (x & 15));
}

TileRows Bitmap::rows_from(int x, int y) const {
  TileRows rows;
  for (int row = 0; row < kTileSize; ++row) rows[row] = run_from(x, y + row);
  return rows;
}

Bitmap Bitmap::flipped(Flip flip) const {
  if (flip == Flip::kNone) return *this;
  const bool swaps = has(flip, Flip::kDiagonal);
  const int width = swaps ? height_ : width_;
  const int height = swaps ? width_ : height_;
  return of(width, height, [&](int x, int y) {
    if (has(flip, Flip::kHorizontal)) x = width - 1 - x;
    if (has(flip, Flip::kVertical)) y = height - 1 - y;
    return swaps ? at(y, x) : at(x, y);
  });
}

void stamp(TileMap& map, const Bitmap& bitmap, const Cell2& corner, const TileOptions& options,
           Layers layers) {
  const CellBox2 cells =
      cells_over({corner, {corner.x + bitmap.width(), corner.y + bitmap.height()}});
  for (int y = cells.min.y; y < cells.max.y; ++y) {
    for (int x = cells.min.x; x < cells.max.x; ++x) {
      const TileRows rows = bitmap.rows_from(x * kTileSize - corner.x, y * kTileSize - corner.y);
      if (rows == TileRows{}) continue;
      const std::vector<Tile> first = map.tiles_at({x, y}, 0);
      const std::vector<Tile> second = map.tiles_at({x, y}, 1);
      const auto add = [&](const std::vector<Tile>& tiles, Layers to) {
        if (!has(layers, to)) return;
        const Layers both = to == Layers::kAll ? layers : to;
        tiles.empty() ? map.set({x, y}, Tile::from_rows(rows, options), both)
                      : map.set_tiles({x, y}, overlay(tiles, {rows, options}), both);
      };
      add(first, first == second ? Layers::kAll : Layers::kLayer0);
      if (first != second) add(second, Layers::kLayer1);
    }
  }
}

}  // namespace talus::internal
