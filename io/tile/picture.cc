#include "talus/io/tile/picture.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/angles.h"

namespace talus {
namespace {

constexpr Color kSky = {245, 247, 250};
/// In the order of `Solidity`.
constexpr std::array<Color, 4> kSolidityColors = {
    {{205, 210, 218}, {58, 170, 96}, {84, 94, 112}, {232, 140, 48}}};
/// What tints the tiles of one layer alone, and marks the sides of a switch line.
constexpr std::array<Color, kTileLayerCount> kLayerColors = {{{40, 120, 255}, {235, 60, 170}}};
constexpr Color kTickColor = {225, 45, 45};
constexpr Color kBodyColor = {20, 24, 32};
constexpr std::array<Color, 6> kTrailColors = {
    {{0, 150, 200}, {230, 160, 0}, {150, 70, 210}, {0, 165, 120}, {240, 100, 60}, {130, 150, 20}}};

// In the map's pixels. The top margin has room for a jump.
constexpr int kMargin = 32;
constexpr int kTopMargin = 128;
constexpr float kTickLength = 10;
constexpr float kMaxScale = 8;

Color mix(const Color& a, const Color& b, int percent_of_b) {
  const auto channel = [&](int from, int to) {
    return static_cast<std::uint8_t>(from + (to - from) * percent_of_b / 100);
  };
  return {channel(a.red, b.red), channel(a.green, b.green), channel(a.blue, b.blue)};
}

/// The middle of the solid pixels that touch empty ones in the tile; or of the tile, if none does.
Vec2 middle_of_surface(const Tile& tile) {
  const auto is_empty = [&](int x, int y) {
    return CellBox2{{0, 0}, {kTileSize, kTileSize}}.contains({x, y}) && !tile.has_pixel(x, y);
  };
  Vec2 sum;
  float count = 0;
  for (int y = 0; y < kTileSize; ++y) {
    for (int x = 0; x < kTileSize; ++x) {
      if (!tile.has_pixel(x, y)) continue;
      if (is_empty(x - 1, y) || is_empty(x + 1, y) || is_empty(x, y - 1) || is_empty(x, y + 1)) {
        sum = {sum.x + static_cast<float>(x) + 0.5F, sum.y + static_cast<float>(y) + 0.5F};
        ++count;
      }
    }
  }
  return count == 0 ? Vec2{kTileSize / 2.0F, kTileSize / 2.0F} : Vec2{sum.x / count, sum.y / count};
}

/// An image, drawn on in the map's coordinates.
class Canvas {
 public:
  Canvas(const CellBox2& view, const TilePictureOptions& options)
      : view_(view),
        scale_(fitting_scale(view, options)),
        image_(edge(view.width(), options.max_width), edge(view.height(), options.max_height),
               kSky) {}

  float scale() const { return scale_; }
  Image take_image() { return std::move(image_); }

  /// However small the scale, every tile colours at least one pixel.
  void draw_tile(const Cell2& cell, const Tile& tile, const Color& color) {
    const Vec2 corner = corner_of(cell);
    const Vec2 from = to_image(corner);
    const Vec2 to = to_image({corner.x + kTileSize, corner.y + kTileSize});
    const auto round = [](float value) { return static_cast<int>(std::lround(value)); };
    const CellBox2 box = {{round(from.x), round(from.y)}, {round(to.x), round(to.y)}};
    if (box.width() <= 1 || box.height() <= 1) blend(from, color, 100);
    for (int y = 0; y < box.height(); ++y) {
      for (int x = 0; x < box.width(); ++x) {
        if (!tile.has_pixel(x * kTileSize / box.width(), y * kTileSize / box.height())) continue;
        blend({static_cast<float>(box.min.x + x), static_cast<float>(box.min.y + y)}, color, 100);
      }
    }
  }

  /// Lines longer than the picture are cut short.
  void draw_line(const Vec2& start, const Vec2& end, const Color& color, int thickness) {
    const Vec2 from = to_image(start);
    const Vec2 to = to_image(end);
    const float length = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    for (float done = 0; done <= length && done < 4 * kMaxImageEdge; ++done) {
      const float share = done / std::max(length, 1.0F);
      square({from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share}, thickness, color,
             100);
    }
  }

  void draw_dot(const Vec2& at, int size, const Color& color, int opacity) {
    square(to_image(at), size, color, opacity);
  }

  /// The nearest point that is in view.
  Vec2 clamped(const Vec2& at) const {
    return {std::clamp(at.x, static_cast<float>(view_.min.x), static_cast<float>(view_.max.x)),
            std::clamp(at.y, static_cast<float>(view_.min.y), static_cast<float>(view_.max.y))};
  }

  static Vec2 corner_of(const Cell2& cell) {
    return {static_cast<float>(cell.x * kTileSize), static_cast<float>(cell.y * kTileSize)};
  }

 private:
  static float fitting_scale(const CellBox2& view, const TilePictureOptions& options) {
    const float fit = std::min(
        {static_cast<float>(options.max_width) / static_cast<float>(view.width()),
         static_cast<float>(options.max_height) / static_cast<float>(view.height()), kMaxScale});
    return fit >= 1 ? std::floor(fit) : fit;
  }

  /// A limit that is out of range is passed on, for `Image` to refuse.
  int edge(int length, int limit) const {
    if (limit < 1 || limit > kMaxImageEdge) return limit;
    return std::clamp(static_cast<int>(std::lround(static_cast<float>(length) * scale_)), 1, limit);
  }

  Vec2 to_image(const Vec2& at) const {
    return {(at.x - static_cast<float>(view_.min.x)) * scale_,
            (at.y - static_cast<float>(view_.min.y)) * scale_};
  }

  void square(const Vec2& middle, int size, const Color& color, int opacity) {
    const auto offset = [&](int index) { return static_cast<float>(2 * index + 1 - size) / 2; };
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) {
        blend({middle.x + offset(x), middle.y + offset(y)}, color, opacity);
      }
    }
  }

  void blend(const Vec2& at, const Color& color, int opacity) {
    if (at.x >= 0 && at.x < static_cast<float>(image_.width()) && at.y >= 0 &&
        at.y < static_cast<float>(image_.height())) {
      Color& pixel = image_.at(static_cast<int>(at.x), static_cast<int>(at.y));
      pixel = mix(pixel, color, opacity);
    }
  }

  CellBox2 view_;
  float scale_;
  Image image_;
};

void draw_tiles(const TileMap& map, Canvas& canvas) {
  map.visit_tiles([&](const Cell2& cell, const Tile& tile, Layers layers) {
    Color color = kSolidityColors.at(static_cast<std::size_t>(tile.solidity));
    if (layers != Layers::kAll) color = mix(color, kLayerColors[layers == Layers::kLayer1], 50);
    // A faint chequerboard shows the grid.
    canvas.draw_tile(cell, tile, (cell.x + cell.y) % 2 == 0 ? color : mix(color, kSky, 7));
  });
}

void draw_angles(const TileMap& map, Canvas& canvas) {
  if (canvas.scale() * kTickLength < 3) return;
  map.visit_tiles([&](const Cell2& cell, const Tile& tile, Layers /*layers*/) {
    if (tile.angle == 0) return;
    const auto slope = internal::slope_of<internal::PlainLanes>(tile.angle);
    const Vec2 corner = Canvas::corner_of(cell);
    const Vec2 middle = middle_of_surface(tile);
    const Vec2 from = {corner.x + middle.x, corner.y + middle.y};
    canvas.draw_line(from, {from.x - slope.sine * kTickLength, from.y - slope.cosine * kTickLength},
                     kTickColor, 2);
  });
}

void draw_switch_lines(const TileMap& map, Canvas& canvas) {
  for (const SwitchLine& line : map.switch_lines()) {
    const Vec2 from = canvas.clamped(line.from);
    const Vec2 to = canvas.clamped(line.to);
    for (const auto& [side, layer] : {std::pair(-1.0F, line.before), std::pair(1.0F, line.after)}) {
      const float gap = side / canvas.scale();
      const Vec2 shift = line.from.x == line.to.x ? Vec2{gap, 0} : Vec2{0, gap};
      canvas.draw_line({from.x + shift.x, from.y + shift.y}, {to.x + shift.x, to.y + shift.y},
                       kLayerColors.at(layer), 2);
    }
  }
}

void draw_bodies(const TilePictureOptions& options, Canvas& canvas) {
  // A large crowd is fainter, so that it shows as a density behind the trails.
  const bool large = options.bodies.size() > 5000;
  for (std::size_t i = 0; i < options.bodies.size(); ++i) {
    canvas.draw_dot(options.bodies[i], large ? 1 : 3, kBodyColor, large ? 25 : 70);
  }
  for (std::size_t i = 0; i < options.trails.size(); ++i) {
    const std::vector<Vec2>& trail = options.trails[i];
    const Color& color = kTrailColors[i % kTrailColors.size()];
    for (std::size_t point = 1; point < trail.size(); ++point) {
      canvas.draw_line(trail[point - 1], trail[point], color, 2);
    }
    if (!trail.empty()) canvas.draw_dot(trail.back(), 8, color, 100);
  }
}

}  // namespace

Image render(const TileMap& map, const TilePictureOptions& options) {
  internal::require_column("bodies", options.bodies, options.bodies.size());
  const internal::DefaultFloatMode mode;
  const auto [low, high] = map.tile_bounds();
  Canvas canvas({{low.x * kTileSize - kMargin, low.y * kTileSize - kTopMargin},
                 {high.x * kTileSize + kMargin, high.y * kTileSize + kMargin}},
                options);
  draw_tiles(map, canvas);
  draw_angles(map, canvas);
  draw_switch_lines(map, canvas);
  draw_bodies(options, canvas);
  return canvas.take_image();
}

}  // namespace talus
