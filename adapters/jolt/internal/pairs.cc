// Jolt's convex shapes against the terrain. Jolt itself takes compounds and decorators apart.
#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/CastConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CastSphereVsTriangles.h>
#include <Jolt/Physics/Collision/CollideConvexVsTriangles.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollideSphereVsTriangles.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include "talus/adapters/jolt/internal/shape.h"

namespace talus::internal {
namespace {

/// Calls `test(a, b, c, active_edges, id)` for each triangle, until the collector has enough.
template <class Collector, class Test>
void feed(const JoltShape& terrain, const FaceHalves& wanted, const JPH::SubShapeIDCreator& parent,
          const Collector& collector, const Test& test) {
  for (const int half : {0, 1}) {
    if ((wanted.halves >> half & 1) == 0 || collector.ShouldEarlyOut()) continue;
    const FaceHalf triangle = half_of(wanted.face, half);
    const auto [a, b, c] = terrain.local_vertices(triangle);
    test(a, b, c, triangle.convex_edges,
         terrain.id_of(parent, {wanted.voxel, wanted.face.direction(), half}));
  }
}

/// No triangle is in front of a shape whose centre is in solid, so it would fall for ever. This
/// gives it one contact instead, which pushes it out the shortest way.
void push_out(const JPH::ConvexShape& convex, JPH::Vec3Arg convex_scale, JPH::Mat44Arg relative,
              const JoltShape& terrain, JPH::Vec3Arg scale, JPH::Mat44Arg placement,
              const JPH::SubShapeID& convex_id, const JPH::SubShapeIDCreator& parent,
              JPH::CollideShapeCollector& collector) {
  const Point centre = terrain.to_world(relative.GetTranslation() / scale);
  const std::optional<Cell> cell = terrain.surface().solid_cell_at(centre);
  if (!cell) return;
  const WayOut way = terrain.surface().way_out(centre);
  Point exit = centre;
  exit[axis_of(way.direction)] = way.surface;

  const JPH::Vec3 normal = jolt_normal(way.direction) * scale.GetSign();
  JPH::ConvexShape::SupportBuffer buffer;
  const JPH::ConvexShape::Support& support = *convex.GetSupportFunction(
      JPH::ConvexShape::ESupportMode::IncludeConvexRadius, buffer, convex_scale);
  const JPH::Vec3 deepest = relative * support.GetSupport(relative.Multiply3x3Transposed(-normal));
  const float depth = (terrain.to_local(exit) * scale - deepest).Dot(normal);
  if (-depth >= collector.GetEarlyOutFraction()) return;
  collector.AddHit({placement * deepest, placement * (deepest + normal * depth),
                    placement.Multiply3x3(-normal), depth, convex_id,
                    terrain.id_of(parent, {*cell, way.direction}),
                    JPH::TransformedShape::sGetBodyID(collector.GetContext())});
}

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

  Collider collider(&convex, convex_scale, scale, convex_placement, placement, convex_id.GetID(),
                    settings, collector);
  terrain.surface().visit_pressed(box, core, [&](const FaceHalves& wanted) {
    feed(terrain, wanted, parent, collector,
         [&](const auto&... triangle) { collider.Collide(triangle...); });
  });
  push_out(convex, convex_scale, relative, terrain, scale, placement, convex_id.GetID(), parent,
           collector);
}

template <class Caster>
void cast(const JPH::ShapeCast& moving, const JPH::ShapeCastSettings& settings,
          const JPH::Shape* shape, JPH::Vec3Arg scale, const JPH::ShapeFilter& /*filter*/,
          JPH::Mat44Arg placement, const JPH::SubShapeIDCreator& convex_id,
          const JPH::SubShapeIDCreator& parent, JPH::CastShapeCollector& collector) {
  const auto& terrain = *static_cast<const JoltShape*>(shape);
  JPH::AABox bounds = moving.mShapeWorldBounds;
  bounds.ExpandBy(JPH::Vec3::sReplicate(settings.mCollisionTolerance));

  Caster caster(moving, settings, scale, placement, convex_id, collector);
  const auto cast_against = [&](const Face& face, double /*time*/) {
    feed(terrain, {face}, parent, collector,
         [&](const auto&... triangle) { caster.Cast(triangle...); });
    return collector.GetEarlyOutFraction();
  };
  terrain.surface().visit_along(terrain.to_world(bounds.Scaled(scale.Reciprocal())),
                                from_jolt(moving.mDirection / scale),
                                collector.GetEarlyOutFraction(), cast_against);
}

}  // namespace

void JoltShape::register_pairs(JPH::EShapeSubType sub_type) {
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

}  // namespace talus::internal
