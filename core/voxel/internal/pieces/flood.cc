#include "talus/core/voxel/internal/pieces/flood.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/tree/brick.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"
#include "talus/core/voxel/pieces.h"

namespace talus::internal {
namespace {

/// From a voxel's bit to that of the next on each axis.
constexpr Cell kStride = {4, 1, 16};

constexpr std::uint64_t first_layer(int axis) { return kLayerBits[axis][1]; }
constexpr std::uint64_t last_layer(int axis) { return kLayerBits[axis][8]; }

/// Some voxels, and those of their brick that share a face with one.
std::uint64_t with_neighbours(std::uint64_t bits) {
  std::uint64_t grown = bits;
  for_each_axis(TALUS_AXIS(axis) {
    grown |= (bits & ~last_layer(axis)) << kStride[axis];
    grown |= (bits & ~first_layer(axis)) >> kStride[axis];
  });
  return grown;
}

std::uint64_t joined_to(std::uint64_t seeds, std::uint64_t solid) {
  if (solid == kEveryVoxel) return solid;
  for (std::uint64_t before = 0; seeds != before;) {
    before = std::exchange(seeds, with_neighbours(seeds) & solid);
  }
  return seeds;
}

}  // namespace

Flood::Flood(const Occupancy& voxels, const CellBox& within, const MaterialSet& anchors)
    : voxels_(voxels),
      within_(intersect(within, voxels.bounds)),
      anchors_(anchors),
      has_anchors_(anchors != MaterialSet()) {
  constexpr std::size_t kNodesOfACrater = 128;
  nodes_.reserve(kNodesOfACrater);
  groups_.reserve(kNodesOfACrater);
  spreading_.reserve(kNodesOfACrater);
}

std::int32_t Flood::root_of(std::int32_t group) {
  while (groups_[group].parent != group) {
    group = groups_[group].parent = groups_[groups_[group].parent].parent;
  }
  return group;
}

void Flood::hold(std::int32_t root) { any_held_ = groups_[root].held = true; }

std::int32_t Flood::unite(std::int32_t root, std::int32_t other) {
  if (root == other) return root;
  if (groups_[root].voxels < groups_[other].voxels) std::swap(root, other);
  Group& kept = groups_[root];
  Group& added = groups_[other];
  added.parent = root;
  kept.voxels += added.voxels;
  kept.held |= added.held;
  if (added.first == kNone) return root;
  // The smaller group's nodes go first: they are the nearer to the seeds.
  nodes_[added.last].next_to_spread = kept.first;
  if (kept.first == kNone) kept.last = added.last;
  kept.first = added.first;
  return root;
}

std::int32_t& Flood::nodes_of(const Cell& corner) {
  if (const ChunkKey key = chunk_key(corner); key != last_key_) {
    const auto [chunk, is_new] = chunks_.try_emplace(key);
    if (is_new) chunk->second.fill(kNone);
    last_key_ = key;
    last_chunk_ = chunk->second.data();
  }
  return last_chunk_[child_index(corner, kBrickLevel, kChunkBits)];
}

std::uint64_t Flood::bits_within(const Cell& corner) const {
  const CellBox brick = cube_at(corner, kBrickLevel);
  const CellBox kept = intersect(brick, within_);
  return kept == brick ? kEveryVoxel : kept.empty() ? 0 : brick_bits(corner, within_);
}

std::uint64_t Flood::add_node(std::int32_t root, const Cell& corner, std::uint64_t seeds) {
  if (nodes_.size() == kMaxPieceSearch) {
    throw Error("the search for pieces passes its limit of " + std::to_string(kMaxPieceSearch) +
                " bricks: search a smaller box, or anchor the ground");
  }
  const Entry brick = voxels_.brick_entry(corner);
  const std::uint64_t bits = joined_to(seeds, voxels_.mask(brick));
  if ((bits & ~bits_within(corner)) != 0) hold(root);
  if (has_anchors_) {
    for_each_material(materials_of(voxels_, brick), bits, [&](Material material, std::uint64_t) {
      if (anchors_.contains(material)) hold(root);
    });
  }
  const auto node = static_cast<std::int32_t>(nodes_.size());
  nodes_.push_back({bits, corner, root, std::exchange(nodes_of(corner), node)});
  Group& group = groups_[root];
  (group.first == kNone ? group.first : nodes_[group.last].next_to_spread) = node;
  group.last = node;
  group.voxels += static_cast<std::uint32_t>(std::popcount(bits));
  return bits;
}

void Flood::seed(const CellBox& cells) {
  const CellBox box = intersect(cells, within_);
  const auto start_groups = [&](const Cell& corner, std::uint64_t left) {
    while (left != 0) {
      const auto group = static_cast<std::int32_t>(groups_.size());
      groups_.push_back({group});
      spreading_.push_back(group);
      left &= ~add_node(group, corner, left & -left);
    }
    return true;
  };
  voxels_.walk(box, kChunkLevel, [&](const Cell& corner, int level, Entry entry) {
    bool met_gap = false;
    return entry.is_clear() || entry.is_gap() ||
           for_each_solid_brick(voxels_, intersect(box, cube_at(corner, level)), met_gap,
                                start_groups);
  });
}

void Flood::enter(std::int32_t root, const Cell& corner, std::uint64_t bits) {
  const Entry brick = voxels_.brick_entry(corner);
  if (brick.is_gap()) return hold(root);
  bits &= voxels_.mask(brick);
  if (bits == 0) return;
  for (std::int32_t node = nodes_of(corner); node != kNone; node = nodes_[node].next_in_brick) {
    if ((bits & nodes_[node].bits) == 0) continue;
    bits &= ~nodes_[node].bits;
    root = unite(root, root_of(nodes_[node].group));
  }
  if (bits != 0) add_node(root, corner, bits);
}

void Flood::spread_one_node(std::int32_t root) {
  const Node node = nodes_[groups_[root].first];
  groups_[root].first = node.next_to_spread;
  for_each_axis(TALUS_AXIS(axis) {
    Cell step;
    step[axis] = 1 << kBrickLevel;
    if (const std::uint64_t side = node.bits & first_layer(axis))
      enter(root_of(root), node.corner - step, side << 3 * kStride[axis]);
    if (const std::uint64_t side = node.bits & last_layer(axis))
      enter(root_of(root), node.corner + step, side >> 3 * kStride[axis]);
  });
}

void Flood::spread(bool spare_ground) {
  std::uint32_t largest_whole = 0;
  const auto is_spreading = [&](std::int32_t index) {
    const Group& group = groups_[index];
    if (group.parent != index || group.held) return false;
    if (group.first == kNone) largest_whole = std::max(largest_whole, group.voxels);
    return group.first != kNone;
  };
  while (true) {
    std::erase_if(spreading_, [&](std::int32_t group) { return !is_spreading(group); });
    if (spreading_.empty()) return;
    if (spare_ground && !any_held_ && spreading_.size() == 1 &&
        groups_[spreading_[0]].voxels > largest_whole) {
      return;
    }
    for (const std::int32_t group : spreading_) {
      if (is_spreading(group)) spread_one_node(group);
    }
  }
}

}  // namespace talus::internal
