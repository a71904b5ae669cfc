// Tracing a ray, one empty box at a time: a whole tile, or a run of pixels in one line of a tile.
//
// The ray is mirrored as sensors are, on both axes. `along` is the axis it moves further on, and
// its progress is measured on that axis, so nothing is normalized and no length overflows.
#pragma once

#include "talus/core/hit_status.h"
#include "talus/core/tile/internal/probe/hit_normal.h"

namespace talus::internal {

inline constexpr float kMaxTileRayStart = 131'072;
inline constexpr float kMaxTileRayMotion = 1e30F;

/// The status of a ray that is still on its way.
inline constexpr int kRayInFlight = -1;

template <class L>
struct RayLanes {
  L::Float start_along;
  L::Float start_across;
  /// Pixels across for each pixel along, from 0 to 1, and its inverse.
  L::Float slope;
  L::Float inverse_slope;
  L::Float reach;
  L::Float progress;
  /// The current pixel, and the first ones that are beyond all tiles.
  L::Int along;
  L::Int across;
  L::Int end_along;
  L::Int end_across;
  L::Int direction;
  L::Int across_flip;
  L::Int layer;
  /// A `HitStatus`, or `kRayInFlight`.
  L::Int status;
  /// The cell that was hit, or 0.
  L::Int cell;
  /// Not 0 if it came into the current pixel across, rather than along.
  L::Int came_across;

  TALUS_INLINE L::Mask in_flight() const { return status == kRayInFlight; }
};

template <class L, class Terrain>
TALUS_INLINE RayLanes<L> start_ray(const Terrain& terrain, typename L::Float x, typename L::Float y,
                                   typename L::Float motion_x, typename L::Float motion_y,
                                   typename L::Int layer) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const Mask valid = abs(x) <= kMaxTileRayStart && abs(y) <= kMaxTileRayStart &&
                     abs(motion_x) <= kMaxTileRayMotion && abs(motion_y) <= kMaxTileRayMotion &&
                     layer < kTileLayerCount;
  const Mask vertical = abs(motion_y) > abs(motion_x);

  struct Axis {
    Float start;
    Float length;
    Int flip;
    Int end;
  };
  const auto axis = [&](Mask is_y) TALUS_INLINE_LAMBDA {
    const Float motion = select(valid, select(is_y, motion_y, motion_x), Float(0));
    const Heading<L> heading = {is_y, select(motion < 0.0F, Int(-1), Int(0))};
    const Int low = select(is_y, Int(terrain.bounds.min.y), Int(terrain.bounds.min.x));
    const Int high = select(is_y, Int(terrain.bounds.max.y), Int(terrain.bounds.max.x));
    return Axis{heading.mirror(select(valid, select(is_y, y, x), Float(0))), abs(motion),
                heading.flip, select(motion < 0.0F, -low, high) * kTileSize};
  };
  const Axis along = axis(vertical);
  const Axis across = axis(!vertical);
  const Mask slanted = across.length > 0.0F;
  const Float slope = across.length / select(slanted, along.length, Float(1));
  return {.start_along = along.start,
          .start_across = across.start,
          .slope = slope,
          // A finite stand-in for infinity, far past any tile.
          .inverse_slope = 1.0F / max(slope, Float(1e-30F)),
          .reach = along.length,
          .progress = 0.0F,
          .along = floor_to_int(along.start),
          .across = floor_to_int(across.start),
          .end_along = along.end,
          .end_across = across.end,
          .direction = select(vertical, Int(0), Int(1)) | (along.flip & 2),
          .across_flip = across.flip,
          .layer = layer & 1,
          .status = select(valid, Int(kRayInFlight), Int(static_cast<int>(HitStatus::kInvalid))),
          .cell = 0,
          .came_across = 0};
}

/// Ends each ray in flight at its current pixel, or takes it through the empty box there.
template <class L, class Terrain>
TALUS_INLINE void advance_ray(const Terrain& terrain, Sees filter, RayLanes<L>& ray) {
  using Int = L::Int;
  using Float = L::Float;
  using Mask = L::Mask;
  const SensorProbe<L> probe = {Heading<L>::of(ray.direction), ray.along,
                                ray.across ^ ray.across_flip, ray.layer, cell_bits(filter)};
  const Int cell = seen_cell(terrain, probe, ray.along >> 4);
  const auto pixels = in_order<L>(line_under(terrain, probe, cell), probe.heading.flip != 0);
  const Int box_along = (ray.along & -kTileSize) +
                        lowest_bit((pixels | 1U << 16) & (0U - single_bit<L>(ray.along & 15)));
  const Int box_across = select(cell == 0, ray.across | 15, ray.across) + 1;

  const Float exit_along = to_float(box_along) - ray.start_along;
  const Float exit_across = (to_float(box_across) - ray.start_across) * ray.inverse_slope;
  const Mask leaves_along = exit_along <= exit_across;
  const Float progress = min(exit_along, exit_across);

  const Mask hit = ray.in_flight() && box_along == ray.along;
  const Mask moves = ray.in_flight() && !hit && progress <= ray.reach &&
                     ray.along < ray.end_along && ray.across < ray.end_across;
  const Mask at_start =
      ray.along == floor_to_int(ray.start_along) && ray.across == floor_to_int(ray.start_across);
  const Int ending = select(hit,
                            select(at_start, Int(static_cast<int>(HitStatus::kInside)),
                                   Int(static_cast<int>(HitStatus::kHit))),
                            Int(static_cast<int>(HitStatus::kMiss)));
  ray.status = select(ray.in_flight() && !moves, ending, ray.status);
  ray.cell = select(hit, owner_under(terrain, probe, cell, ray.along), ray.cell);

  // One axis steps at a time, and the other stays inside the box, so rounding opens no cracks.
  const Int along = floor_to_int(ray.start_along + progress);
  const Int across = floor_to_int(ray.start_across + progress * ray.slope);
  ray.along = select(
      moves, select(leaves_along, box_along, max(ray.along, min(along, box_along - 1))), ray.along);
  ray.across =
      select(moves, select(leaves_along, max(ray.across, min(across, box_across - 1)), box_across),
             ray.across);
  ray.progress = select(moves, progress, ray.progress);
  ray.came_across = select(moves, zero_unless(!leaves_along, Int(1)), ray.came_across);
}

/// The columns of a `TileHitBatch`, other than the status.
template <class L>
struct RayEnd {
  L::Float distance;
  L::Int cell_x;
  L::Int cell_y;
  L::Int tile_angle;
  L::Int material;
};

template <class L, class Terrain>
TALUS_INLINE RayEnd<L> end_of_ray(const Terrain& terrain, const RayLanes<L>& ray) {
  using Int = L::Int;
  const typename L::Mask hit = ray.cell != 0;
  const auto heading = Heading<L>::of(ray.direction);
  const Int along = select(hit, (ray.along ^ heading.flip) >> 4, Int(0));
  const Int across = select(hit, (ray.across ^ ray.across_flip) >> 4, Int(0));
  return {select(hit, ray.progress, ray.reach) * sqrt(1.0F + ray.slope * ray.slope),
          select(heading.vertical, across, along), select(heading.vertical, along, across),
          ray.cell & kCellAngleMask, material_of(terrain, ray.cell)};
}

template <class L, class Terrain>
TALUS_INLINE LanePair<typename L::Float> ray_normal(const Terrain& terrain, Sees filter,
                                                    const RayLanes<L>& ray) {
  const auto heading = Heading<L>::of(ray.direction);
  const typename L::Mask across = ray.came_across != 0;
  const SensorProbe<L> probe = {
      {heading.vertical != across, select(across, ray.across_flip, heading.flip)},
      select(across, ray.across, ray.along),
      select(across, ray.along ^ heading.flip, ray.across ^ ray.across_flip),
      ray.layer,
      cell_bits(filter)};
  return hit_normal(terrain, probe, ray.cell, ray.status == static_cast<int>(HitStatus::kHit));
}

}  // namespace talus::internal
