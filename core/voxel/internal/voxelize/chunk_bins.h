#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/tree/chunk.h"

namespace talus::internal {

/// Items, such as triangles, sorted into the chunks that they reach: a bin for each such chunk.
class ChunkBins {
 public:
  /// Takes a cell of each chunk that an item reaches, once.
  using Add = FunctionRef<void(const Cell& cell)>;

  /// `list(item, add)` is called for each item, on any thread. There are fewer than 2^32.
  ChunkBins(std::size_t items, RunRanges run, FunctionRef<void(std::size_t item, Add add)> list);

  std::size_t size() const { return bins_.size(); }
  const Cell& corner(std::size_t bin) const { return bins_[bin].corner; }

  /// In ascending order.
  std::span<const std::uint32_t> items(std::size_t bin) const {
    return std::span(items_).subspan(bins_[bin].first, bins_[bin].count);
  }

  /// A bin within the smallest aligned cube, of a chunk or more, that holds `cells`; or `size()` if
  /// there is none. The cells are on one side of zero on each axis.
  std::size_t find(const CellBox& cells) const;

  /// How many aligned cubes of that level, a chunk's or more, hold a bin.
  std::size_t count_cubes(int level) const;

 private:
  struct Bin {
    /// The bins are in this order, Morton's, in which those of a cube are together.
    std::uint64_t order;
    Cell corner;
    std::size_t first;
    std::size_t count;
  };

  std::vector<Bin> bins_;
  std::vector<std::uint32_t> items_;
};

}  // namespace talus::internal
