#include "talus/core/voxel/internal/bvh_rules.h"
#include "talus/simd/internal/lanes.h"

namespace talus::internal {

template <>
BvhKernels kernel_table<BvhKernels, kIsa>() {
  return BvhRules<Lanes>::kKernels;
}

}  // namespace talus::internal
