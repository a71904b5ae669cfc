#include "talus/adapters/jolt/terrain.h"

#include <algorithm>
#include <type_traits>
#include <utility>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include "talus/adapters/jolt/internal/shape.h"
#include "talus/core/error.h"
#include "talus/core/voxel/internal/region_cells.h"
#include "talus/core/voxel/internal/survey.h"
#include "talus/parallel/voxel/faces.h"

namespace talus {

using internal::JoltShape;

JoltTerrain::JoltTerrain(VoxelTerrainCollider& terrain, JPH::PhysicsSystem& system,
                         JoltTerrainOptions options)
    : terrain_(terrain), system_(system), options_(std::move(options)) {
  internal::require_margin(options_.margin_voxels);
  if (options_.sub_type < JPH::EShapeSubType::User1 ||
      options_.sub_type > JPH::EShapeSubType::User8) {
    throw Error("sub_type must be from User1 to User8");
  }
  JoltShape::register_pairs(options_.sub_type);
  try {
    cover(internal::view_of(terrain).voxels.bounds);
  } catch (...) {
    remove_bodies();
    throw;
  }
}

JoltTerrain::~JoltTerrain() { remove_bodies(); }

void JoltTerrain::remove_bodies() {
  for (const JPH::BodyID& body : bodies_) {
    system_.GetBodyInterface().RemoveBody(body);
    system_.GetBodyInterface().DestroyBody(body);
  }
}

void JoltTerrain::cover(const CellBox& cells) {
  if constexpr (std::is_same_v<JPH::Real, float>) {
    internal::require_float_range(terrain_, cells, "Jolt");
  }
  // Halving passes over the empty space between far-flung islands.
  std::vector<CellBox> parts = {cells};
  while (!parts.empty()) {
    CellBox part = parts.back();
    parts.pop_back();
    const internal::Occupancy& voxels = internal::view_of(terrain_).voxels;
    // What a streamed world has loaded says nothing of what it will.
    if (!voxels.streamed && !internal::any_solid(voxels, part)) continue;
    const CellBox first = JoltShape::window_of(part.min);
    const CellBox middle = JoltShape::window_of(
        vector_cast<std::int32_t>(vector_cast<double>(part.min + part.max) * 0.5));
    int axis = 0;
    while (axis < 3 && part.max[axis] <= first.max[axis]) ++axis;
    if (axis == 3) {
      add_body(first);
      continue;
    }
    const int border = std::max(first.max[axis], middle.min[axis]);
    parts.emplace_back(part).min[axis] = border;
    parts.emplace_back(part).max[axis] = border;
  }
}

void JoltTerrain::add_body(const CellBox& window) {
  const auto covers = [&](const auto& shape) { return shape->surface().window() == window; };
  if (std::ranges::any_of(shapes_, covers)) return;
  const JPH::RefConst<JoltShape> shape = new JoltShape(terrain_, window, options_);
  JPH::BodyCreationSettings settings(shape.GetPtr(), shape->position(), JPH::Quat::sIdentity(),
                                     JPH::EMotionType::Static, options_.layer);
  settings.mFriction = options_.friction;
  settings.mRestitution = options_.restitution;
  const JPH::BodyID body =
      system_.GetBodyInterface().CreateAndAddBody(settings, JPH::EActivation::DontActivate);
  if (body.IsInvalid()) {
    throw Error(
        "Jolt has no room for the terrain's bodies: give PhysicsSystem::Init a larger inMaxBodies");
  }
  bodies_.push_back(body);
  shapes_.push_back(shape);
}

void JoltTerrain::activate_regions(std::span<const Aabb> others) {
  boxes_.assign(others.begin(), others.end());
  const auto add = [&](const JPH::BodyID& id) {
    const JPH::Body& body = *system_.GetBodyLockInterfaceNoLock().TryGetBody(id);
    if (body.IsStatic() || !body.IsInBroadPhase()) return;
    if (body.GetShape()->GetSubType() == options_.sub_type) JoltShape::refuse_to_move();
    boxes_.push_back(internal::from_jolt(body.GetWorldSpaceBounds()));
  };
  if (terrain_.streamed_bounds()) {
    // A sleeping body can be woken within a step, when it is too late to load its ground.
    JPH::BodyIDVector all;
    system_.GetBodies(all);
    std::ranges::for_each(all, add);
  } else {
    for (const JPH::EBodyType type : {JPH::EBodyType::RigidBody, JPH::EBodyType::SoftBody}) {
      std::ranges::for_each_n(system_.GetActiveBodiesUnsafe(type), system_.GetNumActiveBodies(type),
                              add);
    }
  }
  parallel::activate_around(terrain_, boxes_, options_.margin_voxels * terrain_.voxel_size());
}

void JoltTerrain::on_edit(const CellBox& changed) {
  if (changed.empty()) return;
  const Aabb disturbed = internal::disturbed_by(terrain_, changed);
  JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
  system_.GetBroadPhaseQuery().CollideAABox(
      {internal::to_jolt(disturbed.min), internal::to_jolt(disturbed.max)}, near);
  JPH::BodyInterface& bodies = system_.GetBodyInterface();
  for (const JPH::BodyID& body : near.mHits) {
    // Not the terrain's own, which would drop the contacts of every body on it.
    if (bodies.GetMotionType(body) == JPH::EMotionType::Static) continue;
    bodies.InvalidateContactCache(body);
    bodies.ActivateBody(body);
  }
  cover(changed);
}

std::optional<Voxel> JoltTerrain::voxel_at(const JPH::BodyID& body, const JPH::SubShapeID& part,
                                           JPH::RVec3Arg point) const {
  const auto found = std::ranges::find(bodies_, body);
  if (found == bodies_.end() || part.IsEmpty()) return std::nullopt;
  const JoltShape& shape = *shapes_[found - bodies_.begin()];
  const JoltShape::Part named = shape.part_of(part);
  return shape.surface().voxel_at(named.cell, named.direction,
                                  {point.GetX(), point.GetY(), point.GetZ()});
}

}  // namespace talus
