// What the terrain and its pieces both do to the objects of a world.
#pragma once

#include <btBulletCollisionCommon.h>

#include "talus/adapters/bullet/terrain.h"
#include "talus/adapters/internal/upkeep.h"

namespace talus::internal {

/// Wakes whatever may have rested on `support` within `box`, and drops its contacts with that.
void wake_around(btCollisionWorld& world, btCollisionObject& support, const Aabb& box);

btCollisionWorld& world_of(BulletTerrain& ground);
const Upkeep& upkeep_of(BulletTerrain& ground);

}  // namespace talus::internal
