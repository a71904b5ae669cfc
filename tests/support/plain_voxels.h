// A box of voxels as a plain array, which is the oracle for edits.
#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "talus/core/voxel/edit.h"
#include "talus/tests/support/cells.h"

namespace talus::test {

struct PlainVoxels {
  explicit PlainVoxels(const CellBox& cells) : box(cells) {
    const auto size = vector_cast<std::size_t>(box.max - box.min);
    materials.resize(size.x * size.y * size.z);
  }

  Material& operator[](const Cell& cell) {
    const auto size = vector_cast<std::size_t>(box.max - box.min);
    const auto at = vector_cast<std::size_t>(cell - box.min);
    return materials.at(at.x + size.x * (at.y + size.y * at.z));
  }

  /// The edits are in voxels, and within the box.
  EditReport apply(std::span<const VoxelEdit> edits, const MaterialSet& only = MaterialSet::all()) {
    std::map<std::pair<std::size_t, Material>, std::uint64_t> removed;
    std::set<std::tuple<int, int, int>> chunks;
    for (std::size_t index = 0; index < edits.size(); ++index) {
      const auto paint = [&](const auto& edit) {
        visit_cells(edit, [&](const Cell& cell) {
          Material& voxel = (*this)[cell];
          if (voxel == edit.material || !only.contains(voxel)) return;
          if (voxel != kAir) ++removed[{index, voxel}];
          chunks.emplace(cell.z & ~31, cell.x & ~31, cell.y & ~31);
          voxel = edit.material;
        });
      };
      std::visit(paint, edits[index]);
    }
    EditReport report;
    for (const auto& [key, count] : removed)
      report.removed.push_back({key.first, key.second, count});
    for (const auto& [z, x, y] : chunks)
      report.chunks.push_back({{{x, y, z}, {x + 32, y + 32, z + 32}}});
    return report;
  }

  CellBox box;
  std::vector<Material> materials;

 private:
  static void visit_cells(const PointEdit& edit, const auto& visit) { visit(edit.cell); }
  static void visit_cells(const BoxEdit& edit, const auto& visit) {
    for_each_cell(edit.box, visit);
  }
  static void visit_cells(const SphereEdit& edit, const auto& visit) {
    const int reach = static_cast<int>(edit.radius) + 2;
    const Cell middle = vector_cast<std::int32_t>(edit.centre);
    for_each_cell({middle - Cell{reach, reach, reach}, middle + Cell{reach, reach, reach}},
                  [&](const Cell& cell) {
                    const Point to = vector_cast<double>(cell) + Point{0.5, 0.5, 0.5} - edit.centre;
                    if (std::hypot(to.x, to.y, to.z) <= edit.radius) visit(cell);
                  });
  }
};

}  // namespace talus::test
