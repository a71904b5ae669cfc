// How tile terrain lies in memory, and how the rules read it.
//
// A cell is one 32-bit word: `number << 13 | detail bit << 12 | Sees bits << 8 | angle`, or 0 if it
// is empty. The number is that of an entry in a table. Entry 0 is blank, so an empty cell needs no
// special case. An entry has:
//
//   - 32 line words, its columns and then its rows. A line word holds the line's 16 pixels twice:
//   in
//     rising order of coordinate in its low half, and in falling order in its high half.
//   - A span word for each range of lines: those columns ORed together in its low half, and those
//     rows in its high half. So one load tells what a box meets in a tile.
//
// A cell of several tiles is a list: its entry has all their pixels, and links to its first tile
// and to a cell of the rest. A list has the detail bit, and so has a tile whose angle may mislead.
//
// The rules take any `Terrain` with the members of `TileGrid`.
#pragma once

#include <cstdint>

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/tile/geometry.h"
#include "talus/core/tile/internal/box_index.h"
#include "talus/core/tile/map.h"
#include "talus/core/tile/tile.h"

namespace talus::internal {

inline constexpr int kCellAngleMask = 0xFF;
inline constexpr int kCellSeesShift = 8;
inline constexpr int kCellDetail = 1 << 12;
inline constexpr int kCellNumberShift = 13;
inline constexpr int kLinesPerTile = 2 * kTileSize;
inline constexpr int kSpansPerTile = kTileSize * (kTileSize + 1) / 2;

/// An entry's traits are its material, and this if every pixel is set.
inline constexpr int kBlockTrait = 1 << 8;

/// The bits of a cell that a filter accepts.
TALUS_INLINE constexpr std::int32_t cell_bits(Sees filter) {
  return (static_cast<std::int32_t>(filter) & 15) << kCellSeesShift;
}

inline constexpr std::int32_t kAnyCells = 15 << kCellSeesShift;
inline constexpr std::int32_t kFullCells = cell_bits(Sees::kFull);
inline constexpr std::int32_t kTopOnlyCells = cell_bits(Sees::kTopOnly);
inline constexpr std::int32_t kFloorCells = kFullCells | kTopOnlyCells;
inline constexpr std::int32_t kWallCells = kFullCells | cell_bits(Sees::kLrbOnly);

constexpr std::int32_t make_cell(std::int32_t number, const Tile& tile, bool misleads) {
  return number << kCellNumberShift | (misleads ? kCellDetail : 0) |
         cell_bits(sees(tile.solidity)) | tile.angle;
}

template <class Int>
TALUS_INLINE Int number_of(Int cell) {
  return to_int(to_bits(cell) >> kCellNumberShift);
}

/// Of a tile's cell: whether the surface around it should be asked for its angle.
template <class Int>
TALUS_INLINE auto may_mislead(Int cell) {
  return (cell & kCellDetail) != 0;
}

/// The span of lines `first` to `last`, both included.
template <class Int>
TALUS_INLINE Int span_index(Int first, Int last) {
  return ((last * (last + 1)) >> 1) + first;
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
  const std::uint32_t* spans = nullptr;
  const std::int32_t* entry_traits = nullptr;
  /// Two for each entry, zero unless it is a list. Null if the map has no list.
  const std::int32_t* links = nullptr;

  /// No tile is outside this box.
  CellBox2 bounds;
  const SwitchLine* switch_lines = nullptr;
  BoxIndexView switch_index;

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

  /// The pixels that `filter` sees in a line or a span. It must see part of the cell, or the cell
  /// must be 0.
  template <class Int>
  TALUS_INLINE auto line(Int cell, Int index, Int filter) const {
    return word<kLinesPerTile>(lines, cell, index, filter);
  }
  template <class Int>
  TALUS_INLINE auto span(Int cell, Int first, Int last, Int filter) const {
    return word<kSpansPerTile>(spans, cell, span_index(first, last), filter);
  }

  /// The cell of the tile, in such a cell, that has the lowest of `pixels` in a line word.
  template <class Int, class Bits>
  TALUS_INLINE Int owner(Int cell, Int index, Int filter, Bits pixels) const {
    if (links == nullptr) [[likely]] {
      return cell;
    }
    if (!any((cell & kCellDetail) != 0)) return cell;
    return search_list<kLinesPerTile>(links, lines, cell, index, filter, pixels).owner;
  }

  /// Of a tile's cell.
  template <class Int>
  TALUS_INLINE Int traits(Int cell) const {
    return gather(entry_traits, number_of(cell));
  }

 private:
  template <class Int, class Bits>
  struct Found {
    Bits pixels;
    Int owner;
  };

  template <int kStride, class Int>
  TALUS_INLINE auto word(const std::uint32_t* words, Int cell, Int index, Int filter) const {
    if (links != nullptr && any((cell & kAnyCells & ~filter) != 0)) [[unlikely]] {
      return search_list<kStride>(links, words, cell, index, filter, to_bits(Int(-1))).pixels;
    }
    return gather(words, number_of(cell) * kStride + index);
  }

  template <int kStride, class Int, class Bits>
  [[gnu::noinline]] static Found<Int, Bits> search_list(const std::int32_t* links,
                                                        const std::uint32_t* words, Int cell,
                                                        Int index, Int filter, Bits wanted) {
    Found<Int, Bits> found = {0U, 0};
    while (any(cell != 0)) {
      const Int head = gather(links, number_of(cell) << 1);
      const Int tile = select(head == 0, cell, head);
      const Int seen = zero_unless((tile & filter) != 0, tile);
      const Bits pixels = gather(words, number_of(seen) * kStride + index) & wanted;
      const Bits lower = pixels & (found.pixels - 1U) & ~found.pixels;
      found = {found.pixels | pixels, select(lower != 0U, seen, found.owner)};
      cell = gather(links + 1, number_of(cell) << 1);
    }
    return found;
  }
};

template <class Terrain, class Int>
TALUS_INLINE Int material_of(const Terrain& terrain, Int cell) {
  return terrain.traits(cell) & (kBlockTrait - 1);
}

}  // namespace talus::internal
