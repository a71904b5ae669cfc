// Questions about voxel terrain, one at a time. talus/simd/voxel/queries.h has the batch forms,
// which give the same bits. Each throws `Error` for an item that a batch would mark invalid
// or not loaded. `VoxelTerrainRef` says when threads may share terrain.
//
// Touching is not overlapping: shapes that overlap by less than 1e-5 voxel only touch. A path
// through an exact edge or corner crosses one axis at a time: x, then z, then y. Where Z is up,
// a shape's takes x, then y, then z.
#pragma once

#include <optional>

#include "talus/core/geometry/shape.h"
#include "talus/core/material_set.h"
#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/terrain_ref.h"

namespace talus {

/// The first solid voxel along a ray, which may start outside the world. From a surface, a ray that
/// moves away misses, and one that moves in hits at `t` 0. One parallel to a cell boundary belongs
/// to the cell above it on that axis. `from` is within 1e12 voxels, and `motion` within 1e30.
std::optional<Hit> cast_ray(VoxelTerrainRef terrain, const Path& ray);

/// The same for a ray that meets only `materials`, solid or not. Air is never met.
std::optional<Hit> cast_ray(VoxelTerrainRef terrain, const Path& ray, const MaterialSet& materials);

/// Whether `cast_ray` would hit anything: line of sight.
bool ray_is_blocked(VoxelTerrainRef terrain, const Path& ray);

/// The first impact of a shape whose centre follows `path`. Here and below, a position is within
/// 5e8 voxels, and a motion within 1e9.
std::optional<Hit> cast_shape(VoxelTerrainRef terrain, const Shape& shape, const Path& path);

/// Moves a shape along `path`, sliding along what it meets, and never ending in solid. A shape that
/// starts buried first leaves by the shortest way. Throws `Error` if an option is out of range.
MoveResult move_shape(VoxelTerrainRef terrain, const Shape& shape, const Path& path,
                      const MoveOptions& options = {});
MoveResult move_shape(VoxelTerrainRef terrain, const Shape& shape, const Path& path,
                      const MoveOptions& options, MoveSurfaces& surfaces);

/// Adds gravity to a body's velocity, moves it for `dt`, and removes the velocity into what it met.
void step(VoxelTerrainCollider& terrain, VoxelBody& body, const StepOptions& options = {});
void step(VoxelTerrainRef terrain, VoxelBody& body, const StepOptions& options = {});
void step(VoxelTerrainRef terrain, VoxelBody& body, const StepOptions& options,
          MoveSurfaces& surfaces);

}  // namespace talus
