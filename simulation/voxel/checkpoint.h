// A `VoxelCrowd` and its terrain in one .talus file, to go on from later.
#pragma once

#include <filesystem>

#include "talus/io/voxel/talus_file.h"
#include "talus/simulation/voxel/crowd.h"

namespace talus::internal {

class ArchiveWriter;

/// Writes what `write_talus` would with the crowd's bodies, and then the rest of the crowd's state.
void write_checkpoint(ArchiveWriter& archive, const VoxelTerrainCollider& terrain,
                      const VoxelCrowdState& crowd, VoxelSaveOptions options = {});

struct VoxelCheckpoint {
  /// Its bodies have moved to `crowd`.
  SavedVoxels world;
  /// For `VoxelCrowd::resume`.
  VoxelCrowdState crowd;
};

/// Throws `Error` as `read_talus_voxels` does, and if the file has no crowd. Only `shard` of
/// its bodies are kept.
VoxelCheckpoint read_voxel_checkpoint(const std::filesystem::path& path,
                                      VoxelOpenOptions options = {}, const Shard& shard = {});

}  // namespace talus::internal
