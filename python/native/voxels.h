// Voxel terrain as Python holds it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>

#include "talus/core/geometry/shape.h"
#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/world_set.h"
#include "talus/python/native/batch.h"
#include "talus/python/native/module.h"
#include "talus/python/native/turns.h"

namespace talus::python {

struct Voxels {
  /// Set once, before Python sees this. A streamed world has the user's functions, and what its
  /// files say that it comes from.
  std::shared_ptr<Callbacks> callbacks;
  std::string source;
  bool streamed = false;
  std::shared_ptr<VoxelTerrainCollider> terrain;

  Turns turns;

  /// Whether a question may change it.
  bool loads() const { return streamed && !turns.is_snapshot; }

  void hold(VoxelTerrainCollider made) {
    terrain = std::make_shared<VoxelTerrainCollider>(std::move(made));
  }
  /// From now on `turns` lets nobody write.
  void hold(const VoxelSnapshot& snapshot) {
    terrain = std::const_pointer_cast<VoxelTerrainCollider>(snapshot);
    turns.is_snapshot = true;
  }

  /// Each gives the terrain to `work` during a turn, and returns what it returns.
  template <class Work>
  auto read(const Work& work) {
    return turns.take(Turns::Use::kRead, [&] { return work(std::as_const(*terrain)); });
  }
  template <class Work>
  auto write(const Work& work) {
    return turns.take(Turns::Use::kWrite, [&] { return work(*terrain); });
  }
  /// A streamed world loads what a question needs, so it takes a writer's turn.
  template <class Work>
  auto ask(const Work& work) {
    return loads() ? write(work) : read(work);
  }
};

/// Its batches have a column "world".
struct Worlds {
  explicit Worlds(VoxelWorlds worlds) : set(std::move(worlds)) {}

  VoxelWorlds set;
  Turns turns;
};

inline std::span<const std::uint32_t> worlds_of(Block& block) {
  return block.column<const std::uint32_t>("world");
}

struct WorldOptions {
  OctreeOptions voxels;
  ColliderOptions collider;
  std::optional<std::size_t> memory_budget;
};

Picture from_palette(const Palette& palette);

/// Some materials, or None.
using MaterialList = std::optional<std::vector<Material>>;

/// A cell, and a box of cells, as tuples.
using Triple = std::array<std::int32_t, 3>;
using Corners = std::pair<Triple, Triple>;

template <class T>
Vector3<T> to_vector(const std::array<T, 3>& values) {
  return {values[0], values[1], values[2]};
}

inline CellBox to_box(const Corners& box) { return {to_vector(box.first), to_vector(box.second)}; }

inline std::optional<Corners> to_corners(const CellBox& box) {
  if (box.empty()) return std::nullopt;
  return Corners{{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

/// The shape of a block's first item.
inline Shape first_shape(Block& block) {
  Shape shape;
  for (int axis = 0; axis < 3; ++axis) {
    shape.half_extents[axis] = block.first<float>("half_extents", axis);
  }
  shape.radius = block.first<float>("radius");
  return shape;
}

void bind_voxel_contents(nb::class_<Voxels>& voxels);
void bind_voxel_edits(nb::module_& module, nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds);
void bind_voxel_forks(nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds);
void bind_voxel_queries(nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds);
void bind_voxel_probes(nb::module_& module, nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds);
void bind_voxel_pieces(nb::class_<Voxels>& voxels);
void bind_voxel_imports(nb::module_& module, nb::class_<Voxels>& voxels);

}  // namespace talus::python
