// What the command line says. command_line.cc fills these in, and docs/command.md describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "talus/io/tile/picture.h"
#include "talus/io/tile/tiled.h"
#include "talus/io/voxel/picture.h"
#include "talus/simd/isa.h"
#include "talus/simulation/job.h"

namespace talus::cli {

using internal::Job;

/// The flags for meshes, points, OctoMaps and elevation, as in `ImportOptions`.
struct ImportFlags {
  bool solid = false;
  bool keep_unknown = false;
  std::optional<double> height_scale;
  std::optional<double> pixel_size;

  friend bool operator==(const ImportFlags&, const ImportFlags&) = default;
};

struct WorldOptions {
  /// A built-in world or a file. It may be empty when resuming.
  std::string name;
  BatchOptions batch;
  int threads = 1;
  TiledOptions tiled;
  ImportFlags import;
  bool shown_indices = false;
  /// Each is empty unless its flag is given. `up` is "y" or "z".
  std::optional<double> voxel_size;
  std::optional<std::string> up;
  /// In mebibytes, for a streamed world. Zero until the flags have been read.
  std::size_t memory_budget = 0;
};

struct PictureOptions {
  /// Empty for no picture.
  std::string file;
  VoxelPictureOptions voxels;
  TilePictureOptions tiles;
};

struct SimulateOptions {
  /// These four describe the crowd. Each is empty unless its flag is given.
  std::optional<std::size_t> bodies;
  std::optional<std::uint64_t> seed;
  std::optional<int> craters;
  std::optional<std::string> shape;

  /// So do these, on voxels.
  bool separate = false;
  std::vector<Point> goals;

  std::size_t steps = 600;
  /// The checkpoints to start from and to write at the end. Empty for none.
  std::string resume;
  std::string save;
  /// Empty for no CSV file.
  std::string out;
  /// Each is empty for none, and takes the crowd at the start and then every so many steps.
  std::string trajectory;
  std::string animation;
  std::size_t every = 6;
  PictureOptions picture;
  bool json = false;
};

}  // namespace talus::cli
