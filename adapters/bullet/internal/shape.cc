#include "talus/adapters/bullet/internal/shape.h"

#include <algorithm>
#include <cstdint>

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/bounds_math.h"
#include "talus/core/voxel/internal/terrain_view.h"

namespace talus::internal {
namespace {

/// The two ids are the halves of one number: a direction, a half, and a cell's x, y and z.
constexpr int kIdBits = 31;
constexpr int kHalfWorld = 1 << (kMaxOctreeDepth - 1);
constexpr CellBox kAnyWorld = grow(CellBox{}, kHalfWorld);

}  // namespace

std::pair<int, int> BulletPart::ids() const {
  std::uint64_t bits = static_cast<std::uint64_t>(direction) << 1 | to_bits(half);
  for (int axis = 0; axis < 3; ++axis) {
    bits = bits << kMaxOctreeDepth | to_bits(cell[axis] + kHalfWorld);
  }
  return {static_cast<int>(bits >> kIdBits), static_cast<int>(bits & ((1U << kIdBits) - 1))};
}

BulletPart BulletPart::from_ids(int part, int triangle) {
  std::uint64_t bits = std::uint64_t{to_bits(part)} << kIdBits | to_bits(triangle);
  BulletPart named;
  for (int axis = 2; axis >= 0; --axis) {
    named.cell[axis] = static_cast<int>(bits & ((1U << kMaxOctreeDepth) - 1)) - kHalfWorld;
    bits >>= kMaxOctreeDepth;
  }
  named.half = static_cast<int>(bits & 1);
  named.direction = static_cast<FaceDirection>(std::min<std::uint64_t>(bits >> 1, 5));
  return named;
}

BulletShape::BulletShape(const VoxelTerrainCollider& terrain) : surface_(terrain, kAnyWorld) {
  m_shapeType = kType;
}

void BulletShape::refuse_to_move() {
  throw Error(
      "terrain cannot move: use it only through the static object that BulletTerrain makes");
}

void BulletShape::feed(const FaceHalves& wanted, btTriangleCallback& callback) const {
  for (const int half : {0, 1}) {
    if ((wanted.halves >> half & 1) == 0) continue;
    btVector3 vertices[3];
    std::ranges::transform(half_of(wanted.face, half).vertices, vertices, [&](const Cell& vertex) {
      return to_bullet(vector_cast<double>(vertex) * surface_.voxel_size());
    });
    const auto [part, triangle] = BulletPart{wanted.voxel, wanted.face.direction(), half}.ids();
    callback.processTriangle(vertices, part, triangle);
  }
}

void BulletShape::processAllTriangles(btTriangleCallback* callback, const btVector3& low,
                                      const btVector3& high) const {
  const auto march = [&](const Aabb& start, const Point& motion, const btScalar& limit) {
    // Bullet's own tests reach a little past a triangle's edges.
    const double padding = getMargin() + 0.01 * surface_.voxel_size();
    surface_.visit_along(grow(start, padding), motion, limit, [&](const Face& face, double) {
      feed({face}, *callback);
      return limit;
    });
  };
  if (const auto* ray = dynamic_cast<const btTriangleRaycastCallback*>(callback)) {
    const Point from = from_bullet(ray->m_from);
    march({from, from}, from_bullet(ray->m_to) - from, ray->m_hitFraction);
  } else if (const auto* sweep = dynamic_cast<const btTriangleConvexcastCallback*>(callback)) {
    const btVector3 from = sweep->m_triangleToWorld.invXform(sweep->m_convexShapeFrom.getOrigin());
    const btVector3 to = sweep->m_triangleToWorld.invXform(sweep->m_convexShapeTo.getOrigin());
    // The bounds are the shape's own, swept from one end to the other.
    btVector3 least = from;
    btVector3 most = from;
    least.setMin(to);
    most.setMax(to);
    march({from_bullet(low - least + from), from_bullet(high - most + from)},
          from_bullet(to - from), sweep->m_hitFraction);
  } else {
    surface_.visit_under({from_bullet(low), from_bullet(high)},
                         [&](const Face& face) { feed({face}, *callback); });
  }
}

void BulletShape::getAabb(const btTransform& placement, btVector3& low, btVector3& high) const {
  const Aabb cells = to_aabb(grow(join({}, view_of(surface_.terrain()).voxels.bounds), 1));
  btTransformAabb(to_bullet(cells.min * surface_.voxel_size()),
                  to_bullet(cells.max * surface_.voxel_size()), getMargin(), placement, low, high);
}

void BulletShape::setLocalScaling(const btVector3& scale) {
  if (from_bullet(scale) != from_bullet(unscaled_)) {
    throw Error("terrain cannot be scaled in Bullet: set ColliderOptions::world_size instead");
  }
}

void BulletShape::calculateLocalInertia(btScalar mass, btVector3& inertia) const {
  if (mass != 0) refuse_to_move();
  inertia.setZero();
}

}  // namespace talus::internal
