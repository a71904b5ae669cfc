#include "talus/cli/voxel/world.h"

#include "talus/cli/voxel/operations.h"
#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/voxel/vox.h"
#include "talus/scenes/voxel/crowd.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus::cli {
namespace {

class VoxelWorld : public World {
 public:
  VoxelWorld(VoxelOctree octree, const Palette& palette, WorldOptions options)
      : terrain_(std::move(octree)), palette_(palette), options_(std::move(options)) {}

  Json info() const override {
    Json info = {{"kind", "voxels"}};
    info.update(describe_voxels(terrain_));
    info["memory_bytes"] = terrain_.memory_bytes();
    return info;
  }

  Image render(const PictureOptions& picture) const override {
    return talus::render(terrain_, palette_, picture.voxels, options_.batch);
  }

  Operations operations() override { return voxel_operations(terrain_, options_.batch); }

  std::unique_ptr<Crowd> make_crowd(const SimulateOptions& options) override;

 private:
  VoxelTerrainCollider terrain_;
  Palette palette_;
  WorldOptions options_;
};

class RoamingCrowd : public Crowd {
 public:
  RoamingCrowd(const VoxelWorld& world, VoxelCrowd crowd)
      : world_(world), crowd_(std::move(crowd)) {}

  void step() override { crowd_.step(); }
  std::uint64_t checksum() const override { return crowd_.checksum(); }
  std::size_t count_inside_solid() const override { return crowd_.count_inside_solid(); }

  std::vector<std::vector<double>> centres() const override {
    const Array3<double>& position = crowd_.bodies().position;
    return {position.x, position.y, position.z};
  }

  Image render(const PictureOptions& picture) const override {
    PictureOptions with_bodies = picture;
    with_bodies.voxels.bodies = crowd_.bodies().position;
    with_bodies.voxels.body_shape = crowd_.bodies().shape;
    return world_.render(with_bodies);
  }

 private:
  const VoxelWorld& world_;
  VoxelCrowd crowd_;
};

std::unique_ptr<Crowd> VoxelWorld::make_crowd(const SimulateOptions& options) {
  VoxelCrowdOptions crowd = {
      .bodies = options.bodies, .seed = options.seed, .craters = options.craters};
  if (options.shape == "sphere") crowd.shape = Sphere{.radius = 0.3F};
  if (options.shape == "capsule") crowd.shape = Capsule{.radius = 0.3F, .half_height = 0.6F};
  try {
    return std::make_unique<RoamingCrowd>(*this, VoxelCrowd(terrain_, crowd, options_.batch));
  } catch (const Error& error) {
    internal::throw_file_error(options_.name, error.what());
  }
}

}  // namespace

std::unique_ptr<World> open_hills(const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(make_hills(), scene_palette(), options);
}

std::unique_ptr<World> open_building(const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(make_building(), scene_palette(), options);
}

std::unique_ptr<World> open_empty_voxels(const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(VoxelOctree(), scene_palette(), options);
}

std::unique_ptr<World> open_vox(const WorldOptions& options) {
  return std::make_unique<VoxelWorld>(read_vox(options.name), read_vox_palette(options.name),
                                      options);
}

}  // namespace talus::cli
