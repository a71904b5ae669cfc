// The parts of `talus._native`. It is private: python/talus checks and shapes the arguments.
#pragma once

#include <cstdint>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "talus/io/image.h"

namespace talus::python {

namespace nb = nanobind;

/// Bytes by row, column and channel.
using Picture = nb::ndarray<nb::numpy, std::uint8_t>;
Picture to_picture(const Image& image);

void bind_voxels(nb::module_& module);
void bind_crowds(nb::module_& module);
void bind_tiles(nb::module_& module);

}  // namespace talus::python
