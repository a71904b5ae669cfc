// Jolt's convex shapes against the terrain. Jolt itself takes compounds and decorators apart.
#include <array>
#include <mutex>
#include <optional>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/CastConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CastSphereVsTriangles.h>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollideSphereVsTriangles.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include "talus/adapters/jolt/internal/edge_filter.h"
#include "talus/adapters/jolt/internal/shape.h"

namespace talus::internal {
namespace {

/// Calls `test(triangle, id)` for each triangle, until the collector has enough.
template <class Collector, class Test>
void feed(const JoltShape& terrain, const FaceHalves& wanted, const JPH::SubShapeIDCreator& parent,
          const Collector& collector, const Test& test) {
  for (const int half : {0, 1}) {
    if ((wanted.halves >> half & 1) == 0 || collector.ShouldEarlyOut()) continue;
    test(half_of(wanted.face, half),
         terrain.id_of(parent, {wanted.voxel, wanted.face.direction(), half}));
  }
}

/// Contacts between a convex shape and planes of the terrain. The shape's deepest point settles
/// each, with no search. It works in the terrain's scaled coordinates.
class PlaneContacts {
 public:
  struct Query {
    const JPH::ConvexShape& convex;
    JPH::Vec3 convex_scale;
    JPH::SubShapeID convex_id;
    const JoltShape& terrain;
    JPH::Vec3 scale;
    JPH::Mat44 placement;
    JPH::SubShapeIDCreator parent;
    /// From the shape's coordinates to the terrain's.
    JPH::Mat44 relative;
    const JPH::CollideShapeSettings& settings;
    JPH::CollideShapeCollector& collector;
    EdgeFilter& filter;
  };

  explicit PlaneContacts(const Query& query) : query_(query) {}

  /// Returns false, and does nothing, if the contact may be with one of the face's edges.
  bool collide(const FaceHalves& wanted) {
    const Face& face = wanted.face;
    const int axis = axis_of(face.direction());
    const auto [low, corner, high] = query_.terrain.local_vertices(half_of(face, 0));
    const JPH::Vec3 normal = normal_of(face.direction());
    const JPH::Vec3 on_plane = low * query_.scale;
    if ((query_.relative.GetTranslation() - on_plane).Dot(normal) < 0) {
      return query_.settings.mBackFaceMode == JPH::EBackFaceMode::IgnoreBackFaces;
    }
    const JPH::Vec3 deepest = deepest_point(normal);
    const float depth = (on_plane - deepest).Dot(normal);
    if (!wanted.is_plane) {
      JPH::Vec3 beneath = deepest / query_.scale;
      beneath.SetComponent(axis, low[axis]);
      // Past the convex radius, sideways over an edge may be the shorter way out.
      if (depth > support_->GetConvexRadius() || !JPH::AABox(low, high).Contains(beneath))
        return false;
    }
    if (depth < -query_.settings.mMaxSeparationDistance) return true;

    JPH::CollideShapeResult hit = hit_at(deepest, normal, depth, {wanted.voxel, face.direction()});
    if (query_.settings.mCollectFacesMode == JPH::ECollectFacesMode::CollectFaces) {
      query_.convex.GetSupportingFace({}, query_.relative.Multiply3x3Transposed(normal),
                                      query_.convex_scale, query_.placement * query_.relative,
                                      hit.mShape1Face);
      query_.terrain.add_corners(face, query_.scale, query_.placement, hit.mShape2Face);
    }
    report(hit);
    query_.filter.add_support(face, depth);
    return true;
  }

  /// No face is in front of a shape whose centre is in solid, so it would fall for ever. This gives
  /// it one contact instead, which pushes it out the shortest way.
  void push_out() {
    // It alone among Jolt's convex shapes need not hold its own origin.
    if (query_.convex.GetSubType() == JPH::EShapeSubType::Triangle) return;
    const JoltShape& terrain = query_.terrain;
    Point point = terrain.to_world(query_.relative.GetTranslation() / query_.scale);
    const std::optional<WayOut> way = terrain.surface().way_out(point);
    if (!way) return;
    point[axis_of(way->direction)] = way->surface;
    const JPH::Vec3 normal = normal_of(way->direction);
    const JPH::Vec3 deepest = deepest_point(normal);
    const float depth = (terrain.to_local(point) * query_.scale - deepest).Dot(normal);
    report(hit_at(deepest, normal, depth, {way->cell, way->direction}));
  }

 private:
  JPH::Vec3 normal_of(FaceDirection direction) const {
    return jolt_normal(direction) * query_.scale.GetSign();
  }

  JPH::Vec3 deepest_point(JPH::Vec3Arg normal) {
    if (support_ == nullptr) {
      support_ = query_.convex.GetSupportFunction(
          JPH::ConvexShape::ESupportMode::ExcludeConvexRadius, buffer_, query_.convex_scale);
    }
    const JPH::Vec3 on_core = support_->GetSupport(query_.relative.Multiply3x3Transposed(-normal));
    return query_.relative * on_core - normal * support_->GetConvexRadius();
  }

  JPH::CollideShapeResult hit_at(JPH::Vec3Arg deepest, JPH::Vec3Arg normal, float depth,
                                 const JoltShape::Part& part) const {
    return {query_.placement * deepest,
            query_.placement * (deepest + normal * depth),
            query_.placement.Multiply3x3(-normal),
            depth,
            query_.convex_id,
            query_.terrain.id_of(query_.parent, part),
            JPH::TransformedShape::sGetBodyID(query_.collector.GetContext())};
  }

  void report(const JPH::CollideShapeResult& hit) const {
    if (-hit.mPenetrationDepth < query_.collector.GetEarlyOutFraction())
      query_.collector.AddHit(hit);
  }

  Query query_;
  JPH::ConvexShape::SupportBuffer buffer_;
  const JPH::ConvexShape::Support* support_ = nullptr;
};

template <class Convex, class Collider>
void collide(const JPH::Shape* first, const JPH::Shape* second, JPH::Vec3Arg convex_scale,
             JPH::Vec3Arg scale, JPH::Mat44Arg convex_placement, JPH::Mat44Arg placement,
             const JPH::SubShapeIDCreator& convex_id, const JPH::SubShapeIDCreator& parent,
             const JPH::CollideShapeSettings& settings, JPH::CollideShapeCollector& collector,
             const JPH::ShapeFilter& /*filter*/) {
  const auto& convex = *static_cast<const Convex*>(first);
  const auto& terrain = *static_cast<const JoltShape*>(second);
  const JPH::Mat44 relative = placement.InversedRotationTranslation() * convex_placement;
  const JPH::AABox bounds = convex.GetWorldSpaceBounds(relative, convex_scale);
  const auto grown = [&](JPH::Vec3Arg length) {
    const JPH::AABox box(bounds.mMin - length, bounds.mMax + length);
    return terrain.to_world(box.Scaled(scale.Reciprocal()));
  };
  const Aabb box = grown(JPH::Vec3::sReplicate(settings.mMaxSeparationDistance));
  const bool round = convex.GetSubType() == JPH::EShapeSubType::Sphere ||
                     convex.GetSubType() == JPH::EShapeSubType::Capsule;
  const Aabb core = round ? grown(-convex_scale.Abs() * convex.GetInnerRadius()) : box;

  EdgeFilter filter(terrain, scale, placement, relative.GetTranslation(), settings, collector);
  PlaneContacts planes({convex, convex_scale, convex_id.GetID(), terrain, scale, placement, parent,
                        relative, settings, collector, filter});
  const auto collide_with = [&](const FaceHalves& wanted) {
    if (planes.collide(wanted)) return;
    Collider edges(&convex, convex_scale, scale, convex_placement, placement, convex_id.GetID(),
                   settings, filter);
    feed(terrain, wanted, parent, collector,
         [&](const FaceHalf& triangle, const JPH::SubShapeID& id) {
           constexpr JPH::uint8 kEveryEdge = 0b111;
           const auto [a, b, c] = terrain.local_vertices(triangle);
           filter.set_triangle(wanted.face, triangle);
           edges.Collide(a, b, c, kEveryEdge, id);
         });
  };
  if (!terrain.surface().visit_near_contact(box, core, collide_with)) return;
  filter.finish();
  planes.push_out();
}

/// Jolt has this setting after 5.5.
float extra_convex_radius(const auto& settings) {
  if constexpr (requires { settings.mExtraConvexRadius; }) return settings.mExtraConvexRadius;
  return 0;
}

template <class Caster>
void cast(const JPH::ShapeCast& moving, const JPH::ShapeCastSettings& settings,
          const JPH::Shape* shape, JPH::Vec3Arg scale, const JPH::ShapeFilter& /*filter*/,
          JPH::Mat44Arg placement, const JPH::SubShapeIDCreator& convex_id,
          const JPH::SubShapeIDCreator& parent, JPH::CastShapeCollector& collector) {
  const auto& terrain = *static_cast<const JoltShape*>(shape);
  JPH::AABox bounds = moving.mShapeWorldBounds;
  bounds.ExpandBy(
      JPH::Vec3::sReplicate(settings.mCollisionTolerance + extra_convex_radius(settings)));

  Caster caster(moving, settings, scale, placement, convex_id, collector);
  const auto cast_against = [&](const Face& face, double /*time*/) {
    feed(terrain, {face}, parent, collector,
         [&](const FaceHalf& triangle, const JPH::SubShapeID& id) {
           const auto [a, b, c] = terrain.local_vertices(triangle);
           caster.Cast(a, b, c, triangle.convex_edges, id);
         });
    return collector.GetEarlyOutFraction();
  };
  terrain.surface().visit_along(terrain.to_world(bounds.Scaled(scale.Reciprocal())),
                                from_jolt(moving.mDirection / scale),
                                collector.GetEarlyOutFraction(), cast_against);
}

void write_tables(JPH::EShapeSubType sub_type) {
  using Dispatch = JPH::CollisionDispatch;
  for (const JPH::EShapeSubType convex : JPH::sConvexSubShapeTypes) {
    const bool round = convex == JPH::EShapeSubType::Sphere;
    Dispatch::sRegisterCollideShape(convex, sub_type,
                                    round
                                        ? collide<JPH::SphereShape, JPH::CollideSphereVsTriangles>
                                        : collide<JPH::ConvexShape, JPH::CollideConvexVsTriangles>);
    Dispatch::sRegisterCastShape(
        convex, sub_type,
        round ? cast<JPH::CastSphereVsTriangles> : cast<JPH::CastConvexVsTriangles>);
    Dispatch::sRegisterCollideShape(sub_type, convex, Dispatch::sReversedCollideShape);
    Dispatch::sRegisterCastShape(sub_type, convex, Dispatch::sReversedCastShape);
  }
}

}  // namespace

void JoltShape::register_pairs(JPH::EShapeSubType sub_type) {
  // `RegisterTypes` fills only the entries that are empty, so these outlast another call of it.
  static std::array<std::once_flag, JPH::NumSubShapeTypes> written;
  std::call_once(written[static_cast<std::size_t>(sub_type)], write_tables, sub_type);
}

}  // namespace talus::internal
