// Finding the targets that a shape comes near, as boxes of cells.
#pragma once

#include "talus/core/voxel/internal/probe/targets.h"

namespace talus::internal {

/// Calls `visit(box)` for boxes of targets, until it returns false. Between them they hold every
/// target in `cells` for which `reaches(box)` holds. That is also asked of the boxes around them.
template <class Reaches, class Visit>
class BoxSearch {
 public:
  BoxSearch(const Targets& targets, const CellBox& cells, const Reaches& reaches, Visit& visit)
      : targets_(targets),
        cells_(intersect(cells, targets.bounds())),
        reaches_(reaches),
        visit_(visit) {}

  /// Returns whether it reached the end. Gaps read as air.
  bool run() {
    return targets_.voxels().walk(
        cells_, kChunkLevel, [&](const Cell& corner, int level, Entry entry) TALUS_INLINE_LAMBDA {
          if (entry.is_node()) return search_chunk(corner, entry);
          return targets_.mask(entry) == 0 || search_whole(corner, level);
        });
  }

 private:
  /// Chunk by chunk, so that the boxes do not depend on how much of a world is held as one cube.
  bool search_whole(const Cell& corner, int level) {
    const CellBox box = intersect(cells_, cube_at(corner, level));
    if (!reaches_(box)) return true;
    if (level == kChunkLevel) return visit_(box);
    return for_each_cube(box, level - 1,
                         [&](const Cell& half) { return search_whole(half, level - 1); });
  }

  TALUS_INLINE bool search_chunk(const Cell& corner, Entry chunk) {
    const CellBox box = intersect(cells_, cube_at(corner, kChunkLevel));
    const Cell first = box.min - corner;
    const Cell last = box.max - corner - Cell{1, 1, 1};
    const auto run = [](int from, int to) TALUS_INLINE_LAMBDA {
      return (std::uint64_t{2} << to) - (std::uint64_t{1} << from);
    };
    const Cell layers = per_axis(
        TALUS_AXIS(axis) { return static_cast<std::int32_t>(run(first[axis], last[axis])); });
    const auto within = [&](int axis, int cell) TALUS_INLINE_LAMBDA {
      return kLayerBits[axis][layers[axis] >> cell & 15];
    };
    const std::uint64_t slice = run(first.y >> 2, last.y >> 2) * 0x0101010101010101U &
                                run((first.x & 28) << 1, (last.x & 28) << 1 | 7);
    const Entry* const bricks = targets_.voxels().children(chunk);
    const std::uint64_t* const summary = targets_.bricks_of(chunk);
    for (int z = first.z & 28; z <= last.z; z += 4) {
      for (std::uint64_t left = summary[z >> 2] & slice; left != 0; left &= left - 1) {
        const int brick = first_set(left);
        const Cell place = {brick >> 1 & 28, brick << 2 & 28, z};
        const std::uint64_t bits = targets_.mask(bricks[16 * z + brick]) & within(kX, place.x) &
                                   within(kY, place.y) & within(kZ, z);
        if (bits != 0 && !search_brick(corner + place, bits)) return false;
      }
    }
    return true;
  }

  TALUS_INLINE bool search_brick(const Cell& corner, std::uint64_t bits) {
    return !reaches_(bounds_of_bits(corner, bits)) ||
           for_each_box_of(bits, [&](const CellBox& part) TALUS_INLINE_LAMBDA {
             const CellBox box = {corner + part.min, corner + part.max};
             return !reaches_(box) || visit_(box);
           });
  }

  const Targets& targets_;
  CellBox cells_;
  const Reaches& reaches_;
  Visit& visit_;
};

template <class Reaches, class Visit>
bool for_each_target_box(const Targets& targets, const CellBox& cells, const Reaches& reaches,
                         Visit visit) {
  return BoxSearch(targets, cells, reaches, visit).run();
}

}  // namespace talus::internal
