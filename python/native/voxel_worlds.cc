// Making voxel terrain, and turning it into files and pictures.

#include <cmath>
#include <cstring>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "talus/core/error.h"
#include "talus/io/voxel/picture.h"
#include "talus/io/voxel/talus_file.h"
#include "talus/io/voxel/vox.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/python/native/module.h"
#include "talus/python/native/voxels.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;
using std::filesystem::path;

using Colors = nb::ndarray<const std::uint8_t, nb::shape<256, 3>, nb::device::cpu>;
using Made = std::unique_ptr<Voxels>;

WorldOptions make_options(int depth, double voxel_size, std::vector<Material> non_solid_materials,
                          std::optional<std::size_t> memory_limit,
                          std::optional<std::size_t> cache_budget,
                          std::optional<std::size_t> memory_budget, bool z_up,
                          const std::array<double, 3>& origin) {
  WorldOptions options = {
      {depth, std::move(non_solid_materials)},
      {.voxel_size = voxel_size, .up = z_up ? UpAxis::kZ : UpAxis::kY, .origin = to_vector(origin)},
      memory_budget};
  if (!(voxel_size >= 1e-6 && voxel_size <= 1e6))
    throw Error("voxel_size must be from 1e-6 to 1e6");
  if (memory_limit) options.voxels.memory_limit = *memory_limit;
  if (cache_budget) options.collider.cache_budget = *cache_budget;
  return options;
}

Palette to_palette(const Colors& colors) {
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i) {
    palette[i] = {colors(i, 0), colors(i, 1), colors(i, 2)};
  }
  return palette;
}

Made make(const WorldOptions& options, FunctionRef<VoxelOctree()> make_octree) {
  auto made = std::make_unique<Voxels>();
  without_gil([&] { made->hold(VoxelTerrainCollider(make_octree(), options.collider)); });
  return made;
}

/// `load` fills an empty octree from the whole of a batch.
Made build(const WorldOptions& options, const Batch& batch,
           FunctionRef<void(VoxelOctree&, Block&)> load) {
  return make(options, [&] {
    VoxelOctree octree(options.voxels);
    batch.whole([&](Block& block) { load(octree, block); });
    return octree;
  });
}

nb::tuple corner_of(const CellBox& chunk) {
  return nb::make_tuple(chunk.min.x, chunk.min.y, chunk.min.z);
}

/// `fill(corner)` returns a chunk's bytes, and `store(corner, bytes)` takes them.
StreamOptions stream_from_python(const std::string& source, Callbacks* user) {
  StreamOptions stream;
  std::istringstream words(source);
  std::string name;
  CellBox box;
  words >> name >> box.min.x >> box.min.y >> box.min.z >> box.max.x >> box.max.y >> box.max.z;
  if (words && name == "python") stream.bounds = box;
  stream.fill = [user](const CellBox& chunk, std::span<Material> voxels) {
    const auto keep = [&](nb::handle result) {
      const auto bytes = nb::cast<nb::bytes>(result);
      if (bytes.size() != voxels.size()) throw Error("fill must return a whole chunk");
      std::memcpy(voxels.data(), bytes.data(), voxels.size());
    };
    user->call(user->fill, [&] { return nb::make_tuple(corner_of(chunk)); }, keep);
  };
  if (!user->store.is_none()) {
    stream.store = [user](const CellBox& chunk, std::span<const Material> voxels) {
      const auto arguments = [&] {
        return nb::make_tuple(corner_of(chunk), nb::bytes(voxels.data(), voxels.size()));
      };
      user->call(user->store, arguments, [](nb::handle) {});
    };
  }
  return stream;
}

/// A source is "endless", as the command has it, or "python" and perhaps the bounds. That of
/// another program opens too, given a `fill` to stand in for it.
StreamOptions open_stream(Voxels* self, const std::string& source, const WorldOptions& options) {
  self->streamed = true;
  self->source = source;
  if (source != "endless" && self->callbacks->fill.is_none()) {
    throw Error("the world is streamed, so VoxelTerrain.load needs its fill function");
  }
  StreamOptions stream = self->callbacks->fill.is_none()
                             ? make_endless()
                             : stream_from_python(source, self->callbacks.get());
  if (options.memory_budget) stream.memory_budget = *options.memory_budget;
  return stream;
}

Made with_functions(nb::object fill, nb::object store) {
  auto made = std::make_unique<Voxels>();
  made->callbacks = std::make_shared<Callbacks>();
  made->callbacks->fill = std::move(fill);
  made->callbacks->store = std::move(store);
  made->turns.callbacks = made->callbacks.get();
  return made;
}

Made make_streamed(const std::string& source, const WorldOptions& options, nb::object fill,
                   nb::object store) {
  Made made = with_functions(std::move(fill), std::move(store));
  made->hold(VoxelTerrainCollider(open_stream(made.get(), source, options), options.voxels,
                                  options.collider));
  return made;
}

std::pair<Made, Picture> open_talus(const path& file, const WorldOptions& options, nb::object fill,
                                    nb::object store) {
  Made made = with_functions(std::move(fill), std::move(store));
  const VoxelOpenOptions opening = {.bodies = false,
                                    .memory_limit = options.voxels.memory_limit,
                                    .cache_budget = options.collider.cache_budget,
                                    .stream = [&](const std::string& source) {
                                      return open_stream(made.get(), source, options);
                                    }};
  Palette palette;
  without_gil([&] {
    SavedVoxels saved = read_talus_voxels(file, opening);
    made->hold(std::move(saved.terrain));
    palette = saved.palette.value_or(scene_palette());
  });
  return {std::move(made), from_palette(palette)};
}

void bind_makers(nb::class_<Voxels>& voxels) {
  voxels.def_static(
      "from_dense",
      [](const WorldOptions& options, const Corners& box, const Batch& batch) {
        return build(options, batch, [&](VoxelOctree& octree, Block& block) {
          parallel::load_dense(octree, to_box(box), block.column<const Material>("material"));
        });
      },
      "options"_a, "box"_a, "batch"_a);
  voxels.def_static(
      "from_heights",
      [](const WorldOptions& options, const Triple& origin, int width, Material material,
         const Batch& batch) {
        return build(options, batch, [&](VoxelOctree& octree, Block& block) {
          parallel::load_height_map(octree, to_vector(origin), width,
                                    block.column<const std::int32_t>("height"), material);
        });
      },
      "options"_a, "origin"_a, "width"_a, "material"_a, "batch"_a);
  voxels.def_static(
      "from_cells",
      [](const WorldOptions& options, const Batch& batch) {
        return build(options, batch, [&](VoxelOctree& octree, Block& block) {
          const auto columns = block.vectors<const std::int32_t>("cell");
          std::vector<Cell> cells(columns.size());
          for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = columns[i];
          octree.load_cells(cells, block.column<const Material>("material"));
        });
      },
      "options"_a, "batch"_a);
  voxels.def_static("hills", [] { return make({}, [] { return make_hills(); }); });
  voxels.def_static("scanned", [] { return make({}, [] { return make_scanned(); }); });
  voxels.def_static("chapel", [] { return make({}, [] { return make_chapel(); }); });
  voxels.def_static("building", [] { return make({}, [] { return make_building(); }); });
  voxels.def_static("streamed", make_streamed, "source"_a, "options"_a, "fill"_a.none(),
                    "store"_a.none());
}

void bind_files(nb::class_<Voxels>& voxels) {
  voxels.def_static(
      "read_vox",
      [](const path& file, const WorldOptions& options, bool shown_indices) {
        const VoxOptions vox = {options.collider.up, shown_indices};
        Palette palette;
        Made made = make(options, [&] {
          palette = read_vox_palette(file, vox);
          return read_vox(file, options.voxels, vox);
        });
        return std::pair(std::move(made), from_palette(palette));
      },
      "path"_a, "options"_a, "shown_indices"_a);
  voxels.def_static("read_talus", open_talus, "path"_a, "options"_a, "fill"_a.none(),
                    "store"_a.none());
  voxels.def(
      "write_talus",
      [](Voxels& self, const path& file, const Colors& palette) {
        const VoxelSaveOptions options = {.source = self.source, .palette = to_palette(palette)};
        self.read([&](const auto& terrain) { write_talus(file, terrain, options); });
      },
      "path"_a, "palette"_a);
}

using Place = std::optional<std::array<double, 3>>;

std::optional<Point> to_point(const Place& place) {
  return place ? std::optional(to_vector(*place)) : std::nullopt;
}

Picture render_voxels(Voxels& self, const Colors& colors, const Batch& bodies, int width,
                      int height, int samples, float yaw, float pitch, float zoom, const Place& eye,
                      const Place& target, std::optional<double> cut) {
  const Palette palette = to_palette(colors);
  return to_picture(self.read([&](const auto& terrain) {
    std::optional<Image> image;
    bodies.whole([&](Block& block) {
      // Its own copy, since the bodies are read more than once and another thread may move them.
      const auto columns = block.vectors<const double>("position");
      Array3<double> centres;
      for (std::size_t i = 0; i < columns.size(); ++i) centres.push_back(columns[i]);
      image =
          render(terrain, palette,
                 {width, height, samples, yaw, pitch, zoom, centres, first_shape(block),
                  block.column<const std::uint32_t>("id"), to_point(eye), to_point(target), cut});
    });
    return *std::move(image);
  }));
}

}  // namespace

Picture from_palette(const Palette& palette) {
  std::vector<std::uint8_t> bytes;
  for (const Color& color : palette)
    bytes.insert(bytes.end(), {color.red, color.green, color.blue});
  return to_numpy(std::move(bytes), {palette.size(), 3});
}

void bind_voxels(nb::module_& module) {
  const nb::class_<WorldOptions> options(module, "WorldOptions");
  module.def("world_options", make_options, "depth"_a, "voxel_size"_a, "non_solid_materials"_a,
             "memory_limit"_a.none(), "cache_budget"_a.none(), "memory_budget"_a.none(), "z_up"_a,
             "origin"_a);
  module.def("scene_palette", [] { return from_palette(scene_palette()); });
  module.attr("CHUNK_SIZE") = kChunkSize;
  module.attr("MAX_DEPTH") = kMaxOctreeDepth;

  nb::class_<Voxels> voxels(module, "Voxels");
  bind_makers(voxels);
  bind_files(voxels);
  // The frame never changes, so it needs no turn.
  voxels.def_prop_ro("z_up", [](const Voxels& self) { return self.terrain->up() == UpAxis::kZ; });
  voxels.def_prop_ro("origin", [](const Voxels& self) {
    const Point origin = self.terrain->origin();
    return std::array{origin.x, origin.y, origin.z};
  });
  nb::class_<Worlds> worlds(module, "Worlds");
  bind_voxel_contents(voxels);
  bind_voxel_edits(module, voxels, worlds);
  bind_voxel_forks(voxels, worlds);
  bind_voxel_queries(voxels, worlds);
  bind_voxel_probes(module, voxels, worlds);
  bind_voxel_pieces(voxels);
  bind_voxel_imports(module, voxels);
  voxels.def("render", render_voxels, "palette"_a, "bodies"_a, "width"_a, "height"_a, "samples"_a,
             "yaw"_a, "pitch"_a, "zoom"_a, "eye"_a.none(), "target"_a.none(), "cut"_a.none());
}

}  // namespace talus::python
