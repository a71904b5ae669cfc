#include "talus/core/tile/internal/probe/surface_angle.h"

#include <algorithm>
#include <utility>

#include "talus/core/tile/internal/probe/composed_terrain.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

/// The surface is followed this far each way, until it jumps by more than `kSteepestStep`.
constexpr int kReach = 8;
constexpr int kSteepestStep = 3;

/// A shorter stretch says nothing of the slope.
constexpr int kShortestRun = 3;

/// About what one pixel in `kReach` amounts to.
constexpr int kTolerance = 4;

/// A stretch of surface, as seen from above it.
struct Stretch {
  int run = 0;
  int rise = 0;
  /// It ends at a drop.
  bool drops = false;
};

/// The cells change only once or twice, so they are kept from one line to the next.
template <class Terrain>
Stretch follow(const Terrain& terrain, SensorProbe<L> probe, int step) {
  constexpr int kWindow = 2 * kSteepestStep + 2;
  const int start = probe.along;
  const bool falling = probe.heading.flip != 0;
  Stretch stretch;
  Cell2 kept = {INT32_MIN, 0};
  std::int32_t near = 0;
  std::int32_t far = 0;
  for (int edge = start; stretch.run < kReach; ++stretch.run, stretch.rise = start - edge) {
    probe.across += step;
    const int top = edge - kSteepestStep - 1;
    if (const Cell2 tile = {probe.across >> 4, top >> 4}; tile != kept) {
      kept = tile;
      near = seen_cell(terrain, probe, tile.y);
      far = seen_cell(terrain, probe, tile.y + 1);
    }
    const std::uint32_t line = in_order<L>(line_under(terrain, probe, near), falling) |
                               in_order<L>(line_under(terrain, probe, far), falling) << 16;
    const int depth = lowest_bit(line >> (top & 15));
    stretch.drops = depth >= kWindow;
    if (depth == 0 || stretch.drops) break;
    edge = top + depth;
  }
  return stretch;
}

/// The nearest angle to each slope that can be followed.
struct Arctangents {
  std::uint8_t values[2 * kReach + 1][2 * kReach * kSteepestStep + 1] = {};

  constexpr Arctangents() {
    for (int run = 1; run <= 2 * kReach; ++run) {
      for (int rise = 0, angle = 0; rise <= run * kSteepestStep; ++rise) {
        const auto excess = [&](int at) {
          return kSines.values[at] * static_cast<float>(run) -
                 kSines.values[at + 64] * static_cast<float>(rise);
        };
        while (excess(angle + 1) < -excess(angle)) ++angle;
        values[run][rise] = static_cast<std::uint8_t>(angle);
      }
    }
  }
};

int angle_of(int run, int rise) {
  static constexpr Arctangents kArctangents;
  return rise < 0 ? -kArctangents.values[run][-rise] : kArctangents.values[run][rise];
}

}  // namespace

int surface_angle(PlainTerrain terrain, const SensorProbe<PlainLanes>& probe, std::int32_t cell) {
  const int direction = probe.heading.direction();
  const int own = facing_angle(cell, direction);
  if (!may_mislead(cell)) return own;

  const int rightward = Heading<PlainLanes>::of(direction + 1).flip | 1;
  const auto [left, right] = terrain.run([&](const auto& tiles) {
    return std::pair(follow(tiles, probe, -rightward), follow(tiles, probe, rightward));
  });
  const int level = direction << 6;
  const int tilt = ((own - level + 128) & 255) - 128;
  if (left.run + right.run < kShortestRun) {
    // It is a peak or a pit, or too steep to follow.
    if (left.drops == right.drops) return level;
    const int uphill = left.drops ? 1 : -1;
    return (level + uphill * max(uphill * tilt, angle_of(1, kSteepestStep))) & 255;
  }

  const int whole = angle_of(left.run + right.run, right.rise - left.rise);
  const auto [low, high] =
      std::minmax({left.run < kShortestRun ? whole : angle_of(left.run, -left.rise),
                   right.run < kShortestRun ? whole : angle_of(right.run, right.rise)});
  const int tolerance = low == 0 && high == 0 ? 0 : kTolerance;
  return low - tolerance <= tilt && tilt <= high + tolerance ? own : (level + whole) & 255;
}

int surface_angle(PlainTerrain terrain, const Strip<L>& strip, const Obstacle<L>& obstacle) {
  if (!may_mislead(obstacle.cell)) return facing_angle(obstacle.cell, strip.heading.direction());
  SensorProbe<L> probe = {strip.heading, obstacle.edge, strip.across.first, strip.layer,
                          strip.sees};
  const Heading<L> across = {!strip.heading.vertical, strip.across_flip};
  if (strip.across.first != strip.across.last) {
    const Run<L> line = {obstacle.edge, obstacle.edge};
    probe.across =
        terrain
            .first_solid({across, strip.across, line, strip.heading.flip, strip.layer, strip.sees})
            .edge;
  }
  probe.across ^= across.flip;
  return surface_angle(terrain, probe, obstacle.cell);
}

}  // namespace talus::internal
