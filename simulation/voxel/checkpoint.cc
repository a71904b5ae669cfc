#include "talus/simulation/voxel/checkpoint.h"

#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/io/voxel/internal/sections.h"
#include "talus/simulation/checkpoint.h"

namespace talus::internal {

void write_checkpoint(ArchiveWriter& archive, const VoxelTerrainCollider& terrain,
                      const VoxelCrowdState& crowd, VoxelSaveOptions options) {
  options.bodies = &crowd.bodies;
  write_voxels(archive, terrain, options);
  if (crowd.options.on_floors) archive.write(tag::kFloors, [](SectionWriter&) {});
  if (crowd.options.separate || !crowd.options.goals.empty()) {
    archive.write(tag::kCrowdAims, [&](SectionWriter& out) {
      out.put(std::uint8_t{crowd.options.separate});
      out.put_count(crowd.options.goals.size());
      for (const Point& goal : crowd.options.goals) out.put(goal);
    });
  }
  write_crowd(archive, tag::kVoxelCrowd, crowd, [&](SectionWriter& out) {
    out.put_column(crowd.wish_x);
    out.put_column(crowd.wish_z);
    out.put(crowd.bounds.min);
    out.put(crowd.bounds.max);
    out.put_count(crowd.spawns.size());
    for (const Cell& place : crowd.spawns) {
      out.put(place.x);
      out.put(place.z);
    }
  });
}

VoxelCheckpoint read_voxel_checkpoint(const std::filesystem::path& path, VoxelOpenOptions options,
                                      const Shard& shard) {
  options.bodies = true;
  const auto read = [&](const ArchiveReader& archive) {
    VoxelCheckpoint checkpoint = {read_voxels(archive, options)};
    VoxelCrowdState& crowd = checkpoint.crowd;
    const auto read_rest = [&](SectionReader& in) {
      in.get_column(crowd.wish_x);
      in.get_column(crowd.wish_z);
      crowd.bounds = {in.get_vector<std::int32_t>(), in.get_vector<std::int32_t>()};
      for (std::size_t left = in.get_count(2 * sizeof(std::int32_t)); left > 0; --left) {
        crowd.spawns.push_back(
            {in.get<std::int32_t>(), crowd.bounds.min.y, in.get<std::int32_t>()});
      }
    };
    read_crowd(archive, tag::kVoxelCrowd, checkpoint.world, crowd, read_rest);
    if (archive.has(tag::kCrowdAims)) {
      archive.read(tag::kCrowdAims, [&](SectionReader& in) {
        crowd.options.separate = in.get<std::uint8_t>() != 0;
        for (std::size_t left = in.get_count(sizeof(Point)); left > 0; --left)
          crowd.options.goals.push_back(in.get_vector<double>());
      });
    }
    crowd.up = checkpoint.world.terrain.up();
    crowd.options.on_floors = archive.has(tag::kFloors);
    crowd.options.shape = crowd.bodies.shape;
    crowd.options.shape.half_extents = upright(crowd.up, crowd.bodies.shape.half_extents);
    return checkpoint;
  };
  return read_archive(path, read, filter_of(shard));
}

}  // namespace talus::internal
