#include "talus/adapters/bullet/internal/shape.h"

#include <algorithm>
#include <cstdint>

#include "talus/adapters/bullet/internal/sweep.h"
#include "talus/adapters/internal/upkeep.h"
#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// The two ids are the halves of one number: a direction, a half, and a cell's x, y and z.
constexpr int kIdBits = 31;
constexpr int kHalfWorld = 1 << (kMaxOctreeDepth - 1);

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

BulletShape::BulletShape(const Surface& surface) : surface_(surface) { m_shapeType = kType; }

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

btVector3 BulletShape::allowed_part(const Face& face, btVector3 normal,
                                    const btVector3& point) const {
  constexpr double kOnEdge = 0.05;  // Voxels.
  for (int axis = 0; axis < 3; ++axis) {
    const bool positive = normal[axis] > 0;
    const FaceDirection lean = direction_of(axis, positive);
    const int edge = positive ? face.max[axis] : face.min[axis];
    const bool over_edge =
        face.is_convex(lean) && abs(point[axis] / surface_.voxel_size() - edge) <= kOnEdge;
    if (lean != face.direction() && !over_edge) normal[axis] = 0;
  }
  return normal;
}

void BulletShape::processAllTriangles(btTriangleCallback* callback, const btVector3& low,
                                      const btVector3& high) const {
  // Bullet's own tests reach a little past a triangle's edges.
  const double padding = 0.01 * surface_.voxel_size();
  if (auto* const ray = dynamic_cast<btTriangleRaycastCallback*>(callback)) {
    const Point from = from_bullet(ray->m_from);
    surface_.visit_along(grow({from, from}, padding), from_bullet(ray->m_to) - from,
                         ray->m_hitFraction, [&](const Face& face, double /*time*/) {
                           feed({face}, *ray);
                           return ray->m_hitFraction;
                         });
  } else if (auto* const sweep = dynamic_cast<btTriangleConvexcastCallback*>(callback)) {
    sweep_along(*this, padding, *sweep);
  } else {
    surface_.visit_under({from_bullet(low), from_bullet(high)},
                         [&](const Face& face) { feed({face}, *callback); });
  }
}

void BulletShape::getAabb(const btTransform& placement, btVector3& low, btVector3& high) const {
  const Aabb cells = to_aabb(grow(join({}, surface_.solid_bounds()), 1));
  btTransformAabb(to_bullet(cells.min * surface_.voxel_size()),
                  to_bullet(cells.max * surface_.voxel_size()), 0, placement, low, high);
}

void BulletShape::setLocalScaling(const btVector3& scale) {
  if (from_bullet(scale) != from_bullet(unscaled_)) {
    surface_.defer_error(
        "terrain cannot be scaled in Bullet: set ColliderOptions::voxel_size instead");
  }
}

void BulletShape::setMargin(btScalar margin) {
  if (margin != 0)
    surface_.defer_error("terrain takes no margin in Bullet: give the other shapes theirs");
}

void BulletShape::calculateLocalInertia(btScalar mass, btVector3& inertia) const {
  if (mass != 0) surface_.defer_error(kCannotMove);
  inertia.setZero();
}

}  // namespace talus::internal
