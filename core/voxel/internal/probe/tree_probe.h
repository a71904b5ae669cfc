#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/probe/probe.h"
#include "talus/core/voxel/internal/tree/survey.h"

namespace talus::internal {

/// The probe for one item, at any size: probe.h says what a probe does.
class TreeProbe {
 public:
  explicit TreeProbe(const Occupancy& voxels) : voxels_(voxels) {}

  const Occupancy& voxels() const { return voxels_; }

  /// A gap counts as solid, so that no rule goes far into one.
  template <class L>
  TALUS_INLINE bool any_solid(const CellRange<L>& range, bool active) const {
    const Content content = active ? content_of(voxels_, range.box()) : Content::kClear;
    if (content == Content::kUnknown) note_gap(range.box());
    return content != Content::kClear;
  }

  template <class L, class Visit>
  TALUS_INLINE void for_each_solid(const CellRange<L>& range, bool active, Visit&& visit) const {
    if (!active) return;
    const CellBox box = range.box();
    for_each_cube(box, kBrickLevel, [&](const Cell& corner) TALUS_INLINE_LAMBDA {
      for (std::uint64_t bits = solid_bits(corner, box); bits != 0; bits &= bits - 1) {
        visit(voxel_cell(corner, __builtin_ctzll(bits)), true);
      }
      return true;
    });
  }

  template <class L>
  void focus(const CellRange<L>& /*range*/, const Masks<L>& /*backward*/) const {}

  bool met_gap() const { return !gap_.empty(); }

  /// The cells of the first question that met one.
  const CellBox& gap() const { return gap_; }

  TALUS_INLINE void note_gap(const CellBox& box) const {
    if (gap_.min.x == gap_.max.x) gap_ = box;
  }

 private:
  TALUS_INLINE std::uint64_t solid_bits(const Cell& corner, const CellBox& box) const {
    const Entry brick = voxels_.brick_entry(corner);
    if (brick.is_gap()) note_gap(box);
    const std::uint64_t mask = brick.is_gap() ? ~std::uint64_t{0} : voxels_.mask(brick);
    return mask == 0 ? 0 : mask & brick_bits(corner, box);
  }

  const Occupancy& voxels_;
  mutable CellBox gap_;
};

}  // namespace talus::internal
