// Writes and reads a voxel world's sections, for files that hold more, such as checkpoints.
#pragma once

#include "talus/io/internal/archive.h"
#include "talus/io/voxel/talus_file.h"

namespace talus::internal {

void write_voxels(ArchiveWriter& archive, const VoxelTerrainCollider& terrain,
                  const VoxelSaveOptions& options);
SavedVoxels read_voxels(const ArchiveReader& archive, const VoxelOpenOptions& options);

}  // namespace talus::internal
