#pragma once

#include <cstdint>
#include <span>

#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/lane_worlds.h"

namespace talus::internal {

/// Collects cells, and looks their materials up afterwards. A lookup is up to four loads in a
/// chain: in a loop of their own they overlap, where at the end of each register they would not.
template <class L>
class MaterialPass {
 public:
  /// Calls `work(items, pass)` on each register of `range`, and fills `materials` from the cells
  /// that it notes. An empty column is skipped.
  template <class Work>
  TALUS_INLINE static void run(const TerrainView& terrain, const std::span<Material>& materials,
                               Range range, Work&& work) {
    MaterialPass pass;
    for (pass.first_ = range.begin; pass.first_ < range.end; pass.first_ += kItems) {
      const std::size_t end = min(pass.first_ + kItems, range.end);
      for (std::size_t index = pass.first_; index < end; index += L::kWidth)
        work(Items<L>(index, end), pass);
      if (!materials.empty()) pass.look_up(terrain, materials, end);
    }
  }

  /// Each cell is solid, or outside the world.
  template <class Some>
  TALUS_INLINE void note(const Items<Some>& items, const Ints<Some>& cell) {
    for_each_axis(
        TALUS_AXIS(axis) { Some::store(cells_[axis] + (items.first - first_), cell[axis]); });
  }

 private:
  static constexpr std::size_t kItems = 256;

  TALUS_INLINE void look_up(const TerrainView& terrain, const std::span<Material>& materials,
                            std::size_t end) {
    const Occupancy& voxels = terrain.voxels;
    const auto cells_at = [&](std::size_t slot) TALUS_INLINE_LAMBDA {
      return per_axis(TALUS_AXIS(axis) { return L::load(cells_[axis] + slot); });
    };
    for (std::size_t slot = 0; slot < end - first_; slot += L::kWidth) {
      const LaneWorlds<L> worlds(terrain, Items<L>(first_ + slot, end));
      L::store(bricks_ + slot,
               voxels.brick_entry(worlds.chunk_entry(cells_at(slot)), cells_at(slot)).bits());
    }
    for (std::size_t slot = 0; slot < end - first_; slot += L::kWidth) {
      Items<L>(first_ + slot, end)
          .store(materials,
                 voxels.solid_material(Entries(L::load(bricks_ + slot)), cells_at(slot)));
    }
  }

  std::size_t first_ = 0;
  std::int32_t cells_[3][kItems];
  std::uint32_t bricks_[kItems];
};

}  // namespace talus::internal
