// The shape's ids, and the queries that Jolt puts to it directly. pairs.cc has the rest.
#include "talus/adapters/jolt/internal/shape.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/ScaleHelpers.h>
#include <Jolt/Physics/Collision/TransformedShape.h>
// This one needs ScaleHelpers.h before it.
#include <Jolt/Physics/Collision/CollideSoftBodyVerticesVsTriangles.h>

#include "talus/core/voxel/internal/base/bounds_math.h"

namespace talus::internal {
namespace {

/// From the bottom, an id holds a cell's x, y and z in its window, the half (1 bit) and the
/// direction (3). No direction is 7, so no id is Jolt's empty one.
Cell cell_bits(UpAxis up) { return upright(up, Cell{10, 8, 10}); }

/// Jolt rounds a ray's start differently for each window. So that none slips between two, each
/// also answers for this far past a seam, in world units.
constexpr double kSeamOverlap = 2e-3;

FaceDirection direction_of_normal(const Vec3& normal) {
  const int axis = normal.x != 0 ? 0 : normal.z != 0 ? 2 : 1;
  return direction_of(axis, normal[axis] >= 0);
}

/// Whether a point in a face's plane, in voxels, is past one of its convex edges.
bool is_over_edge(const Face& face, const Point& point) {
  for (int axis = 0; axis < 3; ++axis) {
    if ((point[axis] < face.min[axis] && face.is_convex(direction_of(axis, false))) ||
        (point[axis] > face.max[axis] && face.is_convex(direction_of(axis, true)))) {
      return true;
    }
  }
  return false;
}

/// Where `GetTrianglesNext` is: it lists the faces a tile at a time.
struct TriangleCursor {
  JPH::Mat44 transform;
  bool inside_out = false;
  Aabb box;
  CellBox tiles;
  Cell tile;
  int done_in_tile = 0;

  void next_tile() {
    done_in_tile = 0;
    for (int axis = 0; axis < 3; ++axis) {
      tile[axis] += 1 << kFaceTileLevel;
      if (tile[axis] < tiles.max[axis] || axis == 2) return;
      tile[axis] = tiles.min[axis];
    }
  }
};

static_assert(sizeof(TriangleCursor) <= sizeof(JPH::Shape::GetTrianglesContext) &&
              alignof(TriangleCursor) <= alignof(JPH::Shape::GetTrianglesContext));

}  // namespace

JoltShape::JoltShape(const Surface& surface, const JoltTerrainOptions& options)
    : JPH::Shape(JPH::EShapeType::User1, options.sub_type),
      surface_(surface),
      centre_(vector_cast<std::int32_t>(
          vector_cast<double>(surface.window().min + surface.window().max) * 0.5)),
      origin_(vector_cast<double>(centre_) * surface_.voxel_size()),
      materials_(options.materials) {}

CellBox JoltShape::window_of(const Cell& cell, UpAxis up) {
  CellBox window;
  for (int axis = 0; axis < 3; ++axis) {
    const int half = 1 << (cell_bits(up)[axis] - 1);
    window.min[axis] = ((cell[axis] + half) & -(2 * half)) - half;
    window.max[axis] = window.min[axis] + 2 * half;
  }
  return window;
}

JPH::MassProperties JoltShape::GetMassProperties() const {
  surface_.defer_error(kCannotMove);
  return JPH::EmptyShape().GetMassProperties();
}

void JoltShape::GetSubmergedVolume(JPH::Mat44Arg, JPH::Vec3Arg, const JPH::Plane&, float& total,
                                   float& submerged,
                                   JPH::Vec3& centre JPH_IF_DEBUG_RENDERER(, JPH::RVec3Arg)) const {
  surface_.defer_error(kCannotMove);
  total = submerged = 0;
  centre = JPH::Vec3::sZero();
}

void JoltShape::SaveBinaryState(JPH::StreamOut& stream) const {
  surface_.defer_error(
      "Jolt cannot save terrain: leave out JoltTerrain::bodies(), and save the voxels");
  JPH::EmptyShape().SaveBinaryState(stream);
}

JPH::RVec3 JoltShape::position() const {
  const auto origin = vector_cast<JPH::Real>(surface_.origin() + origin_);
  return {origin.x, origin.y, origin.z};
}

std::array<JPH::Vec3, 3> JoltShape::local_vertices(const FaceHalf& half) const {
  const auto local = [&](const Cell& vertex) {
    return to_jolt(vector_cast<double>(vertex - centre_) * surface_.voxel_size());
  };
  return {local(half.vertices[0]), local(half.vertices[1]), local(half.vertices[2])};
}

void JoltShape::add_corners(const Face& face, JPH::Vec3Arg scale, JPH::Mat44Arg transform,
                            SupportingFace& corners) const {
  const auto [low, corner, high] = local_vertices(half_of(face, 0));
  std::array local = {low, corner, high, low + (high - corner)};
  if (JPH::ScaleHelpers::IsInsideOut(scale)) std::swap(local[1], local[3]);
  for (const JPH::Vec3& vertex : local) corners.push_back(transform * (vertex * scale));
}

JPH::SubShapeID JoltShape::id_of(const JPH::SubShapeIDCreator& parent, const Part& part) const {
  const Cell widths = cell_bits(surface_.scale().up);
  const Cell place = part.cell - surface_.window().min;
  JPH::uint bits = static_cast<JPH::uint>(part.direction) << 1 | to_bits(part.half);
  for (int axis = 2; axis >= 0; --axis) bits = bits << widths[axis] | to_bits(place[axis]);
  return parent.PushID(bits, JPH::SubShapeID::MaxBits).GetID();
}

JoltShape::Part JoltShape::part_of(const JPH::SubShapeID& id) const {
  const Cell widths = cell_bits(surface_.scale().up);
  JPH::uint bits = id.GetValue();
  Part part = {.cell = surface_.window().min};
  for (int axis = 0; axis < 3; ++axis) {
    part.cell[axis] += to_int(bits & ((1U << widths[axis]) - 1));
    bits >>= widths[axis];
  }
  part.half = to_int(bits & 1);
  part.direction = static_cast<FaceDirection>(std::min(bits >> 1, 5U));
  return part;
}

JPH::AABox JoltShape::GetLocalBounds() const {
  const JPH::Vec3 half =
      to_jolt(vector_cast<double>(surface_.window().max - centre_) * surface_.voxel_size());
  return {-half, half};
}

const JPH::PhysicsMaterial* JoltShape::material_for(Material material) const {
  const bool given = material < materials_.size() && materials_[material] != nullptr;
  return (given ? materials_[material] : JPH::PhysicsMaterial::sDefault).GetPtr();
}

const JPH::PhysicsMaterial* JoltShape::GetMaterial(const JPH::SubShapeID& id) const {
  return material_for(surface_.material_at(part_of(id).cell));
}

JPH::Vec3 JoltShape::GetSurfaceNormal(const JPH::SubShapeID& id, JPH::Vec3Arg /*point*/) const {
  return jolt_normal(part_of(id).direction);
}

void JoltShape::GetSupportingFace(const JPH::SubShapeID& id, JPH::Vec3Arg /*direction*/,
                                  JPH::Vec3Arg scale, JPH::Mat44Arg transform,
                                  SupportingFace& vertices) const {
  const Part part = part_of(id);
  if (const std::optional<Face> face = surface_.face_at(part.cell, part.direction)) {
    add_corners(*face, scale, transform, vertices);
  }
}

bool JoltShape::CastRay(const JPH::RayCast& ray, const JPH::SubShapeIDCreator& parent,
                        JPH::RayCastResult& nearest) const {
  const std::optional<Hit> found =
      surface_.cast_ray({to_world(ray.mOrigin), vector_cast<float>(from_jolt(ray.mDirection))});
  if (!found || found->t >= nearest.mFraction) return false;
  const Hit& hit = *found;
  // A hit in another window is for that window's body to report, unless it is on the seam.
  const CellBox& window = surface_.window();
  Cell cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = std::clamp(hit.cell[axis], window.min[axis], window.max[axis] - 1);
    const double seam = std::max(cell[axis], hit.cell[axis]) * surface_.voxel_size();
    if (cell[axis] != hit.cell[axis] &&
        (abs(cell[axis] - hit.cell[axis]) > 1 || abs(hit.point[axis] - seam) > kSeamOverlap)) {
      return false;
    }
  }
  if (cell != hit.cell && !surface_.has_solid(cube_at(cell, 0))) return false;
  nearest.mFraction = hit.t;
  nearest.mSubShapeID2 = id_of(parent, {cell, direction_of_normal(hit.normal)});
  return true;
}

void JoltShape::CastRay(const JPH::RayCast& ray, const JPH::RayCastSettings& settings,
                        const JPH::SubShapeIDCreator& parent, JPH::CastRayCollector& collector,
                        const JPH::ShapeFilter& filter) const {
  if (!filter.ShouldCollide(this, parent.GetID())) return;
  const auto report = [&](float time, const Part& part) {
    if (time >= collector.GetEarlyOutFraction()) return;
    JPH::RayCastResult hit;
    hit.mBodyID = JPH::TransformedShape::sGetBodyID(collector.GetContext());
    hit.mFraction = time;
    hit.mSubShapeID2 = id_of(parent, part);
    collector.AddHit(hit);
  };
  const Point from = to_world(ray.mOrigin);
  const Point motion = from_jolt(ray.mDirection);
  if (settings.mTreatConvexAsSolid) {
    const std::optional<Hit> start = surface_.cast_ray({from});
    if (start && surface_.window().contains(start->cell)) report(0, {start->cell});
  }
  const bool back_faces =
      settings.mBackFaceModeTriangles == JPH::EBackFaceMode::CollideWithBackFaces;
  const auto cross = [&](const Face& face, double /*time*/) {
    const int axis = axis_of(face.direction());
    const double outward = motion[axis] * sign_of(face.direction());
    if (outward < 0 || (outward > 0 && back_faces)) {
      const double time = (face.min[axis] * surface_.voxel_size() - from[axis]) / motion[axis];
      const Point point = (from + motion * time) * (1 / surface_.voxel_size());
      if (time >= 0 && time <= 1 && !is_over_edge(face, point)) {
        report(to_float(time), {face.voxels().min, face.direction()});
      }
    }
    return collector.GetEarlyOutFraction();
  };
  surface_.visit_along(grow({from, from}, kSeamOverlap), motion, collector.GetEarlyOutFraction(),
                       cross);
}

void JoltShape::CollidePoint(JPH::Vec3Arg point, const JPH::SubShapeIDCreator& parent,
                             JPH::CollidePointCollector& collector,
                             const JPH::ShapeFilter& filter) const {
  if (!filter.ShouldCollide(this, parent.GetID())) return;
  if (const std::optional<Cell> cell = surface_.solid_cell_at(to_world(point))) {
    collector.AddHit(
        {JPH::TransformedShape::sGetBodyID(collector.GetContext()), id_of(parent, {*cell})});
  }
}

bool JoltShape::push_out(const JPH::CollideSoftBodyVertexIterator& vertex, const Point& at,
                         JPH::Mat44Arg transform, JPH::Vec3Arg scale, int shape_index) const {
  // World units a step. Pushed out all at once, a buried cube is flattened, and then springs away.
  constexpr double kLongestPush = 0.01;
  const std::optional<WayOut> way = surface_.way_out(at);
  if (!way) return false;
  const JPH::Vec3 normal = transform.Multiply3x3(jolt_normal(way->direction) * scale.GetSign());
  const double depth = abs(way->surface - at[axis_of(way->direction)]);
  const float push = to_float(std::min(depth, kLongestPush));
  if (vertex.UpdatePenetration(push)) {
    vertex.SetCollision(
        JPH::Plane::sFromPointAndNormal(vertex.GetPosition() + normal * push, normal), shape_index);
  }
  return true;
}

void JoltShape::CollideSoftBodyVertices(JPH::Mat44Arg transform, JPH::Vec3Arg scale,
                                        const JPH::CollideSoftBodyVertexIterator& vertices,
                                        JPH::uint count, int shape_index) const {
  constexpr double kReach = 1;  // World units. Jolt does not say how fast a vertex moves.
  JPH::CollideSoftBodyVerticesVsTriangles nearest(transform, scale);
  const JPH::CollideSoftBodyVertexIterator end = vertices + static_cast<int>(count);
  for (JPH::CollideSoftBodyVertexIterator vertex = vertices; vertex != end; ++vertex) {
    if (vertex.GetInvMass() <= 0) continue;
    nearest.StartVertex(vertex);
    const Point at = to_world(nearest.mLocalPosition / scale);
    if (push_out(vertex, at, transform, scale, shape_index)) continue;
    surface_.visit_under(grow({at, at}, kReach), [&](const Face& face) {
      for (const int half : {0, 1}) {
        const auto [a, b, c] = local_vertices(half_of(face, half));
        nearest.ProcessTriangle(a, b, c);
      }
    });
    nearest.FinishVertex(vertex, shape_index);
  }
}

void JoltShape::GetTrianglesStart(GetTrianglesContext& context, const JPH::AABox& box,
                                  JPH::Vec3Arg position, JPH::QuatArg rotation,
                                  JPH::Vec3Arg scale) const {
  TriangleCursor& cursor = *new (&context) TriangleCursor();
  const JPH::Mat44 placement = JPH::Mat44::sRotationTranslation(rotation, position);
  cursor.transform = placement.PreScaled(scale);
  cursor.inside_out = JPH::ScaleHelpers::IsInsideOut(scale);
  cursor.box =
      to_world(box.Transformed(placement.InversedRotationTranslation()).Scaled(scale.Reciprocal()));
  if (!is_ordered(cursor.box)) return;
  const CellBox cells = intersect(cells_touching(cursor.box, surface_.scale()),
                                  intersect(surface_.window(), surface_.solid_bounds()));
  if (cells.empty()) return;
  cursor.tile = corner_of(cells.min, kFaceTileLevel);
  cursor.tiles = {cursor.tile, cells.max};
}

int JoltShape::GetTrianglesNext(GetTrianglesContext& context, int room, JPH::Float3* vertices,
                                const JPH::PhysicsMaterial** materials) const {
  TriangleCursor& cursor = *std::launder(reinterpret_cast<TriangleCursor*>(&context));
  int count = 0;
  for (; cursor.tiles.contains(cursor.tile); cursor.next_tile()) {
    int seen = 0;
    const Surface tile = surface_.within(cube_at(cursor.tile, kFaceTileLevel));
    tile.visit_under(cursor.box, [&](const Face& face) {
      for (const int half : {0, 1}) {
        if (seen++ < cursor.done_in_tile || count == room) continue;
        std::array<JPH::Vec3, 3> local = local_vertices(half_of(face, half));
        if (cursor.inside_out) std::swap(local[1], local[2]);
        for (const JPH::Vec3& vertex : local) (cursor.transform * vertex).StoreFloat3(vertices++);
        if (materials != nullptr) materials[count] = material_for(face.material());
        ++count;
        ++cursor.done_in_tile;
      }
    });
    if (cursor.done_in_tile < seen) break;
  }
  return count;
}

}  // namespace talus::internal
