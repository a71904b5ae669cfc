// Each tile kernel alone, for profiling. Names read workload/scene/isa, for --benchmark_filter.

#include <string>

#include <benchmark/benchmark.h>

#include "talus/bench/measure.h"
#include "talus/bench/tile/scene.h"
#include "talus/simd/tile/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kProbes = 1 << 18;
constexpr std::size_t kRunners = 50'000;

void sensors(benchmark::State& state, TileMap& map, const BatchOptions& batch) {
  const TileProbes probes(map, kProbes);
  SensorResults results(kProbes);
  measure(state, kProbes, [&] { simd::cast_sensors(map, probes.sensors(), results, batch); });
}

void rays(benchmark::State& state, TileMap& map, const BatchOptions& batch) {
  const TileProbes probes(map, kProbes);
  TileHits hits(kProbes);
  measure(state, kProbes, [&] { simd::cast_rays(map, probes.rays(), hits, batch); });
}

/// Includes copying the bodies back to their start, once for `kFrames` calls of `kMove`.
template <auto kMove, int kFrames>
void bodies(benchmark::State& state, TileMap& map, const BatchOptions& batch) {
  static const TileBodies start = runners(map, kRunners);
  TileBodies crowd = start;
  measure(state, kRunners * kFrames, [&] {
    crowd = start;
    for (int frame = 0; frame < kFrames; ++frame) kMove(map, crowd, {}, batch);
  });
}

void boxes(benchmark::State& state, TileMap& map, const BatchOptions& batch) {
  static const BoxFrames frames(map, kRunners);
  TileBoxMoves moves(kRunners);
  measure(state, kRunners * kFramesARound, [&] {
    for (int frame = 0; frame < kFramesARound; ++frame) {
      simd::move_boxes(map, frames.in_frame(frame), moves, BoxFrames::kOptions, batch);
    }
  });
}

void add(const std::string& workload,
         void (*kernel)(benchmark::State&, TileMap&, const BatchOptions&)) {
  for (const Isa isa : supported_isas()) {
    const std::string name = workload + "/loops/" + std::string(isa_name(isa));
    benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
      TileMap map = open_tile_world("loops").value();
      kernel(state, map, {.isa = isa});
    })->Unit(benchmark::kMicrosecond);
  }
}

void add_all() {
  add("tile_sensors", sensors);
  add("tile_rays", rays);
  add("tile_resolve", bodies<simd::resolve_collisions, 1>);
  add("tile_step", bodies<simd::step, kFramesARound>);
  add("tile_boxes", boxes);
}

[[maybe_unused]] const bool kAdded = (add_all(), true);

}  // namespace
}  // namespace talus::bench
