#pragma once

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include "talus/adapters/bullet/internal/shape.h"

namespace talus::internal {

/// Sweeps against the triangles within `padding` of the path, in world units, and reports the hits
/// that the real surface has: none on a seam that the shape only slides over.
void sweep_along(const BulletShape& terrain, double padding, btTriangleConvexcastCallback& sweep);

}  // namespace talus::internal
