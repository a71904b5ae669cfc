#include "talus/io/tile/internal/bitmap.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace talus::internal {
namespace {

int rank(Solidity solidity) {
  constexpr std::array kOrder = {Solidity::kNotSolid, Solidity::kLrbOnly, Solidity::kTopOnly,
                                 Solidity::kFull};
  return static_cast<int>(std::ranges::find(kOrder, solidity) - kOrder.begin());
}

/// The angle that its author gave a tile, where that differs from the one its pixels give.
std::optional<ByteAngle> given_angle(const Tile& tile) {
  if (tile.angle == Tile::from_rows(tile.rows).angle) return std::nullopt;
  return tile.angle;
}

Tile overlay(const std::optional<Tile>& below, const Tile& above) {
  if (!below || rank(below->solidity) < rank(above.solidity)) return above;
  if (below->solidity != above.solidity) return *below;
  TileRows rows;
  for (int y = 0; y < kTileSize; ++y) rows[y] = below->rows[y] | above.rows[y];

  // A given angle survives unless the other tile hides this one, or was given a different one.
  const bool same = below->rows == above.rows;
  const auto first = rows == above.rows && !same ? std::nullopt : given_angle(*below);
  const auto second = rows == below->rows && !same ? std::nullopt : given_angle(above);
  std::optional<ByteAngle> angle = second ? second : first;
  if (first && first != angle && !same) angle.reset();
  const bool hidden = rows == below->rows && !same;
  return Tile::from_rows(rows, {angle, above.solidity, hidden ? below->material : above.material});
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
      const Tile tile = Tile::from_rows(rows, options);
      const std::optional<Tile> first = map.tile_at({x, y}, 0);
      const std::optional<Tile> second = map.tile_at({x, y}, 1);
      if (first == second) {
        map.set({x, y}, overlay(first, tile), layers);
        continue;
      }
      if (has(layers, Layers::kLayer0)) map.set({x, y}, overlay(first, tile), Layers::kLayer0);
      if (has(layers, Layers::kLayer1)) map.set({x, y}, overlay(second, tile), Layers::kLayer1);
    }
  }
}

}  // namespace talus::internal
