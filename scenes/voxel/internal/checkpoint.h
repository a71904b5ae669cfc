// A `VoxelCrowd` and its terrain in one .talus file, to go on from later.
#pragma once

#include <filesystem>

#include "talus/io/voxel/talus_file.h"
#include "talus/scenes/voxel/internal/crowd.h"

namespace talus::internal {

/// `write_talus` with the crowd's bodies in place of those of `options`, and the rest of its state.
void write_checkpoint(const std::filesystem::path& path, const VoxelTerrainCollider& terrain,
                      const VoxelCrowdState& crowd, const VoxelSaveOptions& options = {});

struct VoxelCheckpoint {
  /// Its bodies have moved to `crowd`.
  SavedVoxels world;
  /// For `VoxelCrowd::resume`.
  VoxelCrowdState crowd;
};

/// Throws `Error` as `read_talus_voxels` does, and if the file has no crowd. Only `share` of
/// its bodies are kept.
VoxelCheckpoint read_voxel_checkpoint(const std::filesystem::path& path,
                                      VoxelOpenOptions options = {}, const CrowdShare& share = {});

class ArchiveWriter;
void write_checkpoint(ArchiveWriter& archive, const VoxelTerrainCollider& terrain,
                      const VoxelCrowdState& crowd, VoxelSaveOptions options);

}  // namespace talus::internal
