#include "talus/core/voxel/internal/nodes.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace talus::internal {
namespace {

constexpr std::uint64_t kEveryVoxel = ~std::uint64_t{0};
constexpr CellBox kWholeGroup = {{0, 0, 0}, {8, 8, 8}};

int entry_count(int level) { return level == kChunkLevel ? kChunkEntries : kTableEntries; }

bool is_mixed(Entry brick) { return is_node(brick) && material_of(brick) == kMixed; }

/// The voxels at which two bricks differ, eight at a time.
std::uint64_t differences(const BrickMaterials& a, const BrickMaterials& b) {
  using Words = std::array<std::uint64_t, 8>;
  constexpr std::uint64_t kLowBits = 0x7F7F7F7F7F7F7F7FU;
  const auto first = std::bit_cast<Words>(a);
  const auto second = std::bit_cast<Words>(b);
  std::uint64_t bits = 0;
  for (std::size_t word = 0; word < first.size(); ++word) {
    const std::uint64_t bytes = first[word] ^ second[word];
    const std::uint64_t top_bits = (((bytes & kLowBits) + kLowBits) | bytes) & ~kLowBits;
    bits |= (top_bits * 0x0002040810204081U >> 56) << 8 * word;  // Lines the eight up in one byte.
  }
  return bits;
}

BrickMaterials all_of(Material material) {
  BrickMaterials materials;
  materials.fill(material);
  return materials;
}

/// Inlined so that a chunk, the common case, has constant bounds.
TALUS_INLINE void refresh_group(Entry* first, int stride_x, int stride_z, const CellBox& part,
                                int level) {
  const auto for_each_entry = [&](auto&& visit) TALUS_INLINE_LAMBDA {
    for (int z = part.min.z; z < part.max.z; ++z) {
      for (int x = part.min.x; x < part.max.x; ++x) {
        Entry* const column = first + std::ptrdiff_t{x - part.min.x} * stride_x +
                              std::ptrdiff_t{z - part.min.z} * stride_z;
        const int pairs = (x >> 1) * 4 + (z >> 1) * 16;
#pragma GCC unroll 8
        for (int y = part.min.y; y < part.max.y; ++y)
          visit(column[y - part.min.y], pairs + (y >> 1));
      }
    }
  };
  std::uint64_t busy = 0;  // A bit for each block of 2^3 cubes, ordered as in a brick.
  for_each_entry([&](Entry entry, int block) { busy |= std::uint64_t{!is_clear(entry)} << block; });

  std::array<Entry, 64> slots{};
  for (int block = 0; block < 64; ++block) {
    const std::uint64_t octant = std::uint64_t{0x330033} << (block & 0b101010);
    const int merged = int{(busy >> block & 1) == 0} + int{(busy & octant) == 0} + int{busy == 0};
    slots[block] = make_entry(level + merged, kAir);
  }
  for_each_entry([&](Entry& entry, int block) {
    const Entry keep = is_clear(entry) ? 0xFF : ~Entry{0};
    entry = (entry & keep) | (slots[block] & ~keep);
  });
}

}  // namespace

void refresh_clear_levels(Entry* first, int stride_x, int stride_z, const CellBox& part,
                          int level) {
  refresh_group(first, stride_x, stride_z, part, level);
}

NodeCounts& NodeCounts::operator+=(const NodeCounts& other) {
  tables += other.tables;
  chunks += other.chunks;
  bricks += other.bricks;
  return *this;
}

Nodes::Nodes(std::span<const Material> non_solid_materials) {
  solid_.fill(1);
  solid_[kAir] = 0;
  for (const Material material : non_solid_materials) solid_[material] = 0;
  *masks_[kSolidSlot] = kEveryVoxel;
}

Entry Nodes::divide(Material material, int level) {
  const std::int32_t run = level == kChunkLevel ? chunks_.take() : tables_.take();
  const Entry node = make_entry(run + kFirstNodeSlot, kAir);
  std::fill_n(children(node, level), entry_count(level), uniform(material, child_level(level)));
  return node;
}

Entry Nodes::settle(Entry node, int level) {
  Entry* const entries = children(node, level);
  const Material material = material_of(entries[0]);
  if (std::all_of(entries, entries + entry_count(level),
                  [&](Entry entry) { return !is_node(entry) && material_of(entry) == material; })) {
    release(node, level);
    return uniform(material, level);
  }
  if (level == kChunkLevel) {
    refresh_group(entries, 8, 64, kWholeGroup, kBrickLevel);
    return node;
  }
  for_each_cube(cube_at({}, kTableBits), 3, [&](const Cell& group) {
    Entry* const first = entries + child_index(group, 0, kTableBits);
    refresh_clear_levels(first, 16, 256, kWholeGroup, child_level(level));
    return true;
  });
  return node;
}

void Nodes::release(Entry entry, int level) {
  if (!is_node(entry)) return;
  const std::int32_t slot = slot_of(entry);
  if (level == kBrickLevel) {
    if (is_mixed(entry)) materials_.give_back(*blocks_[slot]);
    masks_.give_back(slot);
    return;
  }
  for (const Entry child : std::span(children(entry, level), entry_count(level))) {
    release(child, child_level(level));
  }
  if (level == kChunkLevel) {
    chunks_.give_back(slot - kFirstNodeSlot);
  } else {
    tables_.give_back(slot - kFirstNodeSlot);
  }
}

std::uint64_t Nodes::paint(Entry& brick, std::uint64_t bits, Material material) {
  const Material present = material_of(brick);
  const Material only = present == kAir ? material : present;
  const bool stays_single =
      !is_mixed(brick) && is_solid(only) && (material == kAir || material == only);
  if (stays_single) {
    const std::uint64_t before = *masks_[slot_of(brick)];
    const std::uint64_t after = material == kAir ? before & ~bits : before | bits;
    if (after != before) brick = write_brick(brick, after, only);
    return before ^ after;
  }
  BrickMaterials materials = materials_of(brick);
  for (; bits != 0; bits &= bits - 1) materials[std::countr_zero(bits)] = material;
  return replace(brick, materials);
}

std::uint64_t Nodes::replace(Entry& brick, const BrickMaterials& materials) {
  const std::uint64_t changed = differences(materials_of(brick), materials);
  if (changed != 0) brick = pack(brick, materials);
  return changed;
}

BrickMaterials Nodes::materials_of(Entry brick) const {
  BrickMaterials materials = all_of(material_of(brick));
  if (is_mixed(brick)) {
    const std::ptrdiff_t block = blocks_.data()[slot_of(brick)];
    std::copy_n(materials_.data() + block * kBrickVoxels, kBrickVoxels, materials.begin());
  } else if (is_node(brick)) {
    for (std::uint64_t air = ~masks_.data()[slot_of(brick)]; air != 0; air &= air - 1) {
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
  const std::int32_t slot = is_node(old) ? slot_of(old) : masks_.take();
  if (blocks_.runs() < masks_.runs()) blocks_.take();
  *masks_[slot] = mask;
  if (material == kMixed && !is_mixed(old)) *blocks_[slot] = materials_.take();
  if (material != kMixed && is_mixed(old)) materials_.give_back(*blocks_[slot]);
  return make_entry(slot, material);
}

Entry Nodes::pack(Entry old, const BrickMaterials& materials) {
  if (materials == all_of(materials[0])) {
    release(old, kBrickLevel);
    return uniform(materials[0], kBrickLevel);
  }
  const std::uint64_t present = differences(materials, all_of(kAir));
  const Material first = materials[std::countr_zero(present)];
  if (is_solid(first) && (differences(materials, all_of(first)) & present) == 0) {
    return write_brick(old, present, first);
  }
  std::uint64_t mask = 0;
  for (int voxel = 0; voxel < kBrickVoxels; ++voxel) {
    mask |= std::uint64_t{solid_[materials[voxel]]} << voxel;
  }
  const Entry brick = write_brick(old, mask, kMixed);
  std::ranges::copy(materials, materials_[*blocks_[slot_of(brick)]]);
  return brick;
}

bool Nodes::has_room(const NodeCounts& more, std::size_t limit) const {
  const auto in_use = [](const auto& pool) { return static_cast<double>(pool.runs_in_use()); };
  const double tables = in_use(tables_) + more.tables;
  const double chunks = in_use(chunks_) + more.chunks;
  const double bricks = in_use(masks_) + more.bricks;
  const double blocks = in_use(materials_) + more.bricks;  // Any new brick may be mixed.
  const double entries = tables * kTableEntries + chunks * kChunkEntries;
  const double bytes = entries * sizeof(Entry) + blocks * kBrickVoxels +
                       bricks * (sizeof(std::uint64_t) + sizeof(std::int32_t));
  // Gathers index a pool with a signed 32-bit number.
  return bytes <= static_cast<double>(limit) && bricks <= kSlotLimit && entries < 0x1p31;
}

void Nodes::shrink() {
  tables_.shrink();
  chunks_.shrink();
  masks_.shrink();
  blocks_.shrink();
  materials_.shrink();
}

std::size_t Nodes::memory_bytes() const {
  return tables_.memory_bytes() + chunks_.memory_bytes() + masks_.memory_bytes() +
         blocks_.memory_bytes() + materials_.memory_bytes();
}

void Nodes::describe(Occupancy& view) const {
  static constexpr std::array<Entry, kTableEntries> kNoTable{};
  view.tables = tables_.runs() == 0 ? kNoTable.data() : tables_.data();
  view.chunks = chunks_.data();
  view.masks = masks_.data();
  view.blocks = blocks_.data();
  view.materials = materials_.data();
}

}  // namespace talus::internal
