// Voxel terrain as static bodies in Jolt Physics. docs/engines.md shows the set-up.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/PhysicsMaterial.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "talus/adapters/voxel.h"
#include "talus/core/voxel/collider.h"

namespace talus {

namespace internal {
struct Access;
class JoltState;
}  // namespace internal

struct JoltTerrainOptions {
  /// The layer of the terrain's bodies: the one that the host uses for what does not move.
  JPH::ObjectLayer layer = 0;

  /// Finite and not negative. The defaults are Jolt's own.
  float friction = 0.2F;
  float restitution = 0;

  /// How far around each awake body regions are activated, in voxels. Finite and not negative. It
  /// changes only the speed.
  double margin_voxels = 4;

  /// What `Shape::GetMaterial` gives, by Talus's material. One that is null, or past the end, has
  /// Jolt's default.
  std::vector<JPH::RefConst<JPH::PhysicsMaterial>> materials = {};

  /// From `User1` to `User8`: one that the process never uses for shapes of its own.
  JPH::EShapeSubType sub_type = JPH::EShapeSubType::User1;
};

/// Adds terrain to a physics system, for as long as it lives. Jolt's coordinates are the terrain's
/// world units, and triangles are made on demand.
///
/// Jolt's ids have room for 1024 by 1024 voxels, 256 high, so there is one body for each such
/// window that has held solid, or that a streamed world's bounds reach. Shapes cross them with no
/// seam.
///
/// Jolt, and the `const` calls here, may read the terrain on any number of threads at once. Make
/// and destroy this, make its other calls, and change the terrain only while nothing does.
class JoltTerrain {
 public:
  /// Call it after `JPH::RegisterTypes`. `terrain` and `system` must outlive this, and be neither
  /// moved nor assigned to. Throws `Error` if an option is out of range, if Jolt has no room for
  /// the bodies, or if it has floats and the solid reaches past 8,192 world units or 65,536 voxels.
  JoltTerrain(VoxelTerrainCollider& terrain, JPH::PhysicsSystem& system,
              const JoltTerrainOptions& options = {});
  JoltTerrain(const JoltTerrain&) = delete;
  JoltTerrain& operator=(const JoltTerrain&) = delete;
  ~JoltTerrain();

  /// Call it once a frame, before the step. It activates the regions around the awake bodies and
  /// around `others`, in world units, on the caller's oneTBB arena. Elsewhere collisions are the
  /// same, but slower. Throws what has gone wrong inside Jolt since the last call: an `Error` if
  /// the terrain's shape was moved or saved, or what a streamed world's `fill` threw.
  void activate_regions(std::span<const Aabb> others = {});

  /// Call it with what an edit returns. It drops the stale contacts of the bodies near it, and
  /// wakes them. Then it throws `Error` if the solid now reaches too far, or needs bodies that Jolt
  /// has no room for.
  void on_edit(const CellBox& changed);

  /// The voxel of a hit or contact at `point`. Nothing if `body` is not one of the terrain's.
  std::optional<Voxel> voxel_at(const JPH::BodyID& body, const JPH::SubShapeID& part,
                                JPH::RVec3Arg point) const;

  /// The terrain's bodies, which this owns. Set their user data or friction, but leave them in the
  /// system, static and where they are. `on_edit` may add more, which ends the span's life.
  std::span<const JPH::BodyID> bodies() const;

 private:
  friend struct internal::Access;

  std::unique_ptr<internal::JoltState> state_;
};

}  // namespace talus
