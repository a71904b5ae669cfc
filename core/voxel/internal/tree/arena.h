// The memory that a world shares with its snapshots and forks, which are its *family*.
//
// Gathers need one base address for each array. Reserving the largest arrays up front would take
// gigabytes of address space a world, so they move as they grow. Readers never notice: each world
// holds on to the arrays that it last saw, and those keep every node that it can reach.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <vector>

#include "talus/core/material_set.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

/// Tables and chunks, bricks, and the blocks of materials that mixed bricks have.
enum Pool : std::uint8_t { kNodePool, kBrickPool, kBlockPool };
constexpr std::array kPools = {kNodePool, kBrickPool, kBlockPool};

/// A number of slots in each pool.
using Slots = std::array<std::size_t, kPools.size()>;

/// What a slot counts toward a world's memory limit.
constexpr Slots kSlotBytes = {kChunkEntries * sizeof(Entry),
                              sizeof(std::uint64_t) + sizeof(std::int32_t), kBrickVoxels};

/// Less unused memory than this is not worth moving the rest for.
constexpr std::size_t kFewestBytesToFree = std::size_t{1} << 18;

/// The pools' arrays, as in `Occupancy`.
struct Arrays {
  Entry* nodes = nullptr;
  GroupBits* summaries = nullptr;
  /// How many roots and tables refer to each node. One that has several is never written.
  std::int32_t* references = nullptr;
  std::uint64_t* masks = nullptr;
  std::int32_t* blocks = nullptr;
  Material* materials = nullptr;
};

/// Any number of threads may use it at once.
class Arena {
 public:
  class Hold;

  explicit Arena(const MaterialSet& solid);

  const MaterialSet& solid() const { return solid_; }

  /// A writer's turn, during which the arrays stay where they are. Many writers may have one. None
  /// may `take` or `expect` during its own, and each ends its turn soon after `is_awaited`.
  const Arrays& begin_turn();
  void end_turn() { moving_.unlock_shared(); }
  bool is_awaited() const { return awaited_.load(std::memory_order_relaxed) != 0; }

  /// Fills each list with slots of its pool, to be used from the back. Throws `Error`, and takes
  /// none, if entries could not number them.
  using Lists = std::array<std::span<std::int32_t>, kPools.size()>;
  void take(const Lists& lists);
  void give_back(const Lists& lists);

  /// Grows now by what as many chunks usually need, rather than while threads wait.
  void expect(std::size_t chunks);

  /// Frees the ends of the arrays, if most of their slots are free and those are the last.
  void trim();

  /// Whether it is sure to have that many more chunks and bricks to give.
  bool has_room(double chunks, double bricks) const;
  std::size_t bricks_in_use() const { return in_use_[kBrickPool]; }
  bool is_shared() const { return holds_ > 1; }

  /// The slots that have been written to. The rest of the arrays is only address space.
  std::size_t memory_bytes() const { return memory_bytes_; }

 private:
  struct Memory;
  /// One for each of `Arrays`.
  using Memories = std::array<std::shared_ptr<Memory>, 6>;

  struct PoolState {
    /// Each slot below this is in use or in `free`.
    std::size_t end = 0;
    std::size_t written = 0;
    std::size_t capacity = 0;
    std::vector<std::int32_t> free;
  };

  bool fits(const Slots& more) const;
  /// Releases `lock` while it waits for the writers.
  void make_room(const Slots& more, std::unique_lock<std::mutex>& lock);
  void move(Pool pool, std::size_t capacity, bool in_place);
  void find_arrays();
  void count();

  MaterialSet solid_;
  std::shared_mutex moving_;
  std::atomic<int> awaited_ = 0;
  std::atomic<int> holds_ = 0;

  std::mutex mutex_;  // Guards the pools. Moving the arrays takes both locks.
  std::array<PoolState, kPools.size()> pools_;
  std::shared_ptr<const Memories> memories_;
  Arrays arrays_;
  std::atomic<std::uint64_t> moves_ = 0;
  std::array<std::atomic<std::size_t>, kPools.size()> in_use_ = {};
  std::atomic<std::size_t> memory_bytes_ = 0;
};

/// Keeps an arena alive, and the arrays that it had at the last `renew`.
class Arena::Hold {
 public:
  /// Of a new arena.
  explicit Hold(const MaterialSet& solid);
  Hold(const Hold& other);
  Hold& operator=(Hold other);
  ~Hold() { --arena_->holds_; }

  Arena& arena() const { return *arena_; }

  /// Takes up the newest arrays. A world does so after each edit.
  void renew();

  /// Points `view` at the arrays.
  void describe(Occupancy& view) const;

 private:
  std::shared_ptr<Arena> arena_;
  std::shared_ptr<const Memories> memories_;
  Arrays arrays_;
  std::uint64_t moves_ = 0;
};

}  // namespace talus::internal
