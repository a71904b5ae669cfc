#include "talus/core/tile/internal/tile_shape.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/masks.h"

namespace talus::internal {
namespace {

/// A shorter surface gives its angle to worse than 5 degrees.
constexpr int kShortestChord = 12;

/// The edges between neighbouring rows of pixels.
struct Edges {
  /// Those that face up, less those that face down.
  int balance = 0;
  int count = 0;
  int longest_run = 0;
};

Edges edges_between(const TileRows& rows) {
  Edges edges = {std::popcount(rows.back()) - std::popcount(rows.front())};
  for (int y = 1; y < kTileSize; ++y) {
    unsigned changes = rows[y] ^ rows[y - 1];
    edges.count += std::popcount(changes);
    int run = 0;
    for (; changes != 0; ++run) changes &= changes >> 1;
    edges.longest_run = std::max(edges.longest_run, run);
  }
  return edges;
}

// No slope between whole numbers up to 16 is near enough to a rounding tie for libm to matter.
[[gnu::noinline]] ByteAngle angle_of(int leftward, int upward) {
  return static_cast<ByteAngle>(std::lround(std::atan2(leftward, upward) * 128 / std::numbers::pi));
}

}  // namespace

// Along a line of pixels the normals cancel in pairs, so only the line's two ends count.
ByteAngle derive_angle(const TileRows& rows) {
  int leftward = 0;
  for (const std::uint16_t row : rows) leftward += (row >> (kTileSize - 1)) - (row & 1);
  const DefaultFloatMode mode;
  return angle_of(leftward, std::popcount(rows.back()) - std::popcount(rows.front()));
}

bool may_mislead(const TileRows& rows, ByteAngle angle) {
  if (is_block(rows)) return angle == 0;
  const Edges level = edges_between(rows);
  const Edges upright = edges_between(transposed(rows));
  if (level.count == 0 || upright.count == 0) return false;
  const bool doubles_back =
      level.count != std::abs(level.balance) || upright.count != std::abs(upright.balance);
  const bool sliver =
      level.count * level.count + upright.count * upright.count < kShortestChord * kShortestChord;
  // A drawn slope has long runs on one axis at most.
  const bool corner = std::min(level.longest_run, upright.longest_run) >= 2 &&
                      level.longest_run + upright.longest_run >= 6;
  // A lone step may as well be the end of a post or a shelf.
  const bool lone_step = std::min(level.count, upright.count) == 1;
  return (doubles_back || sliver || corner || lone_step) && angle == derive_angle(rows);
}

bool is_block(const TileRows& rows) {
  return std::ranges::all_of(rows, [](std::uint16_t row) { return row == 0xFFFF; });
}

}  // namespace talus::internal
