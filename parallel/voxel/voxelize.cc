#include "talus/parallel/voxel/voxelize.h"

#include "talus/core/voxel/internal/voxelize/voxelize.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus::parallel {

CellBox voxelize(VoxelTerrainCollider& terrain, const Geometry& geometry,
                 const Progress& progress) {
  return internal::voxelize(terrain, geometry, progress, internal::for_each_range);
}

}  // namespace talus::parallel
