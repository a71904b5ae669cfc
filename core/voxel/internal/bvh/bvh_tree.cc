#include "talus/core/voxel/internal/bvh/bvh_tree.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace talus::internal {
namespace {

constexpr std::size_t kWidth = BvhNode::kWidth;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr FloatBox kNoBox = {{kInfinity, kInfinity, kInfinity},
                             {-kInfinity, -kInfinity, -kInfinity}};

void include(FloatBox& box, const Vec3& low, const Vec3& high) {
  box.min = {min(box.min.x, low.x), min(box.min.y, low.y), min(box.min.z, low.z)};
  box.max = {max(box.max.x, high.x), max(box.max.y, high.y), max(box.max.z, high.z)};
}

/// Integers in the order of the floats they stand for.
std::uint64_t sortable(float value) {
  const std::int32_t bits = float_bits(value);
  return to_bits(bits) ^ (to_bits(bits >> 31) | 1U << 31);
}

/// The number of leaves fixes a tree's shape. This deals the boxes out to it, by splitting them
/// along their longest axis wherever it splits a node's slots.
class Builder {
 public:
  explicit Builder(std::span<const FloatBox> boxes)
      : boxes_(boxes),
        inner_(boxes.size() < 2 ? 0 : (boxes.size() - 2) / (kWidth - 1)),
        leaves_under_(inner_ + 1),
        keys_(boxes.size()),
        tree_{std::vector<BvhNode>(inner_ + 1), std::vector<std::uint32_t>(boxes.size())} {
    std::iota(keys_.begin(), keys_.end(), 0);
    for (std::size_t node = inner_ + 1; node-- > 0;) {
      for (std::size_t box = node * kWidth; box < end_of(node); ++box) {
        leaves_under_[node] += leaves_in(box);
      }
    }
  }

  BuiltTree build() && {
    deal(keys_, 0, end_of(0));
    for (std::size_t node = inner_ + 1; node-- > 0;) {
      for (std::size_t slot = 0; slot < kWidth; ++slot) {
        const FloatBox box = bounds_of(node * kWidth + slot);
        for (int axis = 0; axis < 3; ++axis) {
          tree_.nodes[node].min[axis][slot] = box.min[axis];
          tree_.nodes[node].max[axis][slot] = box.max[axis];
        }
      }
    }
    return std::move(tree_);
  }

 private:
  static std::uint32_t index_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

  std::size_t end_of(std::size_t node) const {
    return std::min((node + 1) * kWidth, inner_ + boxes_.size());
  }

  std::size_t leaves_in(std::size_t box) const { return box < inner_ ? leaves_under_[box + 1] : 1; }

  /// The nodes after this box's own are already filled.
  FloatBox bounds_of(std::size_t box) const {
    if (box >= inner_ + boxes_.size()) return kNoBox;
    if (box >= inner_) return boxes_[tree_.order[box - inner_]];
    return root_box(std::span(tree_.nodes).subspan(box + 1));
  }

  /// Puts each box's centre on the longest axis above its index, so no two keys are equal.
  void key_by_longest_axis(std::span<std::uint64_t> keys) const {
    FloatBox centres = kNoBox;
    for (const std::uint64_t key : keys) {
      const Vec3 centre = boxes_[index_of(key)].min + boxes_[index_of(key)].max;
      include(centres, centre, centre);
    }
    const Vec3 size = centres.max - centres.min;
    const int level = size.x >= size.z ? 0 : 2;
    const int axis = size[level] >= size.y ? level : 1;
    for (std::uint64_t& key : keys) {
      const FloatBox& box = boxes_[index_of(key)];
      key = sortable(box.min[axis] + box.max[axis]) << 32 | index_of(key);
    }
  }

  /// Shares `keys` among the boxes of one node from `begin` up to `end`.
  void deal(std::span<std::uint64_t> keys, std::size_t begin, std::size_t end) {
    if (begin >= inner_) {
      // Sorted, since standard libraries leave a partition in different orders.
      const auto leaves = std::span(tree_.order).subspan(begin - inner_, keys.size());
      std::ranges::transform(keys, leaves.begin(), index_of);
      std::ranges::sort(leaves);
    } else if (end - begin == 1) {
      deal(keys, (begin + 1) * kWidth, end_of(begin + 1));
    } else {
      std::size_t middle = begin + 1;
      std::size_t count = leaves_in(begin);
      while (middle + 1 < end && 2 * count + leaves_in(middle) <= keys.size()) {
        count += leaves_in(middle++);
      }
      key_by_longest_axis(keys);
      std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(count));
      deal(keys.first(count), begin, middle);
      deal(keys.subspan(count), middle, end);
    }
  }

  std::span<const FloatBox> boxes_;
  std::size_t inner_;  // The boxes that enclose a node: one fewer than the nodes.
  std::vector<std::size_t> leaves_under_;
  std::vector<std::uint64_t> keys_;
  BuiltTree tree_;
};

}  // namespace

std::uint32_t slots_touching(const BvhNode& node, const FloatBox& box) {
  // With no branch, and each slot's bit from a table, compilers vectorize this.
  static constexpr auto kBits = [] {
    std::array<std::uint32_t, kWidth> bits = {};
    for (std::size_t slot = 0; slot < kWidth; ++slot) bits[slot] = 1U << slot;
    return bits;
  }();
  std::uint32_t slots = 0;
  for (std::size_t slot = 0; slot < kWidth; ++slot) {
    const auto along = [&](int axis) -> std::uint32_t {
      return (node.min[axis][slot] <= box.max[axis] ? ~0U : 0U) &
             (node.max[axis][slot] >= box.min[axis] ? ~0U : 0U);
    };
    slots |= along(0) & along(1) & along(2) & kBits[slot];
  }
  return slots;
}

FloatBox root_box(std::span<const BvhNode> nodes) {
  FloatBox bounds = kNoBox;
  for (std::size_t slot = 0; slot < kWidth; ++slot) {
    const FloatBox child = box_at(nodes, slot);
    include(bounds, child.min, child.max);
  }
  return bounds;
}

BuiltTree build_tree(std::span<const FloatBox> boxes) {
  return boxes.empty() ? BuiltTree{} : Builder(boxes).build();
}

}  // namespace talus::internal
