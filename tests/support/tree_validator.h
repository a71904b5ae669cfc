#pragma once

#include <string>

#include "talus/core/voxel/octree.h"

namespace talus::test {

/// The first rule of the octree's layout that it breaks, or an empty string.
std::string find_tree_fault(const VoxelOctree& octree);

}  // namespace talus::test
