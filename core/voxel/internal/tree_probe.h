#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/cell_range.h"
#include "talus/core/voxel/internal/occupancy.h"

namespace talus::internal {

/// The probe for one item, at any size: cell_range.h says what a probe does.
class TreeProbe {
 public:
  explicit TreeProbe(const Occupancy& voxels) : voxels_(voxels) {}

  const Occupancy& voxels() const { return voxels_; }

  template <class L>
  TALUS_INLINE bool any_solid(const CellRange<L>& range, bool active) const {
    return active && any_solid_in({range.first, range.last + Cell{1, 1, 1}});
  }

  template <class L, class Visit>
  TALUS_INLINE void for_each_solid(const CellRange<L>& range, bool active, Visit&& visit) const {
    if (!active) return;
    const CellBox box = {range.first, range.last + Cell{1, 1, 1}};
    for_each_cube(box, kBrickLevel, [&](const Cell& corner) TALUS_INLINE_LAMBDA {
      for (std::uint64_t bits = solid_bits(corner, box); bits != 0; bits &= bits - 1) {
        visit(voxel_cell(corner, __builtin_ctzll(bits)), true);
      }
      return true;
    });
  }

  template <class L>
  void focus(const CellRange<L>& /*range*/, const Masks<L>& /*backward*/) const {}

  /// Costs in proportion to the surface near `box`, not to its volume.
  bool any_solid_in(const CellBox& box) const;

  /// Whether `box` has neither solid nor a gap. A gap here spoils nothing.
  bool is_known_clear(const CellBox& box) const {
    const TreeProbe scout(voxels_);
    return !scout.any_solid_in(box);
  }

  bool met_gap() const { return !gap_.empty(); }

  /// The cells of the first question that met one.
  const CellBox& gap() const { return gap_; }

  TALUS_INLINE void note_gap(const CellBox& box) const {
    if (gap_.min.x == gap_.max.x) gap_ = box;
  }

 private:
  /// A gap counts as solid, so that no rule goes far into one.
  TALUS_INLINE std::uint64_t mask_of(Entry entry, const CellBox& box) const {
    if (entry != kGap) [[likely]]
      return voxels_.mask(entry);
    note_gap(box);
    return ~std::uint64_t{0};
  }
  TALUS_INLINE std::uint64_t solid_bits(const Cell& corner, const CellBox& box) const {
    const std::uint64_t mask = mask_of(voxels_.brick_entry(corner), box);
    return mask == 0 ? 0 : mask & brick_bits(corner, box);
  }

  const Occupancy& voxels_;
  mutable CellBox gap_;
};

}  // namespace talus::internal
