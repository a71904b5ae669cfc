#include "talus/bench/tile/scene.h"

#include <cmath>

#include "talus/core/error.h"
#include "talus/io/internal/file.h"
#include "talus/io/internal/hash.h"
#include "talus/io/tile/png_mask.h"
#include "talus/io/tile/tiled.h"
#include "talus/scenes/tile/worlds.h"
#include "talus/simd/tile/queries.h"
#include "talus/simulation/tile/crowd.h"

namespace talus::bench {
namespace {

using internal::hash_of;
using internal::unit_fraction;

/// Where sensors from the middles of tiles meet a surface in the same tile.
std::vector<Vec2> surface_points(const TileMap& map) {
  constexpr Vec2 kHeadings[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
  std::vector<Vec2> points;
  map.visit_tiles([&](const Cell2& cell, const Tile& /*tile*/, Layers /*layers*/) {
    const Vec2 middle = {(static_cast<float>(cell.x) + 0.5F) * kTileSize,
                         (static_cast<float>(cell.y) + 0.5F) * kTileSize};
    for (int direction = 0; direction < 4; ++direction) {
      const SensorResult result = cast_sensor(
          map, {middle, static_cast<Direction>(direction), Sees::kFull | Sees::kTopOnly});
      if (!result.found || std::abs(result.distance) > kTileSize / 2.0F) continue;
      points.push_back(middle + kHeadings[direction] * result.distance);
    }
  });
  if (points.empty()) throw Error("the map has no surface");
  return points;
}

}  // namespace

std::optional<TileMap> open_tile_world(const std::string& world) {
  if (world == "loops") return make_loops();
  if (internal::has_extension(world, ".png")) return read_png_mask(world);
  for (const char* extension : {".tmx", ".tmj", ".json"}) {
    if (internal::has_extension(world, extension)) return read_tiled(world);
  }
  return std::nullopt;
}

TileProbes::TileProbes(const TileMap& map, std::size_t count) {
  const std::vector<Vec2> points = surface_points(map);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2& point = points[hash_of(i, 0) % points.size()];
    at.push_back({point.x + 24 * unit_fraction(hash_of(i, 1)) - 12,
                  point.y + 24 * unit_fraction(hash_of(i, 2)) - 12});
    direction.push_back(static_cast<Direction>(hash_of(i, 3) % 4));
    const float bearing = byte_angle_to_rad(static_cast<ByteAngle>(hash_of(i, 4)));
    motion.push_back(Vec2{std::cos(bearing), std::sin(bearing)} * 128);
  }
}

TileBodies runners(TileMap& map, std::size_t count) {
  internal::TileCrowd crowd(map, {.bodies = count});
  for (int frame = 0; frame < 120; ++frame) crowd.step();
  return crowd.bodies();
}

BoxFrames::BoxFrames(TileMap& map, std::size_t count) : half(count) {
  constexpr int kWarmFrames = 120;
  constexpr int kFramesAChoice = 32;
  const internal::TileCrowd crowd(map, {.bodies = count});
  const auto chance = [](auto... keys) { return unit_fraction(hash_of(keys...)); };
  TileBoxMoves moves(count);
  Array2<float> velocity(count);
  const auto drop = [&](std::size_t i, int frame) {
    const Vec2 size = {std::floor(4 + 61 * chance(i, frame, 0)),
                       std::floor(4 + 61 * chance(i, frame, 1))};
    const Vec2 place = crowd.bodies().position[i];
    half.set(i, size * 0.5F);
    moves.position.set(i, {place.x, place.y + PhysicsOptions().run.radii.height - size.y / 2});
    velocity.set(i,
                 {(chance(i, frame, 2) < 0.5F ? -1.0F : 1.0F) * (1 + 2 * chance(i, frame, 3)), 0});
  };
  for (int frame = 0; frame < kWarmFrames + kFramesARound; ++frame) {
    for (std::size_t i = 0; i < count; ++i) {
      const MoveFlags flags = moves.flags[i];
      if (frame == 0 || (frame < kWarmFrames && has(flags, MoveFlags::kStuck))) drop(i, frame);
      if (has(flags, MoveFlags::kGrounded | MoveFlags::kCeiling)) velocity.y[i] = 0;
      velocity.y[i] += 0.25F;
      if ((i + frame) % kFramesAChoice != 0) continue;
      const bool blocked = has(flags, MoveFlags::kWall);
      if (chance(i, frame, 4) < (blocked ? 0.5F : 0.0625F)) velocity.x[i] = -velocity.x[i];
      if (has(flags, MoveFlags::kGrounded) && chance(i, frame, 5) < 0.25F) velocity.y[i] = -6;
    }
    if (frame >= kWarmFrames) {
      from.push_back(moves.position);
      motion.push_back(velocity);
    }
    simd::move_boxes(map, {half, moves.position, velocity}, moves, kOptions);
  }
}

}  // namespace talus::bench
