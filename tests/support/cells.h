#pragma once

#include "talus/core/geometry/bounds.h"

namespace talus::test {

/// X runs fastest, then y, then z.
template <class Visit>
void for_each_cell(const CellBox& box, const Visit& visit) {
  for (int z = box.min.z; z < box.max.z; ++z) {
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int x = box.min.x; x < box.max.x; ++x) visit(Cell{x, y, z});
    }
  }
}

}  // namespace talus::test
