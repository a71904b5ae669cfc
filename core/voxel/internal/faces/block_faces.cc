// The faces of one block of voxels: `solid & ~solid_in_front`, a row at a time, merged greedily.
#include <bit>
#include <cstdint>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/faces/faces.h"

namespace talus::internal {
namespace {

/// A block is read with a border of one brick, so that a row of it fits a word.
constexpr int kBrickEdge = 1 << kBrickLevel;
constexpr int kBricks = (1 << kBlockLevel) / kBrickEdge + 2;
constexpr int kEdge = kBricks * kBrickEdge;

using Row = std::uint32_t;

constexpr Row bits_between(int begin, int end) { return (1U << end) - (1U << begin); }

/// Swaps x and y in a brick's mask.
std::uint64_t transpose(std::uint64_t mask) {
  const std::uint64_t singles = (mask ^ mask >> 3) & 0x0A0A0A0A0A0A0A0AU;
  mask ^= singles ^ singles << 3;
  const std::uint64_t pairs = (mask ^ mask >> 6) & 0x00CC00CC00CC00CCU;
  return mask ^ pairs ^ pairs << 6;
}

/// The voxels of a block and its border. Its own cells count from the border's corner.
class Block {
 public:
  Block(const Occupancy& voxels, const CellBox& box)
      : voxels_(voxels),
        origin_(corner_of(box.min, kBlockLevel) - Cell{kBrickEdge, kBrickEdge, kBrickEdge}),
        box_{box.min - origin_, box.max - origin_} {
    const CellBox needed = grow(box, 1);
    for_each_cube(needed, kChunkLevel, [&](const Cell& chunk) {
      read_chunk(intersect(needed, cube_at(chunk, kChunkLevel)));
      return true;
    });
    for (int z = 0; z < kBricks; ++z) {
      for (int across = 0; across < kBricks; ++across) {
        std::uint64_t upright[kBricks];
        std::uint64_t level[kBricks];
        for (int along = 0; along < kBricks; ++along) {
          upright[along] = voxels.mask(bricks_[z][across][along]);
          level[along] = transpose(voxels.mask(bricks_[z][along][across]));
        }
        const int first = (z * kEdge + across) * kBrickEdge;
        join_bricks(upright, along_y_ + first);
        join_bricks(level, along_x_ + first);
      }
    }
  }

  /// Rows lie in the faces' plane: `kAlong` is the axis of their bits, `kAcross` of their order.
  template <int kAxis, int kAlong, int kAcross>
  bool extract(std::uint32_t directions, FaceVisitor visit) const {
    constexpr int kLayerStride = kAxis == 2 ? kEdge : 1;
    constexpr int kRowStride = kAcross == 2 ? kEdge : 1;
    const Row* const rows = kAlong == 1 ? along_y_ : along_x_;
    const Row inside = bits_between(box_.min[kAlong], box_.max[kAlong]);
    for (const bool positive : {false, true}) {
      const FaceDirection direction = direction_of(kAxis, positive);
      if ((directions & direction_bit(direction)) == 0) continue;
      const int to_front = sign_of(direction) * kLayerStride;
      for (int depth = box_.min[kAxis]; depth < box_.max[kAxis]; ++depth) {
        Layer layer;
        Row any_exposed = 0;
        for (int row = box_.min[kAcross] - 1; row <= box_.max[kAcross]; ++row) {
          const int index = depth * kLayerStride + row * kRowStride;
          layer.exposed[row] = rows[index] & ~rows[index + to_front] & inside;
          layer.filled[row] = rows[index] | rows[index + to_front];
          any_exposed |= layer.exposed[row];
        }
        if (any_exposed != 0 && !merge<kAxis, kAlong, kAcross>(layer, depth, direction, visit)) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  struct Layer {
    Row exposed[kEdge];
    /// Solid in the layer or in front of it: a face's edge toward such a cell is not convex.
    Row filled[kEdge];
  };

  void read_chunk(const CellBox& cells) {
    const Entry chunk = voxels_.chunk_entry(cells.min);
    if (chunk.is_clear()) return;
    for_each_cube(cells, kBrickLevel, [&](const Cell& corner) {
      const Cell place = corner - origin_;
      bricks_[place.z >> kBrickLevel][place.x >> kBrickLevel][place.y >> kBrickLevel] =
          voxels_.brick_entry(chunk, corner);
      return true;
    });
  }

  /// Turns a line of bricks into its 16 rows. A word carries two at once, two cells apart in z.
  static void join_bricks(const std::uint64_t (&masks)[kBricks], Row* rows) {
    for (int z = 0; z < 2; ++z) {
      for (int across = 0; across < kBrickEdge; ++across) {
        std::uint64_t pair = 0;
#pragma GCC unroll 8
        for (int brick = 0; brick < kBricks; ++brick) {
          pair |= (masks[brick] >> (4 * across + 16 * z) & 0xF0000000FU) << kBrickEdge * brick;
        }
        rows[z * kEdge + across] = static_cast<Row>(pair);
        rows[(z + 2) * kEdge + across] = static_cast<Row>(pair >> 32);
      }
    }
  }

  Material material(const Cell& cell) const {
    const Entry brick =
        bricks_[cell.z >> kBrickLevel][cell.x >> kBrickLevel][cell.y >> kBrickLevel];
    return static_cast<Material>(voxels_.solid_material(brick, cell));
  }

  /// How many cells from `cell` on, up to `limit`, are of `wanted`.
  template <int kAlong>
  int run_of(Material wanted, Cell cell, int limit) const {
    int length = 0;
    for (; length < limit && material(cell) == wanted; ++length) ++cell[kAlong];
    return length;
  }

  template <int kAxis, int kAlong, int kAcross>
  bool merge(Layer& layer, int depth, FaceDirection direction, FaceVisitor visit) const {
    const Row* const filled = layer.filled;
    for (int row = box_.min[kAcross]; row < box_.max[kAcross]; ++row) {
      while (layer.exposed[row] != 0) {
        const int first = std::countr_zero(layer.exposed[row]);
        Cell cell;
        cell[kAxis] = depth;
        cell[kAlong] = first;
        cell[kAcross] = row;
        CellBox voxels = {cell, cell + Cell{1, 1, 1}};
        const Material own = material(cell);

        const auto like_first = [&](Row bits) { return (bits >> first & 1) != 0 ? bits : ~bits; };
        const Row alike =
            layer.exposed[row] & like_first(filled[row - 1]) & like_first(filled[row + 1]);
        const int length = run_of<kAlong>(own, cell, std::countr_one(alike >> first));
        const Row run = bits_between(first, first + length);
        const Row ends = (run << 1 | run >> 1) & ~run;

        int end = row;
        do {
          layer.exposed[end] &= ~run;
          cell[kAcross] = ++end;
        } while (end < box_.max[kAcross] && (layer.exposed[end] & run) == run &&
                 ((filled[end] ^ filled[row]) & ends) == 0 &&
                 (like_first(filled[end + 1]) & run) == run &&
                 run_of<kAlong>(own, cell, length) == length);

        const auto edge = [](int axis, bool positive, Row beyond, int bit) {
          return (~beyond >> bit & 1) * direction_bit(direction_of(axis, positive));
        };
        const std::uint32_t convex = edge(kAlong, false, filled[row], first - 1) |
                                     edge(kAlong, true, filled[row], first + length) |
                                     edge(kAcross, false, filled[row - 1], first) |
                                     edge(kAcross, true, filled[end], first);
        voxels.max[kAlong] = first + length;
        voxels.max[kAcross] = end;
        if (!visit(
                Face::of({voxels.min + origin_, voxels.max + origin_}, direction, own, convex))) {
          return false;
        }
      }
    }
    return true;
  }

  const Occupancy& voxels_;
  Cell origin_;
  CellBox box_;
  Entry bricks_[kBricks][kBricks][kBricks] = {};  // By z, x and y.
  Row along_y_[kEdge * kEdge];                    // By z and x.
  Row along_x_[kEdge * kEdge];                    // By z and y.
};

}  // namespace

bool extract_block_faces(const Occupancy& voxels, const CellBox& box, std::uint32_t directions,
                         FaceVisitor visit) {
  const Block block(voxels, box);
  return block.extract<0, 1, 2>(directions, visit) && block.extract<1, 0, 2>(directions, visit) &&
         block.extract<2, 1, 0>(directions, visit);
}

}  // namespace talus::internal
