#include "talus/simd/tile/internal/batches.h"

#include <algorithm>
#include <array>
#include <optional>
#include <type_traits>
#include <utility>

#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/body/stance.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/one_item.h"
#include "talus/core/tile/internal/store.h"
#include "talus/simd/internal/dispatch.h"
#include "talus/simd/tile/internal/kernels.h"

namespace talus::internal {
namespace {

// Each is some tens of microseconds of work: enough to be worth waking a thread for.
constexpr std::size_t kSensorGrain = 8192;
constexpr std::size_t kRayGrain = 1024;
constexpr std::size_t kBodyGrain = 1024;
constexpr std::size_t kBoxGrain = 1024;

template <class Kernel, class Items, class... Extras>
void run_kernel(RunRanges run, std::size_t grain, Kernel kernel, const TileMap& map,
                const Items& items, const Extras&... extras) {
  const TileGrid grid = store_of(map).grid();
  run(items.size(), grain, [&](Range range) {
    const DefaultFloatMode mode;
    kernel(grid, items, extras..., range);
  });
}

/// A kernel that ignores platforms: `kernel(grid, arguments..., range)` answers every item, and
/// then those near a platform are answered again, one by one. `read(index)` gives an item as it was
/// before, and `answer(index, item)` overwrites its results.
template <class Kernel, class Options, class Read, class Answer>
auto with_platforms(Kernel kernel, const Options& options, Read read, Answer answer) {
  return [=, &options](const TileGrid& grid, const auto& items, const auto& results, Range range) {
    if (options.platforms == nullptr) return kernel(grid, items, results, range);
    constexpr std::size_t kBlock = 512;
    std::array<std::pair<std::size_t, decltype(read(0))>, kBlock> near;
    for (std::size_t first = range.begin; first < range.end; first += kBlock) {
      const Range block = {first, std::min(first + kBlock, range.end)};
      std::size_t count = 0;
      for (std::size_t index = block.begin; index < block.end; ++index) {
        const auto item = read(index);
        if (is_near_platforms(item, options)) near[count++] = {index, item};
      }
      kernel(grid, items, results, block);
      for (const auto& [index, item] : std::span(near).first(count)) answer(index, item);
    }
  };
}

template <class T>
std::remove_const_t<T> value_or_zero(std::span<T> column, std::size_t index) {
  return column.empty() ? std::remove_const_t<T>{} : column[index];
}

/// An empty column is skipped.
template <class T>
void put(std::span<T> column, std::size_t index, const T& value) {
  if (!column.empty()) column[index] = value;
}

void run_bodies(RunRanges run, decltype(TileBodyKernels::step) kernel, bool steps,
                const TileMap& map, const TileBodyBatch& bodies, const PhysicsOptions& options) {
  check_columns(bodies);
  check_options(options);
  const auto read = [&](std::size_t index) { return body_at(bodies, index); };
  const auto answer = [&](std::size_t index, PhysicsState body) {
    const Buttons buttons = value_or_zero(bodies.buttons, index);
    const TileMoveResult result =
        move_body(map, body, steps ? std::optional(buttons) : std::nullopt, options);
    put_body(bodies, index, body);
    put(bodies.events, index, result.events);
    put(bodies.ground_material, index, result.ground_material);
    put(bodies.wall_material, index, result.wall_material);
    put(bodies.platform, index, result.platform);
  };
  run_kernel(run, kBodyGrain, with_platforms(kernel, options, read, answer), map, bodies, options);
}

}  // namespace

void run_sensors(RunRanges run, const TileMap& map, const SensorBatch& sensors,
                 const SensorResultBatch& results, Isa isa) {
  check_columns(sensors, results);
  run_kernel(run, kSensorGrain, kernels<TileProbeKernels>(isa).cast_sensors, map, sensors, results);
}

void run_rays(RunRanges run, const TileMap& map, const TileRayBatch& rays, const TileHitBatch& hits,
              Isa isa) {
  check_columns(rays, hits);
  run_kernel(run, kRayGrain, kernels<TileProbeKernels>(isa).cast_rays, map, rays, hits);
}

void run_resolve(RunRanges run, const TileMap& map, const TileBodyBatch& bodies,
                 const PhysicsOptions& options, Isa isa) {
  run_bodies(run, kernels<TileBodyKernels>(isa).resolve, /*steps=*/false, map, bodies, options);
}

void run_step(RunRanges run, const TileMap& map, const TileBodyBatch& bodies,
              const PhysicsOptions& options, Isa isa) {
  run_bodies(run, kernels<TileBodyKernels>(isa).step, /*steps=*/true, map, bodies, options);
}

void run_move_boxes(RunRanges run, const TileMap& map, const TileBoxBatch& boxes,
                    const TileBoxMoveBatch& moves, const TileMoveOptions& options, Isa isa) {
  check_columns(boxes, moves);
  check_options(options);
  const auto kernel = [move = kernels<TileBoxKernels>(isa).move, &options](
                          const TileGrid& grid, const TileBoxBatch& in, const TileBoxMoveBatch& out,
                          Range range) { move(grid, in, out, options, range); };
  const auto read = [&](std::size_t index) {
    return TileBox{boxes.half[index], boxes.from[index],
                   boxes.motion.empty() ? Vec2{} : boxes.motion[index],
                   value_or_zero(boxes.layer, index), value_or_zero(boxes.drop, index) != 0};
  };
  const auto answer = [&](std::size_t index, const TileBox& box) {
    const TileBoxMove move = move_one_box(map, box, options);
    moves.position.set(index, move.position);
    put(moves.flags, index, move.flags);
    put(moves.layer, index, move.layer);
    put(moves.ground_material, index, move.ground_material);
    put(moves.wall_material, index, move.wall_material);
    put(moves.platform, index, move.platform);
  };
  run_kernel(run, kBoxGrain, with_platforms(kernel, options, read, answer), map, boxes, moves);
}

void run_cast_boxes(RunRanges run, const TileMap& map, const TileBoxBatch& boxes,
                    const TileBoxHitBatch& hits, Isa isa) {
  check_columns(boxes, hits);
  run_kernel(run, kBoxGrain, kernels<TileBoxKernels>(isa).cast, map, boxes, hits);
}

void run_overlap_boxes(RunRanges run, const TileMap& map, const TileBoxBatch& boxes,
                       std::span<OverlapStatus> overlaps, Sees filter, Isa isa) {
  check_columns(boxes, overlaps);
  run_kernel(run, kBoxGrain, kernels<TileBoxKernels>(isa).overlap, map, boxes, overlaps, filter);
}

}  // namespace talus::internal
