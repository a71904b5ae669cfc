// Edit lists as bytes, for a server to send to its clients. docs/talus-files.md gives the layout.
// Any number of threads may make these calls at once.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "talus/core/voxel/edit.h"

namespace talus {

/// The same list gives the same bytes on every machine: 7 bytes, plus 5 to 34 for each edit.
std::vector<std::byte> serialize_edits(std::span<const VoxelEdit> edits);

/// The list that was serialized, bit for bit. Throws `Error` if the bytes are cut short, damaged,
/// followed by others or from a newer format. Whether an edit is in range is for `apply` to say.
/// The list takes up to 20 times the memory of its bytes.
std::vector<VoxelEdit> parse_edits(std::span<const std::byte> bytes);

}  // namespace talus
