#include "talus/core/voxel/internal/tree/nodes.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace talus::internal {
namespace {

/// A mask and the index of a block.
constexpr std::size_t kBrickBytes = sizeof(std::uint64_t) + sizeof(std::int32_t);

int entry_count(int level) { return level == kChunkLevel ? kChunkEntries : kTableEntries; }

BrickMaterials all_of(Material material) {
  BrickMaterials materials;
  materials.fill(material);
  return materials;
}

/// Those of a table's groups that `changed` reaches.
void refresh_table(Entry* entries, int level, const CellBox& changed) {
  const int below = child_level(level);
  constexpr int kEdge = 1 << kTableBits;
  for_each_cube(changed, below + kGroupBits, [&](const Cell& group) {
    refresh_clear_boxes(entries + child_index(group, below, kTableBits), kEdge, kEdge * kEdge,
                        cube_at({}, kGroupBits), below);
    return true;
  });
}

}  // namespace

NodeCounts& NodeCounts::operator+=(const NodeCounts& other) {
  tables += other.tables;
  chunks += other.chunks;
  bricks += other.bricks;
  plain_bricks += other.plain_bricks;
  return *this;
}

Nodes::Nodes(std::span<const Material> non_solid_materials)
    : only_air_is_clear_(non_solid_materials.empty()) {
  solid_.fill(1);
  solid_[kAir] = 0;
  for (const Material material : non_solid_materials) solid_[material] = 0;
  *masks_[kSolidSlot] = kEveryVoxel;
}

Entry Nodes::divide(Entry cube, int level) {
  const std::int32_t run = [&] {
    const auto lock = lock_pools();
    if (level > kChunkLevel) return tables_.take();
    const std::int32_t chunk = chunks_.take();
    while (summaries_.runs() < chunks_.runs()) summaries_.take();
    summaries_[chunk]->fill(~std::uint64_t{0});
    return chunk;
  }();
  const Entry node = Entry::of_slot(run + kFirstNodeSlot, kAir);
  std::fill_n(children(node, level), entry_count(level), cube.at_level(child_level(level)));
  // `settle` refreshes only the part of a table that has changed.
  if (level > kChunkLevel && cube.is_clear())
    refresh_table(children(node, level), level, cube_at({}, level));
  return node;
}

Entry Nodes::settle(Entry node, int level, const CellBox& changed, bool only_cleared) {
  Entry* const entries = children(node, level);
  const Entry merged = entries[0].at_level(level);
  if (!merged.is_node() && std::all_of(entries, entries + entry_count(level), [&](Entry entry) {
        return entry.at_level(level) == merged;
      })) {
    release(node, level);
    return merged;
  }
  if (level > kChunkLevel) {
    refresh_table(entries, level, changed);
  } else if (!only_cleared || has_stale_boxes(entries)) {
    *summaries_[node.slot() - kFirstNodeSlot] = refresh_clear_boxes(entries);
  }
  return node;
}

Entry Nodes::fill_gaps(Entry entry, int level) {
  if (entry.is_gap()) return Entry::clear(level, kAir);
  if (!entry.is_node() || level == kChunkLevel) return entry;
  for (Entry& child : std::span(children(entry, level), kTableEntries))
    child = fill_gaps(child, child_level(level));
  return settle(entry, level, cube_at({}, level));
}

void Nodes::release(Entry entry, int level) {
  if (!entry.is_node()) return;
  const std::int32_t slot = entry.slot();
  if (level == kBrickLevel) {
    const auto lock = lock_pools();
    if (entry.is_mixed()) materials_.give_back(*blocks_[slot]);
    masks_.give_back(slot);
    return;
  }
  for (const Entry child : std::span(children(entry, level), entry_count(level))) {
    release(child, child_level(level));
  }
  const auto lock = lock_pools();
  if (level == kChunkLevel) {
    chunks_.give_back(slot - kFirstNodeSlot);
  } else {
    tables_.give_back(slot - kFirstNodeSlot);
  }
}

std::uint64_t Nodes::paint(Entry& brick, std::uint64_t bits, Material material) {
  const auto present = static_cast<Material>(brick.material());
  const Material only = present == kAir ? material : present;
  const bool stays_single =
      !brick.is_mixed() && is_solid(only) && (material == kAir || material == only);
  if (stays_single) {
    const std::uint64_t before = *masks_[brick.mask_slot()];
    const std::uint64_t after = material == kAir ? before & ~bits : before | bits;
    if (after != before) brick = write_brick(brick, after, only);
    return before ^ after;
  }
  BrickMaterials materials = materials_of(brick);
  for (; bits != 0; bits &= bits - 1) materials[std::countr_zero(bits)] = material;
  return replace(brick, materials);
}

inline Entry Nodes::pack(Entry old, const BrickMaterials& materials) {
  const BrickContent content = brick_content(materials);
  if (content.plain && is_solid(content.first))
    return write_brick(old, content.present, content.first);
  if (content.uniform()) {
    release(old, kBrickLevel);
    return uniform(content.first, kBrickLevel);
  }
  std::uint64_t mask = content.present;
  for (int voxel = 0; voxel < kBrickVoxels && !only_air_is_clear_; ++voxel) {
    mask &= ~(std::uint64_t{!is_solid(materials[voxel])} << voxel);
  }
  const Entry brick = write_brick(old, mask, kMixed);
  std::memcpy(materials_[*blocks_[brick.slot()]], materials.data(), sizeof materials);
  return brick;
}

std::uint64_t Nodes::replace(Entry& brick, const BrickMaterials& materials) {
  const std::uint64_t changed =
      brick.is_node() ? ~equal_bytes(materials.data(), materials_of(brick))
                      : ~equal_bytes(materials.data(), static_cast<Material>(brick.material()));
  if (changed != 0) brick = pack(brick, materials);
  return changed;
}

BrickMaterials Nodes::materials_of(Entry brick) const {
  BrickMaterials materials = all_of(static_cast<Material>(brick.material()));
  if (brick.is_mixed()) {
    const std::ptrdiff_t block = blocks_.data()[brick.slot()];
    std::memcpy(materials.data(), materials_.data() + block * kBrickVoxels, sizeof materials);
  } else if (brick.is_node()) {
    for (std::uint64_t air = ~masks_.data()[brick.slot()]; air != 0; air &= air - 1) {
      materials[std::countr_zero(air)] = kAir;
    }
  }
  return materials;
}

Entry Nodes::write_brick(Entry old, std::uint64_t mask, Material material) {
  if (material != kMixed && (mask == 0 || mask == kEveryVoxel)) {
    release(old, kBrickLevel);
    return uniform(mask == 0 ? kAir : material, kBrickLevel);
  }
  std::int32_t slot = old.slot();
  if (!old.is_node() || old.is_mixed() != (material == kMixed)) {
    const auto lock = lock_pools();
    if (!old.is_node()) slot = masks_.take();
    if (blocks_.runs() < masks_.runs()) blocks_.take();
    if (material == kMixed) *blocks_[slot] = materials_.take();
    if (old.is_mixed()) materials_.give_back(*blocks_[slot]);
  }
  *masks_[slot] = mask;
  return Entry::of_slot(slot, material);
}

bool Nodes::has_room(const NodeCounts& more, std::size_t limit) const {
  const auto in_use = [](const auto& pool) { return static_cast<double>(pool.runs_in_use()); };
  const double more_entries = more.tables * kTableEntries + more.chunks * kChunkEntries;
  const double entries =
      in_use(tables_) * kTableEntries + in_use(chunks_) * kChunkEntries + more_entries;
  const double bytes = static_cast<double>(bytes_in_use()) + more_entries * sizeof(Entry) +
                       more.bricks * kBrickBytes + (more.bricks - more.plain_bricks) * kBrickVoxels;
  // Gathers index a pool with a signed 32-bit number.
  return bytes <= static_cast<double>(limit) && in_use(masks_) + more.bricks <= kSlotLimit &&
         entries < 0x1p31;
}

std::size_t Nodes::bytes_in_use() const {
  const std::size_t entries =
      tables_.runs_in_use() * kTableEntries + chunks_.runs_in_use() * kChunkEntries;
  return entries * sizeof(Entry) + masks_.runs_in_use() * kBrickBytes +
         materials_.runs_in_use() * kBrickVoxels;
}

void Nodes::share(const NodeCounts& more, std::mutex& lock) {
  const auto bricks = static_cast<std::size_t>(more.bricks);
  chunks_.reserve(chunks_.runs_in_use() + static_cast<std::size_t>(more.chunks));
  summaries_.reserve(chunks_.runs_in_use() + static_cast<std::size_t>(more.chunks));
  masks_.reserve(masks_.runs_in_use() + bricks);
  blocks_.reserve(masks_.runs_in_use() + bricks);
  materials_.reserve(materials_.runs_in_use() + bricks);
  lock_ = &lock;
}

void Nodes::shrink() {
  tables_.shrink();
  chunks_.shrink();
  summaries_.shrink();
  masks_.shrink();
  blocks_.shrink();
  materials_.shrink();
}

std::size_t Nodes::memory_bytes() const {
  return tables_.memory_bytes() + chunks_.memory_bytes() + summaries_.memory_bytes() +
         masks_.memory_bytes() + blocks_.memory_bytes() + materials_.memory_bytes();
}

void Nodes::describe(Occupancy& view) const {
  static constexpr std::array<Entry, kTableEntries> kNoTable{};
  view.tables = tables_.runs() == 0 ? kNoTable.data() : tables_.data();
  view.chunks = chunks_.data();
  view.summaries = summaries_.data();
  view.masks = masks_.data();
  view.blocks = blocks_.data();
  view.materials = materials_.data();
}

}  // namespace talus::internal
