// Scans, distances, turned shapes and robots.

#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "talus/parallel/voxel/convex.h"
#include "talus/parallel/voxel/nearest.h"
#include "talus/parallel/voxel/queries.h"
#include "talus/parallel/voxel/scan.h"
#include "talus/python/native/voxel_batches.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;

QueryOptions to_options(const MaterialList& materials) {
  if (!materials) return {};
  return {MaterialSet(*materials)};
}

PoseBatch poses_of(Block& block, std::string_view position) {
  const auto part = [&](std::size_t axis) { return block.column<const float>("rotation", axis); };
  return {block.vectors<const double>(position), {part(0), part(1), part(2), part(3)}};
}

ConvexBatch convexes_of(Block& block, const Hull* hull) {
  if (hull != nullptr) return {*hull};
  const ShapeBatch shapes = shapes_of(block);
  return {shapes.all, shapes.half_extents, shapes.radius};
}

/// The rows of a batch's array "vector".
std::vector<Vec3> vectors_in(const Batch& batch) {
  std::vector<Vec3> vectors;
  batch.whole([&](Block& block) {
    const auto columns = block.vectors<const float>("vector");
    for (std::size_t i = 0; i < columns.size(); ++i) vectors.push_back(columns[i]);
  });
  return vectors;
}

ScanBatch scans_of(Block& block) {
  const HitBatch hits = hits_of(block);
  return {
      block.column<float>("range"), hits.status, hits.point, hits.normal, hits.cell, hits.material};
}

// A pose is much work, so these take their batches whole, and the library shares them out.

void scan(Voxels& self, const ScanPattern& pattern, const Batch& batch,
          const MaterialList& materials) {
  self.ask([&](auto& terrain) {
    batch.whole([&](Block& block) {
      parallel::scan(terrain, pattern, poses_of(block, "position"), scans_of(block),
                     to_options(materials));
    });
  });
}

void scan_worlds(Worlds& self, const ScanPattern& pattern, const Batch& batch,
                 const MaterialList& materials) {
  self.turns.take(Turns::Use::kRead, [&] {
    batch.whole([&](Block& block) {
      parallel::scan(self.set, worlds_of(block), pattern, poses_of(block, "position"),
                     scans_of(block), to_options(materials));
    });
  });
}

void find_robot_overlaps(Voxels& self, const Batch& parts, const Batch& links, const Batch& answers,
                         const MaterialList& materials) {
  std::vector<RobotPart> robot;
  parts.whole([&](Block& block) {
    const auto centre = block.vectors<const float>("centre");
    const auto radius = block.column<const float>("radius");
    const auto half_axis = block.vectors<const float>("half_axis");
    const auto link = block.column<const std::uint32_t>("link");
    for (std::size_t i = 0;
         i < std::min({centre.size(), radius.size(), half_axis.size(), link.size()}); ++i)
      robot.push_back({centre[i], radius[i], half_axis[i], link[i]});
  });
  self.ask([&](auto& terrain) {
    links.whole([&](Block& poses) {
      answers.whole([&](Block& block) {
        parallel::find_robot_overlaps(
            terrain, robot, poses_of(poses, "position"),
            {block.column<OverlapStatus>("status"), block.column<std::int32_t>("part")},
            to_options(materials));
      });
    });
  });
}

void cast_rays_among(Voxels& self, const Batch& batch, const std::vector<Material>& materials) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    parallel::cast_rays(terrain, paths_of(block), MaterialSet(materials), hits_of(block));
  });
}

void find_nearest(Voxels& self, const Batch& batch, float max_distance) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    const HitBatch hits = hits_of(block);
    parallel::find_nearest(terrain, block.vectors<const double>("at"), max_distance,
                           {hits.status, block.column<float>("distance"), hits.point, hits.normal,
                            hits.cell, hits.material});
  });
}

void find_convex_overlaps(Voxels& self, const Batch& batch, const Hull* hull,
                          const MaterialList& materials) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    parallel::find_convex_overlaps(terrain, convexes_of(block, hull), poses_of(block, "at"),
                                   block.column<OverlapStatus>("status"), to_options(materials));
  });
}

void cast_convexes(Voxels& self, const Batch& batch, const Hull* hull,
                   const MaterialList& materials) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    parallel::cast_convexes(terrain, convexes_of(block, hull), poses_of(block, "start"),
                            block.vectors<const float>("motion"), hits_of(block),
                            to_options(materials));
  });
}

void find_convex_contacts(Voxels& self, const Batch& batch, const Hull* hull, float margin) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    parallel::find_convex_contacts(terrain, convexes_of(block, hull), poses_of(block, "at"),
                                   contacts_of(block), {margin});
  });
}

/// "touched" has a flag for each material of each item.
void find_materials(Voxels& self, const Batch& batch, const Hull* hull) {
  query(self, batch, [&](Block& block, VoxelTerrainRef terrain) {
    std::vector<MaterialSet> found(block.size());
    parallel::find_materials(terrain, convexes_of(block, hull), poses_of(block, "at"),
                             block.column<OverlapStatus>("status"), found);
    const auto touched = block.column<std::uint8_t>("touched");
    for (std::size_t i = 0; i < std::min(touched.size(), 256 * found.size()); ++i)
      touched[i] = found[i / 256].contains(static_cast<Material>(i)) ? 1 : 0;
  });
}

void bind_patterns(nb::module_& module) {
  nb::class_<ScanPattern>(module, "ScanPattern")
      .def_static(
          "of",
          [](const Batch& directions, float range) {
            return ScanPattern(vectors_in(directions), range);
          },
          "directions"_a, "range"_a)
      .def_static(
          "lidar",
          [](const std::vector<double>& elevations, int rings, int columns, float range,
             double highest, double lowest, double sweep) {
            return ScanPattern::lidar({rings, columns, range, highest, lowest, sweep, elevations});
          },
          "elevations"_a, "rings"_a, "columns"_a, "range"_a, "highest"_a, "lowest"_a, "sweep"_a)
      .def_static(
          "camera",
          [](int width, int height, float range, double field_of_view, bool depth) {
            return ScanPattern::camera({width, height, range, field_of_view, depth});
          },
          "width"_a, "height"_a, "range"_a, "field_of_view"_a, "depth"_a)
      .def_static(
          "grid",
          [](int rows, int columns, float range, float spacing) {
            return ScanPattern::grid({rows, columns, range, spacing});
          },
          "rows"_a, "columns"_a, "range"_a, "spacing"_a)
      .def_prop_ro("rows", &ScanPattern::rows)
      .def_prop_ro("columns", &ScanPattern::columns)
      .def_prop_ro("range", &ScanPattern::range);
}

}  // namespace

void bind_voxel_probes(nb::module_& module, nb::class_<Voxels>& voxels,
                       nb::class_<Worlds>& worlds) {
  bind_patterns(module);
  nb::class_<Hull>(module, "Hull")
      .def_static("of", [](const Batch& points) { return Hull(vectors_in(points)); }, "points"_a);
  voxels.def("scan", scan, "pattern"_a, "batch"_a, "materials"_a.none());
  worlds.def("scan", scan_worlds, "pattern"_a, "batch"_a, "materials"_a.none());
  voxels.def("cast_rays_among", cast_rays_among, "batch"_a, "materials"_a);
  voxels.def("find_nearest", find_nearest, "batch"_a, "max_distance"_a);
  voxels.def("find_convex_overlaps", find_convex_overlaps, "batch"_a, "hull"_a.none(),
             "materials"_a.none());
  voxels.def("cast_convexes", cast_convexes, "batch"_a, "hull"_a.none(), "materials"_a.none());
  voxels.def("find_convex_contacts", find_convex_contacts, "batch"_a, "hull"_a.none(), "margin"_a);
  voxels.def("find_materials", find_materials, "batch"_a, "hull"_a.none());
  voxels.def("find_robot_overlaps", find_robot_overlaps, "parts"_a, "links"_a, "answers"_a,
             "materials"_a.none());
}

}  // namespace talus::python
