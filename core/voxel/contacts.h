// Where a shape at rest meets voxel terrain, for hosts that run their own solver.
// talus/simd/voxel/contacts.h has the batch forms, which give the same bits.
//
// These read the face cache. They are right without it, and much faster once the regions around
// the shapes are active. A position is within 5e8 voxels. Each call throws `Error` for an item that
// a batch would mark invalid or not loaded. `VoxelTerrainRef` says when threads may share terrain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/geometry/shape.h"
#include "talus/core/hit_status.h"
#include "talus/core/material.h"
#include "talus/core/voxel/list_status.h"
#include "talus/core/voxel/terrain_ref.h"

namespace talus {

struct Contact {
  /// On the terrain.
  Point point;
  /// A unit vector out of the terrain.
  Vec3 normal;
  /// How far the shape must move along `normal` to only touch; negative for a near miss.
  float depth = 0;
  /// The voxel that is touched.
  Cell cell;
  Material material = kAir;

  friend bool operator==(const Contact&, const Contact&) = default;
};

struct ContactOptions {
  /// Surfaces this close count too, in world units, up to 262,144 voxels. With none, a shape that
  /// only touches has no contacts.
  float margin = 0;
};

/// Where a batch puts its contacts. The columns after `count` are divided equally among the items,
/// and `count` says how many of its share each has filled, deepest first.
struct ContactBatch {
  std::span<ListStatus> status = {};
  std::span<std::uint32_t> count = {};
  std::span<float> depth = {};
  Columns3<float> normal = {};
  /// These may be left empty.
  Columns3<double> point = {};
  Columns3<std::int32_t> cell = {};
  std::span<Material> material = {};
};

/// Owns every column of a `ContactBatch`, and converts to one.
struct Contacts {
  std::vector<ListStatus> status;
  std::vector<std::uint32_t> count;
  std::vector<float> depth;
  Array3<float> normal;
  Array3<double> point;
  Array3<std::int32_t> cell;
  std::vector<Material> material;

  /// For `items` shapes, with room for `capacity` contacts each.
  Contacts(std::size_t items, std::size_t capacity)
      : status(items),
        count(items),
        depth(items * capacity),
        normal(depth.size()),
        point(depth.size()),
        cell(depth.size()),
        material(depth.size()) {}

  std::size_t size() const { return status.size(); }

  /// `index` is below `count[item]`.
  Contact at(std::size_t item, std::size_t index) const {
    const std::size_t place = item * (depth.size() / size()) + index;
    return {point[place], normal[place], depth[place], cell[place], material[place]};
  }

  operator ContactBatch() & { return {status, count, depth, normal, point, cell, material}; }
};

/// Whether a shape centred `at` a point is more than 1e-5 voxel into solid.
bool shape_overlaps(VoxelTerrainRef terrain, const Shape& shape, const Point& at);

/// The contacts of a shape centred `at` a point, deepest first.
///
/// Each plane that it penetrates gives up to four, at the corners of the patch they share and all
/// with the full depth. Only faces, and edges and corners that jut out, give any: seams never do. A
/// shape whose centre is in solid is also pushed the shortest way out along an axis.
std::vector<Contact> find_contacts(VoxelTerrainRef terrain, const Shape& shape, const Point& at,
                                   const ContactOptions& options = {});

}  // namespace talus
