#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/internal/access.h"
#include "talus/core/tile/internal/box_index.h"
#include "talus/core/tile/platforms.h"

namespace talus::internal {

/// A `TilePlatform` in whole pixels.
struct Platform {
  /// Where it starts and ends the frame.
  CellBox2 before;
  CellBox2 after;
  /// From `cell_bits`.
  std::int32_t solidity = 0;
  Material material = kAir;
  Layers layers = Layers::kAll;

  Cell2 shift() const { return after.min - before.min; }
};

/// What `TilePlatforms` holds.
struct PlatformStore {
  std::vector<Platform> platforms;
  /// Of the boxes that they sweep.
  BoxIndex index;

  /// Calls `visit(number, platform)` for each on `layer` whose sweep touches `area`, in no order
  /// and perhaps more than once.
  template <class Visit>
  void visit_near(const Area<PlainLanes>& area, int layer, const Visit& visit) const {
    index.view().visit_near(area, [&](std::int32_t number, bool /*where*/) {
      const Platform& platform = platforms[number];
      const CellBox2 swept = join(platform.before, platform.after);
      if (has(platform.layers, static_cast<Layers>(1 << layer)) &&
          to_float(swept.min.x) <= area.max_x && area.min_x <= to_float(swept.max.x) &&
          to_float(swept.min.y) <= area.max_y && area.min_y <= to_float(swept.max.y)) {
        visit(number, platform);
      }
    });
  }
};

}  // namespace talus::internal
