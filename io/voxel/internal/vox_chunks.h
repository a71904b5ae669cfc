// What a .vox file says, in its own Z-up coordinates, before any model is placed.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"
#include "talus/io/image.h"

namespace talus::internal {

/// A rotation or mirror by right angles, then a translation.
struct VoxTransform {
  /// Row i of the matrix holds `sign[i]` in `column[i]`, and zero elsewhere.
  Vector3<int> column = {0, 1, 2};
  Vector3<int> sign = {1, 1, 1};
  Vector3<std::int64_t> translation;
};

/// A model; or, of one that is over 256 voxels an edge, a part that is not.
struct VoxModel {
  /// That of the whole model, and where in it this part starts.
  Cell size;
  Cell offset;
  /// The bounding box of its voxels.
  CellBox bounds;
  /// Four bytes a voxel: x, y, z and colour index. They point into the file's bytes, or
  /// into `VoxChunks::unpacked`.
  std::string_view voxels;
};

/// A transform, group or shape of the scene graph.
struct VoxNode {
  bool hidden = false;
  int layer = -1;
  VoxTransform transform;
  std::vector<int> children;
  /// The model that a shape node shows in its first frame.
  std::optional<int> model;
};

struct VoxChunks {
  /// The parts of each.
  std::vector<std::vector<VoxModel>> models;
  std::deque<std::string> unpacked;
  std::map<int, VoxNode> nodes;
  std::set<int> hidden_layers;
  Palette palette;
  /// For each colour index, the number that MagicaVoxel's palette shows for it.
  std::array<Material, 256> shown = {};
};

/// Throws `Error`, naming the cause, if the file is broken. `bytes` must outlive the result.
VoxChunks parse_vox_chunks(std::string_view bytes);

}  // namespace talus::internal
