#pragma once

#include <optional>
#include <string>

#include "talus/cli/options.h"
#include "talus/readers/import.h"

namespace talus::cli {

/// What `--up` gives, and how it spells an axis.
std::optional<UpAxis> up_of(const WorldOptions& options);
std::string name_of(UpAxis up);

/// Reads a mesh, points, an OctoMap or elevation. Its progress, its warnings and a voxel size that
/// was chosen for it go to standard error.
ImportedTerrain import_world(const WorldOptions& options);

}  // namespace talus::cli
