// A convex shape at a pose, and how far it is from a box of cells.
//
// The shape is a *core* grown by a radius. With no radius, the separating-axis test says all: a box
// is clear if it is outside any plane of the core's Minkowski sum with boxes. A round shape needs
// the closest points as well. All is in doubles, in voxels from the pose's position.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "talus/core/voxel/internal/base/axis_lanes.h"
#include "talus/core/voxel/internal/base/rotation.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/convex/polytope.h"

namespace talus::internal {

struct ClosestPoints {
  Point on_box;
  /// From there to the core. Zero if they meet.
  Point apart;

  TALUS_INLINE double distance() const { return length_of(apart); }
};

/// The part of a line that is within something, as multiples of its direction.
struct Span {
  double low;
  double high;
};

/// One is placed again and again, and keeps its memory.
class PlacedConvex {
 public:
  /// This thread's own.
  static PlacedConvex& scratch();

  /// Each takes world units, and returns false if something is out of range. A capsule's `axis`
  /// goes from its centre to one end.
  bool place_box(const VoxelScale& scale, const Vec3& half_extents, float radius, const Pose& pose);
  bool place_hull(const VoxelScale& scale, const HullShape& hull, const Pose& pose);
  bool place_capsule(const VoxelScale& scale, const Point& centre, const Point& axis, float radius);

  /// In voxels, from the world's origin.
  const Point& position() const { return position_; }
  /// A point well within the core.
  const Point& centre() const { return centre_; }
  double radius() const { return radius_; }

  /// Otherwise `radius` only pads the planes of a shape that is too thin.
  bool is_round() const { return is_round_; }

  /// A box around the shape that is turned with it, and half the size of that box's own bounds.
  const Rotation& rotation() const { return rotation_; }
  const Point& middle() const { return middle_; }
  const Point& half() const { return half_; }
  const Point& extent() const { return extent_; }

  TALUS_INLINE Aabb relative(const CellBox& cells) const {
    return {vector_cast<double>(cells.min) - position_, vector_cast<double>(cells.max) - position_};
  }

  const Polytope& core();

  /// The planes that can separate the core from a box: the six along the axes, then its faces, then
  /// one for each edge that is on its outline along an axis.
  std::span<const Plane> planes();

  /// Whether a box is less than `gap` from the shape, which may be a little below zero. Past an
  /// edge of a shape that is not round, it may also hold for one a few times farther.
  bool is_within(const Aabb& box, double gap);

  /// How far a box is outside the plane that it is farthest outside. It may stop at `enough`.
  double separation(const Aabb& box, double enough);

  ClosestPoints closest(const Aabb& box);

  /// Where a line is in the core, if that were `padding` larger.
  std::optional<Span> span_of(const Point& from, const Point& direction, double padding);

 private:
  bool finish(const Point& position, double radius, double width);

  Point position_;
  Rotation rotation_;
  Point middle_;
  Point centre_;
  Point half_;
  Point extent_;
  double radius_ = 0;
  bool is_round_ = false;

  /// Null for a box.
  const HullShape* hull_ = nullptr;
  double hull_scale_ = 1;

  /// A sphere's or a capsule's core goes this far each way.
  bool is_segment_ = false;
  Point segment_;

  /// Each is empty until it is asked for.
  Polytope core_;
  std::vector<Plane> planes_;
};

/// A quick test, in floats, that passes every box which a shape comes near on part of a path.
class Reach {
 public:
  /// The shape moves from `first` to `last`, and boxes count up to `gap` away.
  Reach(const PlacedConvex& shape, const Point& first, const Point& last, double gap);

  /// Around all that may pass.
  const CellBox& cells() const { return cells_; }

  TALUS_INLINE bool operator()(const CellBox& box) const {
    const AxisInts low = side_by_side(box.min) - anchor_;
    const AxisInts high = side_by_side(box.max) - anchor_;
    const AxisFloats half = to_float(high - low) * 0.5F;
    const AxisFloats centre = to_float(low) + half - middle_;
    const AxisFloats along =
        rows_[kX] * centre[kX] + rows_[kY] * centre[kY] + rows_[kZ] * centre[kZ];
    const AxisFloats room =
        half_ + abs(rows_[kX]) * half[kX] + abs(rows_[kY]) * half[kY] + abs(rows_[kZ]) * half[kZ];
    return negative_axes((abs(along) <= room) & (abs(centre) <= extent_ + half)) == 7;
  }

 private:
  CellBox cells_;
  AxisInts anchor_;
  AxisFloats middle_;
  /// What each of the world's axes adds along each of the shape's.
  AxisFloats rows_[3];
  AxisFloats half_;
  AxisFloats extent_;
};

}  // namespace talus::internal
