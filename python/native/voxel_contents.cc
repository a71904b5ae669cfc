// Reading voxels back, and facts about them.

#include <algorithm>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "talus/core/error.h"
#include "talus/parallel/voxel/edits.h"
#include "talus/python/native/voxels.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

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
  if (self.loads()) {
    self.write(
        [&](auto& terrain) { batch.whole([&](Block& all) { read_streamed(terrain, all); }); });
    return;
  }
  self.read([&](const auto& terrain) {
    batch.in_blocks([&](Block& block) {
      const auto cells = block.vectors<const std::int32_t>("cell");
      const auto material = block.column<Material>("material");
      for (std::size_t i = 0; i < std::min(cells.size(), material.size()); ++i) {
        const Cell cell = cells[i];
        if (self.streamed && terrain.octree().world_cells().contains(cell) &&
            !terrain.is_loaded({cell, cell + Cell{1, 1, 1}})) {
          throw Error("a cell was not loaded when the snapshot was taken");
        }
        material[i] = terrain.octree().material_at(cell);
      }
    });
  });
}

void read_dense(Voxels& self, const Corners& box, const Batch& batch) {
  self.read([&](const VoxelTerrainCollider& terrain) {
    batch.whole([&](Block& block) {
      parallel::read_dense(terrain, to_box(box), block.column<Material>("material"));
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

void bind_voxel_contents(nb::class_<Voxels>& voxels) {
  voxels.def("read_materials", read_materials, "batch"_a);
  voxels.def("read_dense", read_dense, "box"_a, "batch"_a);
  voxels.def("edited_chunks", edited_chunks);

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
