// What a world, or a box of its cells, holds. Each question walks the tree only until it has its
// answer. Only `content_of` and `any_solid` take an empty box.
#pragma once

#include "talus/core/function_ref.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"

namespace talus::internal {

enum class Content : std::uint8_t {
  kClear,
  kSolid,
  /// Nothing that is loaded is solid, but the box reaches a gap.
  kUnknown,
};

/// For a box within the bounds that is many chunks wide.
Content content_of_large(const Occupancy& voxels, const CellBox& box);

/// Inline, so that each kernel has it in its own instruction set.
TALUS_INLINE Content content_of_inline(const Occupancy& voxels, const CellBox& box) {
  const CellBox inside = {
      per_axis(TALUS_AXIS(axis) { return max(box.min[axis], voxels.bounds.min[axis]); }),
      per_axis(TALUS_AXIS(axis) { return min(box.max[axis], voxels.bounds.max[axis]); })};
  const Cell size = inside.max - inside.min;
  if (smallest(size) <= 0) return Content::kClear;
  if (largest(size) > 2 << kChunkLevel) return content_of_large(voxels, inside);
  bool met_gap = false;
  const auto stop = [](const Cell& /*corner*/, std::uint64_t /*bits*/)
                        TALUS_INLINE_LAMBDA { return false; };
  if (!for_each_solid_brick(voxels, inside, met_gap, stop)) return Content::kSolid;
  return met_gap ? Content::kUnknown : Content::kClear;
}

Content content_of(const Occupancy& voxels, const CellBox& box);

/// Among what is loaded.
inline bool any_solid(const Occupancy& voxels, const CellBox& box) {
  return content_of(voxels, box) == Content::kSolid;
}

bool all_solid(const Occupancy& voxels, const CellBox& box);

/// The solid material that fills the box, or `kAir` if there is none.
Material uniform_material(const Occupancy& voxels, const CellBox& box);

/// The smallest box around the solid voxels.
CellBox find_solid_bounds(const Occupancy& voxels);

/// Around the chunks that are not all air.
CellBox find_chunks_in_use(const Occupancy& voxels);

/// Visits cubes, of a chunk or more, outside which two worlds of one family are alike.
void for_each_difference(const Occupancy& a, const Occupancy& b,
                         FunctionRef<void(const CellBox&)> visit);

/// The bits of `box` in the brick at `corner`; all of them, for a larger cube.
TALUS_INLINE std::uint64_t bits_in_box(const Cell& corner, int level, const CellBox& box) {
  return level == kBrickLevel ? brick_bits(corner, box) : ~std::uint64_t{0};
}

}  // namespace talus::internal
