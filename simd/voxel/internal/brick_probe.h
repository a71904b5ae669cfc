#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/probe/probe.h"
#include "talus/core/voxel/internal/tree/survey.h"
#include "talus/simd/voxel/internal/lane_worlds.h"

namespace talus::internal {

/// The probe for a register of boxes that are many voxels wide. The rule runs in lanes, and this
/// answers each lane's question in turn from the chunks' summaries.
template <class L>
class BrickProbe {
 public:
  using Mask = typename L::Mask;
  using Int = typename L::Int;

  TALUS_INLINE explicit BrickProbe(const LaneWorlds<L>& worlds)
      : worlds_(worlds), up_(worlds.terrain().scale.up) {}

  TALUS_INLINE void focus(const CellRange<L>& /*range*/, const Masks<L>& /*backward*/) const {}

  TALUS_INLINE Mask any_solid(const CellRange<L>& range, Mask active) {
    if (!any(active)) return false;
    const Int content = contents(range, active);
    met_gap_ = met_gap_ || content == static_cast<int>(Content::kUnknown);
    return content != static_cast<int>(Content::kClear);
  }

  TALUS_INLINE Mask is_known_clear(const CellRange<L>& range, Mask active) const {
    return active && contents(range, active) == static_cast<int>(Content::kClear);
  }

  [[gnu::noinline]] Mask is_known_solid(const Ints<L>& asked, Mask active) const {
    const Ints<L> cell = upright(up_, asked);
    const Occupancy& voxels = worlds_.terrain().voxels;
    return active && voxels.is_solid(voxels.brick_entry(worlds_.chunk_entry(cell), cell), cell);
  }

  TALUS_INLINE Mask met_gap() const { return met_gap_; }

 private:
  /// Idle lanes are clear.
  [[gnu::noinline]] Int contents(const CellRange<L>& range, Mask active) const {
    std::int32_t min[3][L::kWidth];
    std::int32_t max[3][L::kWidth];
    const Cell host = upright(up_, Cell{kX, kY, kZ});
    for_each_axis(TALUS_AXIS(axis) {
      L::store(min[host[axis]], range.first[axis]);
      L::store(max[host[axis]], range.last[axis] + 1);
    });
    Int found = static_cast<int>(Content::kClear);
    for (std::uint32_t lanes = lane_bits(active); lanes != 0; lanes &= lanes - 1) {
      const int lane = lowest_bit(lanes);
      const CellBox box = {{min[kX][lane], min[kY][lane], min[kZ][lane]},
                           {max[kX][lane], max[kY][lane], max[kZ][lane]}};
      found = select(L::index() == lane,
                     Int(static_cast<int>(content_of_inline(worlds_.voxels_of(lane), box))), found);
    }
    return found;
  }

  LaneWorlds<L> worlds_;
  UpAxis up_;
  Mask met_gap_ = false;
};

}  // namespace talus::internal
