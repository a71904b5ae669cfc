// A level held twice: as a map, and as a plain array of pixels for oracles to read.
#pragma once

#include <optional>
#include <vector>

#include "talus/core/tile/map.h"
#include "talus/tests/support/random.h"

namespace talus::test {

struct Pixel {
  std::optional<Solidity> solidity;
  Material material = kAir;
};

class PixelLevel {
 public:
  /// Its pixels. Beyond them is air.
  static constexpr CellBox2 kArea = {{-160, -128}, {160, 128}};

  /// `count` specks, posts, shelves, blocks and slanted lines, 1 to 40 pixels long and mostly 1 to
  /// 4 thick. With `any_solidity`, some are not full.
  static PixelLevel obstacles(Random& random, int count, bool any_solidity);

  void fill(const CellBox2& box, const Pixel& pixel = {Solidity::kFull, 1});

  Pixel at(int x, int y) const;
  bool is(int x, int y, Solidity solidity) const { return at(x, y).solidity == solidity; }
  bool any_full(const CellBox2& box) const;

  /// With derived angles.
  TileMap map() const;

 private:
  std::vector<Pixel> pixels_ = std::vector<Pixel>(std::size_t{1} * kArea.width() * kArea.height());
};

}  // namespace talus::test
