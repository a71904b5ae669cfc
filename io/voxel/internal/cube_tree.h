// A cube of voxels as a .talus file holds it: a tree that is divided only where the cube is not of
// one material. It follows from the voxels alone, not from how they are held in memory.
#pragma once

#include <span>

#include "talus/core/voxel/octree.h"
#include "talus/io/internal/section.h"

namespace talus::internal {

/// Writes the whole world as one tree.
void write_world_tree(SectionWriter& section, const VoxelOctree& octree);

/// Two passes over a section, for an `octree` that starts as air. The first changes nothing, and
/// quickly refuses a tree that is broken or sure to pass the memory limit. The second loads it.
void check_world_tree(SectionReader& section, VoxelOctree& octree);
void read_world_tree(SectionReader& section, VoxelOctree& octree);

/// One chunk's voxels, in which x runs fastest, then y, then z.
void write_chunk_tree(SectionWriter& section, std::span<const Material> voxels);
void read_chunk_tree(SectionReader& section, std::span<Material> voxels);

}  // namespace talus::internal
