// Changing voxels, and reading them back.

#include <algorithm>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "talus/parallel/voxel/edits.h"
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

std::optional<Corners> apply_edits(Voxels& self, const Batch& batch) {
  return to_corners(self.write([&](VoxelTerrainCollider& terrain) {
    std::vector<VoxelEdit> edits;
    batch.whole([&](Block& block) { edits = edits_of(block); });
    return parallel::apply(terrain, edits);
  }));
}

/// Visits the cells of a streamed world a chunk at a time, so that each chunk is loaded once.
void read_streamed(VoxelTerrainCollider& terrain, Block& block) {
  const auto cells = block.vectors<const std::int32_t>("cell");
  const auto material = block.column<Material>("material");
  const CellBox world = terrain.octree().world_cells();
  std::vector<std::pair<Triple, std::size_t>> by_chunk;
  for (std::size_t i = 0; i < std::min(cells.size(), material.size()); ++i) {
    const Cell cell = cells[i];
    material[i] = kAir;
    if (!world.contains(cell)) continue;
    by_chunk.push_back({{cell.x & -kChunkSize, cell.y & -kChunkSize, cell.z & -kChunkSize}, i});
  }
  std::ranges::sort(by_chunk);
  const Triple* loaded = nullptr;
  for (const auto& [corner, index] : by_chunk) {
    if (loaded == nullptr || *loaded != corner) {
      terrain.preload(
          {to_vector(corner), to_vector(corner) + Cell{kChunkSize, kChunkSize, kChunkSize}});
      loaded = &corner;
    }
    material[index] = terrain.octree().material_at(cells[index]);
  }
}

void read_materials(Voxels& self, const Batch& batch) {
  if (self.streamed) {
    self.write(
        [&](auto& terrain) { batch.whole([&](Block& all) { read_streamed(terrain, all); }); });
    return;
  }
  self.read([&](const auto& terrain) {
    batch.in_blocks([&](Block& block) {
      const auto cells = block.vectors<const std::int32_t>("cell");
      const auto material = block.column<Material>("material");
      for (std::size_t i = 0; i < std::min(cells.size(), material.size()); ++i) {
        material[i] = terrain.octree().material_at(cells[i]);
      }
    });
  });
}

std::vector<std::pair<Triple, nb::bytes>> edited_chunks(Voxels& self) {
  std::vector<std::pair<CellBox, std::vector<Material>>> chunks;
  self.read([&](const VoxelTerrainCollider& terrain) {
    terrain.visit_edited_chunks([&](const CellBox& chunk, std::span<const Material> voxels) {
      chunks.emplace_back(chunk, std::vector(voxels.begin(), voxels.end()));
    });
  });
  std::vector<std::pair<Triple, nb::bytes>> listed;
  for (const auto& [chunk, voxels] : chunks) {
    listed.emplace_back(to_corners(chunk)->first, nb::bytes(voxels.data(), voxels.size()));
  }
  return listed;
}

/// A method with no arguments that reads one fact.
template <class Read>
auto fact(Read read) {
  return [read](Voxels& self) { return self.read(read); };
}

}  // namespace

void bind_voxel_edits(nb::class_<Voxels>& voxels) {
  voxels.def("apply", apply_edits, "batch"_a);
  voxels.def("read_materials", read_materials, "batch"_a);
  voxels.def("edited_chunks", edited_chunks);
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

  // These two never change, so they need no turn.
  voxels.def_ro("streamed_world", &Voxels::streamed);
  voxels.def_prop_ro("voxel_size", [](const Voxels& self) { return self.terrain->voxel_size(); });

  using Terrain = const VoxelTerrainCollider&;
  voxels.def("depth", fact([](Terrain terrain) { return terrain.octree().depth(); }));
  voxels.def("solid_count", fact([](Terrain terrain) { return terrain.octree().solid_count(); }));
  voxels.def("solid_bounds",
             fact([](Terrain terrain) { return to_corners(terrain.octree().solid_bounds()); }));
  voxels.def("exposed_area", fact([](Terrain terrain) { return terrain.exposed_area(); }));
  voxels.def("memory_bytes", fact([](Terrain terrain) { return terrain.memory_bytes(); }));
}

}  // namespace talus::python
