// MagicaVoxel files. docs/files.md says what is read, and gives the limits. Any number of threads
// may read at once.
#pragma once

#include <filesystem>

#include "talus/core/voxel/octree.h"
#include "talus/io/image.h"

namespace talus {

/// The visible voxels of a .vox file's first frame, turned so that Y is up. A voxel's material is
/// its colour index. Throws `Error`, naming the file and the cause, if the file is broken, passes
/// a limit, or does not fit the world that `options` describes.
VoxelOctree read_vox(const std::filesystem::path& path, const OctreeOptions& options = {});

/// The colours of those materials: the file's own, or else MagicaVoxel's default palette.
/// Throws `Error` if the file is broken.
Palette read_vox_palette(const std::filesystem::path& path);

}  // namespace talus
