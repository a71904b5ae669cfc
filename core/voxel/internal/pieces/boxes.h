#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// Merges solid voxels into boxes: greedily within each chunk, and then across the chunks' borders.
class BoxMerger {
 public:
  /// Unless it is `by_material`, every box has `kAir`.
  BoxMerger(const Occupancy& voxels, bool by_material)
      : voxels_(voxels), by_material_(by_material) {}

  /// Some solid voxels of a brick. Those of one chunk must come together.
  void add(const Cell& corner, std::uint64_t bits);
  /// All the solid voxels in `cells`.
  void add(const CellBox& cells);

  std::vector<BoxEdit> finish();

 private:
  struct Brick {
    Material material;
    Cell corner;
    std::uint64_t bits;
  };

  void finish_chunk();
  /// Empties `columns_`.
  void take_boxes(Material material);
  void add_box(const CellBox& box, Material material);

  const Occupancy& voxels_;
  bool by_material_;
  Cell chunk_;
  std::vector<Brick> bricks_;
  /// By z and x, with a bit for each y.
  std::array<std::array<std::uint32_t, 32>, 32> columns_ = {};
  std::vector<BoxEdit> boxes_;
};

/// Of the solid voxels in `cells`, among what is loaded.
std::vector<BoxEdit> boxes_in(const Occupancy& voxels, const CellBox& cells, bool by_material);

}  // namespace talus::internal
