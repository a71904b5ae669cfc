#include "talus/core/tile/internal/box/riding.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "talus/core/tile/internal/box/box_move.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

Area<L> area_around(const Vec2& centre, const Vec2& reach) {
  return {centre.x - reach.x, centre.y - reach.y, centre.x + reach.x, centre.y + reach.y};
}

CellBox2 pixels_of(const Rider& rider) {
  const Run<L> columns = lines_under<L>(rider.centre.x, rider.half.x);
  const Run<L> rows = lines_under<L>(rider.centre.y, rider.half.y);
  return {{columns.first, rows.first}, {columns.last + 1, rows.last + 1}};
}

bool counts_for(const Rider& rider, const Platform& platform) {
  return !rider.drop || platform.solidity == kFullCells;
}

/// The first platform after `previous` that is near the rider and that `is_wanted`.
template <class IsWanted>
std::int32_t first_platform(const PlatformStore& platforms, const Rider& rider,
                            std::int32_t previous, const IsWanted& is_wanted) {
  std::int32_t first = kNoPlatform;
  platforms.visit_near(area_around(rider.centre, rider.half + Vec2{1, 1}), rider.layer,
                       [&](std::int32_t number, const Platform& platform) {
                         if (number > previous && (first == kNoPlatform || number < first) &&
                             counts_for(rider, platform) && is_wanted(platform)) {
                           first = number;
                         }
                       });
  return first;
}

std::int32_t stood_on(const PlatformStore& platforms, const Rider& rider,
                      CellBox2 Platform::* when) {
  CellBox2 pixels = pixels_of(rider);
  const bool touches = line_touched<L>(rider.centre.y, rider.half.y, 0) == pixels.max.y;
  if (!rider.upright || !rider.grounded || !touches) return kNoPlatform;
  if (rider.has_sensors) pixels.max.x = floor_to_int(rider.centre.x + rider.half.x) + 1;
  return first_platform(platforms, rider, kNoPlatform, [&](const Platform& platform) {
    const CellBox2& box = platform.*when;
    return box.min.y == pixels.max.y && box.min.x < pixels.max.x && pixels.min.x < box.max.x;
  });
}

/// Whether there are tiles in the middle of the rider's leading half. Its sensors may have left it
/// a little way into a wall, which a sweep from its edge would not see.
bool is_in_tiles_ahead(ComposedTerrain& terrain, const Rider& rider, const Vec2& motion) {
  const Vec2 quarter = {max(rider.half.x / 2, 0.5F), max(rider.half.y / 2, 0.5F)};
  const Vec2 ahead = {motion.x == 0  ? 0.0F
                      : motion.x < 0 ? -1.0F
                                     : 1.0F,
                      motion.y == 0  ? 0.0F
                      : motion.y < 0 ? -1.0F
                                     : 1.0F};
  const Vec2 centre = rider.centre + Vec2{ahead.x * (rider.half.x - quarter.x),
                                          ahead.y * (rider.half.y - quarter.y)};
  const PlatformStore* platforms = std::exchange(terrain.platforms, nullptr);
  const bool is_in = starts_in<L>(
      terrain, lanes_of({quarter, centre, {}, static_cast<std::uint8_t>(rider.layer)}), kFullCells);
  terrain.platforms = platforms;
  return is_in;
}

/// Moves the rider along one axis, as far as it can go toward `target`.
void shove(ComposedTerrain& terrain, Rider& rider, float Vec2::* axis, float target) {
  Vec2 motion;
  motion.*axis = target - rider.centre.*axis;
  if (motion == Vec2{} || is_in_tiles_ahead(terrain, rider, motion)) return;
  PlainBox box = lanes_of(
      {rider.half, rider.centre, motion, static_cast<std::uint8_t>(rider.layer), rider.drop});
  if (motion.x != 0 && rider.upright && rider.grounded) {
    start_walking(box, floor_under<L>(terrain, box, 0, 0, true).found);
  }
  while (box.in_flight()) move_leg(terrain, rider.step_height, box);
  const bool arrives = (motion.x != 0 ? box.x : box.y).length > 0;
  rider.centre = {box.x.plain(1), box.y.plain(1)};
  if (arrives) rider.centre.*axis = target;
}

/// Up before across, and down after, so that a rider clears the corners that its platform does.
void carry(ComposedTerrain& terrain, const Platform& platform, Rider& rider) {
  const float height = to_float(platform.after.min.y) - rider.half.y;
  const float across = rider.centre.x + to_float(platform.shift().x);
  if (height < rider.centre.y) shove(terrain, rider, &Vec2::y, height);
  const float level = rider.centre.y;
  shove(terrain, rider, &Vec2::x, across);
  if (height > level && rider.centre.y == level) shove(terrain, rider, &Vec2::y, height);
}

/// When a moving span of lines overlaps a still one, as shares of its move.
struct Meeting {
  float enters = -1;
  float leaves = 2;
};

Meeting meeting_of(int low, int high, int shift, int still_low, int still_high) {
  if (shift == 0) return low < still_high && still_low < high ? Meeting{} : Meeting{2, -1};
  const auto [enters, leaves] = std::minmax(
      {to_float(still_low - high) / to_float(shift), to_float(still_high - low) / to_float(shift)});
  return {enters, leaves};
}

/// Which way a platform pushes the rider, if it does.
std::optional<Direction> push_of(const Platform& platform, const Rider& rider) {
  const CellBox2 box = pixels_of(rider);
  const auto& [before, after, solidity, material, layers] = platform;
  const Cell2 shift = platform.shift();
  if (solidity == kFullCells && !intersect(before, box).empty()) {
    if (intersect(after, box).empty()) return std::nullopt;
    // In the order of `Direction`.
    const int depths[] = {after.max.y - box.min.y, after.max.x - box.min.x, box.max.y - after.min.y,
                          box.max.x - after.min.x};
    return static_cast<Direction>(std::ranges::min_element(depths) - depths);
  }
  const Meeting across = meeting_of(before.min.x, before.max.x, shift.x, box.min.x, box.max.x);
  const Meeting down = meeting_of(before.min.y, before.max.y, shift.y, box.min.y, box.max.y);
  const float enters = max(across.enters, down.enters);
  if (enters < 0 || enters >= std::min({across.leaves, down.leaves, 1.0F})) return std::nullopt;
  const Direction way = down.enters >= across.enters
                            ? (shift.y < 0 ? Direction::kUp : Direction::kDown)
                            : (shift.x < 0 ? Direction::kLeft : Direction::kRight);
  if (solidity != kFullCells && (way != Direction::kUp || !rider.upright)) return std::nullopt;
  return way;
}

/// Returns whether the rider got out of the platform's way.
bool push(ComposedTerrain& terrain, const Platform& platform, Direction way, Rider& rider) {
  const bool sideways = way == Direction::kLeft || way == Direction::kRight;
  const bool forward = way == Direction::kDown || way == Direction::kRight;
  const auto axis = sideways ? &Vec2::x : &Vec2::y;
  const Vec2 face = vector_cast<float>(forward ? platform.after.max : platform.after.min);
  const float target = face.*axis + (forward ? rider.half.*axis : -(rider.half.*axis));
  shove(terrain, rider, axis, target);
  rider.pushed_sideways = rider.pushed_sideways || sideways;
  rider.pushed_down = rider.pushed_down || way == Direction::kDown;
  if (sideways) rider.wall_material = platform.material;
  return rider.centre.*axis == target;
}

}  // namespace

bool is_near_platforms(const PlatformStore& platforms, const Vec2& centre, const Vec2& reach) {
  bool near = false;
  for (int layer = 0; layer < kTileLayerCount && !near; ++layer) {
    platforms.visit_near(
        area_around(centre, reach), layer,
        [&](std::int32_t /*number*/, const Platform& /*platform*/) { near = true; });
  }
  return near;
}

void ride_platforms(ComposedTerrain& terrain, Rider& rider) {
  const PlatformStore& store = *terrain.platforms;
  const std::int32_t ridden = stood_on(store, rider, &Platform::before);
  bool carried = false;
  if (ridden != kNoPlatform) {
    const Vec2 start = rider.centre;
    terrain.ignored_shift = store.platforms[ridden].shift();
    carry(terrain, store.platforms[ridden], rider);
    carried = rider.centre != start &&
              abs(rider.centre.x - start.x - to_float(terrain.ignored_shift->x)) < 0.5F &&
              abs(rider.centre.y - start.y - to_float(terrain.ignored_shift->y)) < 0.5F;
  }
  const auto pushes = [&](const Platform& platform) {
    return push_of(platform, rider).has_value();
  };
  for (std::int32_t number = kNoPlatform;
       (number = first_platform(store, rider, number, pushes)) != kNoPlatform;) {
    const Platform& platform = store.platforms[number];
    const std::optional<Direction> way = push_of(platform, rider);
    // What moves with the platform that it rides has not come any nearer.
    const bool goes_along = carried && platform.shift() == store.platforms[ridden].shift();
    if (!way || number == ridden || goes_along) continue;
    terrain.ignored_shift = platform.shift();
    const bool escapes = push(terrain, platform, *way, rider);
    // One that is fast enough crushes the rider on its way past.
    const bool passes = intersect(join(platform.before, platform.after), pixels_of(rider)).empty();
    rider.crushed = rider.crushed || (!escapes && !passes && platform.solidity == kFullCells);
  }
  terrain.ignored_shift.reset();
  const auto overlaps = [&](const Platform& platform) {
    return platform.solidity == kFullCells && !intersect(platform.after, pixels_of(rider)).empty();
  };
  rider.crushed =
      rider.crushed || first_platform(store, rider, kNoPlatform, overlaps) != kNoPlatform;
}

std::int32_t platform_under(const PlatformStore& platforms, const Rider& rider) {
  return stood_on(platforms, rider, &Platform::after);
}

}  // namespace talus::internal
