#pragma once

#include <array>
#include <vector>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/PhysicsMaterial.h>
#include <Jolt/Physics/Collision/Shape/Shape.h>
#include <Jolt/Physics/Collision/Shape/SubShapeID.h>

#include "talus/adapters/internal/upkeep.h"
#include "talus/adapters/jolt/terrain.h"
#include "talus/core/voxel/internal/surface/surface.h"

namespace talus::internal {

inline JPH::Vec3 to_jolt(const Point& v) { return {to_float(v.x), to_float(v.y), to_float(v.z)}; }
inline Point from_jolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Aabb from_jolt(const JPH::AABox& box) { return {from_jolt(box.mMin), from_jolt(box.mMax)}; }

inline JPH::Vec3 jolt_normal(FaceDirection direction) {
  JPH::Vec3 normal = JPH::Vec3::sZero();
  normal.SetComponent(static_cast<JPH::uint>(axis_of(direction)), to_float(sign_of(direction)));
  return normal;
}

/// One window of the terrain. Its local coordinates are world units from the window's centre.
class JoltShape final : public JPH::Shape {
 public:
  /// What a sub-shape id names: a triangle, by one of its face's voxels. An edit elsewhere leaves
  /// it meaning the same, so Jolt may keep it from step to step.
  struct Part {
    Cell cell;
    FaceDirection direction = FaceDirection::kTop;
    int half = 0;
  };

  JoltShape(const Surface& surface, const JoltTerrainOptions& options);

  /// One window is centred on the origin, so that a small world is one body.
  static CellBox window_of(const Cell& cell, UpAxis up);

  /// Tells Jolt how each convex shape collides with this one, and is cast against it. Only the
  /// first call for a subtype writes to Jolt's tables, which other systems may be reading.
  static void register_pairs(JPH::EShapeSubType sub_type);

  const Surface& surface() const { return surface_; }
  JPH::RVec3 position() const;

  /// Between local coordinates and those of `surface`.
  Point to_world(JPH::Vec3Arg local) const { return origin_ + from_jolt(local); }
  Aabb to_world(const JPH::AABox& local) const {
    return {to_world(local.mMin), to_world(local.mMax)};
  }
  JPH::Vec3 to_local(const Point& world) const { return to_jolt(world - origin_); }
  std::array<JPH::Vec3, 3> local_vertices(const FaceHalf& half) const;

  /// Appends a face's four corners, counter-clockwise seen from outside even if `scale` mirrors.
  void add_corners(const Face& face, JPH::Vec3Arg scale, JPH::Mat44Arg transform,
                   SupportingFace& corners) const;

  JPH::SubShapeID id_of(const JPH::SubShapeIDCreator& parent, const Part& part) const;
  Part part_of(const JPH::SubShapeID& id) const;

  bool MustBeStatic() const override { return true; }
  JPH::AABox GetLocalBounds() const override;
  JPH::uint GetSubShapeIDBitsRecursive() const override { return JPH::SubShapeID::MaxBits; }
  float GetInnerRadius() const override { return 0; }
  float GetVolume() const override { return 0; }
  Stats GetStats() const override { return {sizeof *this, 0}; }

  // Terrain refuses these three. Jolt may hold a lock, so each gives it something harmless, and
  // leaves an `Error` for `activate_regions` to throw.
  JPH::MassProperties GetMassProperties() const override;
  void GetSubmergedVolume(JPH::Mat44Arg, JPH::Vec3Arg, const JPH::Plane&, float& total,
                          float& submerged,
                          JPH::Vec3& centre JPH_IF_DEBUG_RENDERER(, JPH::RVec3Arg)) const override;
  void SaveBinaryState(JPH::StreamOut& stream) const override;

#ifdef JPH_DEBUG_RENDERER
  /// The surface has no bounded size. A host draws what `GetTrianglesNext` gives for its view.
  void Draw(JPH::DebugRenderer*, JPH::RMat44Arg, JPH::Vec3Arg, JPH::ColorArg, bool,
            bool) const override {}
#endif

  const JPH::PhysicsMaterial* GetMaterial(const JPH::SubShapeID& id) const override;
  JPH::Vec3 GetSurfaceNormal(const JPH::SubShapeID& id, JPH::Vec3Arg point) const override;
  void GetSupportingFace(const JPH::SubShapeID& id, JPH::Vec3Arg direction, JPH::Vec3Arg scale,
                         JPH::Mat44Arg transform, SupportingFace& vertices) const override;

  bool CastRay(const JPH::RayCast& ray, const JPH::SubShapeIDCreator& parent,
               JPH::RayCastResult& nearest) const override;
  void CastRay(const JPH::RayCast& ray, const JPH::RayCastSettings& settings,
               const JPH::SubShapeIDCreator& parent, JPH::CastRayCollector& collector,
               const JPH::ShapeFilter& filter) const override;
  void CollidePoint(JPH::Vec3Arg point, const JPH::SubShapeIDCreator& parent,
                    JPH::CollidePointCollector& collector,
                    const JPH::ShapeFilter& filter) const override;
  void CollideSoftBodyVertices(JPH::Mat44Arg transform, JPH::Vec3Arg scale,
                               const JPH::CollideSoftBodyVertexIterator& vertices, JPH::uint count,
                               int shape_index) const override;

  void GetTrianglesStart(GetTrianglesContext& context, const JPH::AABox& box, JPH::Vec3Arg position,
                         JPH::QuatArg rotation, JPH::Vec3Arg scale) const override;
  int GetTrianglesNext(GetTrianglesContext& context, int room, JPH::Float3* vertices,
                       const JPH::PhysicsMaterial** materials) const override;

 private:
  const JPH::PhysicsMaterial* material_for(Material material) const;

  /// Pushes a vertex out of solid, through which Jolt would let it fall. Returns whether it was in.
  bool push_out(const JPH::CollideSoftBodyVertexIterator& vertex, const Point& at,
                JPH::Mat44Arg transform, JPH::Vec3Arg scale, int shape_index) const;

  Surface surface_;
  Cell centre_;
  Point origin_;
  std::vector<JPH::RefConst<JPH::PhysicsMaterial>> materials_;
};

}  // namespace talus::internal
