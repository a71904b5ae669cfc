#include "talus/tests/support/tile_levels.h"

#include <cmath>
#include <numeric>

namespace talus {

void PrintTo(const PhysicsState& body, std::ostream* out) {
  *out << "at (" << body.x << ", " << body.y << "), velocity (" << body.x_vel << ", " << body.y_vel
       << "), ground speed " << body.ground_speed << ", angle " << int{body.angle} << ", layer "
       << int{body.layer} << ", lock " << int{body.control_lock}
       << (body.on_ground ? ", on the ground" : "") << (body.rolling ? ", rolling" : "")
       << (body.jumping ? ", jumping" : "") << (body.jump_held ? ", jump held" : "");
}

namespace test {

Tile random_tile(Random& random) {
  TileOptions options = {.material = static_cast<Material>(random.integer(1, 255))};
  if (random.chance(0.3)) options.solidity = static_cast<Solidity>(random.integer(0, 3));
  if (random.chance(0.2)) options.angle = static_cast<ByteAngle>(random.integer(0, 255));
  const auto flip = static_cast<Flip>(random.integer(0, 7));
  switch (random.integer(0, 4)) {
    case 0:
      return slab(random.integer(1, 15), options).flipped(flip);
    case 1:
      return ramp(options).flipped(flip);
    case 2: {
      TileRows rows;
      for (auto& row : rows) row = static_cast<std::uint16_t>(random.integer(0, 0xFFFF));
      return Tile::from_rows(rows, options);
    }
    default:
      return Tile::full(options);
  }
}

Tile slab(int height, const TileOptions& options) {
  TileProfile heights;
  heights.fill(height);
  return Tile::from_heights(heights, options);
}

Tile ramp(const TileOptions& options) {
  TileProfile heights;
  std::iota(heights.begin(), heights.end(), 1);
  return Tile::from_heights(heights, options);
}

TileMap flat_ground() {
  TileMap map;
  map.fill_box({{-100, 2}, {100, 4}}, Tile::full());
  return map;
}

TileMap round_room(int radius) {
  TileMap map;
  const int reach = radius / kTileSize + 3;
  for (int tile_y = -reach; tile_y < reach; ++tile_y) {
    for (int tile_x = -reach; tile_x < reach; ++tile_x) {
      TileRows rows = {};
      for (int y = 0; y < kTileSize; ++y) {
        for (int x = 0; x < kTileSize; ++x) {
          const double across = tile_x * kTileSize + x + 0.5;
          const double down = tile_y * kTileSize + y + 0.5;
          if (across * across + down * down >= radius * radius) rows[y] |= 1U << x;
        }
      }
      map.set({tile_x, tile_y}, Tile::from_rows(rows));
    }
  }
  return map;
}

TileMap random_level(Random& random) {
  TileMap map;
  const auto& [low, high] = kRandomLevelCells;
  const int patches = random.integer(10, 80);
  for (int patch = 0; patch < patches; ++patch) {
    const Cell2 at = {random.integer(low.x, high.x - 1), random.integer(low.y, high.y - 1)};
    const CellBox2 box = {at, {at.x + random.integer(1, 4), at.y + random.integer(1, 2)}};
    const auto layers = static_cast<Layers>(random.chance(0.7) ? 3 : random.integer(1, 2));
    map.fill_box(intersect(box, kRandomLevelCells), random_tile(random), layers);
  }
  for (int line = 0; line < 6; ++line) {
    const Vec2 from = random_point(random);
    const Vec2 to = line % 2 == 0 ? Vec2{from.x, from.y + 150} : Vec2{from.x - 150, from.y};
    const bool swapped = random.chance(0.5);
    map.add_switch_line({from, to, swapped, !swapped, random.chance(0.3)});
  }
  return map;
}

Vec2 random_point(Random& random) {
  const auto coordinate = [&](int low, int high) {
    const double value = random.real((low - 2) * kTileSize, (high + 2) * kTileSize);
    return static_cast<float>(random.chance(0.3) ? std::floor(value) : value);
  };
  const auto& [low, high] = kRandomLevelCells;
  return {coordinate(low.x, high.x), coordinate(low.y, high.y)};
}

PhysicsState random_body(Random& random) {
  const auto speed = [&] {
    const double limit = random.chance(0.05) ? 70 : 12;
    return random.chance(0.15) ? 0.0F : static_cast<float>(random.real(-limit, limit));
  };
  const Vec2 at = random_point(random);
  return {.x = at.x,
          .y = at.y,
          .x_vel = speed(),
          .y_vel = speed(),
          .ground_speed = speed(),
          .angle = static_cast<ByteAngle>(random.integer(0, 255)),
          .on_ground = random.chance(0.5),
          .rolling = random.chance(0.3),
          .jumping = random.chance(0.1),
          .jump_held = random.chance(0.2),
          .layer = static_cast<std::uint8_t>(random.integer(0, 1)),
          .control_lock = static_cast<std::uint8_t>(random.chance(0.1) ? 3 : 0)};
}

std::optional<Tile> tile_over(const TileMap& map, const Cell2& pixel, Sees filter, int layer) {
  for (const Tile& tile : map.tiles_at({pixel.x >> 4, pixel.y >> 4}, layer)) {
    if (has(filter, sees(tile.solidity)) && tile.has_pixel(pixel.x & 15, pixel.y & 15)) return tile;
  }
  return std::nullopt;
}

}  // namespace test
}  // namespace talus
