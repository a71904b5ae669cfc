#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "talus/core/voxel/internal/tree/arena.h"
#include "talus/core/voxel/internal/tree/brick.h"

namespace talus::internal {

/// One thread's way to write the tables, chunks and bricks of an arena. It keeps each in its
/// simplest form: a cube of one material is an entry, never a node.
///
/// It has a stock of slots, so that it seldom takes the arena's lock, and never while it paints.
class Nodes {
 public:
  explicit Nodes(Arena& arena);
  Nodes(const Nodes&) = delete;
  Nodes& operator=(const Nodes&) = delete;
  ~Nodes();

  /// The calls below come during a turn, which `enter` and `prepare` begin, and `rest` ends.
  /// `prepare` also stocks up for one table or chunk, and that many bricks. Either may move the
  /// arrays. A thread has one turn at a time, and calls no host's code during it.
  void enter();
  void prepare(int bricks);
  void rest();

  bool is_solid(Material material) const { return solid_.contains(material); }

  /// The entry of a cube of `level` that is all `material`.
  Entry uniform(Material material, int level) const {
    return is_solid(material) ? Entry::of_slot(kSolidSlot, material)
                              : Entry::clear(level, material);
  }

  /// A table's or chunk's entries.
  Entry* children(Entry node) const {
    TALUS_ASSERT(in_turn_ && node.is_node());
    return arrays_.nodes + std::ptrdiff_t{node.slot() - kFirstNodeSlot} * kChunkEntries;
  }

  /// A new table or chunk of `level`, filled as a uniform cube is.
  Entry divide(Entry cube, int level);

  /// Whether another root or table refers to it too.
  bool is_shared(Entry entry) const;

  /// A table with the same children, or a chunk with copies of the bricks.
  Entry clone(Entry node, int level);

  /// A copy of everything in a cube of another arena, with air for gaps. It prepares for itself.
  Entry import(const Occupancy& source, Entry entry, int level);

  /// Adds a reference to a table or chunk, or takes one away and frees it after the last.
  void retain(Entry entry) const;
  void release(Entry entry, int level);

  /// What the nodes of a cube count toward the memory limit, from its own level down to `lowest`.
  std::int64_t bytes_in(Entry entry, int level, int lowest = kBrickLevel) const;

  /// After a node's children have changed: merges them if they are alike, and otherwise brings
  /// their clear boxes up to date. Those of a chunk that is `only_cleared` still hold, and may be
  /// left. Returns the cube's entry.
  Entry settle(Entry node, int level, bool only_cleared = false);

  /// Gives `material` to the voxels of `bits` in a brick or uniform cube. Returns those it changed.
  std::uint64_t paint(Entry& brick, std::uint64_t bits, Material material);

  /// Replaces every voxel of a brick or uniform cube. Returns those it changed.
  std::uint64_t replace(Entry& brick, const BrickMaterials& materials);

  BrickMaterials materials_of(Entry brick) const { return internal::materials_of(arrays_, brick); }

  /// The bytes that `divide`, `settle`, `paint` and `replace` have added since it was last asked.
  std::int64_t take_growth();

 private:
  struct Stock {
    std::array<std::int32_t, std::size_t{4} * kChunkEntries> slots;
    std::size_t size = 0;
  };

  std::int32_t take(Pool pool);
  void give_back(Pool pool, std::int32_t slot);
  Entry new_node();
  Entry copy_chunk(const auto& source, Entry chunk);

  /// The entry of a brick with that mask and material, reusing the slot of `old` if it has one.
  Entry write_brick(Entry old, std::uint64_t mask, Material material);
  /// The same from its materials.
  Entry pack(Entry old, const BrickMaterials& materials);
  void free_brick(Entry brick);
  Entry replace_with_uniform(Entry old, Material material);

  Arena& arena_;
  MaterialSet solid_;
  bool only_air_is_clear_;
  bool in_turn_ = false;
  Arrays arrays_;
  std::int64_t growth_ = 0;
  int refills_ = 0;
  std::array<Stock, kPools.size()> stocks_;
};

}  // namespace talus::internal
