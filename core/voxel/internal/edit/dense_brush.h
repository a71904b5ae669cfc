#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/edit/brushes.h"

namespace talus::internal {

/// Copies an array of materials, in which x runs fastest, then y, then z.
class DenseBrush final : public Brush {
 public:
  /// Throws `Error` unless there is one material for each cell of `box`.
  DenseBrush(const CellBox& world, const CellBox& box, std::span<const Material> materials);
  bool leaves_alone(Entry entry, const CellBox& cube) const override;
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Coverage coverage_within(const CellBox& cells) const override;

  /// Paints one line of bricks along x.
  void paint_line(ChunkPainter& chunk, const CellBox& cells, bool over_air) const;

  /// Reads the array once in order, which is far quicker than chunk by chunk, to fill `lines_`.
  void find_filled_lines();

  /// Of the chunk around `cell`: every line that is not all air, and perhaps others.
  std::uint64_t filled_lines(const Cell& cell) const;

  const Material* address_of(const Cell& cell) const;
  std::size_t chunk_index(const Cell& cell) const;

  /// For each chunk within `bounds()`: bit `y + 8z` is set if that line of bricks is not all air.
  /// Empty for a small array.
  std::vector<std::uint64_t> lines_;
  CellBox box_;
  std::span<const Material> materials_;
};

}  // namespace talus::internal
