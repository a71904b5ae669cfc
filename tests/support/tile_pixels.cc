#include "talus/tests/support/tile_pixels.h"

#include <map>
#include <utility>

namespace talus::test {
namespace {

constexpr CellBox2 kArea = PixelLevel::kArea;

int index_of(int x, int y) { return (y - kArea.min.y) * kArea.width() + x - kArea.min.x; }

}  // namespace

PixelLevel PixelLevel::obstacles(Random& random, int count, bool any_solidity) {
  PixelLevel level;
  for (int obstacle = 0; obstacle < count; ++obstacle) {
    const int kind = random.integer(0, 4);
    const int solidity = any_solidity && random.chance(0.5) ? random.integer(0, 3) : 2;
    const Pixel pixel = {static_cast<Solidity>(solidity),
                         static_cast<Material>(random.integer(1, 9))};
    const Cell2 size = {random.integer(1, kind == 0   ? 40
                                          : kind == 2 ? 12
                                                      : 4),
                        random.integer(1, kind == 1   ? 40
                                          : kind == 2 ? 12
                                                      : 4)};
    const Cell2 step = {1, random.chance(0.5) ? 1 : -1};
    Cell2 at = {random.integer(kArea.min.x, kArea.max.x), random.integer(kArea.min.y, kArea.max.y)};
    for (int left = kind == 3 ? random.integer(2, 30) : 1; left > 0; --left, at = at + step) {
      level.fill({at, at + size}, pixel);
    }
  }
  return level;
}

void PixelLevel::fill(const CellBox2& box, const Pixel& pixel) {
  const auto [low, high] = intersect(box, kArea);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) pixels_[index_of(x, y)] = pixel;
  }
}

Pixel PixelLevel::at(int x, int y) const {
  return kArea.contains({x, y}) ? pixels_[index_of(x, y)] : Pixel{};
}

bool PixelLevel::any_full(const CellBox2& box) const {
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int x = box.min.x; x < box.max.x; ++x) {
      if (is(x, y, Solidity::kFull)) return true;
    }
  }
  return false;
}

TileMap PixelLevel::map() const {
  TileMap map;
  for (int top = kArea.min.y; top < kArea.max.y; top += kTileSize) {
    for (int left = kArea.min.x; left < kArea.max.x; left += kTileSize) {
      std::map<std::pair<Solidity, Material>, TileRows> kinds;
      std::map<Solidity, TileRows> surfaces;
      for (int y = 0; y < kTileSize; ++y) {
        for (int x = 0; x < kTileSize; ++x) {
          const auto [solidity, material] = at(left + x, top + y);
          if (!solidity) continue;
          kinds[{*solidity, material}][y] |= 1U << x;
          surfaces[*solidity][y] |= 1U << x;
        }
      }
      std::vector<Tile> tiles;
      tiles.reserve(kinds.size());
      for (const auto& [kind, rows] : kinds) {
        tiles.push_back(
            {rows, Tile::from_rows(surfaces[kind.first]).angle, kind.first, kind.second});
      }
      map.set_tiles({left / kTileSize, top / kTileSize}, tiles);
    }
  }
  return map;
}

}  // namespace talus::test
