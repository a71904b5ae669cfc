#include "talus/python/native/module.h"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <vector>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string_view.h>

#include "talus/core/error.h"
#include "talus/io/talus_file.h"
#include "talus/python/native/batch.h"
#include "talus/python/native/turns.h"
#include "talus/simd/isa.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;
using Pixels = nb::ndarray<const std::uint8_t, nb::shape<-1, -1, 3>, nb::device::cpu>;

void write_pixels(const std::filesystem::path& path, const Pixels& pixels) {
  const auto edge = [&](int axis) {
    return static_cast<int>(std::min<std::size_t>(pixels.shape(axis), kMaxImageEdge + 1));
  };
  without_gil([&] {
    Image image(edge(1), edge(0));
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        image.at(x, y) = {pixels(y, x, 0), pixels(y, x, 1), pixels(y, x, 2)};
      }
    }
    write_png(path, image);
  });
}

bool holds_tiles(const std::filesystem::path& path) {
  TerrainKind kind{};
  without_gil([&] { kind = read_talus_kind(path); });
  return kind == TerrainKind::kTiles;
}

void translate_error(const std::exception_ptr& thrown, void* python_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A message may hold a file's name, which need not be UTF-8.
    const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
    if (message.is_valid()) PyErr_SetObject(static_cast<PyObject*>(python_type), message.ptr());
  }
}

void bind(nb::module_& module) {
  // Threads that are still at work when the interpreter exits keep their objects.
  nb::set_leak_warnings(false);
  prepare_for_forks();

  nb::object error = nb::module_::import_("talus._error").attr("Error");
  nb::register_exception_translator(translate_error, error.release().ptr());

  module.def("thread_count", thread_count);
  module.def("set_thread_count", set_thread_count, "count"_a);
  module.def("instruction_set", [] { return isa_name(best_isa()); });
  module.def("write_png", write_pixels, "path"_a, "pixels"_a);
  module.def("holds_tiles", holds_tiles, "path"_a);
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<std::size_t, const nb::dict&, const nb::dict&>(), "count"_a, "read"_a,
           "written"_a,
           nb::sig("def __init__(self, count: int, read: dict[str, numpy.ndarray], "
                   "written: dict[str, numpy.ndarray]) -> None"));
  bind_voxels(module);
  bind_crowds(module);
  bind_tiles(module);
}

}  // namespace

Picture to_picture(const Image& image) {
  const auto width = static_cast<std::size_t>(image.width());
  const auto height = static_cast<std::size_t>(image.height());
  std::vector<std::uint8_t> bytes;
  bytes.reserve(width * height * 3);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Color& color = image.at(x, y);
      bytes.insert(bytes.end(), {color.red, color.green, color.blue});
    }
  }
  return to_numpy(std::move(bytes), {height, width, 3});
}

}  // namespace talus::python

NB_MODULE(_native, module) { talus::python::bind(module); }
