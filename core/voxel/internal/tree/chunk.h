// Naming a chunk, and holding its voxels outside the tree.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/tree/entry.h"

namespace talus::internal {

/// Names the chunk around a cell within 2^24 of the origin. Keys sort by z, then x, then y.
using ChunkKey = std::uint64_t;

inline ChunkKey chunk_key(const Cell& cell) {
  const auto field = [](int along) {
    return ChunkKey{to_bits((along >> kChunkLevel) + (1 << 19))};
  };
  return field(cell.z) << 40 | field(cell.x) << 20 | field(cell.y);
}

inline Cell chunk_corner(ChunkKey key) {
  const auto field = [&](int shift) {
    return (static_cast<int>(key >> shift & 0xFFFFF) - (1 << 19)) * (1 << kChunkLevel);
  };
  return {field(20), field(0), field(40)};
}

/// A chunk's materials, as the host orders them.
using DenseChunk = std::array<Material, std::size_t{1} << 3 * kChunkLevel>;

/// The place in a `DenseChunk` of a cell, counted from its corner.
inline std::size_t dense_index(const Cell& cell) {
  return static_cast<std::size_t>(cell.x | cell.y << kChunkLevel | cell.z << 2 * kChunkLevel);
}

/// A chunk brick by brick, with no pointers: each has the list of its materials, and as few masks
/// as tell them apart. It is never written to a file.
using PackedChunk = std::vector<std::uint8_t>;

PackedChunk pack_chunk(std::span<const Material> voxels);
void unpack_chunk(const PackedChunk& packed, std::span<Material> voxels);

}  // namespace talus::internal
