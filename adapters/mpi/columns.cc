#include "talus/adapters/mpi/columns.h"

#include "talus/core/tile/internal/body_columns.h"
#include "talus/core/voxel/internal/base/body_columns.h"

namespace talus::mpi {

void BodyColumns::add(VoxelBodies& bodies) {
  internal::for_each_column(bodies, [this](auto& column) { add(column); });
}

void BodyColumns::add(TileBodies& bodies) {
  internal::for_each_column(bodies, [this](auto& column) { add(column); });
}

}  // namespace talus::mpi
