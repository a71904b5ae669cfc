// Bullet's convex shapes against the terrain. Bullet itself takes compounds apart.
//
// Bullet collides each triangle alone, so an edge that is only a seam would push sideways, and its
// own cure works only for its own meshes. This algorithm vets each contact before Bullet sees it.
#include <optional>

#include "talus/adapters/bullet/internal/shape.h"
#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// A point well inside a shape, in its own coordinates. The origin of a hull may be anywhere.
btVector3 centre_of(const btConvexShape& convex) {
  btVector3 sum(0, 0, 0);
  switch (convex.getShapeType()) {
    case BOX_SHAPE_PROXYTYPE:
    case SPHERE_SHAPE_PROXYTYPE:
    case CAPSULE_SHAPE_PROXYTYPE:
    case CYLINDER_SHAPE_PROXYTYPE:
      return sum;
    default:
      break;
  }
  for (int corner = 0; corner < 8; ++corner) {
    const auto sign = [&](int bit) -> btScalar { return (corner & bit) != 0 ? 1 : -1; };
    sum += convex.localGetSupportingVertex({sign(1), sign(2), sign(4)});
  }
  return sum / 8;
}

/// Takes the contacts of one face's triangles, and passes on those that the real surface has.
class SeamFilter final : public btManifoldResult {
 public:
  SeamFilter(btManifoldResult& out, const btCollisionObjectWrapper& ground)
      : btManifoldResult(out.getBody0Wrap(), out.getBody1Wrap()),
        out_(out),
        terrain_(*static_cast<const BulletShape*>(ground.getCollisionShape())),
        placement_(ground.getWorldTransform()),
        terrain_is_first_(out.getBody0Internal() == ground.getCollisionObject()) {
    m_manifoldPtr = out.getPersistentManifold();
    // Bullet would look only within the shape's bounds, and drop a body that rests just above.
    m_closestPointDistanceThreshold =
        btMax(out.m_closestPointDistanceThreshold, m_manifoldPtr->getContactBreakingThreshold());
  }

  void set_face(const Face& face) {
    face_ = face;
    low_ = to_bullet(vector_cast<double>(face.min) * terrain_.surface().voxel_size());
    high_ = to_bullet(vector_cast<double>(face.max) * terrain_.surface().voxel_size());
    is_pressed_flat_ = false;
  }

  /// `normal` and `point` are the triangle's, and `distance` is negative in overlap.
  void addContactPoint(const btVector3& normal, const btVector3& point,
                       btScalar distance) override {
    // Bullet's normals stray by up to this much on a flat face.
    constexpr btScalar kNoise = 0.004F;
    const btVector3 found = normal * placement_.getBasis();
    const btVector3 allowed = terrain_.allowed_part(face_, found, placement_.invXform(point));
    const btVector3 flat = placement_.getBasis() * bullet_normal(face_.direction());
    if ((found - allowed).length2() <= kNoise * kNoise) {
      report(placement_.getBasis() * allowed.normalized(), point, distance);
      is_pressed_flat_ = is_pressed_flat_ || normal.dot(flat) > 1 - kNoise;
    } else if (const btScalar height = distance * normal.dot(flat);
               distance < 0 && height < -gContactBreakingThreshold) {
      // The next face has the true contact. A deep one counts here too, straight out of this face.
      report(flat, point + normal * distance - flat * height, height);
    }
  }

  /// A shape's deepest point settles its contact with a face, with no search, unless that may be
  /// with one of the face's edges. Returns false if so.
  bool collide_with_plane(const btConvexShape& convex, const btTransform& relative,
                          const FaceHalves& wanted) {
    const btVector3 flat = bullet_normal(face_.direction());
    const btVector3 deepest =
        relative(convex.localGetSupportingVertex(-flat * relative.getBasis()));
    const btScalar height = (deepest - low_).dot(flat);
    if (height > m_closestPointDistanceThreshold) return true;
    // Deeper than the margin, sideways over an edge may be the shorter way out.
    if (!wanted.is_plane && (height < -convex.getMargin() || !is_over_face(deepest))) return false;
    name(BulletPart{wanted.voxel, face_.direction()});
    report_over_face(deepest, 0);
    is_pressed_flat_ = true;
    return true;
  }

  /// Bullet finds one point a triangle each step, and forgets those that slide. A sliding crate
  /// would rock on that one, so a shape that lies on the face also gets its corners there.
  void add_corners(const btPolyhedralConvexShape& shape, const btTransform& relative) {
    if (!is_pressed_flat_) return;
    // A box's vertices include its margin, and those of other shapes do not.
    const btScalar margin = shape.getShapeType() == BOX_SHAPE_PROXYTYPE ? 0 : shape.getMargin();
    for (int i = 0; i < shape.getNumVertices(); ++i) {
      btVector3 point;
      shape.getVertex(i, point);
      point = relative(point);
      if (is_over_face(point)) report_over_face(point, margin);
    }
  }

  void name(const BulletPart& part) {
    const auto [high, low] = part.ids();
    setShapeIdentifiersA(high, low);
    setShapeIdentifiersB(high, low);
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
  btVector3 on_plane(btVector3 point) const {
    const int axis = axis_of(face_.direction());
    point[axis] = low_[axis];
    return point;
  }

  bool is_over_face(const btVector3& point) const {
    return TestPointAgainstAabb2(low_, high_, on_plane(point));
  }

  void report_over_face(const btVector3& point, btScalar margin) {
    const btVector3 flat = bullet_normal(face_.direction());
    const btScalar height = (point - low_).dot(flat) - margin;
    if (height <= m_closestPointDistanceThreshold)
      report(placement_.getBasis() * flat, placement_(on_plane(point)), height);
  }

  btManifoldResult& out_;
  const BulletShape& terrain_;
  const btTransform& placement_;
  bool terrain_is_first_;
  Face face_;
  btVector3 low_;
  btVector3 high_;
  bool is_pressed_flat_ = false;
};

/// No triangle is in front of a shape whose centre is in solid, so it would fall for ever. This
/// gives it one contact instead, which pushes it out the shortest way.
void push_out(const btConvexShape& convex, const btTransform& relative, const WayOut& way,
              const btTransform& placement, SeamFilter& result) {
  const int axis = axis_of(way.direction);
  const btVector3 normal = bullet_normal(way.direction);
  btVector3 point = relative(convex.localGetSupportingVertex(-normal * relative.getBasis()));
  const auto depth = static_cast<btScalar>((way.surface - point[axis]) * sign_of(way.direction));
  point += normal * depth;
  result.name({way.cell, way.direction});
  result.report(placement.getBasis() * normal, placement(point), -depth);
}

class ConvexAlgorithm final : public btActivatingCollisionAlgorithm {
 public:
  ConvexAlgorithm(const btCollisionAlgorithmConstructionInfo& info,
                  const btCollisionObjectWrapper* first, const btCollisionObjectWrapper* second)
      : btActivatingCollisionAlgorithm(info, first, second),
        triangles_(info.m_dispatcher1, first, second, BulletShape::is_terrain(*first)) {}

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& info,
                        btManifoldResult* out) override {
    const btCollisionObjectWrapper& ground = BulletShape::is_terrain(*first) ? *first : *second;
    const btCollisionObjectWrapper& body = BulletShape::is_terrain(*first) ? *second : *first;
    const auto& terrain = *static_cast<const BulletShape*>(ground.getCollisionShape());
    const auto& convex = *static_cast<const btConvexShape*>(body.getCollisionShape());
    const Surface& surface = terrain.surface();
    const btTransform relative = ground.getWorldTransform().inverseTimes(body.getWorldTransform());

    triangles_.m_manifoldPtr->setBodies(body.getCollisionObject(), ground.getCollisionObject());
    out->setPersistentManifold(triangles_.m_manifoldPtr);
    SeamFilter result(*out, ground);
    triangles_.setTimeStepAndCounters(0, info, &body, &ground, &result);
    const Aabb box = {from_bullet(triangles_.getAabbMin()), from_bullet(triangles_.getAabbMax())};
    // The margin of these two is their radius.
    const bool round = convex.getShapeType() == SPHERE_SHAPE_PROXYTYPE ||
                       convex.getShapeType() == CAPSULE_SHAPE_PROXYTYPE;
    const Aabb core =
        round ? grow(box, -convex.getMargin() - result.m_closestPointDistanceThreshold) : box;
    const Point centre = from_bullet(relative(centre_of(convex)));
    const bool near_solid = surface.visit_near_contact(box, core, [&](const FaceHalves& wanted) {
      const Face& face = wanted.face;
      const int axis = axis_of(face.direction());
      const double height = centre[axis] - face.min[axis] * surface.voxel_size();
      if (height * sign_of(face.direction()) < 0) return;
      result.set_face(face);
      if (!result.collide_with_plane(convex, relative, wanted)) terrain.feed(wanted, triangles_);
      if (convex.isPolyhedral()) {
        result.add_corners(static_cast<const btPolyhedralConvexShape&>(convex), relative);
      }
    });
    if (const std::optional<WayOut> way = near_solid ? surface.way_out(centre) : std::nullopt) {
      push_out(convex, relative, *way, ground.getWorldTransform(), result);
    }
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
  btConvexTriangleCallback triangles_;
};

}  // namespace

void register_convex_algorithm(btCollisionDispatcher& dispatcher) {
  for (int convex = 0; btBroadphaseProxy::isConvex(convex); ++convex)
    register_pair<ConvexAlgorithm>(dispatcher, convex);
}

}  // namespace talus::internal
