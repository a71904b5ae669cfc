#include "talus/cli/tile/world.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "talus/cli/crowd_flags.h"
#include "talus/cli/tile/operations.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/tile/png_mask.h"
#include "talus/scenes/tile/checkpoint.h"
#include "talus/scenes/tile/worlds.h"

namespace talus::cli {
namespace {

/// The picture follows this many bodies, through the last ten seconds.
constexpr std::size_t kTrailedBodies = 18;
constexpr std::size_t kTrailFrames = 600;

class RunningCrowd : public Crowd {
 public:
  RunningCrowd(const TileMap& map, std::string label, TileCrowd crowd,
               const SimulateOptions& options)
      : map_(map),
        label_(std::move(label)),
        crowd_(std::move(crowd)),
        frames_left_(options.steps),
        trails_(options.picture.file.empty() ? 0
                                             : std::min(crowd_.bodies().size(), kTrailedBodies)) {}

  void step() override {
    crowd_.step();
    if (--frames_left_ >= kTrailFrames) return;
    const TileBodies& bodies = crowd_.bodies();
    for (std::size_t id = 0; id < trails_.size(); ++id) {
      trails_[id].push_back({bodies.x[id], bodies.y[id]});
      // It is about to be dropped somewhere else.
      if (has(bodies.events[id], TileEvents::kLeftMap | TileEvents::kStuck)) {
        ended_trails_.push_back(std::exchange(trails_[id], {}));
      }
    }
  }

  std::size_t size() const override { return crowd_.bodies().size(); }
  std::uint64_t steps_taken() const override { return crowd_.state().steps; }
  std::uint64_t checksum() const override { return crowd_.checksum(); }
  std::size_t count_inside_solid() const override { return crowd_.count_inside_solid(); }

  std::vector<std::vector<double>> centres() const override {
    const TileBodies& bodies = crowd_.bodies();
    return {{bodies.x.begin(), bodies.x.end()}, {bodies.y.begin(), bodies.y.end()}};
  }

  Image render(const PictureOptions& picture) const override {
    std::vector<std::vector<Vec2>> trails = trails_;
    trails.insert(trails.end(), ended_trails_.begin(), ended_trails_.end());
    TilePictureOptions options = picture.tiles;
    options.body_x = crowd_.bodies().x;
    options.body_y = crowd_.bodies().y;
    options.trails = trails;
    return talus::render(map_, options);
  }

  void save(const std::string& file) const override {
    write_checkpoint(file, map_, crowd_.state(), {.name = label_});
  }

 private:
  const TileMap& map_;
  std::string label_;
  TileCrowd crowd_;
  std::size_t frames_left_;
  std::vector<std::vector<Vec2>> trails_;
  std::vector<std::vector<Vec2>> ended_trails_;
};

class TileWorld : public World {
 public:
  TileWorld(TileMap map, WorldOptions options)
      : map_(std::move(map)), label_(label_of(options)), options_(std::move(options)) {}

  TileWorld(TileCheckpoint checkpoint, WorldOptions options)
      : map_(std::move(checkpoint.world.map)),
        label_(std::move(checkpoint.world.name)),
        options_(std::move(options)),
        resumed_(std::move(checkpoint.crowd)) {}

  Json info() const override {
    Json info = {{"kind", "tiles"}};
    info.update(describe_tiles(map_));
    info["memory_bytes"] = map_.memory_bytes();
    return info;
  }

  Image render(const PictureOptions& picture) const override {
    return talus::render(map_, picture.tiles);
  }

  void save(const std::string& file) const override { write_talus(file, map_); }

  Operations operations() override { return tile_operations(map_, options_.batch); }

  std::unique_ptr<Crowd> make_crowd(const SimulateOptions& options) override {
    try {
      if (options.shape) throw Error("--shape is for voxel worlds, and this one has tiles");
      TileCrowd crowd =
          resumed_ ? TileCrowd::resume(map_, *std::exchange(resumed_, {}), options_.batch)
                   : TileCrowd(map_, crowd_options<TileCrowdOptions>(options), options_.batch);
      return std::make_unique<RunningCrowd>(map_, label_, std::move(crowd), options);
    } catch (const Error& error) {
      internal::throw_file_error(options_.name, error.what());
    }
  }

 private:
  TileMap map_;
  std::string label_;
  WorldOptions options_;
  std::optional<TileCrowdState> resumed_;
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

std::unique_ptr<World> resume_tiles(WorldOptions world, const SimulateOptions& options) {
  TileCheckpoint checkpoint = read_tile_checkpoint(options.resume);
  require_agreement(world, options, checkpoint.world.name, checkpoint.crowd.options);
  world.name = options.resume;
  return std::make_unique<TileWorld>(std::move(checkpoint), std::move(world));
}

}  // namespace talus::cli
