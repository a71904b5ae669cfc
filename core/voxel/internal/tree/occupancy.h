// Reading the octree, for one cell or a register of them.
#pragma once

#include <cstdint>

#include "talus/core/geometry/bounds.h"
#include "talus/core/internal/plain_lanes.h"
#include "talus/core/voxel/internal/tree/clear_box.h"
#include "talus/core/voxel/internal/tree/entry.h"

namespace talus::internal {

/// A view of an octree. A copy is valid until that octree's next edit. Lookups take any cell at
/// all.
struct Occupancy {
  /// `root_size` cubes on each axis, and then one more of air, which stands for all the outside.
  const Entry* root = nullptr;
  Cell root_origin;  // In cubes of `root_level`.
  Cell root_size;
  int root_level = kChunkLevel;
  int root_stride_x = 1;
  int root_stride_z = 1;

  /// The entries of tables and chunks.
  const Entry* nodes = nullptr;
  /// For each of those, the cubes that may hold solid: all that do, and some cleared since.
  const GroupBits* summaries = nullptr;

  /// By slot. The slots of uniform cubes have masks too, so a lookup needs no branch.
  const std::uint64_t* masks = nullptr;

  /// By slot, for a mixed brick: which block of `materials` is its own.
  const std::int32_t* blocks = nullptr;
  const Material* materials = nullptr;

  /// Holds every solid voxel, perhaps with room to spare.
  CellBox bounds;

  /// The world is streamed, so it may have gaps. `bounds` holds the solid in those too.
  bool streamed = false;

  /// The index of a cube, counted from `root_origin`.
  template <class Int>
  TALUS_INLINE Int root_place(const Vector3<Int>& cube) const {
    return cube.y + cube.x * root_stride_x + cube.z * root_stride_z;
  }

  template <class Int>
  TALUS_INLINE Int root_index(const Vector3<Int>& cell) const {
    return root_place(per_axis(TALUS_AXIS(axis) {
      const auto place = to_bits((cell[axis] >> root_level) - root_origin[axis]);
      return to_int(min(place, decltype(place)(to_bits(root_size[axis]))));
    }));
  }

  /// The entry of the chunk that holds `cell`, or of a larger uniform cube.
  template <class Int>
  TALUS_INLINE auto chunk_entry(const Vector3<Int>& cell) const {
    auto entry = gather_entries(root, root_index(cell));
    for (int level = root_level; level > kChunkLevel; level -= kTableBits) {
      entry = descend(entry, child_index(cell, child_level(level), kTableBits));
    }
    return entry;
  }

  /// The same for one cell within the bounds, at less cost.
  TALUS_INLINE Entry chunk_entry_within(const Cell& cell) const {
    TALUS_ASSERT(bounds.contains(cell));
    if (root_level != kChunkLevel) return chunk_entry(cell);
    const Cell chunk =
        per_axis(TALUS_AXIS(axis) { return (cell[axis] >> kChunkLevel) - root_origin[axis]; });
    return root[to_bits(root_place(chunk))];
  }

  /// The entry of the brick that holds `cell`, given its chunk's; or of a larger uniform cube.
  template <class Bits, class Int>
  TALUS_INLINE Entries<Bits> brick_entry(Entries<Bits> chunk, const Vector3<Int>& cell) const {
    return descend(chunk, child_index(cell, kBrickLevel, kChunkBits));
  }

  template <class Int>
  TALUS_INLINE auto brick_entry(const Vector3<Int>& cell) const {
    return brick_entry(chunk_entry(cell), cell);
  }

  TALUS_INLINE std::uint64_t mask(Entry brick) const { return masks[brick.mask_slot()]; }

  /// The half of a brick's mask that holds the cells at `z`. Gathers load 32 bits.
  template <class Bits, class Int>
  TALUS_INLINE Bits half_mask(Entries<Bits> brick, Int z) const {
    return gather(reinterpret_cast<const std::uint32_t*>(masks),
                  brick.mask_slot() << 1 | (z >> 1 & 1));
  }

  template <class Bits, class Int>
  TALUS_INLINE auto is_solid(Entries<Bits> brick, const Vector3<Int>& cell) const {
    return (half_mask(brick, cell.z) >> (voxel_index(cell) & 31) & 1U) != 0U;
  }

  TALUS_INLINE bool is_solid(const Cell& cell) const { return is_solid(brick_entry(cell), cell); }

  /// The material of a solid cell, given its brick's entry.
  template <class Bits, class Int>
  TALUS_INLINE Int solid_material(Entries<Bits> brick, const Vector3<Int>& cell) const {
    const Int named = brick.material();
    const auto mixed = brick.is_mixed();
    if (!any(mixed)) return named;
    const Int voxel = voxel_index(cell);
    const Int word = gather(blocks, brick.mask_slot()) << 4 | voxel >> 2;
    const Bits four = gather(reinterpret_cast<const std::uint32_t*>(materials), word);
    return select(mixed, to_int(four >> ((voxel & 3) << 3) & 0xFFU), named);
  }

  template <class Int>
  TALUS_INLINE Int solid_material(const Vector3<Int>& cell) const {
    return solid_material(brick_entry(cell), cell);
  }

  /// The material of any cell, solid or not, given its brick's entry.
  TALUS_INLINE Material material(Entry brick, const Cell& cell) const {
    const bool air = brick.is_node() && !brick.is_mixed() && !is_solid(brick, cell);
    return air ? kAir : static_cast<Material>(solid_material(brick, cell));
  }

  /// Walks the cubes that `box` reaches, from the root down, and calls `visit(corner, level,
  /// entry)` for each uniform cube, and for each node of `lowest` level: a brick or a chunk. It
  /// stops when `visit` returns false, and returns whether it reached the end. Outside the root is
  /// all air, and is left out.
  template <class Visit>
  bool walk(const CellBox& box, int lowest, Visit&& visit) const {
    const CellBox inside = intersect(box, root_cells());
    return inside.empty() || for_each_cube(inside, root_level, [&](const Cell& corner) {
             return walk_cube(corner, root_level, root[root_index(corner)], inside, lowest, visit);
           });
  }

  /// Whether `box` reaches no gap.
  bool is_loaded(const CellBox& box) const {
    return !streamed ||
           walk(box, kChunkLevel,
                [](const Cell& /*corner*/, int /*level*/, Entry entry) { return !entry.is_gap(); });
  }

  /// How much of the cube of `level` at `corner` is solid. It may say `kPartial` of a cube that is
  /// uniform, but never of one cell. It says `kWhole` of none larger than a chunk, so that answer
  /// does not depend on the root's level.
  TALUS_INLINE Coverage coverage(const Cell& corner, int level) const {
    const Entry chunk = chunk_entry(corner);
    const Entry entry = level < kChunkLevel ? brick_entry(chunk, corner) : chunk;
    if (level > kBrickLevel) {
      if (shows_clear(entry, cube_at(corner, level))) return Coverage::kNone;
      return chunk.slot() == kSolidSlot && level <= kChunkLevel ? Coverage::kWhole
                                                                : Coverage::kPartial;
    }
    const std::uint64_t bits = brick_bits(corner_of(corner, kBrickLevel), cube_at(corner, level));
    const std::uint64_t solid = mask(entry) & bits;
    if (solid == 0) return Coverage::kNone;
    return solid == bits ? Coverage::kWhole : Coverage::kPartial;
  }

  /// The cells that the root covers.
  TALUS_INLINE CellBox root_cells() const {
    return {root_origin * (1 << root_level), (root_origin + root_size) * (1 << root_level)};
  }

  /// The entries of the table or chunk that `node` refers to.
  TALUS_INLINE const Entry* children(Entry node) const {
    TALUS_ASSERT(node.is_node());
    return nodes + std::ptrdiff_t{node.slot() - kFirstNodeSlot} * kChunkEntries;
  }

 private:
  /// A node's child. A uniform cube stands for its own children.
  template <class Bits, class Int>
  TALUS_INLINE Entries<Bits> descend(Entries<Bits> entry, Int child) const {
    const Int node = entry.slot() - kFirstNodeSlot;
    const Entries<Bits> below = gather_entries(nodes, max(node, Int(0)) << 3 * kChunkBits | child);
    return Entries(select(node < 0, entry.bits(), below.bits()));
  }

  template <class Visit>
  bool walk_cube(const Cell& corner, int level, Entry entry, const CellBox& box, int lowest,
                 Visit& visit) const {
    if (!entry.is_node() || level == lowest) return visit(corner, level, entry);
    const Entry* const entries = children(entry);
    const int below = child_level(level);
    return for_each_cube(
        intersect(box, cube_at(corner, level)), below, [&](const Cell& cube_corner) {
          const Entry child = entries[child_index(cube_corner, below, kTableBits)];
          return below == kBrickLevel ? visit(cube_corner, below, child)
                                      : walk_cube(cube_corner, below, child, box, lowest, visit);
        });
  }
};

}  // namespace talus::internal
