#include "talus/cli/tile/world.h"

#include <algorithm>
#include <iostream>
#include <optional>
#include <utility>

#include "talus/cli/crowd_flags.h"
#include "talus/cli/tile/operations.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/tile/png_mask.h"
#include "talus/scenes/tile/worlds.h"
#include "talus/simulation/tile/checkpoint.h"

namespace talus::cli {
namespace {

/// The picture follows this many bodies, through the last ten seconds.
constexpr std::size_t kTrailedBodies = 18;
constexpr std::size_t kTrailFrames = 600;

/// Where a body that leaves a trail was at the end of a frame.
struct Sighting {
  std::uint64_t frame = 0;
  internal::BodyId id = 0;
  Vec2 at;
  /// It is about to be dropped somewhere else.
  bool ends_trail = false;
};

std::vector<std::vector<Vec2>> join_trails(std::vector<Sighting> sightings, std::size_t bodies) {
  std::ranges::sort(sightings, {},
                    [](const Sighting& seen) { return std::pair(seen.frame, seen.id); });
  std::vector<std::vector<Vec2>> trails(std::min(bodies, kTrailedBodies));
  for (const Sighting& seen : sightings) {
    trails[seen.id].push_back(seen.at);
    if (seen.ends_trail) trails.push_back(std::exchange(trails[seen.id], {}));
  }
  return trails;
}

WorldOptions checked(WorldOptions options) {
  if (options.voxel_size || options.up) {
    internal::throw_file_error(options.name, std::string(options.up ? "--up" : "--voxel-size") +
                                                 " is for voxel worlds, and this one has tiles");
  }
  return options;
}

class TileWorld : public World {
 public:
  TileWorld(TileMap map, WorldOptions options)
      : map_(std::move(map)), label_(label_of(options)), options_(checked(std::move(options))) {}

  TileWorld(internal::TileCheckpoint checkpoint, WorldOptions options)
      : map_(std::move(checkpoint.world.map)),
        label_(std::move(checkpoint.world.name)),
        options_(checked(std::move(options))),
        resumed_(std::move(checkpoint.crowd)) {}

  Json info() override {
    Json info = {{"kind", "tiles"}};
    info.update(describe_tiles(map_));
    info["memory_bytes"] = map_.memory_bytes();
    return info;
  }

  Image render(const PictureOptions& picture) override {
    return talus::render(map_, picture.tiles);
  }

  void save(const std::string& file) const override { write_talus(file, map_); }

  Operations operations() override { return tile_operations(map_, options_.batch); }

  internal::Crowd& start_crowd(const SimulateOptions& options, Job& job) override {
    internal::in_context(options_.name, [&] {
      if (options.shape || options.separate || !options.goals.empty()) {
        throw Error(std::string(options.shape      ? "--shape"
                                : options.separate ? "--separate"
                                                   : "--goal") +
                    " is for voxel worlds, and this one has tiles");
      }
      crowd_ =
          std::make_unique<Crowd>(job, map_, crowd_options<internal::TileCrowdOptions>(options),
                                  options_.batch, std::move(resumed_));
    });
    return *crowd_;
  }

  void record_trails(std::size_t steps_left) override {
    if (steps_left >= kTrailFrames) return;
    const Crowd::State& state = crowd_->state();
    for (std::size_t i = 0; i < state.ids.size(); ++i) {
      if (state.ids[i] >= kTrailedBodies) continue;
      const bool ends = has(state.bodies.events[i], TileEvents::kLeftMap | TileEvents::kStuck);
      sightings_.push_back({state.steps, state.ids[i], state.bodies.position[i], ends});
    }
  }

  void print_centres(Printer print) override {
    print("x,y\n");
    crowd_->collect([&](const Crowd::State& page) {
      print_rows(print, page.bodies.position.x, page.bodies.position.y);
    });
  }

  void print_trajectory(Printer print, bool header) override {
    if (header) print("step,id,x,y\n");
    crowd_->collect([&](const Crowd::State& page) {
      print_rows(print, std::vector(page.ids.size(), crowd_->steps_taken()), page.ids,
                 page.bodies.position.x, page.bodies.position.y);
    });
  }

  std::optional<Image> draw_crowd(const PictureOptions& picture, Job& job) override {
    Array2<float> centres;
    const auto add_centres = [&](const Crowd::State& page) {
      for (std::size_t i = 0; i < page.ids.size(); ++i) centres.push_back(page.bodies.position[i]);
    };
    crowd_->collect(add_centres, kMaxGatheredBodies);
    const std::vector<std::vector<Vec2>> trails =
        join_trails(job.gather(sightings_), crowd_->state().options.bodies);
    if (!job.is_root()) return std::nullopt;
    TilePictureOptions options = picture.tiles;
    options.bodies = centres;
    options.trails = trails;
    return talus::render(map_, options);
  }

  void save_checkpoint(const std::string& file) override {
    crowd_->save(file, TileSaveOptions{.name = label_});
  }

 private:
  using Crowd = internal::JobCrowd<internal::TileCrowd>;

  TileMap map_;
  std::string label_;
  WorldOptions options_;
  std::optional<internal::TileCrowdState> resumed_;
  std::unique_ptr<Crowd> crowd_;
  std::vector<Sighting> sightings_;
};

}  // namespace

std::unique_ptr<World> open_loops(const WorldOptions& options) {
  return std::make_unique<TileWorld>(make_loops(), options);
}

std::unique_ptr<World> open_empty_tiles(const WorldOptions& options) {
  return std::make_unique<TileWorld>(TileMap(), options);
}

std::unique_ptr<World> open_tiled(const WorldOptions& options) {
  std::vector<std::string> warnings;
  TiledOptions tiled = options.tiled;
  tiled.warnings = &warnings;
  TileMap map = read_tiled(options.name, tiled);
  for (const std::string& warning : warnings) std::cerr << "talus: warning: " + warning + '\n';
  return std::make_unique<TileWorld>(std::move(map), options);
}

std::unique_ptr<World> open_png_mask(const WorldOptions& options) {
  return std::make_unique<TileWorld>(read_png_mask(options.name), options);
}

std::unique_ptr<World> open_saved_tiles(const WorldOptions& options) {
  return std::make_unique<TileWorld>(read_talus_tiles(options.name, {.bodies = false}).map,
                                     options);
}

std::unique_ptr<World> resume_tiles(WorldOptions world, const SimulateOptions& options,
                                    const internal::Shard& shard) {
  internal::TileCheckpoint checkpoint = internal::read_tile_checkpoint(options.resume, {}, shard);
  require_agreement(world, options, checkpoint.world.name, checkpoint.crowd.options);
  world.name = options.resume;
  return std::make_unique<TileWorld>(std::move(checkpoint), std::move(world));
}

}  // namespace talus::cli
