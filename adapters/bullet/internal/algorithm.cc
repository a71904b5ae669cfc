// Bullet's convex shapes against the terrain. Bullet itself takes compounds apart.
//
// Bullet collides each triangle alone, so an edge that is only a seam would push sideways, and its
// own cure works only for its own meshes. This algorithm vets each contact before Bullet sees it.
#include <new>
#include <optional>

#include <BulletCollision/CollisionDispatch/btConvexConcaveCollisionAlgorithm.h>

#include "talus/adapters/bullet/internal/shape.h"
#include "talus/core/voxel/internal/bounds_math.h"

namespace talus::internal {
namespace {

btVector3 normal_of(FaceDirection direction) {
  btVector3 normal(0, 0, 0);
  normal[axis_of(direction)] = static_cast<btScalar>(sign_of(direction));
  return normal;
}

/// Takes the contacts of one face's triangles, and passes on those that the real surface has.
class SeamFilter final : public btManifoldResult {
 public:
  SeamFilter(btManifoldResult& out, const btCollisionObjectWrapper& terrain, double voxel_size)
      : btManifoldResult(out.getBody0Wrap(), out.getBody1Wrap()),
        out_(out),
        placement_(terrain.getWorldTransform()),
        terrain_is_first_(out.getBody0Internal() == terrain.getCollisionObject()),
        voxel_size_(voxel_size) {
    m_manifoldPtr = out.getPersistentManifold();
    // Bullet would look only within the shape's bounds, and drop a body that rests just above.
    m_closestPointDistanceThreshold =
        btMax(out.m_closestPointDistanceThreshold, m_manifoldPtr->getContactBreakingThreshold());
  }

  void set_face(const Face& face) {
    face_ = face;
    is_pressed_flat_ = false;
  }

  /// `normal` and `point` are the triangle's, and `distance` is negative in overlap.
  void addContactPoint(const btVector3& normal, const btVector3& point,
                       btScalar distance) override {
    // Bullet's normals stray by up to this much on a flat face.
    constexpr btScalar kNoise = 0.004F;
    const btVector3 found = normal * placement_.getBasis();
    const btVector3 allowed = allowed_part(found, placement_.invXform(point));
    const btVector3 flat = placement_.getBasis() * normal_of(face_.direction());
    if ((found - allowed).length2() <= kNoise * kNoise) {
      report(placement_.getBasis() * allowed.normalized(), point, distance);
      is_pressed_flat_ = is_pressed_flat_ || normal.dot(flat) > 1 - kNoise;
    } else if (const btScalar height = distance * normal.dot(flat);
               distance < 0 && height < -gContactBreakingThreshold) {
      // The next face has the true contact. A deep one counts here too, straight out of this face.
      report(flat, point + normal * distance - flat * height, height);
    }
  }

  /// Bullet finds one point a triangle each step, and forgets those that slide. A sliding crate
  /// would rock on that one, so a shape that lies on the face also gets its corners there.
  void add_corners(const btPolyhedralConvexShape& shape, const btTransform& relative) {
    if (!is_pressed_flat_) return;
    const int axis = axis_of(face_.direction());
    const btVector3 flat = normal_of(face_.direction());
    const btVector3 low = to_bullet(vector_cast<double>(face_.min) * voxel_size_);
    const btVector3 high = to_bullet(vector_cast<double>(face_.max) * voxel_size_);
    // A box's vertices include its margin, and those of other shapes do not.
    const btScalar margin = shape.getShapeType() == BOX_SHAPE_PROXYTYPE ? 0 : shape.getMargin();
    for (int i = 0; i < shape.getNumVertices(); ++i) {
      btVector3 point;
      shape.getVertex(i, point);
      point = relative(point);
      const btScalar height = (point - low).dot(flat) - margin;
      point[axis] = low[axis];
      if (TestPointAgainstAabb2(low, high, point)) {
        report(placement_.getBasis() * flat, placement_(point), height);
      }
    }
  }

  void report(const btVector3& normal, const btVector3& point, btScalar distance) {
    if (distance > m_closestPointDistanceThreshold) return;
    if (terrain_is_first_) {
      out_.setShapeIdentifiersA(m_partId0, m_index0);
    } else {
      out_.setShapeIdentifiersB(m_partId1, m_index1);
    }
    out_.addContactPoint(normal, point, distance);
  }

 private:
  /// A normal may lean only over a convex edge, and only from a point that is on it.
  btVector3 allowed_part(btVector3 normal, const btVector3& point) const {
    constexpr double kOnEdge = 0.05;  // Voxels.
    for (int axis = 0; axis < 3; ++axis) {
      const bool positive = normal[axis] > 0;
      const FaceDirection lean = direction_of(axis, positive);
      const int edge = positive ? face_.max[axis] : face_.min[axis];
      const bool over_edge =
          face_.is_convex(lean) && abs(point[axis] / voxel_size_ - edge) <= kOnEdge;
      if (lean != face_.direction() && !over_edge) normal[axis] = 0;
    }
    return normal;
  }

  btManifoldResult& out_;
  const btTransform& placement_;
  bool terrain_is_first_;
  double voxel_size_;
  Face face_;
  bool is_pressed_flat_ = false;
};

/// No triangle is in front of a shape whose centre is in solid, so it would fall for ever. This
/// gives it one contact instead, which pushes it out the shortest way.
void push_out(const btConvexShape& convex, const btTransform& relative, const Surface& surface,
              const btTransform& placement, SeamFilter& result) {
  const Point centre = from_bullet(relative.getOrigin());
  const std::optional<Cell> cell = surface.solid_cell_at(centre);
  if (!cell) return;
  const WayOut way = surface.way_out(centre);
  const int axis = axis_of(way.direction);
  const btVector3 normal = normal_of(way.direction);
  btVector3 point = relative(convex.localGetSupportingVertex(-normal * relative.getBasis()));
  const auto depth = static_cast<btScalar>((way.surface - point[axis]) * sign_of(way.direction));
  point += normal * depth;
  const auto [part, triangle] = BulletPart{*cell, way.direction}.ids();
  result.setShapeIdentifiersA(part, triangle);
  result.setShapeIdentifiersB(part, triangle);
  result.report(placement.getBasis() * normal, placement(point), -depth);
}

class TerrainAlgorithm final : public btActivatingCollisionAlgorithm {
 public:
  TerrainAlgorithm(const btCollisionAlgorithmConstructionInfo& info,
                   const btCollisionObjectWrapper* first, const btCollisionObjectWrapper* second)
      : btActivatingCollisionAlgorithm(info, first, second),
        triangles_(info.m_dispatcher1, first, second, is_terrain(*first)) {}

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& info,
                        btManifoldResult* out) override {
    const btCollisionObjectWrapper& ground = is_terrain(*first) ? *first : *second;
    const btCollisionObjectWrapper& body = is_terrain(*first) ? *second : *first;
    const auto& terrain = *static_cast<const BulletShape*>(ground.getCollisionShape());
    const auto& convex = *static_cast<const btConvexShape*>(body.getCollisionShape());
    const Surface& surface = terrain.surface();
    const btTransform relative = ground.getWorldTransform().inverseTimes(body.getWorldTransform());

    triangles_.m_manifoldPtr->setBodies(body.getCollisionObject(), ground.getCollisionObject());
    out->setPersistentManifold(triangles_.m_manifoldPtr);
    SeamFilter result(*out, ground, surface.voxel_size());
    triangles_.setTimeStepAndCounters(terrain.getMargin(), info, &body, &ground, &result);
    const Aabb box = {from_bullet(triangles_.getAabbMin()), from_bullet(triangles_.getAabbMax())};
    // The margin of these two is their radius.
    const bool round = convex.getShapeType() == SPHERE_SHAPE_PROXYTYPE ||
                       convex.getShapeType() == CAPSULE_SHAPE_PROXYTYPE;
    const Aabb core =
        round ? grow(box, -convex.getMargin() - result.m_closestPointDistanceThreshold) : box;
    const bool near_solid = surface.visit_pressed(box, core, [&](const FaceHalves& wanted) {
      const Face& face = wanted.face;
      const int axis = axis_of(face.direction());
      const double height = relative.getOrigin()[axis] - face.min[axis] * surface.voxel_size();
      if (height * sign_of(face.direction()) < 0) return;
      result.set_face(face);
      terrain.feed(wanted, triangles_);
      if (convex.isPolyhedral()) {
        result.add_corners(static_cast<const btPolyhedralConvexShape&>(convex), relative);
      }
    });
    if (near_solid) push_out(convex, relative, surface, ground.getWorldTransform(), result);
    out->refreshContactPoints();
    triangles_.clearWrapperData();
  }

  /// Bullet's dynamics worlds never ask: they find impacts with sweeps.
  btScalar calculateTimeOfImpact(btCollisionObject*, btCollisionObject*, const btDispatcherInfo&,
                                 btManifoldResult*) override {
    return 1;
  }

  void getAllContactManifolds(btManifoldArray& manifolds) override {
    manifolds.push_back(triangles_.m_manifoldPtr);
  }

 private:
  static bool is_terrain(const btCollisionObjectWrapper& object) {
    return object.getCollisionShape()->getShapeType() == BulletShape::kType;
  }

  btConvexTriangleCallback triangles_;
};

static_assert(sizeof(TerrainAlgorithm) <= sizeof(btConvexConcaveCollisionAlgorithm),
              "Bullet's pool has room only for its own algorithms");

struct Factory : btCollisionAlgorithmCreateFunc {
  btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                 const btCollisionObjectWrapper* first,
                                                 const btCollisionObjectWrapper* second) override {
    void* const memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(TerrainAlgorithm));
    return new (memory) TerrainAlgorithm(info, first, second);
  }
};

}  // namespace

void register_terrain_algorithm(btCollisionDispatcher& dispatcher) {
  static Factory factory;
  for (int convex = 0; btBroadphaseProxy::isConvex(convex); ++convex) {
    dispatcher.registerCollisionCreateFunc(convex, BulletShape::kType, &factory);
    dispatcher.registerCollisionCreateFunc(BulletShape::kType, convex, &factory);
    dispatcher.registerClosestPointsCreateFunc(convex, BulletShape::kType, &factory);
    dispatcher.registerClosestPointsCreateFunc(BulletShape::kType, convex, &factory);
  }
}

}  // namespace talus::internal
