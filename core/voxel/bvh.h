// Bounding volume hierarchies, sixteen wide, and the search for the parts under a box or on a ray.
// talus/simd/voxel/bvh.h has the batch forms, which give the same parts in the same order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/geometry/bounds.h"
#include "talus/core/geometry/columns.h"
#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/list_status.h"

namespace talus {

/// Sixteen boxes, by axis and then by slot. An unused slot has `min` infinite and `max` minus that.
///
/// A tree is an array of nodes with no links. Number its boxes `16 * node + slot`. Box `b` encloses
/// node `b + 1` if there is one, and the remaining boxes are the tree's leaves, in order.
struct alignas(64) BvhNode {
  static constexpr int kWidth = 16;

  float min[3][kWidth];
  float max[3][kWidth];
};

/// A hierarchy of one or two levels, over memory that its shape owns. Take one from a collider or
/// from a `Bvh`, and only read it. Any number of threads may search one at once.
struct BvhView {
  std::span<const BvhNode> nodes = {};

  /// For each leaf of `nodes`, its part's id.
  std::span<const std::uint64_t> ids = {};

  /// Empty, or a further tree for each leaf of `nodes`. Then the parts are in the leaves of those
  /// trees, `parts_per_leaf` in each, and their ids count up from the one in `ids`.
  std::span<const std::span<const BvhNode>> subtrees = {};
  int parts_per_leaf = 1;

  /// The length, in world units, of one unit of the boxes.
  double unit = 1;
  /// Where the boxes count from, in world units.
  Point origin = {};
};

/// Owns a hierarchy of one level.
class Bvh {
 public:
  Bvh() = default;

  /// Over parts with these boxes and ids. The boxes are in multiples of `unit`, and are rounded
  /// outward to floats. Throws `Error` for a bad box or unit, or lists of different lengths.
  Bvh(std::span<const Aabb> boxes, std::span<const std::uint64_t> ids, double unit = 1);

  /// Valid while this lives.
  BvhView view() const& { return {.nodes = nodes_, .ids = ids_, .unit = unit_}; }
  BvhView view() const&& = delete;

  std::size_t memory_bytes() const;

 private:
  std::vector<BvhNode> nodes_;
  std::vector<std::uint64_t> ids_;
  double unit_ = 1;
};

/// A view of many boxes, in world units.
struct AabbBatch {
  Columns3<const double> min = {};
  Columns3<const double> max = {};

  std::size_t size() const { return min.size(); }
};

/// Where a batch puts the parts it finds. `ids` is divided equally among the items, and `count`
/// says how many of its share each has filled.
struct PartBatch {
  std::span<ListStatus> status = {};
  std::span<std::uint32_t> count = {};
  std::span<std::uint64_t> ids = {};
};

/// Owns the columns of a `PartBatch`, and converts to one.
struct Parts {
  std::vector<ListStatus> status;
  std::vector<std::uint32_t> count;
  std::vector<std::uint64_t> ids;

  /// For `items` queries, with room for `capacity` parts each.
  Parts(std::size_t items, std::size_t capacity)
      : status(items), count(items), ids(items * capacity) {}

  std::size_t size() const { return status.size(); }

  std::span<const std::uint64_t> operator[](std::size_t index) const {
    return std::span(ids).subspan(index * (ids.size() / size()), count[index]);
  }

  operator PartBatch() & { return {status, count, ids}; }
};

/// The parts whose boxes overlap or touch `box`, which is in world units. Throws `Error` if it is
/// inside out, or has a NaN or a number past 1e30.
std::vector<std::uint64_t> find_parts(const BvhView& bvh, const Aabb& box);

/// The parts whose boxes a ray crosses, in no order of distance. Where it runs along a side of a
/// box, it crosses only on the minimum side. Throws `Error` for a NaN or a number past 1e30.
std::vector<std::uint64_t> find_parts_on_ray(const BvhView& bvh, const Path& ray);

}  // namespace talus
