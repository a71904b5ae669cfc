#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"
#include "talus/core/material_set.h"

namespace talus {

/// Gives one voxel a material. `kAir` clears it, as it does in every edit.
struct PointEdit {
  Cell cell;
  Material material = kAir;
};

/// Gives a box of voxels a material.
struct BoxEdit {
  CellBox box;
  Material material = kAir;
};

/// Gives a material to the voxels whose centres are within `radius` of `centre`. Both are in
/// voxels for an octree, and in world units for a collider.
struct SphereEdit {
  Point centre;
  double radius = 0;
  Material material = kAir;
};

/// Later versions may add kinds, so give a `std::visit` over it a default.
using VoxelEdit = std::variant<PointEdit, BoxEdit, SphereEdit>;

/// Voxels of one material, other than air, to which an edit gave another.
struct RemovedVoxels {
  /// The edit's index in its list.
  std::size_t edit = 0;
  Material material = kAir;
  std::uint64_t count = 0;

  friend bool operator==(const RemovedVoxels&, const RemovedVoxels&) = default;
};

struct ChangedChunk {
  /// A chunk; or a cube of many, which one edit has filled and which were all alike.
  CellBox cells;
  /// Its world's index, in a `VoxelWorlds`.
  std::uint32_t world = 0;

  friend bool operator==(const ChangedChunk&, const ChangedChunk&) = default;
};

/// What a list of edits did.
struct EditReport {
  /// In order of edit, then of material.
  std::vector<RemovedVoxels> removed;
  /// Each once, in order of world, then of z, x and y.
  std::vector<ChangedChunk> chunks;
};

struct EditOptions {
  /// The edits change only voxels that have one of these materials. With `{kAir}` they fill and
  /// remove nothing; with `~MaterialSet{kBedrock}` they spare that.
  MaterialSet only = MaterialSet::all();
  /// Filled anew, unless it is null or the edits are refused.
  EditReport* report = nullptr;
};

struct PasteOptions {
  /// The cells of the source to copy. By default, all of them.
  std::optional<CellBox> cells = {};
  /// Whether the source's air is copied too, and so clears what it lands on.
  bool with_air = false;
};

}  // namespace talus
