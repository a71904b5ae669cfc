#include "talus/core/voxel/internal/terrain_view.h"

#include <cmath>

namespace talus::internal {

VoxelScale VoxelScale::of(double voxel_size) {
  int exponent = 0;
  const bool exact = std::frexp(voxel_size, &exponent) == 0.5;
  // Sums near 1.5 * 2^22 are multiples of 2^-30: far coarser than the error, far finer than a
  // touch.
  return {.size = voxel_size, .inverse = 1 / voxel_size, .rounder = exact ? 0 : 0x1.8p22};
}

}  // namespace talus::internal
