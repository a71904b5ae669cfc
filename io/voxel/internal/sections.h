// A voxel world's sections, for the files that add others to them.
#pragma once

#include "talus/io/internal/archive.h"
#include "talus/io/voxel/talus_file.h"

namespace talus::internal {

void write_voxels(ArchiveWriter& archive, const VoxelTerrainCollider& terrain,
                  const VoxelSaveOptions& options);
SavedVoxels read_voxels(const ArchiveReader& archive, const VoxelOpenOptions& options);

}  // namespace talus::internal
