#pragma once

#include <cstddef>
#include <cstdint>

#include "talus/core/voxel/internal/tree/terrain_view.h"
#include "talus/simd/internal/items.h"

namespace talus::internal {

/// The world that each lane of a register is in: one for all, or each item's own.
template <class L>
class LaneWorlds {
 public:
  using Chunks = Entries<typename L::Bits>;

  TALUS_INLINE LaneWorlds(const TerrainView& terrain, const Items<L>& items)
      : terrain_(terrain), items_(items) {}

  TALUS_INLINE const TerrainView& terrain() const { return terrain_; }
  TALUS_INLINE bool differ() const { return terrain_.worlds != nullptr; }

  /// Of a lane that has an item.
  TALUS_INLINE const Occupancy& voxels_of(int lane) const {
    return differ() ? terrain_.worlds->voxels_of(items_.first + static_cast<std::size_t>(lane))
                    : terrain_.voxels;
  }

  TALUS_INLINE Chunks chunk_entry(const Ints<L>& cell) const {
    if (!differ()) [[likely]]
      return terrain_.voxels.chunk_entry(cell);
    return own_chunk_entry(cell, true, Chunks(typename L::Bits(0)));
  }

  /// Where they `differ`. Each world has a root of its own shape, so it looks up one lane at a
  /// time: those that are `wanted`, and the rest keep `others`.
  [[gnu::noinline]] Chunks own_chunk_entry(const Ints<L>& cell, typename L::Mask wanted,
                                           Chunks others) const {
    std::int32_t cells[3][L::kWidth];
    std::uint32_t entries[L::kWidth];
    for_each_axis(TALUS_AXIS(axis) { L::store(cells[axis], cell[axis]); });
    L::store(entries, others.bits());
    for (std::uint32_t lanes = lane_bits(wanted && items_.present()); lanes != 0;
         lanes &= lanes - 1) {
      const int lane = lowest_bit(lanes);
      entries[lane] = voxels_of(lane)
                          .chunk_entry(Cell{cells[kX][lane], cells[kY][lane], cells[kZ][lane]})
                          .bits();
    }
    return Chunks(L::load(entries));
  }

 private:
  const TerrainView& terrain_;
  Items<L> items_;
};

}  // namespace talus::internal
