// How a rounded box meets a face, written over a lane type. Lanes hold pairs of the two.
//
// The box and the face are both aligned to the axes, so the gap between them on each axis says
// everything. Lengths are in voxels, from the corner of the cell that holds the shape's centre.
#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/face.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/bvh/bvh_rules.h"

namespace talus::internal {

constexpr auto kContactTouch = static_cast<float>(kTouch);

/// The shapes of a wave.
struct ShapeWave {
  float centre[3][QueryWave::kSize];
  float half[3][QueryWave::kSize];
  float radius[QueryWave::kSize];

  /// Contacts are deeper than this.
  float least_depth;
};

struct FacePairs {
  static constexpr int kSize = 256;

  std::int32_t shape[kSize];
  float min[3][kSize];
  float max[3][kSize];
  std::uint32_t tag[kSize];

  /// For each pair.
  float depth[kSize];
  float normal[3][kSize];

  /// The indices of the pairs that are in contact, with room for a register's overrun.
  std::int32_t in_contact[kSize + 16];
};

struct ContactKernels {
  VisitNodes visit_with_boxes;

  /// Answers the first `count` pairs, and returns how many are in contact.
  int (*meet_faces)(const ShapeWave& shapes, FacePairs& pairs, int count);
};

template <class L>
struct ContactRules {
  using Float = typename L::Float;
  using Int = typename L::Int;
  using Mask = typename L::Mask;

  /// A gap this small is none, so that squaring one never gives zero.
  static constexpr float kNoGap = 1e-9F;

  TALUS_INLINE static Mask meet(const ShapeWave& shapes, FacePairs& pairs, int first) {
    const Int shape = L::load(pairs.shape + first);
    const Int tag = to_int(L::load(pairs.tag + first));
    const Int own_axis = tag >> (Face::kDirectionShift + 1) & 3;
    const Mask looks_up_axis = (tag >> Face::kDirectionShift & 1) != 0;
    const Float radius = gather(shapes.radius, shape);

    Floats<L> gap;
    Floats<L> slack;
    Masks<L> above;
    Float own_gap = 0.0F;
    Mask valid = true;
    for_each_axis(TALUS_AXIS(axis) {
      const Float centre = gather(shapes.centre[axis], shape);
      const Float half = gather(shapes.half[axis], shape);
      const Float below_by = L::load(pairs.min[axis] + first) - centre;
      const Float above_by = centre - L::load(pairs.max[axis] + first);
      gap[axis] = max(below_by, above_by) - half;
      // A box's flat side slides past an edge that it only touches.
      slack[axis] = select(radius == 0.0F && half > kContactTouch, Float(kContactTouch), Float(0));
      const Mask own = own_axis == axis;
      above[axis] = (own && looks_up_axis) || (!own && above_by > below_by);
      own_gap = select(own, gap[axis], own_gap);
      // A face pushes only what is in front of it.
      valid = valid && (!own || select(looks_up_axis, above_by, below_by) >= 0.0F);
    });

    Floats<L> away;
    Mask on_edge = false;
    for_each_axis(TALUS_AXIS(axis) {
      const Mask own = own_axis == axis;
      const Mask alongside = gap[axis] <= kNoGap - slack[axis];
      const Mask past = !own && gap[axis] > kNoGap + slack[axis];
      const Int edge = select(above[axis], Int(2), Int(1)) << (Face::kEdgesShift + 2 * axis);
      // An edge belongs to whichever of its faces the shape is further in front of.
      const Mask owned = own_gap > gap[axis] || (own_gap == gap[axis] && own_axis < axis);
      valid = valid && (own || alongside || (past && (tag & edge) != 0 && owned));
      on_edge = on_edge || past;
      away[axis] = select(own || past, select(above[axis], gap[axis], -gap[axis]), Float(0));
    });

    const Float distance = select(on_edge, sqrt(dot(away, away)), own_gap);
    const Float depth = radius - distance;
    const Float divisor = select(on_edge, distance, Float(1));
    L::store(pairs.depth + first, depth);
    for_each_axis(TALUS_AXIS(axis) {
      const Float flat =
          select(own_axis == axis, select(above[axis], Float(1), Float(-1)), Float(0));
      L::store(pairs.normal[axis] + first, select(on_edge, away[axis] / divisor, flat));
    });
    return valid && depth > shapes.least_depth;
  }

  static int meet_faces(const ShapeWave& shapes, FacePairs& pairs, int count) {
    int found = 0;
    for (int first = 0; first < count; first += L::kWidth) {
      const Int index = L::index() + first;
      const typename L::Compressor in_contact(meet(shapes, pairs, first) && index < count);
      in_contact.store(pairs.in_contact + found, index);
      found += in_contact.count();
    }
    return found;
  }

  static constexpr ContactKernels kKernels = {
      .visit_with_boxes = BvhRules<L>::kKernels.visit_with_boxes, .meet_faces = &meet_faces};
};

}  // namespace talus::internal
