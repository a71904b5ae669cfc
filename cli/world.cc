#include "talus/cli/world.h"

#include <array>
#include <vector>

#include "talus/cli/tile/world.h"
#include "talus/cli/voxel/world.h"
#include "talus/io/internal/file.h"
#include "talus/io/talus_file.h"

namespace talus::cli {
namespace {

struct Source {
  /// A built-in world's name, or a file's extension with its dot.
  std::string_view name;
  std::unique_ptr<World> (*open)(const WorldOptions&);
};

std::unique_ptr<World> open_talus(const WorldOptions& options) {
  return read_talus_kind(options.name) == TerrainKind::kVoxels ? open_saved_voxels(options)
                                                               : open_saved_tiles(options);
}

constexpr std::array kSources = {
    Source{"hills", &open_hills},     Source{"building", &open_building},
    Source{"endless", &open_endless}, Source{"empty-voxels", &open_empty_voxels},
    Source{"loops", &open_loops},     Source{"empty-tiles", &open_empty_tiles},
    Source{".talus", &open_talus},    Source{".vox", &open_vox},
    Source{".tmx", &open_tiled},      Source{".tmj", &open_tiled},
    Source{".json", &open_tiled},     Source{".png", &open_png_mask},
};

}  // namespace

std::unique_ptr<World> open_world(const WorldOptions& options) {
  std::vector<std::string_view> built_in;
  std::vector<std::string_view> extensions;
  for (const Source& source : kSources) {
    const bool is_file = source.name.starts_with('.');
    if (is_file ? internal::has_extension(options.name, source.name)
                : options.name == source.name) {
      if (source.open != &open_tiled &&
          (!options.tiled.layers.empty() || options.tiled.opaque_pixels)) {
        internal::throw_file_error(options.name, "--layer and --opaque-pixels are for Tiled maps");
      }
      return source.open(options);
    }
    (is_file ? extensions : built_in).push_back(source.name);
  }
  internal::throw_file_error(options.name, "neither a built-in world (" + joined(built_in) +
                                               ") nor a known kind of file (" + joined(extensions) +
                                               ")");
}

std::unique_ptr<World> open_world(const WorldOptions& world, const SimulateOptions& options,
                                  const internal::Shard& shard) {
  if (options.resume.empty()) return open_world(world);
  return read_talus_kind(options.resume) == TerrainKind::kVoxels
             ? resume_voxels(world, options, shard)
             : resume_tiles(world, options, shard);
}

}  // namespace talus::cli
