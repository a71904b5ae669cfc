#include "talus/cli/voxel/world.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "talus/cli/crowd_flags.h"
#include "talus/cli/voxel/import.h"
#include "talus/cli/voxel/operations.h"
#include "talus/cli/voxel/sample.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/voxel/internal/sections.h"
#include "talus/io/voxel/vox.h"
#include "talus/readers/internal/formats.h"
#include "talus/scenes/voxel/worlds.h"
#include "talus/simulation/voxel/checkpoint.h"

namespace talus::cli {
namespace {

constexpr std::array<std::pair<std::string_view, Shape>, 3> kShapes = {{
    {"box", internal::VoxelCrowdOptions().shape},
    {"sphere", Sphere{.radius = 0.3F}},
    {"capsule", Capsule{.radius = 0.3F, .half_height = 0.6F}},
}};

std::string shape_name(const Shape& shape) {
  for (const auto& [name, known] : kShapes) {
    if (known.half_extents == shape.half_extents && known.radius == shape.radius) {
      return std::string(name);
    }
  }
  return "of its own";
}

/// The source that files give for the built-in streamed world.
constexpr const char* kEndless = "endless";

StreamOptions stream_from(const std::string& source, const WorldOptions& options) {
  if (source != kEndless) {
    throw Error("the world is streamed from '" + source + "', which only its own program can open");
  }
  StreamOptions stream = make_endless();
  stream.memory_budget = options.memory_budget << 20;
  return stream;
}

VoxelOpenOptions open_options(const WorldOptions& options) {
  return {.bodies = false,
          .stream = [&](const std::string& source) { return stream_from(source, options); }};
}

/// One for each 10 square metres that a building covers: the usual crowd would bury it.
std::size_t crowd_for(const VoxelTerrainCollider& terrain) {
  const CellBox cells = terrain.octree().solid_bounds();
  const Point size = vector_cast<double>(cells.max - cells.min) * terrain.voxel_size();
  const double area = size.x * (terrain.up() == UpAxis::kY ? size.z : size.y);
  return static_cast<std::size_t>(
      std::clamp<double>(area / 10, 100, internal::VoxelCrowdOptions().bodies));
}

class VoxelWorld : public World {
 public:
  VoxelWorld(VoxelOctree octree, const Palette& palette, const WorldOptions& options)
      : VoxelWorld(
            {VoxelTerrainCollider(std::move(octree), {.voxel_size = options.voxel_size,
                                                      .up = up_of(options).value_or(UpAxis::kY)}),
             label_of(options), palette},
            options) {}

  VoxelWorld(SavedVoxels saved, WorldOptions options,
             std::optional<internal::VoxelCrowdState> crowd = {})
      : terrain_(std::move(saved.terrain)),
        label_(std::move(saved.name)),
        source_(std::move(saved.source)),
        palette_(saved.palette),
        options_(std::move(options)),
        resumed_(std::move(crowd)) {}

  /// Crowds start on the floors inside it too, here and in the files that it is saved to.
  void use_floors() { has_floors_ = true; }
  void name_materials(std::vector<std::string> names) { material_names_ = std::move(names); }

  Json info() override {
    Json info = {{"kind", "voxels"}};
    info.update(describe_voxels(terrain_));
    for (std::size_t number = 1; number < material_names_.size(); ++number) {
      info["materials"][std::to_string(number)] = material_names_[number];
    }
    info["memory_bytes"] = terrain_.memory_bytes();
    return info;
  }

  Image render(const PictureOptions& picture) override {
    const std::optional<VoxelTerrainCollider> sample = sample_of(terrain_);
    return talus::render(sample ? *sample : terrain_, palette_.value_or(scene_palette()),
                         picture.voxels, options_.batch);
  }

  void save(const std::string& file) const override {
    internal::write_archive(file, [&](internal::ArchiveWriter& archive) {
      write_voxels(archive, terrain_, {.source = source_, .palette = palette_});
      if (has_floors_) archive.write(internal::tag::kFloors, [](internal::SectionWriter&) {});
    });
  }

  Operations operations() override { return voxel_operations(terrain_, options_.batch); }

  internal::Crowd& start_crowd(const SimulateOptions& options, Job& job) override {
    auto crowd = crowd_options<internal::VoxelCrowdOptions>(options);
    for (const auto& [name, shape] : kShapes) {
      if (options.shape == name) crowd.shape = shape;
    }
    crowd.separate = options.separate;
    crowd.goals = options.goals;
    // Few roofs have a way down.
    crowd.on_floors = has_floors_ || (!crowd.goals.empty() && !terrain_.streamed_bounds());
    if (has_floors_ && !options.bodies) crowd.bodies = crowd_for(terrain_);
    internal::in_context(options_.name, [&] {
      crowd_ = std::make_unique<Crowd>(job, terrain_, crowd, options_.batch, std::move(resumed_));
    });
    return *crowd_;
  }

  void print_centres(Printer print) override {
    print("x,y,z\n");
    crowd_->collect([&](const Crowd::State& page) {
      print_rows(print, page.bodies.position.x, page.bodies.position.y, page.bodies.position.z);
    });
  }

  void print_trajectory(Printer print, bool header) override {
    if (header) print("step,id,x,y,z\n");
    crowd_->collect([&](const Crowd::State& page) {
      const Array3<double>& at = page.bodies.position;
      print_rows(print, std::vector(page.ids.size(), crowd_->steps_taken()), page.ids, at.x, at.y,
                 at.z);
    });
  }

  std::optional<Image> draw_crowd(const PictureOptions& picture, Job& job) override {
    Array3<double> centres;
    std::vector<BodyId> ids;
    const auto add_centres = [&](const Crowd::State& page) {
      for (std::size_t i = 0; i < page.ids.size(); ++i) {
        if (!shows(page.bodies.position[i])) continue;
        centres.push_back(page.bodies.position[i]);
        ids.push_back(page.ids[i]);
      }
    };
    crowd_->collect(add_centres, kMaxGatheredBodies);
    if (!job.is_root()) return std::nullopt;
    PictureOptions with_bodies = picture;
    with_bodies.voxels.bodies = centres;
    with_bodies.voxels.body_ids = ids;
    with_bodies.voxels.body_shape = crowd_->state().bodies.shape;
    return render(with_bodies);
  }

  void save_checkpoint(const std::string& file) override {
    crowd_->save(file, VoxelSaveOptions{.name = label_, .source = source_, .palette = palette_});
  }

 private:
  using Crowd = internal::JobCrowd<internal::VoxelCrowd>;

  /// Whether a picture has the terrain around a point.
  bool shows(const Point& point) const {
    const double reach = kSample.max.x * terrain_.voxel_size();
    return !terrain_.streamed_bounds() || std::max(std::abs(point.x), std::abs(point.z)) < reach;
  }

  VoxelTerrainCollider terrain_;
  std::string label_;
  std::string source_;
  std::optional<Palette> palette_;
  std::vector<std::string> material_names_;
  bool has_floors_ = false;
  WorldOptions options_;
  std::optional<internal::VoxelCrowdState> resumed_;
  std::unique_ptr<Crowd> crowd_;
};

}  // namespace

std::unique_ptr<World> open_scene(VoxelOctree scene, const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(std::move(scene), scene_palette(), options);
}

std::unique_ptr<World> open_endless(const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(
      SavedVoxels{.terrain = VoxelTerrainCollider(stream_from(kEndless, options), {},
                                                  {.voxel_size = options.voxel_size}),
                  .name = label_of(options),
                  .palette = scene_palette(),
                  .source = kEndless},
      options);
}

std::unique_ptr<World> open_empty_voxels(const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(VoxelOctree(), scene_palette(), options);
}

std::unique_ptr<World> open_vox(const WorldOptions& options) {
  const VoxOptions vox = {up_of(options).value_or(UpAxis::kY), options.shown_indices};
  return std::make_unique<VoxelWorld>(read_vox(options.name, {}, vox),
                                      read_vox_palette(options.name, vox), options);
}

std::unique_ptr<World> open_import(const WorldOptions& options) {
  ImportedTerrain imported = import_world(options);
  auto world = std::make_unique<VoxelWorld>(
      SavedVoxels{std::move(imported.terrain), label_of(options), imported.palette}, options);
  world->name_materials(std::move(imported.material_names));
  if (!internal::format_of(options.name)->is_raster()) world->use_floors();
  return world;
}

std::unique_ptr<World> open_saved_voxels(const WorldOptions& options) {
  auto [saved, has_floors] =
      internal::read_archive(options.name, [&](const internal::ArchiveReader& archive) {
        return std::pair(read_voxels(archive, open_options(options)),
                         archive.has(internal::tag::kFloors));
      });
  require_flag(options.name, "--voxel-size", options.voxel_size, saved.terrain.voxel_size(),
               "open");
  require_flag(options.name, "--up", options.up, name_of(saved.terrain.up()), "open");
  saved.name = label_of(options);
  auto world = std::make_unique<VoxelWorld>(std::move(saved), options);
  if (has_floors) world->use_floors();
  return world;
}

std::unique_ptr<World> resume_voxels(WorldOptions world, const SimulateOptions& options,
                                     const internal::Shard& shard) {
  auto [saved, crowd] = internal::read_voxel_checkpoint(options.resume, open_options(world), shard);
  require_agreement(world, options, saved.name, crowd.options);
  require_flag(options.resume, "--shape", options.shape, shape_name(crowd.options.shape));
  require_flag(options.resume, "--voxel-size", world.voxel_size, saved.terrain.voxel_size());
  require_flag(options.resume, "--up", world.up, name_of(saved.terrain.up()));
  if ((options.separate && !crowd.options.separate) ||
      (!options.goals.empty() && options.goals != crowd.options.goals)) {
    internal::throw_file_error(
        options.resume,
        "it was saved with other --separate or --goal flags; leave them out to resume it");
  }
  world.name = options.resume;
  return std::make_unique<VoxelWorld>(std::move(saved), std::move(world), std::move(crowd));
}

}  // namespace talus::cli
