#include "talus/cli/voxel/import.h"

#include <format>
#include <iostream>

#include "talus/cli/progress.h"
#include "talus/io/internal/text.h"
#include "talus/readers/internal/formats.h"

namespace talus::cli {

std::optional<UpAxis> up_of(const WorldOptions& options) {
  if (!options.up) return std::nullopt;
  return options.up == "z" ? UpAxis::kZ : UpAxis::kY;
}

std::string name_of(UpAxis up) { return up == UpAxis::kZ ? "z" : "y"; }

ImportedTerrain import_world(const WorldOptions& options) {
  const ImportFlags& flags = options.import;
  ProgressLine progress(std::chrono::milliseconds(300));
  ImportedTerrain world =
      import_terrain(options.name, {.voxel_size = options.voxel_size,
                                    .up = up_of(options),
                                    .solid = flags.solid,
                                    .keep_unknown = flags.keep_unknown,
                                    .height_scale = flags.height_scale,
                                    .pixel_size = flags.pixel_size,
                                    .progress = [&](double done) { progress.show(done); }});
  for (const std::string& warning : world.warnings)
    std::cerr << "talus: warning: " + warning + '\n';
  const internal::Format& format = *internal::format_of(options.name);
  if (!options.voxel_size && !format.is_raster() &&
      format.kind != internal::Format::Kind::kOctomap) {
    std::cerr << std::format(
        "talus: {}: the voxel size is {:.6g}, the longest side over 512; --voxel-size sets "
        "another\n",
        internal::on_one_line(options.name), world.terrain.voxel_size());
  }
  return world;
}

}  // namespace talus::cli
