// Tile terrain as Python holds it.
#pragma once

#include <utility>

#include <nanobind/nanobind.h>

#include "talus/core/tile/map.h"
#include "talus/python/native/batch.h"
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

/// Calls `work` on each block of the batch, during a turn to read.
void query(Tiles& self, const Batch& batch, FunctionRef<void(const TileMap&, Block&)> work);

void bind_tile_boxes(nb::module_& module, nb::class_<Tiles>& tiles);
void bind_tile_queries(nb::module_& module, nb::class_<Tiles>& tiles);

}  // namespace talus::python
