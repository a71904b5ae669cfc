// Bodies that move through voxel terrain. Lengths are in world units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/flags.h"
#include "talus/core/geometry/columns.h"
#include "talus/core/geometry/shape.h"
#include "talus/core/material.h"
#include "talus/core/move_flags.h"

namespace talus {

/// Each is finite, and not negative.
struct MoveOptions {
  /// A grounded body that is not moving up climbs steps this high, where it has headroom.
  float step_height = 0;
  /// A grounded body that is not moving up follows the ground down steps this deep.
  float snap_distance = 0;
  /// The steepest ground, in radians from level, below a right angle. Only spheres and capsules
  /// meet slopes: on the edges of voxels.
  float max_slope = 0.87266463F;  // 50 degrees
  /// How far a buried body looks for a way out, in voxels, up to 16.
  float recovery_voxels = 2;
  /// The same in world units, up to 32 voxels. Unless it is zero, it replaces `recovery_voxels`.
  float recovery_distance = 0;
  /// The steepest run of steps that a body walks up, in radians from level, judged over its own
  /// width. A right angle is no limit.
  float max_climb = 1.57079637F;
  /// A body slips round a ledge of wall that is no deeper than this, up to 256 voxels.
  float side_step = 0;
};

struct StepOptions {
  /// Seconds: finite, and not negative.
  float dt = 1.0F / 60;
  /// World units a second squared. Any finite vector, though ground is always what faces up. This
  /// default means down, so where Z is up it is (0, 0, -9.81).
  Vec3 gravity = {0, -9.81F, 0};
  MoveOptions move = {};
  /// A displacement that is added to the step's motion, and not to the velocity: a conveyor's, say.
  Vec3 carry = {};
};

struct MoveResult {
  /// Where the centre ended.
  Point position;
  MoveFlags flags = MoveFlags::kNone;
  /// `kAir` unless grounded.
  Material ground_material = kAir;

  friend bool operator==(const MoveResult&, const MoveResult&) = default;
};

/// What a body met in a move. Each pair is zero unless the flags have `kGrounded`, or `kWall`.
struct MoveSurfaces {
  Cell ground_cell;
  /// The slope of the ground over the body's width, so on a ramp of fine voxels the ramp's normal.
  Vec3 ground_normal;
  /// Of the walls that it met, the one that most opposed its motion, and the normal of that
  /// contact.
  Cell wall_cell;
  Vec3 wall_normal;

  friend bool operator==(const MoveSurfaces&, const MoveSurfaces&) = default;
};

/// The columns of `MoveSurfaces`. Those that are left empty are not computed.
struct MoveSurfaceBatch {
  Columns3<std::int32_t> ground_cell = {};
  Columns3<float> ground_normal = {};
  Columns3<std::int32_t> wall_cell = {};
  Columns3<float> wall_normal = {};
};

/// One body, for `step`.
struct VoxelBody {
  Shape shape = {};
  /// The centre.
  Point position = {};
  /// World units a second.
  Vec3 velocity = {};
  /// A step only writes these two, as in a `MoveResult`.
  MoveFlags flags = MoveFlags::kNone;
  Material ground_material = kAir;

  friend bool operator==(const VoxelBody&, const VoxelBody&) = default;
};

/// Shapes and their displacements, for `move_shapes`. `position` is changed in place.
struct MoveBatch {
  ShapeBatch shapes = {};
  Columns3<double> position = {};
  Columns3<const float> motion = {};
  std::span<MoveFlags> flags = {};
  /// These may be left empty.
  std::span<Material> ground_material = {};
  MoveSurfaceBatch surfaces = {};
  /// Each that is given replaces the option of its name. A bad value marks its item invalid.
  std::span<const float> step_height = {};
  std::span<const float> snap_distance = {};

  std::size_t size() const { return position.size(); }
};

/// Bodies for `step`, which changes `position` and `velocity` in place and only writes the rest.
struct VoxelBodyBatch {
  ShapeBatch shapes = {};
  Columns3<double> position = {};
  Columns3<float> velocity = {};
  std::span<MoveFlags> flags = {};
  /// These may be left empty.
  std::span<Material> ground_material = {};
  MoveSurfaceBatch surfaces = {};
  /// Each that is given replaces the option of its name. A bad value marks its item invalid.
  std::span<const float> step_height = {};
  std::span<const float> snap_distance = {};
  Columns3<const float> gravity = {};
  Columns3<const float> carry = {};

  std::size_t size() const { return position.size(); }
};

/// Owns the columns of a `VoxelBodyBatch` of one shape, and converts to one.
struct VoxelBodies {
  Shape shape;
  Array3<double> position;
  Array3<float> velocity;
  std::vector<MoveFlags> flags;
  std::vector<Material> ground_material;

  /// `count` bodies at rest at the origin.
  VoxelBodies(std::size_t count, const Shape& all)
      : shape(all), position(count), velocity(count), flags(count), ground_material(count) {}

  std::size_t size() const { return position.size(); }

  /// Copies one body out of the columns, or into them. `set` leaves `shape` as it is.
  const VoxelBody operator[](std::size_t index) const {
    return {shape, position[index], velocity[index], flags[index], ground_material[index]};
  }
  void set(std::size_t index, const VoxelBody& body) {
    position.set(index, body.position);
    velocity.set(index, body.velocity);
    flags[index] = body.flags;
    ground_material[index] = body.ground_material;
  }

  operator VoxelBodyBatch() & { return {{shape}, position, velocity, flags, ground_material}; }
};

}  // namespace talus
