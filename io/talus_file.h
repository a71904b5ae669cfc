// Talus's own files, which docs/talus-files.md describes. talus/io/voxel/talus_file.h and
// talus/io/tile/talus_file.h write and read them.
//
// A save replaces the file in one step: if it fails or is killed, the old file stays whole. It
// needs only `const` access to what it saves. Every failure throws `Error`, naming the file and the
// cause. Any number of threads may save and read at once, even under one name.
#pragma once

#include <cstdint>
#include <filesystem>

namespace talus {

/// What a file holds.
enum class TerrainKind : std::uint8_t { kVoxels, kTiles };

/// Which reader a .talus file needs. Refuses one that is cut short, damaged or from a newer Talus.
TerrainKind read_talus_kind(const std::filesystem::path& path);

}  // namespace talus
