// The batches of voxel terrain.

#include <limits>
#include <vector>

#include <nanobind/stl/array.h>

#include "talus/parallel/voxel/bvh.h"
#include "talus/parallel/voxel/contacts.h"
#include "talus/parallel/voxel/faces.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/parallel/voxel/world_set.h"
#include "talus/python/native/voxel_batches.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

/// The fields of `MoveOptions`, in order.
using Limits = std::array<float, 7>;
using Position = std::array<double, 3>;

MoveOptions to_options(const Limits& limits) {
  return {limits[0], limits[1], limits[2], limits[3], limits[4], limits[5], limits[6]};
}

AabbBatch boxes_of(Block& block) {
  return {block.vectors<const double>("low"), block.vectors<const double>("high")};
}

MoveSurfaceBatch surfaces_of(Block& block) {
  return {block.vectors<std::int32_t>("ground_cell"), block.vectors<float>("ground_normal"),
          block.vectors<std::int32_t>("wall_cell"), block.vectors<float>("wall_normal")};
}

PartBatch parts_of(Block& block) {
  return {block.column<ListStatus>("status"), block.column<std::uint32_t>("count"),
          block.column<std::uint64_t>("ids")};
}

template <class Held>
void cast_rays(Held& self, const Batch& batch) {
  query(self, batch, [](Block& block, const auto&... where) {
    parallel::cast_rays(where..., paths_of(block), hits_of(block));
  });
}

template <class Held>
void cast_shapes(Held& self, const Batch& batch) {
  query(self, batch, [](Block& block, const auto&... where) {
    parallel::cast_shapes(where..., shapes_of(block), paths_of(block), hits_of(block));
  });
}

template <class Held>
void move_shapes(Held& self, const Batch& batch, const Limits& limits) {
  query(self, batch, [&](Block& block, const auto&... where) {
    const MoveBatch moves = {shapes_of(block),
                             block.vectors<double>("position"),
                             block.vectors<const float>("motion"),
                             block.column<MoveFlags>("flags"),
                             block.column<Material>("ground_material"),
                             surfaces_of(block),
                             block.column<const float>("step_height"),
                             block.column<const float>("snap_distance")};
    parallel::move_shapes(where..., moves, to_options(limits));
  });
}

VoxelBodyBatch bodies_of(Block& block) {
  return {shapes_of(block),
          block.vectors<double>("position"),
          block.vectors<float>("velocity"),
          block.column<MoveFlags>("flags"),
          block.column<Material>("ground_material"),
          surfaces_of(block),
          block.column<const float>("step_height"),
          block.column<const float>("snap_distance"),
          block.vectors<const float>("gravity"),
          block.vectors<const float>("carry")};
}

template <class Held>
void step(Held& self, const Batch& batch, float dt, const std::array<float, 3>& gravity,
          const std::array<float, 3>& carry, const Limits& limits) {
  const StepOptions options = {dt, to_vector(gravity), to_options(limits), to_vector(carry)};
  query(self, batch, [&](Block& block, const auto&... where) {
    parallel::step(where..., bodies_of(block), options);
  });
}

void find_overlaps(Voxels& self, const Batch& batch) {
  query(self, batch, [](Block& block, VoxelTerrainRef terrain) {
    parallel::find_overlaps(terrain, shapes_of(block), block.vectors<const double>("at"),
                            block.column<OverlapStatus>("status"));
  });
}

void find_contacts(Voxels& self, const Batch& batch, float margin) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    parallel::find_contacts(terrain, shapes_of(block), block.vectors<const double>("at"),
                            contacts_of(block), {margin});
  });
}

void find_parts(Voxels& self, const Batch& batch) {
  self.read([&](const VoxelTerrainCollider& terrain) {
    batch.in_blocks([&](Block& block) {
      parallel::find_parts(terrain.bvh(), boxes_of(block), parts_of(block));
    });
  });
}

void find_parts_on_rays(Voxels& self, const Batch& batch) {
  self.read([&](const VoxelTerrainCollider& terrain) {
    batch.in_blocks([&](Block& block) {
      parallel::find_parts_on_rays(terrain.bvh(), paths_of(block), parts_of(block));
    });
  });
}

bool activate_around(Voxels& self, const Batch& batch, double margin) {
  return self.write([&](VoxelTerrainCollider& terrain) {
    std::vector<Aabb> bodies;
    batch.whole([&](Block& block) {
      const AabbBatch boxes = boxes_of(block);
      if (boxes.max.empty()) return;
      for (std::size_t i = 0; i < boxes.size(); ++i) bodies.push_back({boxes.min[i], boxes.max[i]});
    });
    return parallel::activate_around(terrain, bodies, margin);
  });
}

void append(std::vector<double>& coordinates, const Triangle& triangle) {
  for (const Point& vertex : triangle.vertices) {
    coordinates.insert(coordinates.end(), {vertex.x, vertex.y, vertex.z});
  }
}

auto triangles_in(Voxels& self, const Position& low, const Position& high) {
  std::vector<double> coordinates;
  self.ask([&](auto& terrain) {
    terrain.visit_triangles(
        {to_vector(low), to_vector(high)},
        [&](TerrainPartId, const Triangle& found) { append(coordinates, found); });
  });
  const std::size_t count = coordinates.size() / 9;
  return to_numpy(std::move(coordinates), {count, 3, 3});
}

auto triangles_of(Voxels& self, const Batch& batch) {
  std::vector<double> coordinates;
  self.read([&](const VoxelTerrainCollider& terrain) {
    batch.whole([&](Block& block) {
      for (const std::uint64_t id : block.column<const std::uint64_t>("ids")) {
        const std::size_t end = coordinates.size() + 9;
        terrain.map_part_at(TerrainPartId(id),
                            [&](const Triangle& found) { append(coordinates, found); });
        coordinates.resize(end, std::numeric_limits<double>::quiet_NaN());
      }
    });
  });
  const std::size_t count = coordinates.size() / 9;
  return to_numpy(std::move(coordinates), {count, 3, 3});
}

template <class Held>
void bind_casts(nb::class_<Held>& held) {
  held.def("cast_rays", cast_rays<Held>, "batch"_a);
  held.def("cast_shapes", cast_shapes<Held>, "batch"_a);
  held.def("move_shapes", move_shapes<Held>, "batch"_a, "limits"_a);
  held.def("step", step<Held>, "batch"_a, "dt"_a, "gravity"_a, "carry"_a, "limits"_a);
}

}  // namespace

void bind_voxel_queries(nb::class_<Voxels>& voxels, nb::class_<Worlds>& worlds) {
  bind_casts(voxels);
  bind_casts(worlds);
  voxels.def("find_overlaps", find_overlaps, "batch"_a);
  voxels.def("find_contacts", find_contacts, "batch"_a, "margin"_a);
  voxels.def("find_parts", find_parts, "batch"_a);
  voxels.def("find_parts_on_rays", find_parts_on_rays, "batch"_a);
  voxels.def("activate_around", activate_around, "batch"_a, "margin"_a);
  voxels.def("triangles_in", triangles_in, "low"_a, "high"_a);
  voxels.def("triangles_of", triangles_of, "batch"_a);
}

}  // namespace talus::python
