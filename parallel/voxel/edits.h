// Changes to voxel terrain, shared among the threads of the caller's oneTBB arena. Results do not
// depend on the number of threads.
#pragma once

#include <cstdint>
#include <span>

#include "talus/core/voxel/collider.h"

namespace talus::parallel {

/// The collider's `apply`: the result is that of applying the edits in order, all of them or none.
/// Each chunk goes to one thread, so it is edits spread over many that gain.
CellBox apply(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits);
CellBox apply(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits,
              const EditOptions& options);

/// The same, except that on a streamed world it loads nothing. A chunk that is not loaded gets its
/// edits when it is, and until then they are kept, outside the budget.
void apply_lazily(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> edits);

/// The calls of the same names.
CellBox load_dense(VoxelOctree& octree, const CellBox& box, std::span<const Material> materials);
CellBox load_height_map(VoxelOctree& octree, const Cell& origin, int width,
                        std::span<const std::int32_t> heights, Material material);
CellBox load_dense(VoxelTerrainCollider& terrain, const CellBox& box,
                   std::span<const Material> materials);
CellBox paste(VoxelTerrainCollider& terrain, const VoxelOctree& source, const Cell& offset,
              const PasteOptions& options = {});
void read_dense(const VoxelTerrainCollider& terrain, const CellBox& box,
                std::span<Material> materials);
void preload(VoxelTerrainCollider& terrain, const CellBox& cells);

}  // namespace talus::parallel
