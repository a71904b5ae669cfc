// Building and reading the trees that `BvhNode` describes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/internal/plain_lanes.h"
#include "talus/core/voxel/bvh.h"

namespace talus::internal {

/// No box or ray that meets a hierarchy has a larger number, so no difference overflows a float.
constexpr float kBvhLimit = 1e30F;

struct FloatBox {
  Vec3 min;
  Vec3 max;
};

constexpr FloatBox to_float_box(const Cell& min, const Cell& max) {
  return {vector_cast<float>(min), vector_cast<float>(max)};
}

/// The least float that is not below `value`.
template <class Double>
TALUS_INLINE auto round_up(const Double& value) {
  const auto nearest = to_float(value);
  const auto bits = float_bits(nearest);
  const auto next = float_from_bits(to_int(to_bits(bits) + to_bits(bits >> 31 | 1)));
  return select(to_float(value - to_double(nearest)) > 0.0F, next, nearest);
}

template <class Double>
TALUS_INLINE auto round_down(const Double& value) {
  return -round_up(-value);
}

struct BuiltTree {
  std::vector<BvhNode> nodes;
  /// For each leaf, the index of its box.
  std::vector<std::uint32_t> order;
};

/// The result depends only on the boxes and their order.
BuiltTree build_tree(std::span<const FloatBox> boxes);

/// The box around everything in the first of `nodes`.
FloatBox root_box(std::span<const BvhNode> nodes);

inline FloatBox box_at(std::span<const BvhNode> nodes, std::size_t number) {
  const BvhNode& node = nodes[number / BvhNode::kWidth];
  const std::size_t slot = number % BvhNode::kWidth;
  return {{node.min[0][slot], node.min[1][slot], node.min[2][slot]},
          {node.max[0][slot], node.max[1][slot], node.max[2][slot]}};
}

inline FloatBox leaf_box(std::span<const BvhNode> nodes, int leaf) {
  return box_at(nodes, nodes.size() - 1 + static_cast<std::size_t>(leaf));
}

/// Bit `slot` is set for each of a node's boxes that overlaps or touches `box`.
std::uint32_t slots_touching(const BvhNode& node, const FloatBox& box);

/// Calls `visit(leaf)` for each leaf that overlaps or touches `box`. It needs no scratch, so
/// `visit` may search too. `nodes` is not empty.
template <class Visit>
void for_each_leaf(std::span<const BvhNode> nodes, const FloatBox& box, const Visit& visit,
                   int node = 0) {
  const int inner = static_cast<int>(nodes.size()) - 1;
  for (std::uint32_t slots = slots_touching(nodes[node], box); slots != 0; slots &= slots - 1) {
    const int number = node * BvhNode::kWidth + lowest_bit(slots);
    if (number < inner) {
      for_each_leaf(nodes, box, visit, number + 1);
    } else {
      visit(number - inner);
    }
  }
}

}  // namespace talus::internal
