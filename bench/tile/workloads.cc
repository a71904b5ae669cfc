#include "talus/bench/tile/workloads.h"

#include <filesystem>

#include "talus/bench/tile/scene.h"
#include "talus/parallel/tile/queries.h"

namespace talus::bench {
namespace {

constexpr std::size_t kSensors = 1'000'000;
constexpr std::size_t kRays = 200'000;
constexpr std::size_t kRunners = 100'000;
constexpr std::size_t kBoxes = 100'000;

constexpr const char* kScalarPath = "Talus's scalar path";
constexpr BatchOptions kScalar = {.isa = Isa::kScalar};

template <class Items>
void require_equal(Comparison& comparison, const Items& ours, const Items& theirs) {
  double different = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) different += ours[i] == theirs[i] ? 0 : 1;
  comparison.require_at_most("the number of answers that differ", different, 0);
}

/// Races `cast(results, batch)` on the chosen instruction set against the scalar one.
template <class Results, class Cast>
void race_probes(Comparison& comparison, const Row& row, const Cast& cast) {
  if (!comparison.wants(row.workload)) return;
  Results ours(row.items);
  Results theirs(row.items);
  comparison.race(row, {[&] { cast(ours, comparison.batch()); }},
                  {{[&] { cast(theirs, kScalar); }}});
  require_equal(comparison, ours, theirs);
}

/// Every round starts `bodies` from `start`.
Contender stepping(const TileMap& map, const TileBodies& start, TileBodies& bodies,
                   const BatchOptions& batch) {
  const auto run = [&map, &bodies, batch] {
    for (int frame = 0; frame < kFramesARound; ++frame) parallel::step(map, bodies, {}, batch);
  };
  return {.run = run, .prepare = [&start, &bodies] { bodies = start; }};
}

void race_bodies(Comparison& comparison, TileMap& map, const std::string& scene) {
  const bool threads = scene == "loops" && comparison.wants("threads_tiles");
  if (!threads && !comparison.wants("tile_step")) return;
  const TileBodies start = runners(map, kRunners);
  TileBodies ours = start;
  TileBodies theirs = start;
  const Contender talus = stepping(map, start, ours, comparison.batch());
  if (comparison.wants("tile_step")) {
    comparison.race({"tile_step", scene, kScalarPath, kRunners * kFramesARound}, talus,
                    {stepping(map, start, theirs, kScalar)});
    require_equal(comparison, ours, theirs);
  }
  if (threads) {
    comparison.race_threads({"threads_tiles", scene, "One thread", kRunners * kFramesARound}, talus,
                            stepping(map, start, theirs, comparison.batch()));
    require_equal(comparison, ours, theirs);
  }
}

void race_boxes(Comparison& comparison, TileMap& map, const std::string& scene) {
  if (!comparison.wants("tile_boxes")) return;
  const BoxFrames boxes(map, kBoxes);
  const auto moving = [&](TileBoxMoves& moves, const BatchOptions& batch) {
    return Contender{[&, batch] {
      for (int frame = 0; frame < kFramesARound; ++frame) {
        parallel::move_boxes(map, boxes.in_frame(frame), moves, BoxFrames::kOptions, batch);
      }
    }};
  };
  TileBoxMoves ours(kBoxes);
  TileBoxMoves theirs(kBoxes);
  comparison.race({"tile_boxes", scene, kScalarPath, kBoxes * kFramesARound},
                  moving(ours, comparison.batch()), {moving(theirs, kScalar)});
  require_equal(comparison, ours, theirs);
}

/// The same number of body steps, as a million bodies and as a tenth of that.
void race_crowd_sizes(Comparison& comparison, TileMap& map, const std::string& scene) {
  constexpr std::size_t kTimes = 10;
  const TileBodies large_start = runners(map, kTimes * kRunners);
  const TileBodies small_start = runners(map, kRunners);
  TileBodies large = large_start;
  std::vector<TileBodies> small(kTimes, small_start);
  const auto run_small = [&] {
    for (TileBodies& crowd : small) stepping(map, small_start, crowd, comparison.batch()).run();
  };
  comparison.race({"tile_million", scene, "100,000 bodies", large.size() * kFramesARound},
                  stepping(map, large_start, large, comparison.batch()),
                  {{.run = run_small, .prepare = [&] { small.assign(kTimes, small_start); }}});
  // A body's story depends on its id alone, so the small crowd is the start of the large one.
  require_equal(comparison, small.front(), large);
}

}  // namespace

bool compare_tiles(Comparison& comparison, const std::string& world) {
  std::optional<TileMap> map = open_tile_world(world);
  if (!map) return false;
  const std::string scene = std::filesystem::path(world).stem().string();

  const TileProbes near_surfaces(*map, kSensors);
  race_probes<SensorResults>(comparison, {"tile_sensors", scene, kScalarPath, kSensors},
                             [&](SensorResults& results, const BatchOptions& batch) {
                               parallel::cast_sensors(*map, near_surfaces.sensors(), results,
                                                      batch);
                             });
  const TileProbes rays(*map, kRays);
  race_probes<TileHits>(comparison, {"tile_rays", scene, kScalarPath, kRays},
                        [&](TileHits& hits, const BatchOptions& batch) {
                          parallel::cast_rays(*map, rays.rays(), hits, batch);
                        });
  race_bodies(comparison, *map, scene);
  race_boxes(comparison, *map, scene);
  if (scene == "loops" && comparison.wants("tile_million"))
    race_crowd_sizes(comparison, *map, scene);
  return true;
}

}  // namespace talus::bench
