#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include "talus/core/voxel/internal/tree/bytes.h"
#include "talus/core/voxel/internal/tree/entry.h"
#include "talus/core/voxel/internal/tree/occupancy.h"
#include "talus/core/voxel/internal/tree/pool.h"

namespace talus::internal {

/// A brick's materials, in the order of its mask's bits.
using BrickMaterials = std::array<Material, kBrickVoxels>;

constexpr std::uint64_t kEveryVoxel = ~std::uint64_t{0};

/// What a brick's materials come to.
struct BrickContent {
  /// The voxels that are not air, and the material of the first.
  std::uint64_t present;
  Material first;
  /// Whether the others have that material too.
  bool plain;

  /// Such a brick needs no node: its entry says everything.
  bool uniform() const { return plain && (present == 0 || present == kEveryVoxel); }
};

TALUS_INLINE BrickContent brick_content(const BrickMaterials& materials) {
  const std::uint64_t present = ~equal_bytes(materials.data(), kAir);
  const Material first = present == 0 ? kAir : materials[std::countr_zero(present)];
  return {present, first, (present & ~equal_bytes(materials.data(), first)) == 0};
}

/// Whether a cube's neighbours may now merge with it, or need new clear boxes.
TALUS_INLINE bool changed_kind(Entry before, Entry after) {
  return before != after && !(before.is_node() && after.is_node());
}

/// Numbers of nodes. They are doubles because a refused edit's can pass any integer.
struct NodeCounts {
  double tables = 0;
  double chunks = 0;
  double bricks = 0;
  /// How many of `bricks` are known to need no block of materials.
  double plain_bricks = 0;

  NodeCounts& operator+=(const NodeCounts& other);
};

/// The tables, chunks and bricks below an octree's root, each always in its simplest form: a cube
/// of one material is an entry, never a node.
class Nodes {
 public:
  explicit Nodes(std::span<const Material> non_solid_materials);

  bool is_solid(Material material) const { return solid_[material] != 0; }

  /// The entry of a cube of `level` that is all `material`.
  Entry uniform(Material material, int level) const {
    return is_solid(material) ? Entry::of_slot(kSolidSlot, material)
                              : Entry::clear(level, material);
  }

  /// A new table or chunk of `level`, filled as a uniform cube is.
  Entry divide(Entry cube, int level);

  /// A table's or chunk's entries. Making another node may move them.
  Entry* children(Entry node, int level) {
    TALUS_ASSERT(node.is_node() && level >= kChunkLevel);
    const std::int32_t run = node.slot() - kFirstNodeSlot;
    return level == kChunkLevel ? chunks_[run] : tables_[run];
  }

  /// After a node's children within `changed` have changed: merges them if they are alike, and
  /// otherwise brings their clear boxes up to date. Those of a chunk that is `only_cleared` still
  /// hold, and may be left. Returns the cube's entry.
  Entry settle(Entry node, int level, const CellBox& changed, bool only_cleared = false);

  /// Makes air of the gaps in a cube of a chunk or more. Returns its entry.
  Entry fill_gaps(Entry entry, int level);

  /// Frees whatever an entry refers to.
  void release(Entry entry, int level);

  /// Gives `material` to the voxels of `bits` in a brick or uniform cube. Returns those it changed.
  std::uint64_t paint(Entry& brick, std::uint64_t bits, Material material);

  /// Replaces every voxel of a brick or uniform cube. Returns those it changed.
  std::uint64_t replace(Entry& brick, const BrickMaterials& materials);

  BrickMaterials materials_of(Entry brick) const;

  /// Whether `more` nodes fit within `limit` bytes in all, and within the entries' slots.
  bool has_room(const NodeCounts& more, std::size_t limit) const;

  /// What counts toward the memory limit: neither spare capacity nor summaries.
  std::size_t bytes_in_use() const;
  std::size_t bricks_in_use() const { return masks_.runs_in_use(); }

  /// Until `unshare`, threads may change different chunks at once. Between them they may add or
  /// change `more` chunks and bricks, and no tables.
  void share(const NodeCounts& more, std::mutex& lock);
  void unshare() { lock_ = nullptr; }

  /// Gives back spare capacity.
  void shrink();

  std::size_t memory_bytes() const;

  /// Points `view` at the pools.
  void describe(Occupancy& view) const;

 private:
  /// The entry of a brick with that mask and material, reusing the slot of `old` if it has one.
  Entry write_brick(Entry old, std::uint64_t mask, Material material);
  /// The same from its materials.
  Entry pack(Entry old, const BrickMaterials& materials);

  /// Held while taking from a pool or giving back.
  std::unique_lock<std::mutex> lock_pools() const {
    return lock_ != nullptr ? std::unique_lock(*lock_) : std::unique_lock<std::mutex>();
  }

  std::mutex* lock_ = nullptr;
  std::array<std::uint8_t, 256> solid_{};
  bool only_air_is_clear_;

  // Lanes that meet a uniform cube still gather, from the first run of a pool. So none is empty.
  Pool<Entry, kTableEntries> tables_;
  Pool<Entry, kChunkEntries> chunks_{1};
  Pool<GroupBits, 1> summaries_{1};  // Always as long as `chunks_`.
  Pool<std::uint64_t, 1> masks_{kFirstNodeSlot};
  Pool<std::int32_t, 1> blocks_{kFirstNodeSlot};  // Always as long as `masks_`.
  Pool<Material, kBrickVoxels> materials_{1};
};

}  // namespace talus::internal
