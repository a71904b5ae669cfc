#include "talus/cli/tile/world.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "talus/cli/crowd_flags.h"
#include "talus/cli/tile/operations.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/tile/png_mask.h"
#include "talus/scenes/tile/internal/checkpoint.h"
#include "talus/scenes/tile/worlds.h"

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

class RunningCrowd : public CrowdOf<TileJobCrowd> {
 public:
  RunningCrowd(const TileMap& map, Job& job, TileJobCrowd::Start start, TileSaveOptions saving,
               const SimulateOptions& options)
      : CrowdOf(job, std::move(start), std::move(saving)),
        map_(map),
        leaves_trails_(!options.picture.file.empty()),
        frames_left_(options.steps) {}

  void step() override {
    CrowdOf::step();
    if (!leaves_trails_ || --frames_left_ >= kTrailFrames) return;
    const internal::TileCrowdState& state = held().state();
    for (std::size_t i = 0; i < state.ids.size(); ++i) {
      if (state.ids[i] >= kTrailedBodies) continue;
      const bool ends = has(state.bodies.events[i], TileEvents::kLeftMap | TileEvents::kStuck);
      sightings_.push_back({state.steps, state.ids[i], state.bodies.position[i], ends});
    }
  }

  void print_centres(FunctionRef<void(std::string_view)> print) override {
    print("x,y\n");
    held().visit_all([&](const internal::TileCrowdState& page) {
      print_rows(print, page.bodies.position.x, page.bodies.position.y);
    });
  }

  void draw(const PictureOptions& picture) override {
    std::vector<float> x;
    std::vector<float> y;
    held().visit_drawn([&](const internal::TileCrowdState& page) {
      x.insert(x.end(), page.bodies.position.x.begin(), page.bodies.position.x.end());
      y.insert(y.end(), page.bodies.position.y.begin(), page.bodies.position.y.end());
    });
    const std::vector<std::vector<Vec2>> trails =
        join_trails(job().gather(sightings_), held().state().options.bodies);
    if (!job().is_leader()) return;
    TilePictureOptions options = picture.tiles;
    options.bodies = {x, y};
    options.trails = trails;
    write_png(picture.file, talus::render(map_, options));
  }

 private:
  const TileMap& map_;
  bool leaves_trails_;
  std::size_t frames_left_;
  std::vector<Sighting> sightings_;
};

class TileWorld : public World {
 public:
  TileWorld(TileMap map, WorldOptions options)
      : map_(std::move(map)), label_(label_of(options)), options_(std::move(options)) {}

  TileWorld(internal::TileCheckpoint checkpoint, WorldOptions options)
      : map_(std::move(checkpoint.world.map)),
        label_(std::move(checkpoint.world.name)),
        options_(std::move(options)),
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

  std::unique_ptr<Crowd> make_crowd(const SimulateOptions& options, Job& job) override {
    try {
      if (options.shape) throw Error("--shape is for voxel worlds, and this one has tiles");
      TileJobCrowd::Start start = {map_, crowd_options<internal::TileCrowdOptions>(options),
                                   std::exchange(resumed_, {}), options_.batch};
      return std::make_unique<RunningCrowd>(map_, job, std::move(start),
                                            TileSaveOptions{.name = label_}, options);
    } catch (const Error& error) {
      internal::throw_file_error(options_.name, error.what());
    }
  }

 private:
  TileMap map_;
  std::string label_;
  WorldOptions options_;
  std::optional<internal::TileCrowdState> resumed_;
};

}  // namespace

std::unique_ptr<World> open_loops(const WorldOptions& options) {
  return std::make_unique<TileWorld>(make_loops(), options);
}

std::unique_ptr<World> open_empty_tiles(const WorldOptions& options) {
  return std::make_unique<TileWorld>(TileMap(), options);
}

std::unique_ptr<World> open_tiled(const WorldOptions& options) {
  return std::make_unique<TileWorld>(read_tiled(options.name, options.tiled), options);
}

std::unique_ptr<World> open_png_mask(const WorldOptions& options) {
  return std::make_unique<TileWorld>(read_png_mask(options.name), options);
}

std::unique_ptr<World> open_saved_tiles(const WorldOptions& options) {
  return std::make_unique<TileWorld>(read_talus_tiles(options.name, {.bodies = false}).map,
                                     options);
}

std::unique_ptr<World> resume_tiles(WorldOptions world, const SimulateOptions& options,
                                    const internal::CrowdShare& share) {
  internal::TileCheckpoint checkpoint = internal::read_tile_checkpoint(options.resume, {}, share);
  require_agreement(world, options, checkpoint.world.name, checkpoint.crowd.options);
  world.name = options.resume;
  return std::make_unique<TileWorld>(std::move(checkpoint), std::move(world));
}

}  // namespace talus::cli
