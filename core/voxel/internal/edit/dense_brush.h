#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/edit/brushes.h"

namespace talus::internal {

/// Throws `Error` unless `count` materials are one for each cell of `box`.
void require_dense(const CellBox& box, std::size_t count);

/// Reads `box` into an array in which x runs fastest, then y, then z. Gaps read as air.
void read_dense(const Occupancy& voxels, const CellBox& box, std::span<Material> materials,
                RunRanges run = in_one_range);

/// Copies such an array.
class DenseBrush final : public Brush {
 public:
  /// Unless it is `with_air`, the array's air paints nothing.
  DenseBrush(const CellBox& world, const CellBox& box, std::span<const Material> materials,
             RunRanges run = in_one_range, bool with_air = true);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Cover cover_within(const CellBox& cells) const override;

  /// Paints one line of bricks along x.
  void paint_line(ChunkPainter& chunk, const CellBox& cells, bool skip_air) const;

  /// Fills `lines_` for a row of chunks along x. Reading the array in order is far quicker than
  /// chunk by chunk.
  void find_filled_lines(const CellBox& cells);

  /// Of the chunk around `cell`: every line that is not all air, and perhaps others.
  std::uint64_t filled_lines(const Cell& cell) const;

  const Material* address_of(const Cell& cell) const;
  std::size_t chunk_index(const Cell& cell) const;

  /// For each chunk within `bounds()`: bit `y + 8z` is set if that line of bricks is not all air.
  /// Empty for a small array.
  std::vector<std::uint64_t> lines_;
  CellBox box_;
  std::span<const Material> materials_;
  bool with_air_;
};

}  // namespace talus::internal
