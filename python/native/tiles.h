// Tile terrain as Python holds it.
#pragma once

#include <utility>

#include <nanobind/nanobind.h>

#include "talus/core/tile/map.h"
#include "talus/python/native/turns.h"

namespace talus::python {

struct Tiles {
  TileMap map;
  Turns turns;

  /// Each gives the map to `work` during a turn, and returns what it returns.
  template <class Work>
  auto read(const Work& work) {
    return turns.take(Turns::Use::kRead, [&] { return work(std::as_const(map)); });
  }
  template <class Work>
  auto write(const Work& work) {
    return turns.take(Turns::Use::kWrite, [&] { return work(map); });
  }
};

void bind_tile_queries(nb::module_& module, nb::class_<Tiles>& tiles);

}  // namespace talus::python
