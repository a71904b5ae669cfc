#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "talus/core/material.h"
#include "talus/io/voxel/internal/vox_chunks.h"

namespace talus::internal {

/// A model of a .vox file, as one node of the scene graph places it.
struct VoxInstance {
  const VoxModel* model;
  VoxTransform transform;
  /// The corner in the model that `transform` turns about.
  Cell pivot;

  /// The world cell of one of the model's voxels.
  Vector3<std::int64_t> place(const Cell& voxel) const {
    Vector3<std::int64_t> z_up;
    for (int row = 0; row < 3; ++row) {
      const int offset = voxel[transform.column[row]] - pivot[transform.column[row]];
      // It is the voxel's centre that is mirrored, so cell i becomes cell -1 - i.
      z_up[row] = transform.translation[row] + (transform.sign[row] > 0 ? offset : -1 - offset);
    }
    return {z_up.x, z_up.z, -1 - z_up.y};
  }

  /// Added to the model's voxels, this lines them up with the world's cubes of `edge`, a power of
  /// two. Each component is less than `edge`.
  Cell phase(int edge) const {
    Cell shift;
    for (int row = 0; row < 3; ++row) {
      const int axis = transform.column[row];
      const std::int64_t whole = transform.sign[row] * transform.translation[row] - pivot[axis];
      shift[axis] = static_cast<int>(whole & (edge - 1));
    }
    return shift;
  }

  /// Visits each of the model's voxels that is not air, with its material.
  template <class Visit>
  void for_each_voxel(const Visit& visit) const {
    const std::string_view voxels = model->voxels;
    for (std::size_t i = 0; i < voxels.size(); i += 4) {
      const auto* voxel = reinterpret_cast<const std::uint8_t*>(&voxels[i]);
      if (voxel[3] != kAir) visit(Cell{voxel[0], voxel[1], voxel[2]}, voxel[3]);
    }
  }
};

}  // namespace talus::internal
