// Connected components, by flooding bricks from many seeds at once and joining them with
// union-find.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "talus/core/material_set.h"
#include "talus/core/voxel/internal/tree/chunk.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// Voxels of one brick that are all in one piece.
struct Clump {
  Cell corner;
  std::uint64_t bits = 0;
};

/// A *group* is the clumps that are known to be joined. The groups take turns to spread, so that a
/// small piece is finished before the ground beside it has been searched any further than that.
class Flood {
 public:
  /// Solid outside `within` holds, as anchors and gaps do.
  Flood(const Occupancy& voxels, const CellBox& within, const MaterialSet& anchors = {});

  /// Starts a group at each clump that reaches into `cells`.
  void seed(const CellBox& cells);

  /// Spreads until each group is held or whole. With `spare_ground`, it stops as soon as the last
  /// one that still spreads is sure to be the ground: the largest, where none is held.
  void spread(bool spare_ground);

  /// Whether any group is held, or was spared.
  bool found_ground() const { return any_held_ || !spreading_.empty(); }

  /// Visits the clumps of the whole groups, which are numbered from 0 as they first come up.
  template <class Visit>
  void for_each_loose(const Visit& visit) {
    int pieces = 0;
    for (const Node& node : nodes_) {
      Group& group = groups_[root_of(node.group)];
      if (group.held || group.first != kNone) continue;
      if (group.number == kNone) group.number = pieces++;
      visit(group.number, Clump{node.corner, node.bits});
    }
  }

 private:
  static constexpr std::int32_t kNone = -1;

  struct Node {
    std::uint64_t bits;
    Cell corner;
    std::int32_t group;
    std::int32_t next_in_brick;
    std::int32_t next_to_spread = kNone;
  };

  struct Group {
    std::int32_t parent;
    /// The ends of the queue of its nodes that have yet to spread.
    std::int32_t first = kNone;
    std::int32_t last = kNone;
    std::int32_t number = kNone;
    std::uint32_t voxels = 0;
    bool held = false;
  };

  std::int32_t root_of(std::int32_t group);
  void hold(std::int32_t root);
  /// Returns the root of both.
  std::int32_t unite(std::int32_t root, std::int32_t other);
  /// Where a brick's list of nodes starts.
  std::int32_t& nodes_of(const Cell& corner);
  /// Adds to a group the voxels of a brick that `seeds` are joined to, and returns them.
  std::uint64_t add_node(std::int32_t root, const Cell& corner, std::uint64_t seeds);
  /// A group touches those voxels of a brick.
  void enter(std::int32_t root, const Cell& corner, std::uint64_t bits);
  void spread_one_node(std::int32_t root);
  std::uint64_t bits_within(const Cell& corner) const;

  const Occupancy& voxels_;
  CellBox within_;
  MaterialSet anchors_;
  bool has_anchors_;
  bool any_held_ = false;
  std::vector<Node> nodes_;
  std::vector<Group> groups_;
  std::vector<std::int32_t> spreading_;
  std::unordered_map<ChunkKey, std::array<std::int32_t, kChunkEntries>> chunks_;
  ChunkKey last_key_ = 0;
  std::int32_t* last_chunk_ = nullptr;
};

}  // namespace talus::internal
