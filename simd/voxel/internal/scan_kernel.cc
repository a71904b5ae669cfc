// Scans, a sheet at a time. The octree is walked once from front to back, and each cube is offered
// to the bundles that reached its parent. There is no structure to rebuild after an edit.

#include "talus/core/voxel/internal/ray/one_ray.h"
#include "talus/core/voxel/internal/world/scans.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/bundles.h"

namespace talus::internal {
namespace {

using L = Lanes;
using Int = L::Int;
using Float = L::Float;

/// Below this many bundles, it pays to ask their beams about a cube as well as their frusta.
constexpr int kFewBundles = 6;

/// The corner of each eighth of a cube of edge 2. As in a brick, y runs fastest.
constexpr AxisInts kEighths[] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0},
                                 {0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}};

class SheetWalk {
 public:
  TALUS_INLINE SheetWalk(const ScanJob& job, ChunkBoxCache& cache, Bundles<L>& bundles)
      : targets_(job.targets), voxels_(job.terrain.voxels), cache_(cache), bundles_(bundles) {}

  /// Returns false if a beam reaches a gap.
  TALUS_INLINE bool run() {
    const CellBox bounds = targets_.bounds();
    low_ = greater(side_by_side(bundles_.reach().min), side_by_side(bounds.min));
    high_ = lesser(side_by_side(bundles_.reach().max), side_by_side(bounds.max));
    if (negative_axes(low_ < high_) != 7) return true;
    int level = kChunkLevel;
    while (negative_axes(((high_ - 1) >> level) - (low_ >> level) > 1) != 0) ++level;
    walk_cubes(low_ >> level << level, level, bundles_.all());
    return !met_gap_;
  }

 private:
  TALUS_INLINE static AxisInts lesser(AxisInts a, AxisInts b) { return a < b ? a : b; }
  TALUS_INLINE static AxisInts greater(AxisInts a, AxisInts b) { return a > b ? a : b; }

  /// Of the eight cubes of `level` from `corner`, the one nearest the sensor. Counting up, and
  /// flipping these bits, goes from front to back.
  TALUS_INLINE int nearest_of(AxisInts corner, int level) const {
    const int past = negative_axes(bundles_.home() >= corner + (1 << level));
    return (past & 4) | (past << 1 & 2) | (past >> 1 & 1);
  }

  /// Calls `visit(eighth)` for each bit of `eighths`, from front to back.
  template <class Visit>
  TALUS_INLINE static void in_order(unsigned eighths, int nearest, Visit&& visit) {
    const auto flip = [&](int bit, unsigned lower) TALUS_INLINE_LAMBDA {
      const int shift = nearest & bit;
      eighths = (eighths & lower) << shift | (eighths & ~lower) >> shift;
    };
    flip(1, 0x55);
    flip(2, 0x33);
    flip(4, 0x0F);
    for (; eighths != 0; eighths &= eighths - 1) visit(first_set(eighths) ^ nearest);
  }

  TALUS_INLINE static bool are_few(BundleSet bundles) {
    for (int count = 1; count < kFewBundles; ++count) bundles &= bundles - 1;
    return bundles == 0;
  }

  TALUS_INLINE BundleSet reaching(AxisInts low, AxisInts high, BundleSet bundles) const {
    const Sides sides = bundles_.sides_of(low, high);
    bundles = bundles_.cull(sides, bundles);
    return bundles != 0 && are_few(bundles) ? bundles_.sift(sides, bundles) : bundles;
  }

  TALUS_INLINE void meet(AxisInts low, AxisInts high, BundleSet bundles) {
    const Sides sides = bundles_.sides_of(low, high);
    bundles = bundles_.cull(sides, bundles);
    if (bundles != 0) bundles_.meet(sides, bundles);
  }

  /// Eight cubes, of a chunk or more each.
  void walk_cubes(AxisInts corner, int level, BundleSet bundles) {
    const AxisInts middle = corner + (1 << level);
    const int lower = negative_axes(low_ < middle);
    const int upper = negative_axes(high_ > middle);
    const auto halves = [&](int axis, unsigned low_half) TALUS_INLINE_LAMBDA {
      return (lower >> axis & 1) * low_half | (upper >> axis & 1) * (low_half ^ 0xFF);
    };
    const unsigned eighths = halves(kY, 0x55) & halves(kX, 0x33) & halves(kZ, 0x0F);
    in_order(eighths, nearest_of(corner, level), [&](int eighth) TALUS_INLINE_LAMBDA {
      const AxisInts cube = corner + (kEighths[eighth] << level);
      const AxisInts low = greater(cube, low_);
      const AxisInts high = lesser(cube + (1 << level), high_);
      const Entry entry = voxels_.chunk_entry(apart(low));
      if (level == kChunkLevel) {
        if (!entry.is_clear() || !targets_.are_all_solid()) walk_chunk(cube, entry, bundles);
        return;
      }
      if (targets_.are_all_solid() && entry.is_clear() &&
          negative_axes(side_by_side(clear_box(entry, apart(low)).max) >= high) == 7) {
        return;
      }
      const BundleSet reached = bundles_.cull(bundles_.sides_of(low, high), bundles);
      if (reached != 0) walk_cubes(cube, level - 1, reached);
    });
  }

  void walk_chunk(AxisInts corner, Entry chunk, BundleSet bundles) {
    const AxisInts low = greater(corner, low_);
    const AxisInts high = lesser(corner + (1 << kChunkLevel), high_);
    const Sides sides = bundles_.sides_of(low, high);
    bundles = bundles_.cull(sides, bundles);
    if (bundles == 0) return;
    if (!chunk.is_node()) {
      if (chunk.is_gap()) met_gap_ = met_gap_ || bundles_.sift(sides, bundles) != 0;
      if (targets_.mask(chunk) != 0) bundles_.meet(sides, bundles);
      return;
    }
    const ChunkBoxes& boxes = cache_.of(targets_, chunk);
    if (boxes.count == ChunkBoxes::kTooMany) return walk_blocks(corner, chunk, bundles);
    for (int index = 0; index < boxes.count; ++index) {
      const auto& [first, end] = boxes.boxes[index];
      meet(corner + AxisInts{first[0], first[1], first[2], first[3]},
           corner + AxisInts{end[0], end[1], end[2], end[3]}, bundles);
    }
  }

  /// A block is an eighth of a chunk. Its bricks are laid out as a brick's voxels are.
  TALUS_INLINE static std::uint64_t bricks_of_block(const std::uint64_t* summary, int eighth) {
    std::uint64_t bricks = 0;
#pragma GCC unroll 4
    for (int z = 0; z < 4; ++z) {
      std::uint64_t slice =
          summary[(eighth & 4) + z] >> (16 * (eighth & 2) + 4 * (eighth & 1)) & 0x0F0F0F0FU;
      slice = (slice | slice >> 4) & 0x00FF00FFU;
      bricks |= ((slice | slice >> 8) & 0xFFFFU) << 16 * z;
    }
    return bricks;
  }

  /// Where an eighth of a block starts among its bits, and the bits of the first.
  TALUS_INLINE static int start_of(int eighth) { return 2 * voxel_index(apart(kEighths[eighth])); }
  static constexpr std::uint64_t kFirstEighth = 0x00330033U;

  void walk_blocks(AxisInts corner, Entry chunk, BundleSet bundles) {
    const Entry* const entries = voxels_.children(chunk);
    const std::uint64_t* const summary = targets_.bricks_of(chunk);
    in_order(0xFF, nearest_of(corner, kChunkLevel - 1), [&](int eighth) TALUS_INLINE_LAMBDA {
      const std::uint64_t bricks = bricks_of_block(summary, eighth);
      if (bricks == 0) return;
      const AxisInts block = corner + kEighths[eighth] * 16;
      const CellBox used = bounds_of_bits({}, bricks);
      const BundleSet reached =
          reaching(block + side_by_side(used.min) * 4, block + side_by_side(used.max) * 4, bundles);
      if (reached != 0) walk_block(block, entries, bricks, reached);
    });
  }

  void walk_block(AxisInts corner, const Entry* entries, std::uint64_t bricks, BundleSet bundles) {
    unsigned eighths = 0;
#pragma GCC unroll 8
    for (int eighth = 0; eighth < 8; ++eighth) {
      eighths |= unsigned{(bricks >> start_of(eighth) & kFirstEighth) != 0} << eighth;
    }
    in_order(eighths, nearest_of(corner, kBrickLevel + 1), [&](int eighth) TALUS_INLINE_LAMBDA {
      const AxisInts cube = corner + kEighths[eighth] * 8;
      const std::uint64_t bits = bricks >> start_of(eighth) & kFirstEighth;
      const CellBox used = bounds_of_bits({}, bits);
      const BundleSet reached =
          reaching(cube + side_by_side(used.min) * 4, cube + side_by_side(used.max) * 4, bundles);
      if (reached == 0) return;
      const std::uint64_t pairs = (bits | bits >> 2) & 0x000F000FU;
      const auto present = static_cast<unsigned>(pairs | pairs >> 12) & 0xFF;
      in_order(present, nearest_of(cube, kBrickLevel), [&](int index) TALUS_INLINE_LAMBDA {
        const AxisInts brick = cube + kEighths[index] * 4;
        const Entry entry = entries[child_index(apart(brick), kBrickLevel, kChunkBits)];
        meet_brick(brick, targets_.mask(entry), reached);
      });
    });
  }

  TALUS_INLINE void meet_brick(AxisInts corner, std::uint64_t bits, BundleSet bundles) {
    if (bits == 0) return;
    if (bits != ~std::uint64_t{0}) {
      const CellBox used = bounds_of_bits({}, bits);
      bundles = reaching(corner + side_by_side(used.min), corner + side_by_side(used.max), bundles);
      if (bundles == 0) return;
    }
    for_each_box_of(bits, [&](const CellBox& box) TALUS_INLINE_LAMBDA {
      meet(corner + side_by_side(box.min), corner + side_by_side(box.max), bundles);
      return true;
    });
  }

  const Targets targets_;
  const Occupancy& voxels_;
  ChunkBoxCache& cache_;
  Bundles<L>& bundles_;
  /// Around the targets that a beam may reach.
  AxisInts low_ = {};
  AxisInts high_ = {};
  bool met_gap_ = false;
};

void report_ranges(const ScanJob& job, const Sheet& sheet, const std::int32_t* times) {
  alignas(64) float ranges[kSheetBeams];
  const float range = job.beams.range;
  for (std::size_t slot = 0, count = sheet.direction.x.size(); slot < count; slot += L::kWidth) {
    const Float t = float_from_bits(L::load(times + slot));
    L::store(ranges + slot, select(t <= 1.0F, t * range, Float(__builtin_inff())));
  }
  const std::int32_t* slot = sheet.slots.data();
  float* const results = job.results.range.data() + job.first;
  for (const Range run : sheet.runs) {
#pragma GCC unroll 4
    for (std::size_t beam = run.begin; beam < run.end; ++beam) results[beam] = ranges[*slot++];
  }
}

/// A beam's `t` tells which crossing it ended at, and that tells the rest.
TALUS_INLINE void describe(const ScanJob& job, const HitBatch& hits, const Items<L>& beams,
                           Float time) {
  const Items<L> items(job.first + beams.first, job.first + beams.first + beams.count);
  const VoxelScale& scale = job.terrain.scale;
  const Columns3<const float> directions = job.beams.direction;
  const Floats<L> motion = job.sensor.motion(beams.load(directions));
  const Point& start = job.sensor.position();
  const Point from = scale.position_in_voxels(start);
  const auto ray = VoxelRays<L>::make({from.x, from.y, from.z}, per_axis(TALUS_AXIS(axis) {
                                        return scale.length_in_voxels(motion[axis]);
                                      }));
  const L::Mask found = time <= 1.0F;
  HitLanes<L> hit;
  hit.set_status(found, HitStatus::kHit);
  hit.t = zero_unless(found, time);
  Masks<L> on;
  for_each_axis(TALUS_AXIS(axis) {
    const Int cell = ray.axes[axis].cell_at(hit.t, -1);
    on[axis] = found && cell != ray.axes[axis].cell_at(hit.t, 0);
    hit.cell[axis] = zero_unless(found, cell);
  });
  hit.normal = entry_normal<L>(on, motion);
  if (!hits.point.x.empty())
    hit.point = point_of<L>(scale, {start.x, start.y, start.z}, motion, hit);
  if (!hits.material.empty()) {
    hit.material = zero_unless(found, job.terrain.voxels.solid_material(hit.cell));
  }
  store_hits(items, hits, hit);
  items.for_each((on.x && on.y) || (on.z && (on.x || on.y)), [&](const Item& item) {
    const Path path = {start, job.sensor.motion(directions[item.first - job.first])};
    store_hits(item, hits, cast_one_ray(job.terrain, job.targets, path));
  });
}

void report_hits(const ScanJob& job, const Sheet& sheet, const std::int32_t* times) {
  const HitBatch hits = hits_of(job.results);
  if (hits.status.empty() && hits.point.x.empty() && hits.normal.x.empty() && hits.cell.x.empty() &&
      hits.material.empty()) {
    return;
  }
  const std::int32_t* slots = sheet.slots.data();
  for (const Range run : sheet.runs) {
    for (std::size_t beam = run.begin; beam < run.end; beam += L::kWidth) {
      // A last register overlaps the one before, since part of one is slow to store.
      const bool overlaps = beam + L::kWidth > run.end && beam > run.begin;
      const Items<L> beams(overlaps ? run.end - L::kWidth : beam, run.end);
      const Int slot = L::load(slots + (beams.first - run.begin), beams.count);
      describe(job, hits, beams, float_from_bits(gather(times, slot)));
    }
    slots += run.end - run.begin;
  }
}

bool cast(const ScanJob& job, const Sheet& sheet, ChunkBoxCache& cache) {
  Bundles<L> bundles(job, sheet);
  if (!SheetWalk(job, cache, bundles).run()) return false;
  report_ranges(job, sheet, bundles.times());
  report_hits(job, sheet, bundles.times());
  return true;
}

}  // namespace

template <>
ScanKernels kernel_table<ScanKernels, kIsa>() {
  return {.cast = &cast};
}

}  // namespace talus::internal
