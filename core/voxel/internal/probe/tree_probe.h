#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/probe/probe.h"
#include "talus/core/voxel/internal/tree/survey.h"

namespace talus::internal {

/// The probe for one item, at any size: probe.h says what a probe does.
class TreeProbe {
 public:
  explicit TreeProbe(const Occupancy& voxels, UpAxis up = UpAxis::kY) : voxels_(voxels), up_(up) {}

  /// The voxels, and the gaps below, are in the host's axes.
  const Occupancy& voxels() const { return voxels_; }
  UpAxis up() const { return up_; }

  /// A gap counts as solid, so that no rule goes far into one.
  template <class L>
  TALUS_INLINE bool any_solid(const CellRange<L>& asked, bool active) const {
    if (!active) return false;
    const CellRange<L> range = upright(up_, asked);
    if (range.first == range.last) {
      return (mask_at(range.first, range.box()) >> voxel_index(range.first) & 1) != 0;
    }
    const Content content = content_of(voxels_, range.box());
    if (content == Content::kUnknown) note_gap(range.box());
    return content != Content::kClear;
  }

  template <class L>
  TALUS_INLINE bool is_known_clear(const CellRange<L>& range, bool active) const {
    return active && content_of(voxels_, upright(up_, range.box())) == Content::kClear;
  }

  TALUS_INLINE bool is_known_solid(const Cell& cell, bool active) const {
    return active && voxels_.is_solid(upright(up_, cell));
  }

  template <class L, class Visit>
  TALUS_INLINE void for_each_solid(const CellRange<L>& range, bool active, Visit&& visit) const {
    if (!active) return;
    const CellBox box = upright(up_, range.box());
    for_each_cube(box, kBrickLevel, [&](const Cell& corner) TALUS_INLINE_LAMBDA {
      std::uint64_t bits = mask_at(corner, box);
      if (bits != 0) bits &= brick_bits(corner, box);
      for (; bits != 0; bits &= bits - 1) {
        visit(upright(up_, voxel_cell(corner, first_set(bits))), true);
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
  TALUS_INLINE std::uint64_t mask_at(const Cell& cell, const CellBox& question) const {
    const Entry brick = voxels_.brick_entry(cell);
    if (!brick.is_gap()) [[likely]]
      return voxels_.mask(brick);
    note_gap(question);
    return ~std::uint64_t{0};
  }

  const Occupancy& voxels_;
  UpAxis up_;
  mutable CellBox gap_;
};

}  // namespace talus::internal
