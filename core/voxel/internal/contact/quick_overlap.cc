#include "talus/core/voxel/internal/contact/quick_overlap.h"

#include "talus/core/voxel/internal/base/axis_lanes.h"
#include "talus/core/voxel/internal/contact/contact_rule.h"
#include "talus/core/voxel/internal/probe/box_search.h"

namespace talus::internal {

std::optional<bool> plainly_overlaps(const Occupancy& voxels, const PlacedShape& shape,
                                     const CellBox& cells) {
  // In voxels: well to each side of a touch.
  constexpr float kSurelyClear = kContactTouch / 2;
  constexpr float kSurelyIn = 10 * kContactTouch;
  // The faces take a box with any radius at all to be into whatever it slides along.
  if (shape.radius > 0 && shape.radius < kSurelyIn) return std::nullopt;
  const AxisInts anchor = side_by_side(shape.cell);
  const AxisFloats centre = side_by_side(shape.centre);
  // The gaps are those of `ContactRules::meet`, to the bit.
  const auto depth_in = [&](const CellBox& box, AxisFloats half) TALUS_INLINE_LAMBDA {
    const AxisFloats gaps = max(to_float(side_by_side(box.min) - anchor) - centre,
                                centre - to_float(side_by_side(box.max) - anchor)) -
                            half;
    const Vec3 outside = apart(max(gaps, AxisFloats{}));
    const float widest = largest(apart(gaps));
    return shape.radius - (widest > 0 ? sqrt(dot(outside, outside)) : widest);
  };
  // A shape with no thickness is not into either voxel of a seam that it lies along.
  const AxisFloats half = side_by_side(shape.half);
  const AxisFloats thick = max(half, AxisFloats{} + (kSurelyIn - shape.radius));
  bool is_near = voxels.is_solid(shape.cell);
  const bool plainly = !for_each_target_box(
      Targets(voxels), cells,
      [&](const CellBox& box) TALUS_INLINE_LAMBDA { return depth_in(box, thick) > kSurelyClear; },
      [&](const CellBox& box) TALUS_INLINE_LAMBDA {
        is_near = true;
        return depth_in(box, half) <= kSurelyIn;
      });
  if (is_near && !plainly) return std::nullopt;
  return plainly;
}

}  // namespace talus::internal
