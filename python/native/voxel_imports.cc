// Voxel terrain from meshes, points and elevation: in arrays, and in files.

#include <filesystem>
#include <tuple>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "talus/parallel/voxel/voxelize.h"
#include "talus/python/native/voxels.h"
#include "talus/readers/import.h"
#include "talus/readers/internal/formats.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

template <class T, int... kShape>
using Array = nb::ndarray<const T, nb::shape<kShape...>, nb::c_contig, nb::device::cpu>;

/// Geometry, and the arrays that it views. It is read more than once, so those are copies that no
/// thread can change.
struct HeldGeometry {
  Geometry geometry;
  std::vector<nb::ndarray<nb::ro>> arrays;

  template <class Row, class Values>
  std::span<const Row> hold(const Values& values) {
    arrays.emplace_back(values);
    return {reinterpret_cast<const Row*>(values.data()), values.nbytes() / sizeof(Row)};
  }
};

HeldGeometry mesh_of(const Array<double, -1, 3>& vertices,
                     const Array<std::uint32_t, -1, 3>& triangles,
                     const Array<Material, -1>& materials, bool solid) {
  HeldGeometry held;
  held.geometry = TriangleMesh{.vertices = held.hold<Point>(vertices),
                               .triangles = held.hold<std::array<std::uint32_t, 3>>(triangles),
                               .materials = held.hold<Material>(materials),
                               .solid = solid};
  return held;
}

HeldGeometry cloud_of(const Array<double, -1, 3>& points, const Array<Material, -1>& materials) {
  HeldGeometry held;
  held.geometry = PointCloud{held.hold<Point>(points), held.hold<Material>(materials)};
  return held;
}

HeldGeometry field_of(const Array<float, -1, -1>& rows, const std::array<double, 2>& spacing,
                      const std::array<double, 2>& corner, std::optional<double> base,
                      Material material) {
  HeldGeometry held;
  held.geometry = HeightField{.heights = held.hold<float>(rows),
                              .width = static_cast<int>(rows.shape(1)),
                              .spacing = {spacing[0], spacing[1]},
                              .corner = {corner[0], corner[1]},
                              .base = base,
                              .material = material};
  return held;
}

/// A world of air that fits the geometry. Unless `is_sized`, the options' voxel size is ignored.
std::unique_ptr<Voxels> fitted_to(const HeldGeometry& held, WorldOptions options, bool is_sized) {
  if (!is_sized) options.collider.voxel_size.reset();
  auto made = std::make_unique<Voxels>();
  without_gil([&] {
    made->hold(VoxelTerrainCollider(VoxelOctree(options.voxels),
                                    fit_frame(held.geometry, options.collider, options.voxels)));
  });
  return made;
}

std::vector<nb::bytes> to_bytes(const std::vector<std::string>& lines) {
  std::vector<nb::bytes> bytes;
  bytes.reserve(lines.size());
  for (const std::string& line : lines) bytes.emplace_back(line.data(), line.size());
  return bytes;
}

/// Returns the world, its palette, the names of its materials and the warnings.
auto import_file(const std::filesystem::path& file, const WorldOptions& world, bool is_sized,
                 bool has_up, bool solid, bool keep_unknown, std::optional<double> height_scale,
                 std::optional<double> pixel_size) {
  const ColliderOptions& frame = world.collider;
  const ImportOptions options = {is_sized ? frame.voxel_size : std::nullopt,
                                 has_up ? std::optional(frame.up) : std::nullopt,
                                 solid,
                                 keep_unknown,
                                 height_scale,
                                 pixel_size,
                                 frame.origin,
                                 world.voxels,
                                 frame.cache_budget};
  std::optional<ImportedTerrain> imported;
  without_gil([&] { imported = import_terrain(file, options); });
  auto made = std::make_unique<Voxels>();
  made->hold(VoxelTerrainCollider(std::move(imported->terrain)));
  return std::tuple(std::move(made), from_palette(imported->palette),
                    to_bytes(imported->material_names), to_bytes(imported->warnings));
}

std::vector<std::string_view> import_extensions() {
  std::vector<std::string_view> extensions;
  extensions.reserve(internal::kFormats.size());
  for (const internal::Format& format : internal::kFormats) extensions.push_back(format.extension);
  return extensions;
}

}  // namespace

void bind_voxel_imports(nb::module_& module, nb::class_<Voxels>& voxels) {
  nb::class_<HeldGeometry>(module, "Geometry")
      .def_static("mesh", mesh_of, "vertices"_a, "triangles"_a, "materials"_a, "solid"_a)
      .def_static("points", cloud_of, "points"_a, "materials"_a)
      .def_static("elevation", field_of, "rows"_a, "spacing"_a, "corner"_a, "base"_a.none(),
                  "material"_a);
  module.def("import_extensions", import_extensions);
  voxels.def_static("fitted_to", fitted_to, "geometry"_a, "options"_a, "is_sized"_a);
  voxels.def_static("import_file", import_file, "path"_a, "options"_a, "is_sized"_a, "has_up"_a,
                    "solid"_a, "keep_unknown"_a, "height_scale"_a.none(), "pixel_size"_a.none());
  voxels.def(
      "voxelize",
      [](Voxels& self, const HeldGeometry& held) {
        return to_corners(self.write([&](VoxelTerrainCollider& terrain) {
          return parallel::voxelize(terrain, held.geometry);
        }));
      },
      "geometry"_a);
}

}  // namespace talus::python
