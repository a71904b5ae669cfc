// Worlds larger than memory, whose voxels the host supplies a chunk at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"

namespace talus {

/// A chunk is a cube of this many voxels an edge, whose corner is a multiple of it.
inline constexpr int kChunkSize = 32;

/// The most chunks that one item of a query, one list of edits or one activation may have to load.
inline constexpr std::size_t kMaxChunksAtOnce = 65'536;

struct StreamOptions {
  /// Writes a chunk's materials, in which x runs fastest, then y, then z. They start as air. It is
  /// called from several threads at once, and again for a chunk that was evicted, when it must give
  /// the same voxels. It must not use the terrain.
  std::function<void(const CellBox& chunk, std::span<Material> voxels)> fill = {};

  /// Takes an edited chunk that is being evicted, which `fill` must give back from then on. It is
  /// called from one thread at a time, and must not use the terrain. Left empty, the terrain keeps
  /// such chunks itself, compressed.
  std::function<void(const CellBox& chunk, std::span<const Material> voxels)> store = {};

  /// Outside these cells the world starts as air, which rays cross without loading anything. With a
  /// `store`, an edit that puts material there is refused. By default, the whole world.
  std::optional<CellBox> bounds = {};

  /// Past this many bytes of loaded chunks and cached faces, the least recently used are evicted.
  /// What is active, or is needed all at once, stays even so. It changes no result.
  std::size_t memory_budget = std::size_t{256} << 20;
};

struct StreamStats {
  /// What is loaded now. The bytes, with the cached faces, are what the budget limits.
  std::size_t loaded_chunks = 0;
  std::size_t loaded_bytes = 0;
  /// The edited chunks that are not loaded and that the terrain keeps, outside the budget.
  std::size_t kept_chunks = 0;
  std::size_t kept_bytes = 0;
  /// Since the terrain was made.
  std::uint64_t chunks_loaded = 0;
  std::uint64_t chunks_evicted = 0;
};

}  // namespace talus
