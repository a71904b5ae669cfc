#include "talus/io/voxel/talus_file.h"

#include <utility>
#include <vector>

#include "talus/core/internal/columns.h"
#include "talus/core/voxel/internal/base/body_columns.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/tree/chunk.h"
#include "talus/io/voxel/internal/cube_tree.h"
#include "talus/io/voxel/internal/sections.h"

namespace talus {
namespace internal {
namespace {

constexpr int kMaterialCount = 256;
static_assert(sizeof(Palette) == 3 * kMaterialCount);

/// Checking a tree first adds 30% to the time of opening `hills`, whose tree unpacks to 7 times its
/// size. So only one that unpacks to more than this is checked.
constexpr std::uint64_t kUsualExpansion = 16;

struct WorldSettings {
  OctreeOptions octree;
  ColliderOptions collider;
};

void write_settings(SectionWriter& section, const VoxelTerrainCollider& terrain) {
  section.put(static_cast<std::uint8_t>(terrain.octree().depth()));
  section.put(static_cast<std::uint8_t>(terrain.region_depth()));
  section.put(terrain.world_size());
  section.put_list(internal::non_solid_materials_of(terrain.octree()));
}

void read_settings(SectionReader& section, WorldSettings& settings) {
  settings.octree.depth = section.get<std::uint8_t>();
  settings.collider.region_depth = section.get<std::uint8_t>();
  settings.collider.world_size = section.get<double>();
  section.get_list(settings.octree.non_solid_materials, kMaterialCount);
}

void write_frame(SectionWriter& section, const VoxelTerrainCollider& terrain) {
  section.put(static_cast<std::uint8_t>(terrain.up()));
  section.put(terrain.origin());
}

void read_frame(SectionReader& section, ColliderOptions& options) {
  options.up = static_cast<UpAxis>(section.get<std::uint8_t>());
  options.origin = section.get_vector<double>();
}

/// Visits the columns in the file's order, and then checks their lengths.
void visit_columns(auto& bodies, const auto& visit) {
  for_each_column(bodies, visit);
  require_column("position", Columns3<const double>(bodies.position), bodies.size());
  require_column("velocity", Columns3<const float>(bodies.velocity), bodies.size());
  require_column("flags", std::span(bodies.flags), bodies.size());
  allow_column("ground_material", std::span(bodies.ground_material), bodies.size());
}

void write_bodies(SectionWriter& section, const VoxelBodies& bodies) {
  section.put(bodies.shape.half_extents);
  section.put(bodies.shape.radius);
  visit_columns(bodies, [&](const auto& column) { section.put_column(column); });
}

VoxelBodies read_bodies(SectionReader& section) {
  VoxelBodies bodies(0, {});
  bodies.shape.half_extents = section.get_vector<float>();
  bodies.shape.radius = section.get<float>();
  visit_columns(bodies, [&](auto& column) { section.get_column(column); });
  return bodies;
}

void write_stream(SectionWriter& section, const VoxelTerrainCollider& terrain,
                  const std::string& source) {
  section.put_list(source, kMaxTextBytes);
  terrain.visit_edited_chunks([&](const CellBox& chunk, std::span<const Material> voxels) {
    section.put(chunk.min);
    write_chunk_tree(section, voxels);
  });
}

void read_edited_chunks(SectionReader& section, std::size_t memory_limit,
                        VoxelTerrainCollider& terrain) {
  DenseChunk voxels;
  // A world smaller than a chunk has chunks that reach beyond it.
  const CellBox world = join(terrain.octree().world_cells(), cube_at({-32, -32, -32}, 6));
  for (ChunkKey last = 0; !section.at_end();) {
    const Cell corner = section.get_vector<std::int32_t>();
    if (!world.contains(corner) || chunk_key(corner) <= last) {
      section.reject("has a chunk that is outside the world or out of order");
    }
    last = chunk_key(corner);
    read_chunk_tree(section, voxels);
    terrain.restore_chunk(cube_at(corner, kChunkLevel), voxels);
    if (terrain.stream_stats().kept_bytes > memory_limit) {
      throw Error("the edited chunks pass the voxels' memory limit of " +
                  std::to_string(memory_limit) + " bytes");
    }
  }
}

SavedVoxels read_terrain(const ArchiveReader& archive, const VoxelOpenOptions& options) {
  WorldSettings settings = {{.memory_limit = options.memory_limit},
                            {.cache_budget = options.cache_budget}};
  archive.read(tag::kVoxelWorld, [&](SectionReader& in) { read_settings(in, settings); });
  if (archive.has(tag::kFrame)) {
    archive.read(tag::kFrame, [&](SectionReader& in) { read_frame(in, settings.collider); });
  }
  if (!archive.has(tag::kStream)) {
    VoxelOctree octree(settings.octree);
    const SectionExtent& tree = archive.extent(tag::kVoxelTree);
    if (tree.content_size / kUsualExpansion > tree.stored_size) {
      archive.read(tag::kVoxelTree, [&](SectionReader& in) { check_world_tree(in, octree); });
    }
    archive.read(tag::kVoxelTree, [&](SectionReader& in) { read_world_tree(in, octree); });
    return {VoxelTerrainCollider(std::move(octree), settings.collider)};
  }
  std::optional<SavedVoxels> saved;
  archive.read(tag::kStream, [&](SectionReader& in) {
    std::string source;
    in.get_list(source, kMaxTextBytes);
    if (!options.stream) {
      throw Error("the world is streamed from '" + source + "', and no `stream` was given for it");
    }
    saved = {
        .terrain = VoxelTerrainCollider(options.stream(source), settings.octree, settings.collider),
        .source = source};
    read_edited_chunks(in, options.memory_limit, saved->terrain);
  });
  return *std::move(saved);
}

}  // namespace

void write_voxels(ArchiveWriter& archive, const VoxelTerrainCollider& terrain,
                  const VoxelSaveOptions& options) {
  archive.write(tag::kVoxelWorld, [&](SectionWriter& out) { write_settings(out, terrain); });
  if (terrain.up() != UpAxis::kY || terrain.origin() != Point{}) {
    archive.write(tag::kFrame, [&](SectionWriter& out) { write_frame(out, terrain); });
  }
  if (terrain.streamed_bounds()) {
    archive.write(tag::kStream,
                  [&](SectionWriter& out) { write_stream(out, terrain, options.source); });
  } else {
    archive.write(tag::kVoxelTree,
                  [&](SectionWriter& out) { write_world_tree(out, terrain.octree()); });
  }
  archive.write_name(options.name);
  if (options.palette) {
    archive.write(tag::kPalette, [&](SectionWriter& out) {
      out.put_bytes(std::as_bytes(std::span(*options.palette)));
    });
  }
  if (options.bodies != nullptr) {
    archive.write(tag::kVoxelBodies,
                  [&](SectionWriter& out) { write_bodies(out, *options.bodies); });
  }
}

SavedVoxels read_voxels(const ArchiveReader& archive, const VoxelOpenOptions& options) {
  archive.require_kind(TerrainKind::kVoxels);
  SavedVoxels saved = read_terrain(archive, options);
  saved.name = archive.read_name();
  if (archive.has(tag::kPalette)) {
    archive.read(tag::kPalette, [&](SectionReader& in) {
      in.get_bytes(std::as_writable_bytes(std::span(saved.palette.emplace())));
    });
  }
  if (options.bodies && archive.has(tag::kVoxelBodies)) {
    archive.read(tag::kVoxelBodies, [&](SectionReader& in) { saved.bodies = read_bodies(in); });
  }
  return saved;
}

}  // namespace internal

void write_talus(const std::filesystem::path& path, const VoxelTerrainCollider& terrain,
                 const VoxelSaveOptions& options) {
  internal::write_archive(
      path, [&](internal::ArchiveWriter& archive) { write_voxels(archive, terrain, options); });
}

SavedVoxels read_talus_voxels(const std::filesystem::path& path, const VoxelOpenOptions& options) {
  return internal::read_archive(
      path, [&](const internal::ArchiveReader& archive) { return read_voxels(archive, options); });
}

}  // namespace talus
