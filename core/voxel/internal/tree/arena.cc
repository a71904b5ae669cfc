#include "talus/core/voxel/internal/tree/arena.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <numeric>
#include <string>
#include <utility>

#include "talus/core/error.h"

namespace talus::internal {
namespace {

/// The pool that each of `Arrays` belongs to, and its bytes a slot.
struct Column {
  Pool pool;
  std::size_t width;
};
constexpr std::array<Column, 6> kColumns = {{{kNodePool, kSlotBytes[kNodePool]},
                                             {kNodePool, sizeof(GroupBits)},
                                             {kNodePool, sizeof(std::int32_t)},
                                             {kBrickPool, sizeof(std::uint64_t)},
                                             {kBrickPool, sizeof(std::int32_t)},
                                             {kBlockPool, kSlotBytes[kBlockPool]}}};

/// Lanes that meet a uniform cube still gather, from the first slots of a pool.
constexpr Slots kReserved = {1, kFirstNodeSlot, 1};

/// Gathers index the nodes' entries with a signed 32-bit number.
constexpr Slots kMostSlots = {(std::size_t{1} << 31) / kChunkEntries, kSlotLimit, kSlotLimit};

/// About what a chunk of `hills` has.
constexpr Slots kUsualChunk = {1, 160, 64};

constexpr std::size_t kMostSpareBytes = std::size_t{128} << 20;

}  // namespace

/// From `malloc`, since `realloc` remaps a large array where `new` would hold two copies.
struct Arena::Memory {
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { std::free(bytes); }

  void resize(std::size_t size) {
    void* const moved = std::realloc(bytes, size);
    if (moved == nullptr) throw std::bad_alloc();
    bytes = moved;
  }

  void* bytes = nullptr;
};

Arena::Arena(const MaterialSet& solid) : solid_(solid) {
  auto memories = std::make_shared<Memories>();
  for (std::size_t column = 0; column < kColumns.size(); ++column) {
    const auto [pool, width] = kColumns[column];
    Memory& memory = *((*memories)[column] = std::make_shared<Memory>());
    memory.resize(kReserved[pool] * width);
    std::memset(memory.bytes, 0, kReserved[pool] * width);
    pools_[pool].capacity = pools_[pool].end = kReserved[pool];
  }
  memories_ = std::move(memories);
  find_arrays();
  arrays_.masks[kSolidSlot] = ~std::uint64_t{0};
  count();
}

const Arrays& Arena::begin_turn() {
  moving_.lock_shared();
  return arrays_;
}

void Arena::take(const Lists& lists) {
  std::unique_lock lock(mutex_);
  make_room({lists[0].size(), lists[1].size(), lists[2].size()}, lock);
  for (const Pool pool : kPools) {
    auto& [end, written, capacity, free] = pools_[pool];
    const std::span list = lists[pool];
    const auto reused = static_cast<std::ptrdiff_t>(std::min(list.size(), free.size()));
    std::copy(free.end() - reused, free.end(), list.end() - reused);
    free.erase(free.end() - reused, free.end());
    std::iota(list.rbegin() + reused, list.rend(), static_cast<std::int32_t>(end));
    end += list.size() - static_cast<std::size_t>(reused);
    in_use_[pool].store(end - free.size(), std::memory_order_relaxed);
  }
}

void Arena::give_back(const Lists& lists) {
  const std::lock_guard lock(mutex_);
  for (const Pool pool : kPools) {
    auto& [end, written, capacity, free] = pools_[pool];
    auto slot = lists[pool].begin();
    for (; slot != lists[pool].end() && std::cmp_equal(*slot + 1, end); ++slot) --end;
    free.insert(free.end(), slot, lists[pool].end());
  }
  count();
}

void Arena::expect(std::size_t chunks) {
  std::unique_lock lock(mutex_);
  Slots more;
  for (const Pool pool : kPools) {
    more[pool] = std::min(chunks * kUsualChunk[pool], (kMostSlots[pool] - in_use_[pool]) / 2);
  }
  make_room(more, lock);
}

void Arena::trim() {
  if (memory_bytes_ < 4 * in_use_[kNodePool] * kSlotBytes[kNodePool] + kFewestBytesToFree) return;
  const std::unique_lock still(moving_, std::try_to_lock);
  if (!still) return;
  const std::lock_guard lock(mutex_);
  for (const Pool pool : kPools) {
    auto& [end, written, capacity, free] = pools_[pool];
    const std::size_t kept = std::min(2 * in_use_[pool], end);
    const auto is_past = [&](std::int32_t slot) { return std::cmp_greater_equal(slot, kept); };
    if (written < 2 * kept || std::cmp_less(std::ranges::count_if(free, is_past), end - kept)) {
      // The nodes are few, so they are quick to check, and the others follow them.
      if (pool == kNodePool) return;
      continue;
    }
    std::erase_if(free, is_past);
    written = end = kept;
    count();
    try {
      move(pool, kept, false);
    } catch (const std::bad_alloc&) {
      return;  // The larger arrays still serve.
    }
  }
}

bool Arena::has_room(double chunks, double bricks) const {
  // Others may be taking slots too, and a shared chunk is copied whole.
  const double share = is_shared() ? 0.5 : 1;
  if (is_shared()) bricks = chunks * kChunkEntries;
  const auto has = [&](Pool pool, double more) {
    return static_cast<double>(in_use_[pool]) + more <=
           share * static_cast<double>(kMostSlots[pool]);
  };
  return has(kNodePool, chunks) && has(kBrickPool, bricks);
}

bool Arena::fits(const Slots& more) const {
  return std::ranges::all_of(
      kPools, [&](Pool pool) { return in_use_[pool] + more[pool] <= pools_[pool].capacity; });
}

void Arena::make_room(const Slots& more, std::unique_lock<std::mutex>& lock) {
  if (fits(more)) return;
  lock.unlock();
  ++awaited_;
  const std::lock_guard still(moving_);
  --awaited_;
  lock.lock();
  for (const Pool pool : kPools) {
    const std::size_t needed = in_use_[pool] + more[pool];
    if (needed <= pools_[pool].capacity) continue;
    if (needed > kMostSlots[pool]) {
      throw Error("the edit would pass the memory limit of " + std::to_string(kSlotLimit) +
                  " bricks for a world with its forks and snapshots, and was not made");
    }
    // A family leaves its old arrays behind for those who hold them, so it moves more seldom.
    const std::size_t spare =
        std::min(is_shared() ? 3 * needed : needed / 2, kMostSpareBytes / kSlotBytes[pool]);
    move(pool, std::min(needed + std::max(spare, needed / 4), kMostSlots[pool]), !is_shared());
  }
}

void Arena::move(Pool pool, std::size_t capacity, bool in_place) {
  // So that giving slots back never fails.
  std::vector<std::int32_t> free;
  free.reserve(std::max(capacity, pools_[pool].free.size()));
  free = pools_[pool].free;

  auto moved = std::make_shared<Memories>(*memories_);
  for (std::size_t column = 0; column < kColumns.size(); ++column) {
    if (kColumns[column].pool != pool) continue;
    std::shared_ptr<Memory>& memory = (*moved)[column];
    const std::shared_ptr<Memory> old =
        in_place ? nullptr : std::exchange(memory, std::make_shared<Memory>());
    memory->resize(capacity * kColumns[column].width);
    if (old) std::memcpy(memory->bytes, old->bytes, pools_[pool].end * kColumns[column].width);
    if (in_place) find_arrays();  // The next column may fail.
  }
  memories_ = std::move(moved);
  find_arrays();
  pools_[pool].capacity = capacity;
  pools_[pool].free = std::move(free);
}

void Arena::find_arrays() {
  const auto at = [&](std::size_t column) { return (*memories_)[column]->bytes; };
  arrays_ = {static_cast<Entry*>(at(0)),        static_cast<GroupBits*>(at(1)),
             static_cast<std::int32_t*>(at(2)), static_cast<std::uint64_t*>(at(3)),
             static_cast<std::int32_t*>(at(4)), static_cast<Material*>(at(5))};
  ++moves_;
}

void Arena::count() {
  for (const Pool pool : kPools) {
    PoolState& state = pools_[pool];
    state.written = std::max(state.written, state.end);
    in_use_[pool].store(state.end - state.free.size(), std::memory_order_relaxed);
  }
  std::size_t bytes = sizeof *this;
  for (const auto [pool, width] : kColumns) bytes += pools_[pool].written * width;
  memory_bytes_.store(bytes, std::memory_order_relaxed);
}

Arena::Hold::Hold(const MaterialSet& solid) : arena_(std::make_shared<Arena>(solid)) {
  ++arena_->holds_;
  renew();
}

Arena::Hold::Hold(const Hold& other)
    : arena_(other.arena_),
      memories_(other.memories_),
      arrays_(other.arrays_),
      moves_(other.moves_) {
  ++arena_->holds_;
}

Arena::Hold& Arena::Hold::operator=(Hold other) {
  arena_.swap(other.arena_);
  memories_.swap(other.memories_);
  arrays_ = other.arrays_;
  moves_ = other.moves_;
  return *this;
}

void Arena::Hold::renew() {
  if (moves_ == arena_->moves_) return;
  const std::lock_guard lock(arena_->mutex_);
  memories_ = arena_->memories_;
  arrays_ = arena_->arrays_;
  moves_ = arena_->moves_;
}

void Arena::Hold::describe(Occupancy& view) const {
  view.nodes = arrays_.nodes;
  view.summaries = arrays_.summaries;
  view.masks = arrays_.masks;
  view.blocks = arrays_.blocks;
  view.materials = arrays_.materials;
}

}  // namespace talus::internal
