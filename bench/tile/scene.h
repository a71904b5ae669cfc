// Tile worlds and their workloads, for //bench:compare and //bench:tile_kernels.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/tile/queries.h"

namespace talus::bench {

/// Nothing if `world` is neither `loops` nor a kind of file that holds tiles.
std::optional<TileMap> open_tile_world(const std::string& world);

/// Sensors and rays in random order and directions, each within 12 pixels of a surface.
struct TileProbes {
  Array2<float> at;
  std::vector<Direction> direction;
  /// 128 pixels long.
  Array2<float> motion;

  TileProbes(const TileMap& map, std::size_t count);

  SensorBatch sensors() const { return {at, direction, Sees::kFull | Sees::kTopOnly}; }
  TileRayBatch rays() const { return {at, motion}; }
};

/// Frames in one timed round of `runners`. They hold their buttons for that long.
inline constexpr int kFramesARound = 8;

/// A crowd that has been running, rolling and jumping for two seconds, in random order.
TileBodies runners(TileMap& map, std::size_t count);

/// The moves of boxes 4 to 64 pixels an edge that have been walking and jumping for two seconds.
struct BoxFrames {
  static constexpr TileMoveOptions kOptions = {.step_height = 8, .snap_distance = 8};

  Array2<float> half;
  /// For each of `kFramesARound` frames.
  std::vector<Array2<float>> from;
  std::vector<Array2<float>> motion;

  BoxFrames(TileMap& map, std::size_t count);

  TileBoxBatch in_frame(int frame) const { return {half, from[frame], motion[frame]}; }
};

}  // namespace talus::bench
