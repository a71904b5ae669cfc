#include "talus/core/voxel/internal/tree/nodes.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace talus::internal {
namespace {

constexpr auto kNodeBytes = static_cast<std::int64_t>(kSlotBytes[kNodePool]);
constexpr auto kBrickBytes = static_cast<std::int64_t>(kSlotBytes[kBrickPool]);
constexpr auto kBlockBytes = static_cast<std::int64_t>(kSlotBytes[kBlockPool]);

/// A long job works up to a stock that lasts for about eight chunks.
constexpr Slots kLargestStock = {16, std::size_t{3} * kChunkEntries,
                                 std::size_t{3} * kChunkEntries};

std::int64_t brick_bytes(Entry brick) {
  return (brick.is_node() ? kBrickBytes : 0) + (brick.is_mixed() ? kBlockBytes : 0);
}

std::atomic_ref<std::int32_t> references_to(const Arrays& arrays, Entry node) {
  return std::atomic_ref(arrays.references[node.slot() - kFirstNodeSlot]);
}

/// Calls `visit(index)` for each of a node's entries that is a node too.
template <class Visit>
TALUS_INLINE void for_each_node(const Entry* entries, const Visit& visit) {
  std::array<std::uint8_t, kChunkEntries> flags;
  for (int index = 0; index < kChunkEntries; ++index)
    flags[index] = entries[index].is_node() ? 1 : 0;
  for (int first = 0; first < kChunkEntries; first += 64) {
    std::uint64_t left = equal_bytes(&flags[first], std::uint8_t{1});
    for (; left != 0; left &= left - 1) visit(first + std::countr_zero(left));
  }
}

}  // namespace

Nodes::Nodes(Arena& arena)
    : arena_(arena), solid_(arena.solid()), only_air_is_clear_(solid_ == ~MaterialSet{kAir}) {}

Nodes::~Nodes() {
  rest();
  Arena::Lists left;
  for (const Pool pool : kPools)
    left[pool] = std::span(stocks_[pool].slots).first(stocks_[pool].size);
  if (refills_ > 0 || !left[kNodePool].empty()) arena_.give_back(left);
}

void Nodes::enter() {
  if (!std::exchange(in_turn_, true)) arrays_ = arena_.begin_turn();
}

void Nodes::rest() {
  if (std::exchange(in_turn_, false)) arena_.end_turn();
}

void Nodes::prepare(int bricks) {
  const Slots needed = {1, static_cast<std::size_t>(bricks), static_cast<std::size_t>(bricks)};
  const auto lacks = [&](Pool pool) { return stocks_[pool].size < needed[pool]; };
  if (arena_.is_awaited()) rest();
  if (std::ranges::any_of(kPools, lacks)) {
    rest();
    Arena::Lists added;
    for (const Pool pool : kPools) {
      auto& [slots, size] = stocks_[pool];
      const std::size_t wanted =
          std::min(needed[pool] << std::min(refills_, 4), kLargestStock[pool]);
      added[pool] = std::span(slots).subspan(size, std::max(wanted, size) - size);
    }
    arena_.take(added);
    ++refills_;
    for (const Pool pool : kPools) {
      // What was left over goes first, so that neighbouring bricks get neighbouring slots.
      auto& [slots, size] = stocks_[pool];
      if (added[pool].empty()) continue;
      // Three copies, since `std::rotate` took a tenth of a small load.
      decltype(slots) left;
      std::copy_n(slots.begin(), size, left.begin());
      std::copy_n(left.begin(), size,
                  std::shift_left(slots.begin(), slots.begin() + size + added[pool].size(), size));
      size += added[pool].size();
    }
  }
  enter();
}

inline std::int32_t Nodes::take(Pool pool) {
  TALUS_ASSERT(in_turn_ && stocks_[pool].size > 0);
  return stocks_[pool].slots[--stocks_[pool].size];
}

inline void Nodes::give_back(Pool pool, std::int32_t slot) {
  auto& [slots, size] = stocks_[pool];
  if (size == slots.size()) [[unlikely]] {
    size /= 2;
    Arena::Lists surplus;
    surplus[pool] = std::span(slots).subspan(size);
    arena_.give_back(surplus);
  }
  slots[size++] = slot;
}

Entry Nodes::new_node() {
  const std::int32_t index = take(kNodePool);
  arrays_.references[index] = 1;
  return Entry::of_slot(index + kFirstNodeSlot, kAir);
}

Entry Nodes::divide(Entry cube, int level) {
  const Entry node = new_node();
  arrays_.summaries[node.slot() - kFirstNodeSlot].fill(~std::uint64_t{0});
  std::fill_n(children(node), kChunkEntries, cube.at_level(child_level(level)));
  growth_ += kNodeBytes;
  return node;
}

bool Nodes::is_shared(Entry entry) const {
  return entry.is_node() && references_to(arrays_, entry).load(std::memory_order_acquire) > 1;
}

Entry Nodes::copy_chunk(const auto& source, Entry chunk) {
  const Entry copy = new_node();
  const std::ptrdiff_t index = chunk.slot() - kFirstNodeSlot;
  arrays_.summaries[copy.slot() - kFirstNodeSlot] = source.summaries[index];
  Entry* const bricks = children(copy);
  std::copy_n(source.nodes + index * kChunkEntries, kChunkEntries, bricks);
  for_each_node(bricks, [&](int place) {
    const Entry brick = bricks[place];
    const std::int32_t slot = take(kBrickPool);
    bricks[place] = Entry::of_slot(slot, static_cast<Material>(brick.material()));
    arrays_.masks[slot] = source.masks[brick.slot()];
    arrays_.blocks[slot] = 0;
    if (!brick.is_mixed()) return;
    const std::ptrdiff_t block = arrays_.blocks[slot] = take(kBlockPool);
    std::memcpy(arrays_.materials + block * kBrickVoxels,
                source.materials + std::ptrdiff_t{source.blocks[brick.slot()]} * kBrickVoxels,
                kBrickVoxels);
  });
  return copy;
}

Entry Nodes::clone(Entry node, int level) {
  if (level == kChunkLevel) return copy_chunk(arrays_, node);
  const Entry copy = new_node();
  std::copy_n(children(node), kChunkEntries, children(copy));
  for_each_node(children(copy), [&](int index) { retain(children(copy)[index]); });
  return copy;
}

Entry Nodes::import(const Occupancy& source, Entry entry, int level) {
  if (entry.is_gap()) return Entry::clear(level, kAir);
  if (!entry.is_node()) return entry;
  prepare(level == kChunkLevel ? kChunkEntries : 0);
  if (level == kChunkLevel) return copy_chunk(source, entry);
  const Entry table = divide(kGap, level);
  for (int index = 0; index < kChunkEntries; ++index) {
    const Entry child = import(source, source.children(entry)[index], child_level(level));
    children(table)[index] = child;
  }
  return settle(table, level);
}

void Nodes::retain(Entry entry) const {
  if (entry.is_node()) references_to(arrays_, entry).fetch_add(1, std::memory_order_relaxed);
}

void Nodes::release(Entry entry, int level) {
  if (!entry.is_node()) return;
  if (references_to(arrays_, entry).fetch_sub(1, std::memory_order_acq_rel) > 1) return;
  const Entry* const entries = children(entry);
  for_each_node(entries, [&](int index) {
    level == kChunkLevel ? free_brick(entries[index]) : release(entries[index], child_level(level));
  });
  give_back(kNodePool, entry.slot() - kFirstNodeSlot);
}

std::int64_t Nodes::bytes_in(Entry entry, int level, int lowest) const {
  if (!entry.is_node() || level < lowest) return 0;
  if (level == kBrickLevel) return brick_bytes(entry);
  std::int64_t bytes = kNodeBytes;
  const Entry* const entries = children(entry);
  for_each_node(entries,
                [&](int index) { bytes += bytes_in(entries[index], child_level(level), lowest); });
  return bytes;
}

Entry Nodes::settle(Entry node, int level, bool only_cleared) {
  Entry* const entries = children(node);
  const Entry merged = entries[0].at_level(level);
  if (!merged.is_node() && std::all_of(entries, entries + kChunkEntries, [&](Entry entry) {
        return entry.at_level(level) == merged;
      })) {
    give_back(kNodePool, node.slot() - kFirstNodeSlot);
    growth_ -= kNodeBytes;
    return merged;
  }
  if (!only_cleared || has_stale_boxes(entries)) {
    arrays_.summaries[node.slot() - kFirstNodeSlot] =
        refresh_clear_boxes(entries, child_level(level));
  }
  return node;
}

std::uint64_t Nodes::paint(Entry& brick, std::uint64_t bits, Material material) {
  const auto present = static_cast<Material>(brick.material());
  const Material only = present == kAir ? material : present;
  const bool stays_single =
      !brick.is_mixed() && is_solid(only) && (material == kAir || material == only);
  if (!stays_single && material == kAir && only_air_is_clear_) {
    // A crater in mixed ground: the mask says what changes.
    bits &= arrays_.masks[brick.mask_slot()];
    if (bits != 0) brick = pack(brick, blend(bits, {}, materials_of(brick)));
    return bits;
  }
  if (!stays_single) return replace(brick, blend(bits, all_of(material), materials_of(brick)));
  const std::uint64_t before = arrays_.masks[brick.mask_slot()];
  const std::uint64_t after = material == kAir ? before & ~bits : before | bits;
  if (after != before) brick = write_brick(brick, after, only);
  return before ^ after;
}

inline Entry Nodes::pack(Entry old, const BrickMaterials& materials) {
  const BrickContent content = brick_content(materials);
  if (content.uniform()) return replace_with_uniform(old, content.first);
  if (content.plain && is_solid(content.first))
    return write_brick(old, content.present, content.first);
  std::uint64_t mask = content.present;
  for (int voxel = 0; voxel < kBrickVoxels && !only_air_is_clear_; ++voxel) {
    mask &= ~(std::uint64_t{!is_solid(materials[voxel])} << voxel);
  }
  const Entry brick = write_brick(old, mask, kMixed);
  const std::ptrdiff_t block = arrays_.blocks[brick.slot()];
  std::memcpy(arrays_.materials + block * kBrickVoxels, materials.data(), sizeof materials);
  return brick;
}

std::uint64_t Nodes::replace(Entry& brick, const BrickMaterials& materials) {
  const std::uint64_t changed =
      brick.is_node() ? ~equal_bytes(materials.data(), materials_of(brick))
                      : ~equal_bytes(materials.data(), static_cast<Material>(brick.material()));
  if (changed != 0) brick = pack(brick, materials);
  return changed;
}

Entry Nodes::write_brick(Entry old, std::uint64_t mask, Material material) {
  if (material != kMixed && (mask == 0 || mask == kEveryVoxel))
    return replace_with_uniform(old, mask == 0 ? kAir : material);
  const Entry brick = Entry::of_slot(old.is_node() ? old.slot() : take(kBrickPool), material);
  if (!old.is_node() || old.is_mixed() != brick.is_mixed()) {
    // Lanes gather a block for plain bricks too.
    std::int32_t& block = arrays_.blocks[brick.slot()];
    if (old.is_mixed()) give_back(kBlockPool, block);
    block = brick.is_mixed() ? take(kBlockPool) : 0;
    growth_ += brick_bytes(brick) - brick_bytes(old);
  }
  arrays_.masks[brick.slot()] = mask;
  return brick;
}

inline void Nodes::free_brick(Entry brick) {
  if (brick.is_mixed()) give_back(kBlockPool, arrays_.blocks[brick.slot()]);
  give_back(kBrickPool, brick.slot());
}

Entry Nodes::replace_with_uniform(Entry old, Material material) {
  if (old.is_node()) free_brick(old);
  growth_ -= brick_bytes(old);
  return uniform(material, kBrickLevel);
}

std::int64_t Nodes::take_growth() { return std::exchange(growth_, 0); }

}  // namespace talus::internal
