// Sensors and rays, one to a lane.
#include <type_traits>

#include "talus/core/tile/internal/probe/ray_rule.h"
#include "talus/core/tile/internal/probe/sensor_rule.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/tile/internal/kernels.h"
#include "talus/simd/tile/internal/lane_queue.h"

namespace talus::internal {
namespace {

using L = Lanes;
using SensorL = std::conditional_t<L::kWidth == 1, UnbranchedLanes, L>;

template <class Batch>
TALUS_INLINE L::Int layers_of(const Batch& batch, const Items<L>& items) {
  return batch.layer.empty() ? L::Int(0) : items.load(batch.layer);
}

TALUS_INLINE L::Int status_lanes(SensorStatus status) { return static_cast<int>(status); }

/// A grid in which no cell is a list. With no call between their loads, sensors measured 6% faster.
struct ListlessGrid : TileGrid {
  TALUS_INLINE L::Bits line(L::Int cell, L::Int index, L::Int /*filter*/) const {
    return gather(lines, number_of(cell) * kLinesPerTile + index);
  }

  TALUS_INLINE static L::Int owner(L::Int cell, L::Int /*index*/, L::Int /*filter*/,
                                   L::Bits /*pixels*/) {
    return cell;
  }
};

/// Answers `kCount` registers of up to `size` sensors each, from `first`.
template <int kCount, class Grid>
TALUS_INLINE void cast_registers(const Grid& grid, const SensorBatch& sensors,
                                 const SensorResultBatch& results, std::size_t first,
                                 std::size_t size) {
  const auto items_at = [&](int i) TALUS_INLINE_LAMBDA {
    const std::size_t start = first + static_cast<std::size_t>(i) * L::kWidth;
    return Items<L>(start, start + size);
  };
  SensorLanes<SensorL> lanes[kCount];
  SensorProbe<SensorL> probes[kCount];
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const Items<L> items = items_at(i);
    lanes[i] = SensorLanes<SensorL>::of(items.load(sensors.at.x), items.load(sensors.at.y),
                                        items.load(sensors.direction), layers_of(sensors, items),
                                        sensors.sees);
    probes[i] = lanes[i].probe;
  });
  Surface<SensorL> surfaces[kCount];
  find_surfaces(grid, probes, surfaces);
  unrolled<kCount>([&](int i) TALUS_INLINE_LAMBDA {
    const Items<L> items = items_at(i);
    const Surface<SensorL>& surface = surfaces[i];
    const L::Mask found = lanes[i].valid && surface.found;
    const L::Int if_found = pick<SensorL>(surface.buried, status_lanes(SensorStatus::kBuried),
                                          status_lanes(SensorStatus::kFound));
    const L::Int if_not = select(lanes[i].valid, status_lanes(SensorStatus::kNotFound),
                                 status_lanes(SensorStatus::kInvalid));
    items.store(results.status, pick<SensorL>(found, if_found, if_not));
    items.store(results.distance, pick<SensorL>(found, lanes[i].distance_to(surface), L::Float(0)));
    items.store(results.tile_angle, pick<SensorL>(found, surface.cell & kCellAngleMask, L::Int(0)));
  });
}

void cast_sensors(TileGrid grid, SensorBatch sensors, SensorResultBatch results, Range range) {
  // Four registers together measured 1.7 times as fast as one, and eight no faster.
  constexpr int kTogether = 4;
  constexpr std::size_t kStride = std::size_t{kTogether} * L::kWidth;
  std::size_t first = range.begin;
  const ListlessGrid listless = {grid};
  for (; grid.links == nullptr && first + kStride <= range.end; first += kStride) {
    cast_registers<kTogether>(listless, sensors, results, first, L::kWidth);
  }
  for (; first + kStride <= range.end; first += kStride) {
    cast_registers<kTogether>(grid, sensors, results, first, L::kWidth);
  }
  for (; first < range.end; first += L::kWidth) {
    cast_registers<1>(grid, sensors, results, first, range.end - first);
  }
}

struct RayWork {
  const TileGrid& grid;
  const TileRayBatch& rays;
  const TileHitBatch& hits;

  TALUS_INLINE RayLanes<L> start(const Items<L>& items) const {
    return start_ray<L>(grid, items.load(rays.from.x), items.load(rays.from.y),
                        items.load(rays.motion.x), items.load(rays.motion.y),
                        layers_of(rays, items));
  }

  TALUS_INLINE void advance(RayLanes<L>& ray) const {
    constexpr int kBoxesPerRound = L::kWidth == 1 ? 1 : 6;
    for (int box = 0; box < kBoxesPerRound; ++box) advance_ray(grid, rays.sees, ray);
  }

  template <class Target>
  TALUS_INLINE void finish(const RayLanes<L>& ray, const Target& target) const {
    const RayEnd<L> end = end_of_ray(grid, ray);
    target.store(hits.status, ray.status);
    target.store(hits.distance, end.distance);
    target.store(hits.cell.x, end.cell_x);
    target.store(hits.cell.y, end.cell_y);
    target.store(hits.tile_angle, end.tile_angle);
    target.store(hits.material, end.material);
    if (hits.normal.x.empty()) return;
    const LanePair<L::Float> normal = ray_normal(grid, rays.sees, ray);
    target.store(hits.normal.x, normal.x);
    target.store(hits.normal.y, normal.y);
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
