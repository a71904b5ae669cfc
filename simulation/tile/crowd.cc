#include "talus/simulation/tile/crowd.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "talus/core/tile/internal/masks.h"
#include "talus/parallel/tile/queries.h"
#include "talus/simulation/crowd_rules.h"

namespace talus::internal {
namespace {

constexpr Sees kFloors = Sees::kFull | Sees::kTopOnly;
constexpr float kStandingHeight = PhysicsOptions().run.radii.height;

/// Each body chooses its buttons once in this many frames, and holds them until the next time.
constexpr BodyId kFramesPerChoice = 32;

std::uint64_t hash_bits(float x, float y) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(x)} << 32 | std::bit_cast<std::uint32_t>(y);
}

int pixel_of(float coordinate) { return static_cast<int>(std::floor(coordinate)); }

void dig(TileMap& map, const Cell2& centre, int radius) {
  for (int y = (centre.y - radius) >> 4; y <= (centre.y + radius) >> 4; ++y) {
    for (int x = (centre.x - radius) >> 4; x <= (centre.x + radius) >> 4; ++x) {
      for (int layer = 0; layer < kTileLayerCount; ++layer) {
        const std::vector<Tile> whole = map.tiles_at({x, y}, layer);
        std::vector<Tile> dug = whole;
        for (Tile& tile : dug) {
          for (int pixel = 0; pixel < kTileSize * kTileSize; ++pixel) {
            const int across = x * kTileSize + pixel % kTileSize - centre.x;
            const int down = y * kTileSize + pixel / kTileSize - centre.y;
            if (across * across + down * down > radius * radius) continue;
            tile.rows[pixel / kTileSize] &= ~(1U << pixel % kTileSize);
          }
        }
        if (dug == whole) continue;
        for (Tile& tile : dug) tile.angle = Tile::from_rows(rows_of(dug, tile.solidity)).angle;
        map.set_tiles({x, y}, dug, layer == 0 ? Layers::kLayer0 : Layers::kLayer1);
      }
    }
  }
}

}  // namespace

TileCrowd::TileCrowd(const BatchOptions& batch, Terrain& map, State state)
    : map_(&map), batch_(batch), state_(std::move(state)) {}

TileCrowd::TileCrowd(Terrain& map, const Options& options, const BatchOptions& batch)
    : TileCrowd(map, options, {}, [](State&) {}, batch) {}

TileCrowd::TileCrowd(Terrain& map, const Options& options, const Shard& shard,
                     FunctionRef<void(State&)> migrate, const BatchOptions& batch)
    : TileCrowd(batch, map, {.options = options}) {
  const DefaultFloatMode float_mode;
  find_spawns();
  if (state_.spawns.empty()) throw Error("the terrain has no floor for a crowd to stand on");
  add_bodies(state_, shard);
  for_each_group(state_.ids.size(), [&](Range range) {
    for (std::size_t i = range.begin; i < range.end; ++i) spawn(i);
  });
  migrate(state_);
  require_equal_columns(state_);
}

TileCrowd TileCrowd::resume(Terrain& map, State state, const BatchOptions& batch) {
  require_resumable(state);
  const auto valid = [](const State::Spawn& place) {
    // A tile is within 65,552 pixels, and a place is next to one.
    return std::abs(place.at.x) <= 70'000 && std::abs(place.at.y) <= 70'000 &&
           place.layer < kTileLayerCount;
  };
  if (state.spawns.empty() || !std::ranges::all_of(state.spawns, valid)) {
    throw Error("the places where the crowd is dropped are out of range");
  }
  return {batch, map, std::move(state)};
}

void TileCrowd::step() {
  step(aim_craters([](double, double) { return true; }));
}

std::vector<TileCrowd::Crater> TileCrowd::aim_craters(FunctionRef<bool(double, double)> is_mine) {
  const DefaultFloatMode float_mode;
  return aim(is_mine);
}

void TileCrowd::step(std::span<const Crater> craters) {
  const DefaultFloatMode float_mode;
  require_equal_columns(state_);
  for (const Crater& crater : craters) dig(*map_, crater.centre, crater.radius);
  ++state_.steps;
  for_each_group(state_.ids.size(), [&](Range range) { steer(range.begin, range.end); });
  parallel::step(*map_, state_.bodies, {}, batch_);
}

std::uint64_t TileCrowd::checksum() const {
  const TileBodies& all = bodies();
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < state_.ids.size(); ++i) {
    sum += hash_of(state_.ids[i], hash_bits(all.position.x[i], all.position.y[i]),
                   hash_bits(all.velocity.x[i], all.velocity.y[i]));
  }
  return sum;
}

std::size_t TileCrowd::count_inside_solid() const {
  const std::vector<float> still(bodies().size());
  std::vector<HitStatus> status(bodies().size());
  parallel::cast_rays(*map_, {bodies().position, {still, still}, Sees::kFull, bodies().layer},
                      {.status = status}, batch_);
  return std::ranges::count(status, HitStatus::kInside);
}

// Each tile offers the top of one of its columns, if a body's height is clear above that.
[[gnu::noinline]] void TileCrowd::find_spawns() {
  map_->visit_tiles([&](const Cell2& cell, const Tile& tile, Layers layers) {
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
    state_.spawns.push_back({{top.x, top.y - kStandingHeight}, layer});
  });
}

[[gnu::noinline]] std::vector<TileCrowd::Crater> TileCrowd::aim(
    FunctionRef<bool(double, double)> is_mine) const {
  std::vector<Crater> craters;
  for_each_crater(state_, [&](std::uint64_t choice) {
    const auto& [at, layer] = state_.spawns[choice % state_.spawns.size()];
    if (!is_mine(at.x, at.y)) return;
    if (const std::optional<TileHit> hit = cast_ray(*map_, {at, {0, 1e6F}, kFloors, layer})) {
      craters.push_back({{pixel_of(at.x), pixel_of(at.y + hit->distance)},
                         8 + static_cast<int>(scramble(choice) % 9)});
    }
  });
  return craters;
}

[[gnu::noinline]] void TileCrowd::spawn(std::size_t index) {
  const std::uint64_t choice = choose(state_, Choice::kSpawn, state_.ids[index]);
  const auto& [at, layer] = state_.spawns[choice % state_.spawns.size()];
  const float speed = (2 * unit_fraction(scramble(choice)) - 1) * PhysicsOptions().run.top_speed;
  state_.bodies.set(index, {.x = at.x, .y = at.y, .x_vel = speed, .layer = layer});
  state_.bodies.buttons[index] = speed < 0 ? Buttons::kLeft : Buttons::kRight;
  state_.bodies.events[index] = TileEvents::kNone;
}

void TileCrowd::choose_buttons(std::size_t index) {
  const std::uint64_t choice = choose(state_, Choice::kSteering, state_.ids[index]);
  const auto one_in = [&](std::uint64_t odds, int byte) {
    return (choice >> 8 * byte) % odds == 0;
  };
  const bool blocked = has(bodies().events[index], TileEvents::kWall);
  const bool left = has(bodies().buttons[index], Buttons::kLeft) != one_in(blocked ? 2 : 16, 0);
  Buttons buttons = left ? Buttons::kLeft : Buttons::kRight;
  if (one_in(blocked ? 2 : 4, 1)) buttons = buttons | Buttons::kJump;
  if (one_in(16, 2)) buttons = buttons | Buttons::kDown;
  state_.bodies.buttons[index] = buttons;
}

[[gnu::noinline]] void TileCrowd::steer(std::size_t begin, std::size_t end) {
  const TileEvents* events = bodies().events.data();
  for_each_rare(
      {begin, end},
      [=](std::size_t i) { return has(events[i], TileEvents::kLeftMap | TileEvents::kStuck); },
      [&](std::size_t i) { spawn(i); });
  for_each_due<kFramesPerChoice>(state_, {begin, end}, [&](std::size_t i) { choose_buttons(i); });
}

}  // namespace talus::internal
