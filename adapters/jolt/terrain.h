// Voxel terrain as static bodies in Jolt Physics. docs/engines.md shows the set-up.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include "talus/adapters/voxel.h"
#include "talus/core/voxel/collider.h"

namespace talus {

namespace internal {
class JoltShape;
}

struct JoltTerrainOptions {
  /// The layer of the terrain's bodies: the one that the host uses for what does not move.
  JPH::ObjectLayer layer = 0;
  float friction = 0.2F;
  float restitution = 0;

  /// How far around each moving body regions are activated, in voxels.
  double margin_voxels = 4;

  /// What `Shape::GetMaterial` gives, by Talus's material. The rest have Jolt's default.
  std::vector<JPH::RefConst<JPH::PhysicsMaterial>> materials;

  /// From `User1` to `User8`: one that the host does not use for shapes of its own.
  JPH::EShapeSubType sub_type = JPH::EShapeSubType::User1;
};

/// Adds terrain to a physics system, for as long as it lives. Triangles are made on demand, on
/// Jolt's own threads.
///
/// Jolt's ids have room for 1024 by 256 by 1024 voxels, so there is one body for each such window
/// that has held solid. Shapes cross between them with no seam.
///
/// Edit the terrain, and make calls that are not `const`, only while Jolt is neither stepping nor
/// answering a query.
class JoltTerrain {
 public:
  /// Call it after `JPH::RegisterTypes`. `terrain` and `system` must outlive this, and stay where
  /// they are. Throws `Error` if an option is out of range, if Jolt has no room for the bodies, or
  /// if the solid reaches too far for Jolt's floats: 8,192 world units, or 65,536 voxels.
  JoltTerrain(VoxelTerrainCollider& terrain, JPH::PhysicsSystem& system,
              JoltTerrainOptions options = {});
  JoltTerrain(const JoltTerrain&) = delete;
  JoltTerrain& operator=(const JoltTerrain&) = delete;
  ~JoltTerrain();

  /// Call it once a frame, before the step. It activates the regions around the awake bodies, and
  /// around `others`: the boxes of virtual characters, say. Elsewhere collisions are as right, but
  /// slower. Throws `Error` if a moving body has been given the terrain's shape.
  void activate_regions(std::span<const Aabb> others = {});

  /// Call it with what an edit returns. It drops the stale contacts of the bodies near it, and
  /// wakes them. It throws as the constructor does.
  void on_edit(const CellBox& changed);

  /// The voxel of a hit or contact at `point`. Nothing if `body` is not one of the terrain's.
  std::optional<Voxel> voxel_at(const JPH::BodyID& body, const JPH::SubShapeID& part,
                                JPH::RVec3Arg point) const;

  /// The terrain's bodies, valid until the next `on_edit`.
  std::span<const JPH::BodyID> bodies() const { return bodies_; }

 private:
  void cover(const CellBox& cells);
  void add_body(const CellBox& window);
  void remove_bodies();

  VoxelTerrainCollider& terrain_;
  JPH::PhysicsSystem& system_;
  JoltTerrainOptions options_;
  std::vector<JPH::BodyID> bodies_;
  std::vector<JPH::RefConst<internal::JoltShape>> shapes_;
  std::vector<Aabb> boxes_;
};

}  // namespace talus
