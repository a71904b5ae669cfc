// What the terrain and its pieces both do to the bodies of a physics system.
#pragma once

#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include "talus/adapters/internal/upkeep.h"
#include "talus/adapters/jolt/terrain.h"

namespace talus::internal {

/// Wakes whatever may have rested on something in `box`, and drops its contacts.
void wake_around(JPH::PhysicsSystem& system, const JPH::AABox& box);

JPH::PhysicsSystem& system_of(JoltTerrain& ground);
const Upkeep& upkeep_of(JoltTerrain& ground);

}  // namespace talus::internal
