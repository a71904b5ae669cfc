// What the command line says. main.cc fills these in, and docs/command.md describes each flag.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "talus/io/tile/picture.h"
#include "talus/io/tile/tiled.h"
#include "talus/io/voxel/picture.h"
#include "talus/simd/isa.h"

namespace talus::cli {

struct WorldOptions {
  /// A built-in world or a file.
  std::string name = "hills";
  BatchOptions batch;
  int threads = 1;
  TiledOptions tiled;
};

struct PictureOptions {
  /// Empty for no picture.
  std::string file;
  VoxelPictureOptions voxels;
  TilePictureOptions tiles;
};

struct SimulateOptions {
  std::size_t bodies = 100'000;
  std::size_t steps = 600;
  std::uint64_t seed = 1;
  /// Empty unless the flag is given.
  std::string shape;
  int craters = 0;
  /// Empty for no CSV file.
  std::string out;
  PictureOptions picture;
  bool json = false;
};

}  // namespace talus::cli
