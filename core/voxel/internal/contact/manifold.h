// From the faces that a shape penetrates to its contacts.
#pragma once

#include <vector>

#include "talus/core/voxel/contacts.h"
#include "talus/core/voxel/internal/base/face.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"

namespace talus::internal {

/// A shape in voxels. `centre` counts from the corner of `cell`, which holds it.
struct PlacedShape {
  Cell cell;
  Vec3 centre;
  Vec3 half;
  float radius = 0;
};

/// A face that a shape penetrates. `depth` is in voxels.
struct Penetration {
  Face face;
  Vec3 normal;
  float depth = 0;
  bool is_way_out = false;
};

/// The shortest way along an axis for a shape whose centre is in solid: until its centre is in air,
/// or all of it if all is buried. Of equal ways, up comes first. A gap in a streamed world counts
/// as air, and `wanted` is set to the cells of the first that is met.
Penetration find_way_out(const TerrainView& terrain, const PlacedShape& shape, CellBox& wanted);

/// Adds the contacts of `penetrations`, which it reorders and thins. The order that they
/// came in makes no difference.
void build_manifold(const PlacedShape& shape, const VoxelScale& scale,
                    std::vector<Penetration>& penetrations, std::vector<Contact>& contacts);

}  // namespace talus::internal
