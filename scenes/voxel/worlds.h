// The built-in voxel worlds. Each is the same, voxel for voxel, on every machine.
#pragma once

#include "talus/core/voxel/octree.h"
#include "talus/core/voxel/stream.h"
#include "talus/io/image.h"

namespace talus {

/// Rolling hills over caves: 512 by 512 columns around the origin, from y = 0 to at most 128.
/// Made on the caller's oneTBB arena.
VoxelOctree make_hills();

/// The same hills, going on to the edges of the largest world, for a streamed collider. Saved
/// worlds hold only their edits of it, so its voxels are the same in every version too.
StreamOptions make_endless();

/// A house of three storeys in a walled yard, 64 voxels wide, with doors, windows and stairs.
VoxelOctree make_building();

/// A floor of offices as a robot would map it, on voxels of 0.2 m: about 200 by 100 of them, with
/// thin walls that are askew, noisy and full of holes.
VoxelOctree make_scanned();

/// A chapel that is voxelized from a mesh, about 150 voxels long. No wall is along an axis.
VoxelOctree make_chapel();

/// The colours of these worlds' materials. Materials that no world has are grey.
Palette scene_palette();

}  // namespace talus
