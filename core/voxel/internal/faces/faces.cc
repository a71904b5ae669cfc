#include "talus/core/voxel/internal/faces/faces.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "talus/core/voxel/internal/tree/survey.h"
#include "talus/core/voxel/octree.h"

namespace talus::internal {
namespace {

/// The level of the largest aligned cubes that divide `box`.
int dividing_level(const CellBox& box) {
  const Cell last = box.max - Cell{1, 1, 1};
  const std::uint32_t differing =
      to_bits((box.min.x ^ last.x) | (box.min.y ^ last.y) | (box.min.z ^ last.z));
  return std::min(static_cast<int>(std::bit_width(differing)), kMaxOctreeDepth) - 1;
}

template <class Visit>
bool for_each_subbox(const CellBox& box, int level, const Visit& visit) {
  return for_each_cube(box, level, [&](const Cell& corner) {
    return visit(intersect(box, cube_at(corner, level)));
  });
}

/// The cells of `box` on one of its sides, one thick.
CellBox side_of(CellBox box, FaceDirection side) {
  const int axis = axis_of(side);
  if (sign_of(side) > 0) {
    box.min[axis] = box.max[axis] - 1;
  } else {
    box.max[axis] = box.min[axis] + 1;
  }
  return box;
}

CellBox step_toward(const CellBox& box, FaceDirection direction) {
  return {box.min + outward_of(direction), box.max + outward_of(direction)};
}

/// The convex edges of an exposed layer of voxels, unless one may be convex only in subbox.
std::optional<std::uint32_t> convex_edges(const Occupancy& voxels, const CellBox& layer,
                                          FaceDirection direction) {
  std::uint32_t convex = 0;
  for (int index = 0; index < 6; ++index) {
    const auto edge = static_cast<FaceDirection>(index);
    if (axis_of(edge) == axis_of(direction)) continue;
    const CellBox beside = step_toward(side_of(layer, edge), edge);
    const CellBox ahead = step_toward(beside, direction);
    if (!any_solid(voxels, join(beside, ahead))) {
      convex |= direction_bit(edge);
    } else if (!all_solid(voxels, beside) && !all_solid(voxels, ahead)) {
      return std::nullopt;
    }
  }
  return convex;
}

/// The faces on one side of a layer of one material.
bool extract_layer(const Occupancy& voxels, const CellBox& layer, FaceDirection direction,
                   Material material, FaceVisitor visit) {
  const CellBox front = step_toward(layer, direction);
  if (all_solid(voxels, front)) return true;
  if (!any_solid(voxels, front)) {
    if (const auto convex = convex_edges(voxels, layer, direction)) {
      return visit(Face::of(layer, direction, material, *convex));
    }
  }
  const int level = dividing_level(layer);
  if (level < kBlockLevel) {
    return extract_block_faces(voxels, layer, direction_bit(direction), visit);
  }
  return for_each_subbox(layer, level, [&](const CellBox& subbox) {
    return extract_layer(voxels, subbox, direction, material, visit);
  });
}

}  // namespace

FaceInfo info_of(const Face& face, int octree_depth) {
  const double voxel = 1.0 / (1 << octree_depth);
  const int axis = axis_of(face.direction());
  const Point size = vector_cast<double>(face.max - face.min) * voxel;
  return {.direction = face.direction(),
          .material = face.material(),
          .position = vector_cast<double>(face.min) * voxel + Point{0.5, 0.5, 0.5},
          .size = {size[(axis + 1) % 3], size[(axis + 2) % 3]}};
}

bool extract_faces(const Occupancy& voxels, const CellBox& box, FaceVisitor visit) {
  if (!any_solid(voxels, box)) return true;
  if (const Material material = uniform_material(voxels, box); material != kAir) {
    for (int index = 0; index < 6; ++index) {
      const auto side = static_cast<FaceDirection>(index);
      if (!extract_layer(voxels, side_of(box, side), side, material, visit)) return false;
    }
    return true;
  }
  const int level = dividing_level(box);
  if (level < kBlockLevel) return extract_block_faces(voxels, box, kAllDirections, visit);
  return for_each_subbox(
      box, level, [&](const CellBox& subbox) { return extract_faces(voxels, subbox, visit); });
}

}  // namespace talus::internal
