// The voxels that a query meets: the solid ones, or those of some materials.
#pragma once

#include <cstdint>

#include "talus/core/material_set.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"

namespace talus::internal {

class Targets {
 public:
  TALUS_INLINE explicit Targets(const Occupancy& voxels) : voxels_(voxels) {}

  /// `materials` must outlive this. If they are known to be `all_solid`, searches are quicker.
  Targets(const Occupancy& voxels, const MaterialSet& materials, bool all_solid)
      : voxels_(voxels), materials_(&materials), all_solid_(all_solid) {}

  TALUS_INLINE const Occupancy& voxels() const { return voxels_; }
  TALUS_INLINE bool are_chosen() const { return materials_ != nullptr; }

  /// If so, none is outside the bounds or the summaries, or within a clear box.
  TALUS_INLINE bool are_all_solid() const { return all_solid_; }

  /// Holds every target.
  TALUS_INLINE CellBox bounds() const { return all_solid_ ? voxels_.bounds : voxels_.root_cells(); }

  /// The targets of a brick, given its entry or that of a larger uniform cube. A gap has none.
  TALUS_INLINE std::uint64_t mask(Entry brick) const {
    return are_chosen() ? chosen_mask(brick) : voxels_.mask(brick);
  }

  /// Whether a cell is one, given its brick's entry.
  TALUS_INLINE bool has(Entry brick, const Cell& cell) const {
    return are_chosen() ? is_chosen(voxels_.material(brick, cell)) : voxels_.is_solid(brick, cell);
  }
  TALUS_INLINE bool has(const Cell& cell) const { return has(voxels_.brick_entry(cell), cell); }

  /// The bricks of a chunk that may hold targets, as the words of its `GroupBits`.
  TALUS_INLINE const std::uint64_t* bricks_of(Entry chunk) const {
    return all_solid_ ? voxels_.summaries[chunk.slot() - kFirstNodeSlot].data()
                      : kEveryBrick.data();
  }

 private:
  bool is_chosen(int material) const;
  std::uint64_t chosen_mask(Entry brick) const;

  const Occupancy& voxels_;
  const MaterialSet* materials_ = nullptr;
  bool all_solid_ = true;
};

/// Calls `visit(box)` for a few boxes, which may overlap, that together are the `bits` of a brick
/// at the origin. It stops when that returns false, and returns whether it reached the end.
template <class Visit>
TALUS_INLINE bool for_each_box_of(std::uint64_t bits, Visit&& visit) {
  const auto below = [](int bit)
                         TALUS_INLINE_LAMBDA { return (std::uint64_t{2} << (bit - 1)) - 1; };
  for (std::uint64_t left = bits; left != 0;) {
    // Grows the first voxel that is left along y, then x, then z.
    const int first = first_set(left);
    const int column_end = (first & 60) + first_set((~bits >> first << (first & 3)) | 16);
    const std::uint64_t column = below(column_end) >> first << first;
    const std::uint64_t columns = column * 0x1111U;
    const int x_end = first_set((columns & ~bits) >> (first & 48) | 0x10000) >> 2;
    const std::uint64_t slice = columns & below((first & 48) + 4 * x_end);
    const std::uint64_t slices = slice * 0x0001000100010001U;
    const std::uint64_t missing = slices & ~bits;
    const int z_end = missing == 0 ? 4 : first_set(missing) >> 4;
    left &= ~(slices & below(16 * z_end));
    if (!visit(CellBox{voxel_cell({}, first), {x_end, column_end - (first & 60), z_end}})) {
      return false;
    }
  }
  return true;
}

}  // namespace talus::internal
