// Pieces that break off.

#include <tuple>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "talus/core/voxel/pieces.h"
#include "talus/python/native/voxels.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;
using Reals = std::array<double, 3>;

template <class T>
std::array<T, 3> to_array(const Vector3<T>& v) {
  return {v.x, v.y, v.z};
}

auto find(Voxels& self, const Corners& box, bool around, const MaterialList& anchors) {
  const PieceOptions options = {anchors ? MaterialSet(*anchors) : MaterialSet()};
  const auto search = around ? find_pieces_around : find_pieces;
  std::vector<std::tuple<std::uint64_t, Triple, Triple, Reals, Triple>> rows;
  for (const auto& [voxels, bounds, centre, cell] :
       self.read([&](const auto& terrain) { return search(terrain, to_box(box), options); })) {
    rows.emplace_back(voxels, to_array(bounds.min), to_array(bounds.max), to_array(centre),
                      to_array(cell));
  }
  return rows;
}

auto lift_out(Voxels& self, std::uint64_t voxels, const Corners& bounds, const Triple& cell) {
  LiftedPiece lifted = self.write(
      [&](auto& terrain) { return lift(terrain, {voxels, to_box(bounds), {}, to_vector(cell)}); });
  auto made = std::make_unique<Voxels>();
  made->hold(std::move(lifted.voxels));
  return std::pair(std::move(made), to_array(lifted.pose.position));
}

std::optional<Corners> stamp_in(Voxels& self, Voxels& piece, const Reals& position,
                                const std::array<float, 4>& turn, const MaterialList& only) {
  // One turn at a time, as in `paste`.
  const VoxelSnapshot from = piece.read([](const auto& terrain) { return terrain.snapshot(); });
  const Pose pose = {to_vector(position), {turn[0], turn[1], turn[2], turn[3]}};
  return to_corners(self.write([&](auto& terrain) {
    return stamp(terrain, *from, pose, {only ? MaterialSet(*only) : MaterialSet::all()});
  }));
}

/// Rows of (low, high, material).
auto boxes(Voxels& self, const Corners& box, bool by_material) {
  std::vector<std::int32_t> rows;
  const auto add = [&](const CellBox& cells, Material material) {
    const auto& [low, high] = cells;
    rows.insert(rows.end(), {low.x, low.y, low.z, high.x, high.y, high.z, material});
  };
  self.ask([&](const VoxelTerrainCollider& terrain) {
    if (self.loads()) self.terrain->preload(to_box(box));
    if (by_material) {
      for (const BoxEdit& merged : merge_boxes_by_material(terrain, to_box(box)))
        add(merged.box, merged.material);
    } else {
      for (const CellBox& merged : merge_boxes(terrain, to_box(box))) add(merged, kAir);
    }
  });
  const std::size_t count = rows.size() / 7;
  return to_numpy(std::move(rows), {count, 7});
}

auto mass(Voxels& self, double density, const std::vector<std::pair<Material, double>>& densities) {
  MassOptions options = {density};
  for (const auto& [material, each] : densities) options.densities.push_back({material, each});
  const PieceMass found =
      self.read([&](const auto& terrain) { return measure_mass(terrain, options); });
  const auto& [x, y, z] = found.inertia;
  return std::tuple(found.mass, to_array(found.centre),
                    std::array{to_array(x), to_array(y), to_array(z)});
}

}  // namespace

void bind_voxel_pieces(nb::class_<Voxels>& voxels) {
  voxels.def("find_pieces", find, "box"_a, "around"_a, "anchors"_a.none());
  voxels.def("lift", lift_out, "voxels"_a, "bounds"_a, "cell"_a);
  voxels.def("stamp", stamp_in, "piece"_a, "position"_a, "rotation"_a, "only"_a.none());
  voxels.def("merge_boxes", boxes, "box"_a, "by_material"_a);
  voxels.def("measure_mass", mass, "density"_a, "densities"_a);
}

}  // namespace talus::python
