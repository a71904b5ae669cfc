#include "talus/scenes/tile/crowd.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/hash.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/parallel/tile/queries.h"

namespace talus {
namespace {

using internal::hash_of;
using internal::scramble;
using internal::unit_fraction;

constexpr Sees kFloors = Sees::kFull | Sees::kTopOnly;
constexpr float kStandingHeight = PhysicsOptions().run.radii.height;

/// Each body chooses its buttons once in this many frames, and holds them until the next time.
constexpr std::uint64_t kFramesAChoice = 32;

constexpr std::size_t kBodiesATask = 16384;

/// Keeps the streams of random choices apart.
enum Choice : std::uint8_t { kPlace, kButtons, kCrater };

std::uint64_t hash_bits(float x, float y) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(x)} << 32 | std::bit_cast<std::uint32_t>(y);
}

int pixel_of(float coordinate) { return static_cast<int>(std::floor(coordinate)); }

void dig(TileMap& map, const Cell2& centre, int radius) {
  for (int y = (centre.y - radius) >> 4; y <= (centre.y + radius) >> 4; ++y) {
    for (int x = (centre.x - radius) >> 4; x <= (centre.x + radius) >> 4; ++x) {
      for (int layer = 0; layer < kTileLayerCount; ++layer) {
        const std::optional<Tile> tile = map.tile_at({x, y}, layer);
        if (!tile) continue;
        TileRows rows = tile->rows;
        for (int pixel = 0; pixel < kTileSize * kTileSize; ++pixel) {
          const int across = x * kTileSize + pixel % kTileSize - centre.x;
          const int down = y * kTileSize + pixel / kTileSize - centre.y;
          if (across * across + down * down > radius * radius) continue;
          rows[pixel / kTileSize] &= ~(1U << pixel % kTileSize);
        }
        if (rows == tile->rows) continue;
        map.set({x, y},
                Tile::from_rows(rows, {.solidity = tile->solidity, .material = tile->material}),
                layer == 0 ? Layers::kLayer0 : Layers::kLayer1);
      }
    }
  }
}

}  // namespace

TileCrowd::TileCrowd(TileMap& map, const TileCrowdOptions& options, const BatchOptions& batch)
    : map_(&map), options_(options), batch_(batch), bodies_(options.bodies) {
  if (options.craters < 0) throw Error("craters must not be negative");
  const internal::DefaultFloatMode float_mode;
  find_spots();
  if (spots_.empty()) throw Error("the terrain has no floor for a crowd to stand on");
  internal::for_each_range(bodies_.size(), kBodiesATask, [&](internal::Range range) {
    const internal::DefaultFloatMode worker_float_mode;
    for (std::size_t id = range.begin; id < range.end; ++id) drop(id);
  });
}

void TileCrowd::step() {
  const internal::DefaultFloatMode float_mode;
  ++steps_;
  dig_craters();
  internal::for_each_range(bodies_.size(), kBodiesATask, [&](internal::Range range) {
    const internal::DefaultFloatMode worker_float_mode;
    steer(range.begin, range.end);
  });
  parallel::step(*map_, bodies_, {}, batch_);
}

std::uint64_t TileCrowd::checksum() const {
  std::uint64_t sum = 0;
  for (std::size_t id = 0; id < bodies_.size(); ++id) {
    sum += hash_of(id, hash_bits(bodies_.x[id], bodies_.y[id]),
                   hash_bits(bodies_.x_vel[id], bodies_.y_vel[id]));
  }
  return sum;
}

std::size_t TileCrowd::count_inside_solid() const {
  const std::vector<float> still(bodies_.size());
  std::vector<HitStatus> status(bodies_.size());
  parallel::cast_rays(*map_, {bodies_.x, bodies_.y, still, still, Sees::kFull, bodies_.layer},
                      {.status = status}, batch_);
  return std::ranges::count(status, HitStatus::kInside);
}

// Each tile offers the top of one of its columns, if a body's height is clear above that.
[[gnu::noinline]] void TileCrowd::find_spots() {
  map_->for_each_tile([&](const Cell2& cell, const Tile& tile, Layers layers) {
    if (!has(kFloors, sees(tile.solidity))) return;
    int column = kTileSize / 2;
    const TileProfile heights = tile.height_array();
    while (heights[column] == 0) column = (column + 1) % kTileSize;
    int row = 0;
    while (!tile.has_pixel(column, row)) ++row;
    const Vec2 top = {static_cast<float>(cell.x * kTileSize + column) + 0.5F,
                      static_cast<float>(cell.y * kTileSize + row)};
    const std::uint8_t layer = layers == Layers::kLayer1 ? 1 : 0;
    if (cast_ray(*map_, {top, {0, 1 - 2 * kStandingHeight}, kFloors, layer})) return;
    spots_.push_back({{top.x, top.y - kStandingHeight}, layer});
  });
}

[[gnu::noinline]] void TileCrowd::dig_craters() {
  for (int i = 0; i < options_.craters; ++i) {
    const std::uint64_t choice = hash_of(options_.seed, +kCrater, steps_, i);
    const Spot& spot = spots_[choice % spots_.size()];
    if (const std::optional<TileHit> hit =
            cast_ray(*map_, {spot.at, {0, 1e6F}, kFloors, spot.layer})) {
      dig(*map_, {pixel_of(spot.at.x), pixel_of(spot.at.y + hit->distance)},
          8 + static_cast<int>(scramble(choice) % 9));
    }
  }
}

[[gnu::noinline]] void TileCrowd::drop(std::size_t id) {
  const std::uint64_t choice = hash_of(options_.seed, +kPlace, steps_, id);
  const Spot& spot = spots_[choice % spots_.size()];
  const float speed = (2 * unit_fraction(scramble(choice)) - 1) * PhysicsOptions().run.top_speed;
  bodies_.set(id, {.x = spot.at.x, .y = spot.at.y, .x_vel = speed, .layer = spot.layer});
  bodies_.buttons[id] = speed < 0 ? Buttons::kLeft : Buttons::kRight;
  bodies_.events[id] = TileEvents::kNone;
}

void TileCrowd::choose_buttons(std::size_t id) {
  const std::uint64_t choice = hash_of(options_.seed, +kButtons, steps_, id);
  const auto one_in = [&](std::uint64_t odds, int byte) {
    return (choice >> 8 * byte) % odds == 0;
  };
  const bool blocked = has(bodies_.events[id], TileEvents::kWall);
  const bool left = has(bodies_.buttons[id], Buttons::kLeft) != one_in(blocked ? 2 : 16, 0);
  Buttons buttons = left ? Buttons::kLeft : Buttons::kRight;
  if (one_in(blocked ? 2 : 4, 1)) buttons = buttons | Buttons::kJump;
  if (one_in(16, 2)) buttons = buttons | Buttons::kDown;
  bodies_.buttons[id] = buttons;
}

[[gnu::noinline]] void TileCrowd::steer(std::size_t begin, std::size_t end) {
  const TileEvents* events = bodies_.events.data();
  for (std::size_t id = begin; id < end; ++id) {
    if (has(events[id], TileEvents::kLeftMap | TileEvents::kStuck)) drop(id);
  }
  // The bodies whose id equals the step, modulo the period, choose.
  for (std::size_t id = begin + (steps_ - begin) % kFramesAChoice; id < end; id += kFramesAChoice) {
    choose_buttons(id);
  }
}

}  // namespace talus
