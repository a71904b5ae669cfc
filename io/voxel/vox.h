// MagicaVoxel files. docs/files.md says what is read, and gives the limits. Any number of threads
// may read at once.
#pragma once

#include <filesystem>

#include "talus/core/voxel/octree.h"
#include "talus/core/voxel/up_axis.h"
#include "talus/io/image.h"

namespace talus {

struct VoxOptions {
  /// Z is up in the file. With `kZ` the cells are the file's own, and with `kY` they are turned.
  UpAxis up = UpAxis::kY;
  /// Materials are the numbers that MagicaVoxel's palette shows. Once colours have been dragged
  /// about in it, those differ from the indices that the file stores.
  bool shown_indices = false;
};

/// The visible voxels of a .vox file's first frame. A voxel's material is
/// its colour index. Throws `Error`, naming the file and the cause, if the file is broken, passes
/// a limit, or does not fit the world that `options` describes.
VoxelOctree read_vox(const std::filesystem::path& path, const OctreeOptions& options = {},
                     const VoxOptions& vox = {});

/// The colours of those materials: the file's own, or else MagicaVoxel's default palette.
/// Throws `Error` if the file is broken.
Palette read_vox_palette(const std::filesystem::path& path, const VoxOptions& vox = {});

}  // namespace talus
