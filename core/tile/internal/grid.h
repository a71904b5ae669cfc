// How tile terrain lies in memory, and how the rules read it.
//
// A cell is one 32-bit word: `tile number << 12 | Sees bit << 8 | angle`, or 0 if it is empty.
// A tile is 32 line words, its columns and then its rows. A line word holds the line's 16 pixels
// twice: in rising order of coordinate in its low half, and in falling order in its high half.
// Tile 0 is blank, so an empty cell needs no special case.
//
// The rules take any `Terrain` with the members of `TileGrid`.
#pragma once

#include <cstdint>

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/tile/geometry.h"
#include "talus/core/tile/internal/masks.h"
#include "talus/core/tile/map.h"
#include "talus/core/tile/tile.h"

namespace talus::internal {

inline constexpr int kCellAngleMask = 0xFF;
inline constexpr int kCellSeesShift = 8;
inline constexpr int kCellNumberShift = 12;
inline constexpr int kLinesPerTile = 2 * kTileSize;

/// The bits of a cell that a filter accepts.
TALUS_INLINE constexpr std::int32_t cell_bits(Sees filter) {
  return (static_cast<std::int32_t>(filter) & 15) << kCellSeesShift;
}

constexpr std::int32_t make_cell(std::int32_t number, const Tile& tile) {
  return number << kCellNumberShift | cell_bits(sees(tile.solidity)) | tile.angle;
}

constexpr std::uint32_t make_line(const TileRows& rows, int line) {
  const std::uint16_t pixels = line < kTileSize ? column_of(rows, line) : rows[line - kTileSize];
  return pixels | std::uint32_t{reversed(pixels)} << 16;
}

/// A borrowed view of a map, valid until its next edit.
struct TileGrid {
  static constexpr int kChunkShift = 5;
  static constexpr int kChunkEdge = 1 << kChunkShift;
  static constexpr int kChunksAcross = (2 * kMaxTileCoordinate + 1) / kChunkEdge + 1;

  /// Places, each with a cell for either layer. Beyond `width` and `height` there is one more
  /// column and row, always empty, where every lookup outside the box ends up.
  const std::int32_t* cells = nullptr;
  Cell2 origin;
  std::int32_t width = 0;
  std::int32_t height = 0;
  /// Null if the places are stored row by row. Otherwise, each square chunk's first place.
  const std::int32_t* chunks = nullptr;

  const std::uint32_t* lines = nullptr;
  const std::int32_t* materials = nullptr;

  /// No tile is outside this box.
  CellBox2 bounds;
  const SwitchLine* switch_lines = nullptr;
  int switch_line_count = 0;

  /// A place's chunk, and its index there, from its column and row counted from `origin`.
  template <class Int>
  TALUS_INLINE static Int chunk_of(Int column, Int row) {
    return (row >> kChunkShift) * kChunksAcross + (column >> kChunkShift);
  }
  template <class Int>
  TALUS_INLINE static Int place_in_chunk(Int column, Int row) {
    return ((row & (kChunkEdge - 1)) << kChunkShift) + (column & (kChunkEdge - 1));
  }

  template <class Int>
  TALUS_INLINE Int place(Int x, Int y) const {
    const Int column = to_int(min(to_bits(x - origin.x), to_bits(Int(width))));
    const Int row = to_int(min(to_bits(y - origin.y), to_bits(Int(height))));
    if (chunks == nullptr) [[likely]] {
      return row * (width + 1) + column;
    }
    return gather(chunks, chunk_of(column, row)) + place_in_chunk(column, row);
  }

  template <class Int>
  TALUS_INLINE Int cell(Int x, Int y, Int layer) const {
    return gather(cells, (place(x, y) << 1) + layer);
  }

  template <class Int>
  TALUS_INLINE auto line(Int cell, Int index) const {
    return gather(lines, ((cell >> kCellNumberShift) << 5) + index);
  }

  template <class Int>
  TALUS_INLINE Int material(Int cell) const {
    return gather(materials, cell >> kCellNumberShift);
  }
};

}  // namespace talus::internal
