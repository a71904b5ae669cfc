#include "talus/bench/peers/bullet.h"

#include <btBulletCollisionCommon.h>

#include "talus/bench/peers/bullet_vector.h"

namespace talus::bench {
namespace {

std::unique_ptr<btConvexShape> to_bullet(const Shape& shape) {
  if (shape.radius == 0) {
    auto box = std::make_unique<btBoxShape>(wide(shape.half_extents));
    box->setMargin(0);  // A margin would round the corners.
    return box;
  }
  if (shape.half_extents.y == 0) return std::make_unique<btSphereShape>(shape.radius);
  return std::make_unique<btCapsuleShape>(shape.radius, 2 * shape.half_extents.y);
}

}  // namespace

struct BulletMesh::State {
  btTriangleMesh triangles{true, false};
  std::unique_ptr<btBvhTriangleMeshShape> shape;
  btCollisionObject object;
};

BulletMesh::BulletMesh(const Mesh& mesh) : state_(std::make_unique<State>()) {
  for (const Quad& quad : mesh) {
    state_->triangles.addTriangle(wide(quad[0]), wide(quad[1]), wide(quad[2]));
    state_->triangles.addTriangle(wide(quad[0]), wide(quad[2]), wide(quad[3]));
  }
  // The quantized tree is the smaller, but indexes only 2^21 triangles.
  const bool quantized = 2 * mesh.size() < (1U << 21);
  state_->shape = std::make_unique<btBvhTriangleMeshShape>(&state_->triangles, quantized);
  state_->object.setCollisionShape(state_->shape.get());
}

BulletMesh::~BulletMesh() = default;

btCollisionObject& BulletMesh::object() { return state_->object; }

PeerHit BulletMesh::cast_ray(const PeerPath& ray) const {
  const Vec3 to = ray.from + ray.motion;
  btCollisionWorld::ClosestRayResultCallback closest(wide(ray.from), wide(to));
  btCollisionWorld::rayTestSingle(at(ray.from), at(to), &state_->object, state_->shape.get(),
                                  btTransform::getIdentity(), closest);
  if (!closest.hasHit()) return {};
  return {true, static_cast<float>(closest.m_closestHitFraction), narrow(closest.m_hitPointWorld),
          narrow(closest.m_hitNormalWorld)};
}

void BulletMesh::cast_shapes(const Shape& shape, std::span<const PeerPath> paths,
                             std::span<PeerHit> hits) const {
  const std::unique_ptr<btConvexShape> moving = to_bullet(shape);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Vec3 to = paths[i].from + paths[i].motion;
    btCollisionWorld::ClosestConvexResultCallback closest(wide(paths[i].from), wide(to));
    btCollisionWorld::objectQuerySingle(moving.get(), at(paths[i].from), at(to), &state_->object,
                                        state_->shape.get(), btTransform::getIdentity(), closest,
                                        0);
    hits[i] = closest.hasHit()
                  ? PeerHit{true, static_cast<float>(closest.m_closestHitFraction),
                            narrow(closest.m_hitPointWorld), narrow(closest.m_hitNormalWorld)}
                  : PeerHit{};
  }
}

}  // namespace talus::bench
