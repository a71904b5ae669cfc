// What a box of cells holds. Each question walks the tree only until it has its answer. Only
// `content_of` and `any_solid` take an empty box.
#pragma once

#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

enum class Content : std::uint8_t {
  kClear,
  kSolid,
  /// Nothing that is loaded is solid, but the box reaches a gap.
  kUnknown,
};

Content content_of(const Occupancy& voxels, const CellBox& box);

/// Among what is loaded.
inline bool any_solid(const Occupancy& voxels, const CellBox& box) {
  return content_of(voxels, box) == Content::kSolid;
}

bool all_solid(const Occupancy& voxels, const CellBox& box);

/// The solid material that fills the box, or `kAir` if there is none.
Material uniform_material(const Occupancy& voxels, const CellBox& box);

/// The bits of `box` in the brick at `corner`; all of them, for a larger cube.
TALUS_INLINE std::uint64_t bits_in_box(const Cell& corner, int level, const CellBox& box) {
  return level == kBrickLevel ? brick_bits(corner, box) : ~std::uint64_t{0};
}

}  // namespace talus::internal
