// What a brush is, and what it paints with.
#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/function_ref.h"
#include "talus/core/voxel/edit.h"
#include "talus/core/voxel/internal/tree/nodes.h"

namespace talus::internal {

class ChunkPainter;

/// In place of a material that differs from voxel to voxel.
constexpr int kVaried = -1;

/// How much of a cube a brush paints, and with what. Where it has one material, this is exact.
/// Otherwise it is `kPartial`.
struct Cover {
  Coverage coverage = Coverage::kPartial;
  int material = kVaried;
};

/// The shape of an edit or a load. Many threads use one at once.
class Brush {
 public:
  virtual ~Brush() = default;

  /// It changes nothing outside these cells, which are within the world.
  const CellBox& bounds() const { return bounds_; }

  /// Outside these cells it paints only air.
  const CellBox& filled() const { return filled_; }

  /// What it would do to a cube that has `entry`, if it may change only the materials of `only`.
  Cover cover(const CellBox& cube, Entry entry, const MaterialSet& only) const;

  /// Paints `cells`, which are within `bounds()` and one chunk.
  virtual void paint(ChunkPainter& chunk, const CellBox& cells) const = 0;

 protected:
  /// It paints only `material`, unless that is `kVaried`.
  Brush(const CellBox& bounds, int material)
      : bounds_(bounds), filled_(material == kAir ? CellBox{} : bounds), material_(material) {}

  int material() const { return material_; }
  void set_cells(const CellBox& bounds, const CellBox& filled) {
    bounds_ = bounds;
    filled_ = filled;
  }

 private:
  /// For the part of a cube that is within `bounds()`. One thread asks this of every chunk, so it
  /// must be quick beside painting.
  virtual Cover cover_within(const CellBox& cells) const = 0;

  CellBox bounds_;
  CellBox filled_;
  int material_;
};

/// A chunk that is painted apart from the tree, and then put back. It may be a larger cube, if a
/// brush covers that whole.
struct DetachedCube {
  Cell corner;
  int level = kChunkLevel;
  /// What the tree has there, and what it will have.
  Entry before = kGap;
  Entry entry = kGap;
  /// Around the cells that painting has changed, and those of them that may now be solid.
  CellBox changed;
  CellBox filled;
  /// What it has added to the world's bytes.
  std::int64_t growth = 0;
};

/// Paints one cube with any number of brushes. A chunk that other trees share is copied first.
class ChunkPainter {
 public:
  ChunkPainter(Nodes& nodes, DetachedCube& cube) : nodes_(nodes), cube_(cube) {}
  ChunkPainter(const ChunkPainter&) = delete;
  ChunkPainter& operator=(const ChunkPainter&) = delete;
  ~ChunkPainter();

  /// Call this before anything slow, or anything of the host's, and before the first stroke.
  void rest() { nodes_.rest(); }

  /// Makes air of a gap, which strokes leave alone.
  void fill_gap() { cube_.entry = Entry::clear(cube_.level, kAir); }

  /// Promises that there will be only one stroke, so that it needs fewer slots in stock.
  void expect_one_stroke() { one_stroke_ = true; }

  /// Returns whether it changed anything. If `removed` is not null, it appends what the stroke has
  /// removed, as of edit 0.
  bool stroke(const Brush& brush, const MaterialSet& only = MaterialSet::all(),
              std::vector<RemovedVoxels>* removed = nullptr);

  // The rest is for brushes, during a stroke.

  /// Whether the chunk was all air when the stroke began.
  bool was_air() const { return was_air_; }

  TALUS_INLINE Entry at(const Cell& corner) const {
    return bricks_[child_index(corner, kBrickLevel, kChunkBits)];
  }

  /// Gives `material` to `bits_at(corner)` of each brick that `cells` reach, within them.
  template <class BitsAt>
  TALUS_INLINE void paint(const CellBox& cells, int material, BitsAt&& bits_at) {
    paints_solid_ |= nodes_.is_solid(static_cast<Material>(material));
    for_each_cube(cells, kBrickLevel, [&](const Cell& corner) {
      if (at(corner).is_all(material)) return true;
      change_brick(corner, bits_at(corner) & brick_bits(corner, cells),
                   [&](Entry& brick, std::uint64_t bits) {
                     return nodes_.paint(brick, bits, static_cast<Material>(material));
                   });
      return true;
    });
  }

  /// Gives the voxels of `chosen` in the brick at `corner` their `materials`.
  TALUS_INLINE void replace(const Cell& corner, std::uint64_t chosen,
                            const BrickMaterials& materials) {
    paints_solid_ = true;
    change_brick(corner, chosen, [&](Entry& brick, std::uint64_t bits) {
      if (bits == kEveryVoxel) return nodes_.replace(brick, materials);
      return nodes_.replace(brick, blend(bits, materials, nodes_.materials_of(brick)));
    });
  }

 private:
  /// `change(entry, bits)` returns the voxels that it changed.
  template <class Change>
  TALUS_INLINE void change_brick(const Cell& corner, std::uint64_t bits, Change&& change) {
    if (bits == 0) return;
    Entry& brick = bricks_[child_index(corner, kBrickLevel, kChunkBits)];
    const Entry before = brick;
    bits = only_ == nullptr ? change(brick, bits) : change_with_care(brick, bits, change);
    if (bits == 0) return;
    unsettled_ |= changed_kind(before, brick);
    only_cleared_ &= brick.is_clear() || !before.is_clear();
    if (changed_.contains(corner) && changed_.contains(corner + Cell{3, 3, 3})) return;
    changed_ = join(changed_, bounds_of_bits(corner, bits));
  }

  /// The same, for a stroke that chooses or counts what it removes.
  std::uint64_t change_with_care(Entry& brick, std::uint64_t bits,
                                 FunctionRef<std::uint64_t(Entry&, std::uint64_t)> change);
  void count(int material, std::uint64_t voxels);

  void fill(Material material);
  /// Makes the cube a chunk that may be written, with room for a stroke over `cells`.
  void open(const CellBox& cells);

  Nodes& nodes_;
  DetachedCube& cube_;
  bool one_stroke_ = false;
  /// Null until the chunk is open.
  Entry* bricks_ = nullptr;
  /// Whether `cube_.before` is shared, and has been copied.
  bool copied_ = false;
  bool unsettled_ = false;
  /// Every brick that was in a clear box is still clear.
  bool only_cleared_ = true;

  // Of the present stroke. `only_` is null unless it chooses or counts.
  const MaterialSet* only_ = nullptr;
  std::vector<RemovedVoxels>* removed_ = nullptr;
  std::size_t first_removed_ = 0;
  bool was_air_ = false;
  bool paints_solid_ = false;
  CellBox changed_;
};

}  // namespace talus::internal
