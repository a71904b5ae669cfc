// Searches of hierarchies, and contacts with the faces in them.
#include "talus/core/voxel/internal/bvh/bvh_rules.h"
#include "talus/core/voxel/internal/contact/contact_rule.h"
#include "talus/simd/internal/lanes.h"

namespace talus::internal {

template <>
BvhKernels kernel_table<BvhKernels, kIsa>() {
  return BvhRules<Lanes>::kKernels;
}

template <>
ContactKernels kernel_table<ContactKernels, kIsa>() {
  return ContactRules<Lanes>::kKernels;
}

}  // namespace talus::internal
