// Finding the regions, and the faces, that lie under a box of cells.
//
// The voxels alone decide how the world is divided, so answers never depend on what is cached. A
// region is a cube of the collider's region depth that holds solid, or else the largest cube of one
// solid material around it. One with too many faces is split into subregions: its children, and
// theirs. In a streamed world no region is larger than the region depth's, since that would depend
// on what is loaded.
#pragma once

#include <optional>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/internal/bvh/bvh_tree.h"
#include "talus/core/voxel/internal/faces/region_faces.h"
#include "talus/core/voxel/internal/faces/terrain_faces.h"

namespace talus::internal {

/// Tells whether a cube is worth looking into. It holds for every cube around one it holds for.
using CubeFilter = FunctionRef<bool(const CellBox&)>;

inline constexpr auto kEveryCube = [](const CellBox&) { return true; };

/// The cells that decide the faces of the regions over `cells`.
CellBox cells_behind_faces(const TerrainFaces& faces, const CellBox& cells);

/// Visits each region that holds some of `cells`, unsplit, with its cache entry or null.
void for_each_region(const TerrainFaces& faces, const CellBox& cells,
                     FunctionRef<void(const RegionId&, const CachedRegion*)> visit,
                     CubeFilter wanted = kEveryCube);

/// Visits the subregions of a split region that hold solid, and some of `cells`.
void for_each_subregion(const TerrainFaces& faces, const RegionId& region, const CellBox& cells,
                        FunctionRef<void(const RegionId&)> visit);

/// Visits the data of each region or subregion that holds some of `cells`, and has faces.
/// `is_cached` is false for one that was extracted for this call, and goes when `visit` returns.
void for_each_region_data(const TerrainFaces& faces, const CellBox& cells,
                          FunctionRef<void(const RegionCollisionData&, bool is_cached)> visit,
                          CubeFilter wanted = kEveryCube);

/// Calls `visit(region, face_index)` for each face that touches a box, given its `cells_touching`.
template <class Visit>
void for_each_face(const TerrainFaces& faces, const CellBox& cells, const Visit& visit) {
  const FloatBox box = to_float_box(cells.min + Cell{1, 1, 1}, cells.max - Cell{1, 1, 1});
  for_each_region_data(faces, cells, [&](const RegionCollisionData& region, bool /*is_cached*/) {
    for_each_leaf(nodes_of(region), box, [&](int face) { visit(region, face); });
  });
}

}  // namespace talus::internal
