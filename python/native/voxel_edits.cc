// Changing voxels.

#include <tuple>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "talus/parallel/voxel/edits.h"
#include "talus/parallel/voxel/world_set.h"
#include "talus/python/native/voxels.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

/// The edits of a block, whose kind its arrays tell.
std::vector<VoxelEdit> edits_of(Block& block) {
  const auto material = block.column<const Material>("material");
  const auto cell = block.vectors<const std::int32_t>("cell");
  const auto low = block.vectors<const std::int32_t>("low");
  const auto high = block.vectors<const std::int32_t>("high");
  const auto centre = block.vectors<const double>("centre");
  const auto radius = block.column<const double>("radius");
  std::vector<VoxelEdit> edits;
  edits.reserve(material.size());
  for (std::size_t i = 0; i < material.size(); ++i) {
    if (!cell.empty()) {
      edits.emplace_back(PointEdit{cell[i], material[i]});
    } else if (!low.empty() && !high.empty()) {
      edits.emplace_back(BoxEdit{{low[i], high[i]}, material[i]});
    } else if (!centre.empty() && !radius.empty()) {
      edits.emplace_back(SphereEdit{centre[i], radius[i], material[i]});
    }
  }
  return edits;
}

EditOptions to_options(const MaterialList& only, EditReport* report) {
  return {only ? MaterialSet(*only) : MaterialSet::all(), report};
}

std::optional<Corners> apply_edits(Voxels& self, const Batch& batch, const MaterialList& only,
                                   EditReport* report) {
  return to_corners(self.write([&](VoxelTerrainCollider& terrain) {
    std::vector<VoxelEdit> edits;
    batch.whole([&](Block& block) { edits = edits_of(block); });
    return parallel::apply(terrain, edits, to_options(only, report));
  }));
}

void apply_to_worlds(Worlds& self, const Batch& batch, const MaterialList& only,
                     EditReport* report) {
  self.turns.take(Turns::Use::kWrite, [&] {
    batch.whole([&](Block& block) {
      parallel::apply(self.set, worlds_of(block), edits_of(block),
                      block.column<EditStatus>("status"), to_options(only, report));
    });
  });
}

std::optional<Corners> load_dense(Voxels& self, const Corners& box, const Batch& batch) {
  CellBox changed;
  self.write([&](VoxelTerrainCollider& terrain) {
    batch.whole([&](Block& block) {
      changed =
          parallel::load_dense(terrain, to_box(box), block.column<const Material>("material"));
    });
  });
  return to_corners(changed);
}

std::optional<Corners> paste(Voxels& self, Voxels& source, const Triple& offset,
                             const std::optional<Corners>& cells, bool with_air) {
  PasteOptions options = {.with_air = with_air};
  if (cells) options.cells = to_box(*cells);
  // One turn at a time, or two threads that paste opposite ways would wait for each other.
  const VoxelSnapshot from = source.ask([&](const VoxelTerrainCollider& terrain) {
    if (source.loads() && options.cells) parallel::preload(*source.terrain, *options.cells);
    return terrain.snapshot();
  });
  return to_corners(self.write([&](VoxelTerrainCollider& terrain) {
    return parallel::paste(terrain, from->octree(), to_vector(offset), options);
  }));
}

/// Rows of (edit, material, count), and of (world, low, high).
auto to_tables(const EditReport& report) {
  std::vector<std::uint64_t> removed;
  for (const auto& [edit, material, count] : report.removed)
    removed.insert(removed.end(), {edit, material, count});
  std::vector<std::int32_t> chunks;
  for (const auto& [cells, world] : report.chunks) {
    chunks.insert(chunks.end(), {static_cast<std::int32_t>(world), cells.min.x, cells.min.y,
                                 cells.min.z, cells.max.x, cells.max.y, cells.max.z});
  }
  return std::tuple(to_numpy(std::move(removed), {report.removed.size(), 3}),
                    to_numpy(std::move(chunks), {report.chunks.size(), 7}));
}

}  // namespace

void bind_voxel_edits(nb::module_& module, nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds) {
  nb::class_<EditReport>(module, "EditReport").def(nb::init<>()).def("tables", to_tables);
  voxels.def("apply", apply_edits, "batch"_a, "only"_a.none(), "report"_a.none());
  worlds.def("apply", apply_to_worlds, "batch"_a, "only"_a.none(), "report"_a.none());
  voxels.def("load_dense", load_dense, "box"_a, "batch"_a);
  voxels.def("paste", paste, "source"_a, "offset"_a, "cells"_a.none(), "with_air"_a);
  voxels.def(
      "load",
      [](Voxels& self, const Corners& box) {
        self.write([&](auto& terrain) { parallel::preload(terrain, to_box(box)); });
      },
      "box"_a);
  voxels.def(
      "restore_chunk",
      [](Voxels& self, const Corners& chunk, const nb::bytes& bytes) {
        const std::span materials(static_cast<const Material*>(bytes.data()), bytes.size());
        self.write([&](auto& terrain) { terrain.restore_chunk(to_box(chunk), materials); });
      },
      "chunk"_a, "voxels"_a);
  voxels.def("flush", [](Voxels& self) { self.write([](auto& terrain) { terrain.flush(); }); });
}

}  // namespace talus::python
