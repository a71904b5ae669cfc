// Seeded terrain with every kind of feature, for tests of faces and contacts.
#pragma once

#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/tests/support/random.h"

namespace talus::test {

/// Stored, but not solid.
inline constexpr Material kRoughWater = 9;

inline Point random_point(Random& random, double reach) {
  return {random.real(-reach, reach), random.real(-reach, reach), random.real(-reach, reach)};
}

/// An edit within `reach` voxels of `centre`: a voxel, a ball, a box, or an aligned cube that may
/// make a region uniform.
inline VoxelEdit rough_edit(Random& random, int reach, const Cell& centre = {}) {
  constexpr Material kMaterials[] = {kAir, kAir, 1, 1, 1, 2, kRoughWater};
  const Material material = kMaterials[random.integer(0, 6)];
  const Cell cell = centre + vector_cast<std::int32_t>(random_point(random, reach));
  switch (random.integer(0, 5)) {
    case 0:
      return PointEdit{cell, material};
    case 1:
    case 2:
      return SphereEdit{vector_cast<double>(cell), random.real(1, 5), material};
    case 3: {
      const int edge = 1 << random.integer(1, 4);
      const Cell corner = {cell.x & -edge, cell.y & -edge, cell.z & -edge};
      return BoxEdit{{corner, corner + Cell{edge, edge, edge}}, material};
    }
    default:
      const Cell size = {random.integer(1, 12), random.integer(1, 4), random.integer(1, 12)};
      return BoxEdit{{cell, cell + size}, material};
  }
}

inline VoxelOctree rough_octree(Random& random, int depth, int reach, int edits,
                                const Cell& centre = {}) {
  VoxelOctree octree({.depth = depth, .non_solid_materials = {kRoughWater}});
  std::vector<VoxelEdit> list(edits);
  for (VoxelEdit& edit : list) edit = rough_edit(random, reach, centre);
  octree.apply(list);
  return octree;
}

/// Every other voxel of a cube: the most faces that it can have.
inline VoxelOctree checkerboard(int depth, int edge) {
  std::vector<Material> materials;
  for (int i = 0; i < edge * edge * edge; ++i) {
    materials.push_back(static_cast<Material>((i + i / edge + i / edge / edge) % 2));
  }
  VoxelOctree octree({.depth = depth});
  octree.load_dense({{0, 0, 0}, {edge, edge, edge}}, materials);
  return octree;
}

}  // namespace talus::test
