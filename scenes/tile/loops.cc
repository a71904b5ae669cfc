#include <algorithm>
#include <array>

#include "talus/core/internal/float_mode.h"
#include "talus/scenes/tile/worlds.h"

namespace talus {
namespace {

constexpr Material kGround = 1;
constexpr Material kLoop = 2;
constexpr Material kPlatform = 3;

// In pixels. Circles are centred on corners of tiles, with radii that leave no slivers.
constexpr int kWidth = 3072;
constexpr int kBottom = 672;
constexpr int kWall = 32;
constexpr int kPlateau = 256;
constexpr int kValley = 512;
constexpr int kRadius = 96;
constexpr int kLoopX = 1088;
constexpr int kLoopY = kValley - kRadius;
constexpr int kLoopOutside = kRadius + 32;

/// The ground runs through these: straight, or with level ends, to the next.
struct Stake {
  double x;
  double y;
  bool smooth = false;
};

constexpr std::array<Stake, 21> kStakes = {{
    {0, kPlateau},     {288, kPlateau, true}, {864, kValley},  {1344, kValley, true},
    {1504, 448, true}, {1664, kValley},       {1696, kValley}, {1760, 448},
    {1792, 448},       {1920, kValley},       {2368, kValley}, {2368, 504},
    {2400, 504},       {2400, 496},           {2464, 496},     {2464, 448},
    {2512, 448},       {2512, 496},           {2576, 496},     {2640, kValley},
    {kWidth, kValley},
}};

double ground_height(double x) {
  const auto* const to = std::ranges::upper_bound(kStakes, x, {}, &Stake::x);
  const Stake& from = *(to - 1);
  const double share = (x - from.x) / (to->x - from.x);
  return from.y + (to->y - from.y) * (from.smooth ? share * share * (3 - 2 * share) : share);
}

/// Whether a point is within `radius` of a box.
bool is_near(double x, double y, const CellBox2& box, double radius) {
  const double across = x - std::clamp<double>(x, box.min.x, box.max.x);
  const double down = y - std::clamp<double>(y, box.min.y, box.max.y);
  return across * across + down * down < radius * radius;
}

bool is_ground(double x, double y) {
  constexpr int kLeftCurve = kWall + kRadius;
  constexpr int kRightCurve = kWidth - kWall - kRadius;
  if (x < kLeftCurve) {
    return y > 64 && !is_near(x, y, {{kLeftCurve, 0}, {kLeftCurve, kPlateau - kRadius}}, kRadius);
  }
  if (x > kRightCurve - 128 && y > 192) {
    return !is_near(x, y, {{0, 320}, {kRightCurve, kValley - kRadius}}, kRadius);
  }
  const bool in_half_pipe = is_near(x, y, {{2112, kValley}, {2176, kValley}}, kRadius);
  return y > ground_height(x) && !in_half_pipe;
}

/// Replaces the tiles in a box of pixels with those whose centres are `solid`.
template <class Solid>
void paint(TileMap& map, const CellBox2& box, const TileOptions& options, const Solid& solid,
           Layers layers = Layers::kAll) {
  for (int top = box.min.y; top < box.max.y; top += kTileSize) {
    for (int left = box.min.x; left < box.max.x; left += kTileSize) {
      TileRows rows = {};
      for (int y = 0; y < kTileSize; ++y) {
        for (int x = 0; x < kTileSize; ++x) {
          if (solid(left + x + 0.5, top + y + 0.5)) rows[y] |= 1U << x;
        }
      }
      map.set({left / kTileSize, top / kTileSize}, Tile::from_rows(rows, options), layers);
    }
  }
}

// Each foot of the loop is on one layer, so a runner passes through the near foot and climbs the
// far one. The line at the top swaps its layer, and those at the sides set it for the approach.
void add_loop(TileMap& map) {
  constexpr CellBox2 kCentre = {{kLoopX, kLoopY}, {kLoopX, kLoopY}};
  constexpr int kLeft = kLoopX - kLoopOutside;
  constexpr int kRight = kLoopX + kLoopOutside;
  constexpr int kTop = kLoopY - kLoopOutside;
  const auto solid = [&](double x, double y) {
    return !is_near(x, y, kCentre, kRadius) && (y > kLoopY || is_near(x, y, kCentre, kLoopOutside));
  };
  const TileOptions options = {.material = kLoop};
  paint(map, {{kLeft, kTop}, {kRight, kLoopY}}, options, solid);
  paint(map, {{kLoopX, kLoopY}, {kRight, kValley}}, options, solid, Layers::kLayer0);
  paint(map, {{kLeft, kLoopY}, {kLoopX, kValley}}, options, solid, Layers::kLayer1);
  map.add_switch_line({{kLoopX, kLoopY - kRadius}, {kLoopX, kLoopY - 32}, 1, 0, true});
  map.add_switch_line({{kLeft - 32, kTop}, {kLeft - 32, kValley}, 0, 0});
  map.add_switch_line({{kRight + 32, kTop}, {kRight + 32, kValley}, 1, 1});
}

[[gnu::noinline]] TileMap build() {
  TileMap map;
  paint(map, {{0, 0}, {kWidth, kBottom}}, {.material = kGround}, is_ground);
  add_loop(map);

  TileProfile heights;
  heights.fill(8);
  const Tile platform =
      Tile::from_heights(heights, {.solidity = Solidity::kTopOnly, .material = kPlatform});
  for (const Cell2 at : {Cell2{89, 23}, Cell2{97, 19}, Cell2{105, 23}, Cell2{113, 18},
                         Cell2{121, 26}, Cell2{130, 27}, Cell2{139, 23}}) {
    map.fill_box({at, {at.x + 6, at.y + 1}}, platform);
  }
  // A tunnel's roof, and a grating that a body falls through but cannot jump through.
  map.fill_box({{163, 25}, {173, 27}}, Tile::full({.material = kGround}));
  map.fill_box({{147, 24}, {151, 25}},
               Tile::full({.solidity = Solidity::kLrbOnly, .material = kPlatform}));
  return map;
}

}  // namespace

TileMap make_loops() {
  const internal::DefaultFloatMode mode;
  return build();
}

}  // namespace talus
