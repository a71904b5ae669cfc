// Voxel worlds in .talus files. talus/io/talus_file.h says what holds for every such file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/collider.h"
#include "talus/io/image.h"
#include "talus/io/talus_file.h"

namespace talus {

struct VoxelSaveOptions {
  /// What the host calls the world, in up to 65,536 bytes.
  std::string name = {};
  /// For a streamed world: up to 65,536 bytes of text, from which the host can make its
  /// `StreamOptions` again.
  std::string source = {};
  /// The colours to draw it in.
  std::optional<Palette> palette = {};
  /// Saved with the terrain, unless null. Their columns must be equally long.
  const VoxelBodies* bodies = nullptr;
};

/// Saves every voxel, and the options that decide answers: all but the two memory limits. Equal
/// worlds give equal files, however they were made. Of a streamed world it saves only the chunks
/// that `visit_edited_chunks` gives.
void write_talus(const std::filesystem::path& path, const VoxelTerrainCollider& terrain,
                 const VoxelSaveOptions& options = {});

struct VoxelOpenOptions {
  /// False leaves the file's bodies unread.
  bool bodies = true;
  /// In bytes, as in `OctreeOptions` and `ColliderOptions`.
  std::size_t memory_limit = OctreeOptions().memory_limit;
  std::size_t cache_budget = ColliderOptions().cache_budget;
  /// Needed to open a streamed world, and not called for others. Its `fill` must give what it gave
  /// when the world was saved. It may throw, for a source that it does not know.
  std::function<StreamOptions(const std::string& source)> stream = {};
};

/// What was saved. Whatever the file lacks, or was left unread, is empty.
struct SavedVoxels {
  VoxelTerrainCollider terrain;
  std::string name;
  std::optional<Palette> palette;
  std::optional<VoxelBodies> bodies;
  /// Empty unless the world is streamed.
  std::string source;
};

/// Throws `Error` if the file holds tiles, is broken or passes a limit.
SavedVoxels read_talus_voxels(const std::filesystem::path& path,
                              const VoxelOpenOptions& options = {});

}  // namespace talus
