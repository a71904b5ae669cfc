#include "talus/cli/world.h"

#include <array>
#include <vector>

#include "talus/cli/tile/world.h"
#include "talus/cli/voxel/world.h"
#include "talus/io/internal/file.h"
#include "talus/io/talus_file.h"
#include "talus/readers/internal/formats.h"
#include "talus/scenes/voxel/worlds.h"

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

template <VoxelOctree (*kMake)()>
std::unique_ptr<World> open_made(const WorldOptions& options) {
  return open_scene(kMake(), options);
}

constexpr std::array kSources = {
    Source{"hills", &open_made<make_hills>},
    Source{"building", &open_made<make_building>},
    Source{"scanned", &open_made<make_scanned>},
    Source{"chapel", &open_made<make_chapel>},
    Source{"endless", &open_endless},
    Source{"empty-voxels", &open_empty_voxels},
    Source{"loops", &open_loops},
    Source{"empty-tiles", &open_empty_tiles},
    Source{".talus", &open_talus},
    Source{".vox", &open_vox},
    Source{".tmx", &open_tiled},
    Source{".tmj", &open_tiled},
    Source{".json", &open_tiled},
    Source{".png", &open_png_mask},
};

Source source_of(const WorldOptions& options) {
  // A PNG is a tile mask, unless it is given a height scale.
  if (const internal::Format* const format = internal::format_of(options.name);
      format != nullptr && (format->extension != ".png" || options.import.height_scale)) {
    return {format->extension, &open_import};
  }
  std::vector<std::string_view> built_in;
  std::vector<std::string_view> extensions;
  for (const Source& source : kSources) {
    const bool is_file = source.name.starts_with('.');
    if (is_file ? internal::has_extension(options.name, source.name) : options.name == source.name)
      return source;
    (is_file ? extensions : built_in).push_back(source.name);
  }
  for (const internal::Format& format : internal::kFormats) {
    if (format.extension != ".png") extensions.push_back(format.extension);
  }
  internal::throw_file_error(options.name, "neither a built-in world (" + joined(built_in) +
                                               ") nor a known kind of file (" + joined(extensions) +
                                               ")");
}

}  // namespace

std::unique_ptr<World> open_world(const WorldOptions& options) {
  const Source source = source_of(options);
  const auto refuse_unless = [&](bool suits, std::string_view cause) {
    if (!suits) internal::throw_file_error(options.name, cause);
  };
  refuse_unless(
      source.open == &open_tiled || (options.tiled.layers.empty() && !options.tiled.opaque_pixels),
      "--layer and --opaque-pixels are for Tiled maps");
  refuse_unless(source.open == &open_import || options.import == ImportFlags(),
                "--solid is for meshes, --keep-unknown for OctoMaps, and --height-scale and "
                "--pixel-size for elevation");
  refuse_unless(source.open == &open_vox || !options.shown_indices,
                "--shown-indices is for .vox files");
  refuse_unless(
      source.name.starts_with('.') || source.open == &open_empty_voxels || options.up != "z",
      "this built-in world cannot have Z up");
  return source.open(options);
}

std::unique_ptr<World> open_world(const WorldOptions& world, const SimulateOptions& options,
                                  const internal::Shard& shard) {
  if (options.resume.empty()) return open_world(world);
  return read_talus_kind(options.resume) == TerrainKind::kVoxels
             ? resume_voxels(world, options, shard)
             : resume_tiles(world, options, shard);
}

}  // namespace talus::cli
