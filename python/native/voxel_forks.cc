// Snapshots, forks and sets of worlds.

#include <memory>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/unique_ptr.h>

#include "talus/parallel/voxel/world_set.h"
#include "talus/python/native/voxels.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

VoxelSnapshot snapshot_of(Voxels& self) {
  return self.read([](const VoxelTerrainCollider& terrain) { return terrain.snapshot(); });
}

/// A snapshot or a fork of `parent`, with the same source.
template <class Terrain>
std::unique_ptr<Voxels> relative_of(const Voxels& parent, Terrain&& terrain) {
  auto made = std::make_unique<Voxels>();
  made->callbacks = parent.callbacks;
  made->turns.callbacks = parent.turns.callbacks;
  made->source = parent.source;
  made->streamed = parent.streamed;
  made->hold(std::forward<Terrain>(terrain));
  return made;
}

std::optional<Corners> restore(Voxels& self, Voxels& source) {
  const VoxelSnapshot from = snapshot_of(source);
  return to_corners(self.write([&](auto& terrain) { return terrain.restore(*from); }));
}

std::unique_ptr<Worlds> make_worlds(Voxels& start, std::size_t count) {
  return start.read([&](const VoxelTerrainCollider& terrain) {
    return std::make_unique<Worlds>(VoxelWorlds(terrain, count));
  });
}

void reset(Worlds& self, const Batch& batch, Voxels* source) {
  const VoxelSnapshot from = source == nullptr ? nullptr : snapshot_of(*source);
  self.turns.take(Turns::Use::kWrite, [&] {
    batch.whole([&](Block& block) {
      parallel::reset(self.set, worlds_of(block), from ? *from : self.set.start(),
                      block.column<EditStatus>("status"));
    });
  });
}

std::unique_ptr<Voxels> snapshot_of_world(Worlds& self, std::size_t world) {
  if (world >= self.set.size()) throw nb::index_error("the set has no such world");
  auto made = std::make_unique<Voxels>();
  made->hold(self.turns.take(Turns::Use::kRead, [&] { return self.set[world].snapshot(); }));
  return made;
}

}  // namespace

void bind_voxel_forks(nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds) {
  voxels.def("snapshot", [](Voxels& self) { return relative_of(self, snapshot_of(self)); });
  voxels.def("fork", [](Voxels& self) {
    return relative_of(self, self.read([](const auto& terrain) { return terrain.fork(); }));
  });
  voxels.def("restore", restore, "source"_a);
  voxels.def_prop_ro("is_snapshot", [](const Voxels& self) { return self.turns.is_snapshot; });

  worlds.def_static("of", make_worlds, "start"_a, "count"_a);
  worlds.def("reset", reset, "batch"_a, "source"_a.none());
  worlds.def("snapshot", snapshot_of_world, "world"_a);
  worlds.def("memory_bytes", [](Worlds& self) {
    return self.turns.take(Turns::Use::kRead, [&] { return self.set.memory_bytes(); });
  });
}

}  // namespace talus::python
