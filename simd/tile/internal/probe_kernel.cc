// Sensors and rays, one to a lane.
#include <type_traits>

#include "talus/core/tile/internal/ray_rule.h"
#include "talus/core/tile/internal/sensor_rule.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/tile/internal/kernels.h"
#include "talus/simd/tile/internal/lane_queue.h"

namespace talus::internal {
namespace {

using L = Lanes;
using SensorL = std::conditional_t<L::kWidth == 1, UnbranchedLanes, L>;

template <class Batch>
TALUS_INLINE L::Int layers_of(const Batch& batch, const Slice<L>& slice) {
  return batch.layer.empty() ? L::Int(0) : slice.read(batch.layer.data());
}

TALUS_INLINE L::Int status_lanes(SensorStatus status) { return static_cast<int>(status); }

/// Answers `kCount` slices of `size` sensors each, from `first`.
template <int kCount>
TALUS_INLINE void cast_slices(const TileGrid& grid, const SensorBatch& sensors,
                              const SensorResultBatch& results, std::size_t first, int size) {
  const auto slice_at = [&](int i) TALUS_INLINE_LAMBDA {
    return Slice<L>{first + static_cast<std::size_t>(i) * L::kWidth, size};
  };
  SensorLanes<SensorL> lanes[kCount];
  Probe<SensorL> probes[kCount];
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const Slice<L> slice = slice_at(i);
    lanes[i] = SensorLanes<SensorL>::of(slice.read(sensors.x.data()), slice.read(sensors.y.data()),
                                        slice.read(sensors.direction.data()),
                                        layers_of(sensors, slice), sensors.sees);
    probes[i] = lanes[i].probe;
  });
  Surface<SensorL> surfaces[kCount];
  find_surfaces(grid, probes, surfaces);
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const Slice<L> slice = slice_at(i);
    const Surface<SensorL>& surface = surfaces[i];
    const L::Mask found = lanes[i].valid && surface.found;
    const L::Int if_found = pick<SensorL>(surface.buried, status_lanes(SensorStatus::kBuried),
                                          status_lanes(SensorStatus::kFound));
    const L::Int if_not = select(lanes[i].valid, status_lanes(SensorStatus::kNotFound),
                                 status_lanes(SensorStatus::kInvalid));
    slice.write(results.status.data(), pick<SensorL>(found, if_found, if_not));
    if (!results.distance.empty()) {
      slice.write(results.distance.data(),
                  pick<SensorL>(found, lanes[i].distance_to(surface), L::Float(0)));
    }
    if (!results.tile_angle.empty()) {
      slice.write(results.tile_angle.data(),
                  pick<SensorL>(found, surface.cell & kCellAngleMask, L::Int(0)));
    }
  });
}

void cast_sensors(TileGrid grid, SensorBatch sensors, SensorResultBatch results, Range range) {
  // Four slices together measured 1.7 times as fast as one, and eight no faster.
  constexpr int kTogether = 4;
  constexpr std::size_t kStride = std::size_t{kTogether} * L::kWidth;
  std::size_t first = range.begin;
  for (; first + kStride <= range.end; first += kStride) {
    cast_slices<kTogether>(grid, sensors, results, first, L::kWidth);
  }
  for (; first < range.end; first += L::kWidth) {
    cast_slices<1>(grid, sensors, results, first, Slice<L>::at(first, range).count);
  }
}

struct RayWork {
  const TileGrid& grid;
  const TileRayBatch& rays;
  const TileHitBatch& hits;

  TALUS_INLINE RayLanes<L> start(const Slice<L>& slice) const {
    return start_ray<L>(grid, slice.read(rays.x.data()), slice.read(rays.y.data()),
                        slice.read(rays.motion_x.data()), slice.read(rays.motion_y.data()),
                        layers_of(rays, slice));
  }

  TALUS_INLINE void advance(RayLanes<L>& ray) const {
    constexpr int kBoxesPerRound = L::kWidth == 1 ? 1 : 6;
    for (int box = 0; box < kBoxesPerRound; ++box) advance_ray(grid, rays.sees, ray);
  }

  template <class Target>
  TALUS_INLINE void finish(const RayLanes<L>& ray, const Target& target) const {
    const RayEnd<L> end = end_of_ray(grid, ray);
    target.write(hits.status.data(), ray.status);
    if (!hits.distance.empty()) target.write(hits.distance.data(), end.distance);
    if (!hits.cell_x.empty()) target.write(hits.cell_x.data(), end.cell_x);
    if (!hits.cell_y.empty()) target.write(hits.cell_y.data(), end.cell_y);
    if (!hits.tile_angle.empty()) target.write(hits.tile_angle.data(), end.tile_angle);
    if (!hits.material.empty()) target.write(hits.material.data(), end.material);
  }
};

void cast_rays(TileGrid grid, TileRayBatch rays, TileHitBatch hits, Range range) {
  run_in_rounds<L>(RayWork{grid, rays, hits}, range);
}

}  // namespace

template <>
TileProbeKernels kernel_table<TileProbeKernels, kIsa>() {
  return {.cast_sensors = &cast_sensors, .cast_rays = &cast_rays};
}

}  // namespace talus::internal
