#include "talus/cli/crowd_flags.h"

#include <filesystem>
#include <set>

namespace talus::cli {

std::string label_of(const WorldOptions& world) {
  std::string label = std::filesystem::path(world.name).filename().string();
  for (const std::string& layer : std::set(world.tiled.layers.begin(), world.tiled.layers.end())) {
    label += " --layer " + layer;
  }
  const ImportFlags& flags = world.import;
  if (flags.solid) label += " --solid";
  if (flags.keep_unknown) label += " --keep-unknown";
  if (flags.height_scale) label += std::format(" --height-scale {}", *flags.height_scale);
  if (flags.pixel_size) label += std::format(" --pixel-size {}", *flags.pixel_size);
  if (world.shown_indices) label += " --shown-indices";
  return world.tiled.opaque_pixels ? label + " --opaque-pixels" : label;
}

void require_world(const std::string& checkpoint, const WorldOptions& world,
                   const std::string& label) {
  WorldOptions given = world;
  std::error_code ignored;
  if (std::filesystem::equivalent(given.name, checkpoint, ignored)) given.name.clear();
  if (label_of(given).empty() || label_of(given) == label) return;
  internal::throw_file_error(
      checkpoint,
      std::format("it was saved from the world '{}', not '{}'; leave that out to resume it", label,
                  label_of(world)));
}

}  // namespace talus::cli
