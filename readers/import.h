// Terrain from the files of other fields: meshes, point clouds, OctoMaps and elevation. Link
// `//readers`, or `talus::readers`. docs/importing.md says what is read, and gives the limits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/voxel/voxelize.h"
#include "talus/io/image.h"

namespace talus {

struct ImportOptions {
  /// In the file's own units. By default an OctoMap's resolution, the width of a raster's pixel, or
  /// else 1/512 of the longest side.
  std::optional<double> voxel_size = {};
  /// Which of the file's axes is up: by default Y for OBJ and glTF, and Z for the rest. A raster
  /// has x to the east; and y to the north with Z up, or z to the south with Y up.
  std::optional<UpAxis> up = {};

  /// For a closed mesh: fills its inside, as `TriangleMesh::solid` does.
  bool solid = false;
  /// For an OctoMap: unknown space within its bounds is material 2, and not air.
  bool keep_unknown = false;
  /// For a raster: what its values are multiplied by, which a PNG must be given; and the edge of a
  /// pixel, for one that does not say. That is 1 by default.
  std::optional<double> height_scale = {};
  std::optional<double> pixel_size = {};

  /// As in `fit_frame`: left at zero, it moves near the data if that is too far to fit.
  Point origin = {};
  OctreeOptions voxels = {};
  std::size_t cache_budget = ColliderOptions().cache_budget;
  Progress progress = {};
};

struct ImportedTerrain {
  VoxelTerrainCollider terrain;
  Palette palette;
  /// What a mesh calls its materials, by number. It is empty for other files.
  std::vector<std::string> material_names;
  /// A line for each thing that was passed over or merged, and one if the world is empty.
  std::vector<std::string> warnings;
};

/// Reads a file by its extension, in any letter case, on the caller's oneTBB arena. The world keeps
/// the file's own axes, units and coordinates. Throws `Error`, naming the file and the cause, if it
/// is broken, passes a limit or cannot fit, or if an option is for another kind of file. Any number
/// of threads may read at once.
ImportedTerrain import_terrain(const std::filesystem::path& path,
                               const ImportOptions& options = {});

}  // namespace talus
