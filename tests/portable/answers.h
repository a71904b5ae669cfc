// Every kind of batch, asked about seeded terrain, with each one's answers reduced to a checksum.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "talus/core/tile/map.h"
#include "talus/core/voxel/collider.h"
#include "talus/simd/isa.h"

namespace talus::test {

/// By the name of the query.
using Checksums = std::map<std::string, std::uint64_t>;

/// The solid of `sample_voxels` and `sample_stream` is within these cells.
inline constexpr CellBox kSampleCells = {{-64, -64, -64}, {64, 64, 64}};

/// One terrain with voxels of 0.3, held whole or streamed. Nothing is cached or loaded.
VoxelTerrainCollider sample_voxels();
VoxelTerrainCollider sample_stream();
TileMap sample_tiles();

/// Each makes only `const` calls, with `count` items in a batch.
Checksums answers_of(const VoxelTerrainCollider& terrain, Isa isa, int count);
Checksums answers_of(const TileMap& map, Isa isa, int count);

}  // namespace talus::test
