#include "talus/adapters/jolt/internal/bodies.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>

namespace talus::internal {
namespace {

/// Wheels are no part of a vehicle's bounds.
bool has_wheel_in(const JPH::VehicleConstraint& vehicle, const JPH::AABox& box) {
  for (JPH::uint i = 0; i < vehicle.GetWheels().size(); ++i) {
    const JPH::WheelSettings& wheel = *vehicle.GetWheel(i)->GetSettings();
    const JPH::Vec3 hub(vehicle.GetWheelWorldTransform(i, JPH::Vec3::sAxisY(), JPH::Vec3::sAxisX())
                            .GetTranslation());
    if (box.Overlaps(JPH::AABox(hub, wheel.mRadius + wheel.mWidth))) return true;
  }
  return false;
}

}  // namespace

void wake_around(JPH::PhysicsSystem& system, const JPH::AABox& box) {
  JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
  system.GetBroadPhaseQuery().CollideAABox(box, near);
  for (const JPH::Ref<JPH::Constraint>& constraint : system.GetConstraints()) {
    if (constraint->GetSubType() != JPH::EConstraintSubType::Vehicle) continue;
    const auto& vehicle = static_cast<const JPH::VehicleConstraint&>(*constraint);
    const JPH::Body& chassis = *vehicle.GetVehicleBody();
    if (chassis.IsInBroadPhase() && has_wheel_in(vehicle, box)) near.AddHit(chassis.GetID());
  }
  JPH::BodyInterface& bodies = system.GetBodyInterface();
  for (const JPH::BodyID& body : near.mHits) {
    // Not the terrain's own, which would drop the contacts of every body on it.
    if (bodies.GetMotionType(body) == JPH::EMotionType::Static) continue;
    bodies.InvalidateContactCache(body);
    bodies.ActivateBody(body);
  }
}

}  // namespace talus::internal
