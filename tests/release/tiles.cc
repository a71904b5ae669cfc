// Tile terrain, as release 0.1 declared it.

#include "talus/talus.h"
#include "talus/tests/release/pin.h"

namespace talus::test {
namespace {

using std::optional;
using std::size_t;
using std::span;
using std::uint8_t;
using std::vector;

static_assert(kTileSize == 16 && kTileLayerCount == 2 && kMaxSensorRange == 32);
static_assert(kMaxTileCoordinate >= 4096 && TileMap::kMaxDistinctTiles >= 500'000);
static_assert(kTileWorld.contains({-4096, -4096}) && kTileWorld.contains({4096, 4096}));
static_assert(std::same_as<ByteAngle, uint8_t> && std::same_as<TileProfile, std::array<int, 16>>);
static_assert(std::same_as<TileRows, std::array<std::uint16_t, 16>>);
static_assert(std::same_as<TileLookup, std::function<optional<Tile>(int, int)>>);
static_assert(Comparable<Tile, SwitchLine, SensorResult, TileHit, PhysicsState, TileMoveResult>);
static_assert(Copyable<TileMap, SensorResults, TileHits, TileBodies>);
static_assert(MoveWithoutThrowing<TileMap>);

static_assert(count_up(Solidity::kNotSolid, Solidity::kTopOnly, Solidity::kFull,
                       Solidity::kLrbOnly));
static_assert(are_bits(Sees::kNone, Sees::kNotSolid, Sees::kTopOnly, Sees::kFull, Sees::kLrbOnly));
static_assert(sees(Solidity::kFull) == Sees::kFull);
static_assert(are_bits(Flip::kNone, Flip::kHorizontal, Flip::kVertical, Flip::kDiagonal));
static_assert(count_up(Layers::kNone, Layers::kLayer0, Layers::kLayer1, Layers::kAll));
static_assert(count_up(Direction::kDown, Direction::kRight, Direction::kUp, Direction::kLeft));
static_assert(count_up(SensorStatus::kNotFound, SensorStatus::kFound, SensorStatus::kBuried,
                       SensorStatus::kInvalid));
static_assert(count_up(Side::kLeft, Side::kRight));
static_assert(are_bits(Buttons::kNone, Buttons::kLeft, Buttons::kRight, Buttons::kDown,
                       Buttons::kJump));
static_assert(are_bits(Stance::kNone, Stance::kOnGround, Stance::kRolling, Stance::kJumping,
                       Stance::kJumpHeld));
static_assert(are_bits(TileEvents::kNone, TileEvents::kLanded, TileEvents::kLeftGround,
                       TileEvents::kWall, TileEvents::kCeiling, TileEvents::kStuck,
                       TileEvents::kLeftMap, TileEvents::kInvalid));

/// Material 7 below y = 0.
TileMap level_floor() {
  TileMap map;
  map.fill_box({{-8, 0}, {8, 2}}, Tile::full({.material = 7}));
  return map;
}

TEST(Tiles, Tile) {
  PIN_STRUCT(TileOptions, (angle, optional<ByteAngle>), (solidity, Solidity, Solidity::kFull),
             (material, Material, 1));
  PIN_STRUCT(Tile, (rows, TileRows), (angle, ByteAngle), (solidity, Solidity, Solidity::kFull),
             (material, Material, 1));
  const Tile tile = as<Tile>(Tile::from_rows({2}));
  PIN(as<bool>(tile.has_pixel(1, 0)) && !tile.has_pixel(0, 1) && !as<bool>(tile.empty()));
  PIN(as<TileProfile>(tile.height_array())[1] == 1 && as<TileProfile>(tile.width_array())[15] == 1);
  PIN(as<Tile>(tile.flipped(Flip::kHorizontal | Flip::kVertical)).has_pixel(14, 15));
  PIN(as<Tile>(Tile::from_heights({0, 3})).has_pixel(1, 13) && as<Tile>(Tile::full()).angle == 0);
  PIN(Tile::from_rows({2}, {9}).angle == 9 && Tile::from_heights({3}, {.angle = 9}).angle == 9);
  PIN(as<float>(byte_angle_to_rad(128)) > 3.14F && as<int>(get_quadrant(128)) == 2);
}

TEST(Tiles, Map) {
  PIN_STRUCT(SwitchLine, (from, Vec2), (to, Vec2), (before, uint8_t), (after, uint8_t, 1),
             (grounded_only, bool));
  TileMap map;
  const TileMap& reader = map;
  const Tile block = Tile::full();
  PIN(as<CellBox2>(map.set({0, 0}, block)) == CellBox2{{0, 0}, {1, 1}});
  PIN(as<CellBox2>(map.fill_box({{1, 0}, {3, 1}}, block)).width() == 2);
  PIN(as<CellBox2>(map.clear_box({{2, 0}, {3, 1}})).width() == 1);
  map.set({3, 0}, block, Layers::kLayer0);
  map.fill_box({{4, 0}, {6, 1}}, block, Layers::kLayer1);
  map.clear_box({{5, 0}, {6, 1}}, Layers::kLayer1);
  vector<Layers> visits;
  reader.visit_tiles([&](const Cell2&, const Tile&, Layers layers) { visits.push_back(layers); });
  PIN(visits == vector{Layers::kAll, Layers::kAll, Layers::kLayer0, Layers::kLayer1});
  PIN(as<optional<Tile>>(reader.tile_at({3, 0})) == block && !reader.tile_at({3, 0}, 1));
  PIN(as<CellBox2>(reader.tile_bounds()).width() == 5);
  PIN(as<CellBox2>(reader.solid_bounds()).width() == 80);
  PIN(as<std::uint64_t>(reader.solid_count()) == 1024);
  PIN(as<size_t>(reader.distinct_tile_count()) == 1 && as<size_t>(reader.memory_bytes()) > 0);

  map.add_switch_line({{0, -50}, {0, 50}});
  PIN(as<span<const SwitchLine>>(reader.switch_lines()).size() == 1);
  PhysicsState body = {.x = 5};
  cross_switch_lines(reader, body, {-5, 0});
  map.clear_switch_lines();
  PIN(body.layer == 1 && reader.switch_lines().empty());
  PIN(as<TileMap>(make_loops()).solid_bounds().width() == 3072);
}

TEST(Tiles, Sensors) {
  PIN_STRUCT(Sensor, (at, Vec2), (direction, Direction, Direction::kDown),
             (sees, Sees, Sees::kFull), (layer, uint8_t));
  PIN_STRUCT(SensorResult, (found, bool), (distance, float), (tile_angle, ByteAngle),
             (buried, bool));
  PIN_STRUCT(SensorBatch, (at, Columns2<const float>), (direction, span<const Direction>),
             (sees, Sees, Sees::kFull), (layer, span<const uint8_t>));
  PIN_STRUCT(SensorResultBatch, (status, span<SensorStatus>), (distance, span<float>),
             (tile_angle, span<ByteAngle>));
  PIN_MEMBERS(SensorResults, (status, vector<SensorStatus>), (distance, vector<float>),
              (tile_angle, vector<ByteAngle>));
  const TileMap map = level_floor();
  const auto function = [&](int x, int y) { return map.tile_at({x, y}); };
  const TileLookup lookup = function;
  const TileTerrainRef terrains[] = {map, function, lookup};
  for (const TileTerrainRef terrain : terrains) {
    PIN(as<SensorResult>(cast_sensor(terrain, {{0, -5}})).distance == 5);
  }

  const Array2<float> at(1);
  const vector directions = {Direction::kDown};
  const SensorBatch sensors = {at, directions};
  vector<SensorResults> found(4, SensorResults(as<size_t>(sensors.size())));
  simd::cast_sensors(map, {at, directions}, found[0]);
  simd::cast_sensors(map, sensors, {found[1].status}, {Isa::kScalar});
  parallel::cast_sensors(map, {at, directions}, found[2]);
  parallel::cast_sensors(map, sensors, {found[3].status}, {Isa::kScalar});
  for (const SensorResults& each : found) {
    PIN(as<size_t>(each.size()) == 1 && as<SensorResult>(each[0]).found);
  }
}

TEST(Tiles, Rays) {
  PIN_STRUCT(TileRay, (from, Vec2), (motion, Vec2), (sees, Sees, Sees::kFull), (layer, uint8_t));
  PIN_STRUCT(TileHit, (distance, float), (inside, bool), (cell, Cell2), (tile_angle, ByteAngle),
             (material, Material));
  PIN_STRUCT(TileRayBatch, (from, Columns2<const float>), (motion, Columns2<const float>),
             (sees, Sees, Sees::kFull), (layer, span<const uint8_t>));
  PIN_STRUCT(TileHitBatch, (status, span<HitStatus>), (distance, span<float>),
             (cell, Columns2<std::int32_t>), (tile_angle, span<ByteAngle>),
             (material, span<Material>));
  PIN_MEMBERS(TileHits, (status, vector<HitStatus>), (distance, vector<float>),
              (cell, Array2<std::int32_t>), (tile_angle, vector<ByteAngle>),
              (material, vector<Material>));
  const TileMap map = level_floor();
  PIN(as<optional<TileHit>>(cast_ray(map, {{0, -4}, {0, 8}}))->distance == 4);
  PIN(as<bool>(ray_is_blocked(map, {.from = {0, -4}, .motion = {0, 8}})));

  Array2<float> from;
  Array2<float> motion;
  from.push_back({0, -4});
  motion.push_back({0, 8});
  const TileRayBatch rays = {from, motion};
  vector<TileHits> hits(4, TileHits(as<size_t>(rays.size())));
  simd::cast_rays(map, {from, motion}, hits[0]);
  simd::cast_rays(map, rays, {hits[1].status}, {Isa::kScalar});
  parallel::cast_rays(map, {from, motion}, hits[2]);
  parallel::cast_rays(map, rays, {hits[3].status}, {Isa::kScalar});
  for (const TileHits& each : hits) {
    PIN(as<size_t>(each.size()) == 1 && as<optional<TileHit>>(each[0]));
  }
}

TEST(Tiles, Physics) {
  using Radii = PhysicsOptions::Radii;
  PIN_STRUCT(Radii, (width, float), (height, float));
  PIN_STRUCT(PhysicsOptions::Run, (radii, Radii), (acceleration, float, 0.046875F),
             (friction, float, 0.046875F), (braking, float, 0.5F), (top_speed, float, 6),
             (speed_cap, float, 16), (slope, float, 0.125F));
  PIN_STRUCT(PhysicsOptions::Roll, (radii, Radii), (friction, float, 0.0234375F),
             (braking, float, 0.125F), (start_speed, float, 0.5F), (stop_speed, float, 0.5F),
             (slope_up, float, 0.078125F), (slope_down, float, 0.3125F));
  PIN_STRUCT(PhysicsOptions::Air, (gravity, float, 0.21875F), (acceleration, float, 0.09375F),
             (top_speed, float, 6), (drag, float, 0.03125F), (drag_below, float, 4));
  PIN_STRUCT(PhysicsOptions::Jump, (speed, float, 6.5F), (release_speed, float, 4),
             (headroom, float, 6));
  PIN_STRUCT(PhysicsOptions::Slip, (speed, float, 2.5F), (lock_frames, int, 30));
  PIN_FIELDS(PhysicsOptions, (run, PhysicsOptions::Run), (roll, PhysicsOptions::Roll),
             (air, PhysicsOptions::Air), (jump, PhysicsOptions::Jump),
             (slip, PhysicsOptions::Slip));
  const PhysicsOptions options;
  PIN(options.run.radii.width == 9 && options.run.radii.height == 20);
  PIN(options.roll.radii.width == 7 && options.roll.radii.height == 14);
}

TEST(Tiles, OneBody) {
  PIN_STRUCT(PhysicsState, (x, float), (y, float), (x_vel, float), (y_vel, float),
             (ground_speed, float), (angle, ByteAngle), (on_ground, bool), (rolling, bool),
             (jumping, bool), (jump_held, bool), (layer, uint8_t), (control_lock, uint8_t));
  PIN_STRUCT(TileMoveResult, (events, TileEvents), (ground_material, Material));
  const TileMap map = level_floor();
  const PhysicsOptions small = {.run = {.radii = {5, 10}}};
  const PhysicsState above = {.y = -17, .x_vel = 3};
  PIN(as<SensorResult>(find_floor(map, above)).distance == -3);
  PIN(find_floor(map, above, small).distance == 7);
  PIN(as<SensorResult>(find_ceiling(map, {.y = 49})).distance == -3);
  PIN(find_ceiling(map, {.y = 49}, small).distance == 7);
  PIN(as<SensorResult>(find_wall_push(map, {-143, 8}, Side::kRight)).distance == 5);
  PIN(find_wall_push(map, {-143, 8}, Side::kRight, small).distance == 9);
  PIN(as<float>(calculate_landing_speed(above)) == 3);

  PhysicsState body = {.y = -9, .y_vel = 1};
  PIN(resolve_collision(map, body, small).events == TileEvents::kLanded && body.y == -10);
  PIN(step(map, body, Buttons::kNone, small).ground_material == 7 && body.y == -10);
  PIN(as<TileMoveResult>(resolve_collision(map, body)).ground_material == 7 && body.y == -20);
  PIN(as<TileMoveResult>(step(map, body, Buttons::kJump)).events == TileEvents::kLeftGround);
}

TEST(Tiles, ManyBodies) {
  PIN_STRUCT(TileBodyBatch, (position, Columns2<float>), (velocity, Columns2<float>),
             (ground_speed, span<float>), (angle, span<ByteAngle>), (stance, span<Stance>),
             (layer, span<uint8_t>), (control_lock, span<uint8_t>), (buttons, span<const Buttons>),
             (events, span<TileEvents>), (ground_material, span<Material>));
  PIN_MEMBERS(TileBodies, (position, Array2<float>), (velocity, Array2<float>),
              (ground_speed, vector<float>), (angle, vector<ByteAngle>), (stance, vector<Stance>),
              (layer, vector<uint8_t>), (control_lock, vector<uint8_t>), (buttons, vector<Buttons>),
              (events, vector<TileEvents>), (ground_material, vector<Material>));
  const TileMap map = level_floor();
  TileBodies one(1);
  one.set(0, {.y = -19, .y_vel = 1});
  vector<TileBodies> crowds(8, one);
  const TileBodyBatch by_column = {one.position,     one.velocity, one.ground_speed,
                                   one.angle,        one.stance,   one.layer,
                                   one.control_lock, {},           one.events};
  simd::step(map, by_column);
  PIN(as<size_t>(by_column.size()) == 1 && one.events[0] == TileEvents::kLanded);
  simd::step(map, crowds[0]);
  simd::step(map, crowds[1], {}, {Isa::kScalar});
  parallel::step(map, crowds[2]);
  parallel::step(map, crowds[3], {.air = {.gravity = 1}}, {Isa::kScalar});
  simd::resolve_collisions(map, crowds[4]);
  simd::resolve_collisions(map, crowds[5], {}, {Isa::kScalar});
  parallel::resolve_collisions(map, crowds[6]);
  parallel::resolve_collisions(map, crowds[7], {}, {Isa::kScalar});
  for (const TileBodies& each : crowds) PIN(as<size_t>(each.size()) == 1 && each[0].on_ground);
}

}  // namespace
}  // namespace talus::test
