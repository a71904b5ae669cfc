#include "talus/core/voxel/face.h"

#include <utility>

#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/faces/faces.h"
#include "talus/core/voxel/internal/faces/region_cells.h"
#include "talus/core/voxel/octree.h"

namespace talus {

std::array<Triangle, 2> FaceInfo::triangles(double world_size) const {
  const int axis = axis_of(direction);
  Point first;
  Point second;
  first[(axis + 1) % 3] = size[0];
  second[(axis + 2) % 3] = size[1];
  if (sign_of(direction) < 0) std::swap(first, second);
  const Point corner = position - Point{0.5, 0.5, 0.5};
  const Point start = corner * world_size;
  const Point opposite = (corner + first + second) * world_size;
  return {Triangle{{start, (corner + first) * world_size, opposite}},
          Triangle{{start, opposite, (corner + second) * world_size}}};
}

void VoxelOctree::visit_faces_in_region(const RegionBounds& bounds,
                                        FunctionRef<void(const FaceInfo&)> visit) const {
  const int octree_depth = depth();
  internal::require_in_world(bounds, octree_depth);
  internal::extract_faces(internal::occupancy_of(*this), internal::cells_of(bounds, octree_depth),
                          [&](const internal::Face& face) {
                            visit(internal::info_of(face, octree_depth));
                            return true;
                          });
}

}  // namespace talus
