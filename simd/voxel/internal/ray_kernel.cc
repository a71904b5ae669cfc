// Rays as a wavefront. Each level of the tree is a pass of its own over all the live rays, so that
// their cache misses overlap; the last pass moves each ray on, and packs the survivors together.

#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/ray/one_ray.h"
#include "talus/core/voxel/internal/ray/ray_rule.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/query_kernels.h"

namespace talus::internal {
namespace {

using L = Lanes;
using Mask = L::Mask;
using Int = L::Int;
using Float = L::Float;

/// Long rays were a tenth slower at 512. A wave takes 100 KB of stack.
constexpr int kWaveSize = 1024;

/// How a ray came into its cell: by an axis, 0 to 2, or as one of these.
constexpr int kStartedThere = 3;
constexpr int kLeftToOneItemRule = 4;
constexpr int kNoHit = 5;

/// A value for each ray, and room for a last register to spill into.
template <class T>
struct alignas(64) Column {
  T values[kWaveSize + 16];

  TALUS_INLINE auto load(int slot) const { return L::load(values + slot); }
};

template <class T>
struct Columns {
  Column<T> axes[3];

  TALUS_INLINE auto load(int slot) const {
    return per_axis(TALUS_AXIS(axis) { return axes[axis].load(slot); });
  }
};

/// Where each of some rays is: the crossing it last made, and the cell that led to.
struct Places {
  Column<float> t;
  Column<std::int32_t> tag;  // The ray's index in the wave, times 8, plus how it came there.
  Columns<std::int32_t> cell;
  Column<std::uint32_t> entry;

  TALUS_INLINE auto entries(int slot) const { return Entries(entry.load(slot)); }
};

/// Calls `visit(items, slot)` along a wave. Whole registers get a copy of their own, with no tests
/// for a tail.
template <class Visit>
TALUS_INLINE void for_each_register(Range range, Visit&& visit) {
  std::size_t index = range.begin;
  for (; index + L::kWidth <= range.end; index += L::kWidth) {
    visit(Items<L>(index, index + L::kWidth), static_cast<int>(index - range.begin));
  }
  if (index < range.end) visit(Items<L>(index, range.end), static_cast<int>(index - range.begin));
}

/// Fetches the host's columns into cache while a wave is busy: its answers, and the next wave's
/// rays. Each is too short a run for the CPU to see coming.
class Prefetcher {
 public:
  TALUS_INLINE Prefetcher(const PathBatch& rays, const HitBatch& hits, Range wave)
      : rays_(rays), hits_(hits), left_(wave) {}

  /// One more cache line of floats, or two of doubles, from each column.
  TALUS_INLINE void fetch_some() {
    if (left_.begin >= left_.end) return;
    fetch(rays_.from, left_.begin + kWaveSize);
    fetch(rays_.motion, left_.begin + kWaveSize);
    fetch(hits_.point, left_.begin);
    fetch(hits_.normal, left_.begin);
    fetch(hits_.cell, left_.begin);
    left_.begin += 16;
  }

 private:
  template <class T>
  TALUS_INLINE static void fetch(const Columns3<T>& columns, std::size_t index) {
    if (index + 16 > columns.x.size()) return;
    for (std::size_t line = index; line < index + 16; line += 64 / sizeof(T)) {
      TALUS_PREFETCH(columns.x.data() + line, 0, 2);
      TALUS_PREFETCH(columns.y.data() + line, 0, 2);
      TALUS_PREFETCH(columns.z.data() + line, 0, 2);
    }
  }

  const PathBatch& rays_;
  const HitBatch& hits_;
  Range left_;
};

class Wave {
 public:
  TALUS_INLINE explicit Wave(const TerrainView& terrain) : terrain_(terrain) {}

  void cast(const PathBatch& rays, const HitBatch& hits, Range range) {
    for_each_register(range, [&](const Items<L>& items, int slot)
                                 TALUS_INLINE_LAMBDA { launch(rays, items, slot); });
    Prefetcher prefetcher(rays, hits, range);
    while (live_ > 0) {
      pad();
      look_up(range.begin);
      record_hits();
      advance(prefetcher);
    }
    report(rays, hits, range);
  }

 private:
  TALUS_INLINE static Int axis_of(const Crossing<L>& crossing, Int otherwise) {
    return zero_unless(!crossing.on.x,
                       select(crossing.on.y, Int(kY), select(crossing.on.z, Int(kZ), otherwise)));
  }

  TALUS_INLINE void launch(const PathBatch& rays, const Items<L>& items, int slot) {
    RayInput<L> input(terrain_.scale, items.load(rays.from), items.load(rays.motion));
    if (!all(input.near)) {
      input.from = select(input.near, input.from, {});
      input.motion = select(input.near, input.motion, {});
    }
    const auto ray = VoxelRays<L>::make(input.from, input.motion);
    const CellBox& bounds = terrain_.voxels.bounds;
    Ints<L> cell = per_axis(TALUS_AXIS(axis) { return ray.axes[axis].first_cell(); });
    Crossing<L> crossing{};
    if (!all(is_in(bounds, cell))) {
      crossing = ray.entry(bounds);
      cell = ray.cell_after(crossing);
    }
    const Mask on_boundary =
        on_any_axis(per_axis(TALUS_AXIS(axis) { return ray.axes[axis].leaves_boundary(); }));
    const Int how =
        axis_of(crossing, select(on_boundary, Int(kLeftToOneItemRule), Int(kStartedThere)));
    live_ = keep(live_, items.present() && input.near && is_in(bounds, cell), ray, crossing.t,
                 (L::index() + slot) << 3 | how, cell);

    L::store(ends_.tag.values + slot, select(input.near, Int(kNoHit), Int(kLeftToOneItemRule)));
    L::store(ends_.t.values + slot, Float(1));
    L::store(ends_.entry.values + slot, L::Bits(0));
    for_each_axis(TALUS_AXIS(axis) { L::store(ends_.cell.axes[axis].values + slot, Int(0)); });
  }

  /// Writes the `wanted` rays that have not run out from `slot` on. Returns the slot after them.
  TALUS_INLINE int keep(int slot, Mask wanted, const VoxelRays<L>& ray, Float t, Int tag,
                        const Ints<L>& cell) {
    const L::Compressor survivors(wanted && t <= 1.0F);
    survivors.store(places_.t.values + slot, t);
    survivors.store(places_.tag.values + slot, tag);
    for_each_axis(TALUS_AXIS(axis) {
      survivors.store(places_.cell.axes[axis].values + slot, cell[axis]);
      survivors.store(start_.axes[axis].values + slot, ray.axes[axis].start);
      survivors.store(gap_.axes[axis].values + slot, ray.axes[axis].gap);
      survivors.store(motion_.axes[axis].values + slot, ray.axes[axis].motion);
    });
    return slot + survivors.count();
  }

  /// Fills the last register with rays that stand still outside the world.
  TALUS_INLINE void pad() {
    L::store(places_.tag.values + live_, Int(0));
    for_each_axis(TALUS_AXIS(axis) {
      L::store(places_.cell.axes[axis].values + live_, Int(kNowhere));
      L::store(start_.axes[axis].values + live_, Int(kNowhere));
      L::store(gap_.axes[axis].values + live_, Float(1));
      L::store(motion_.axes[axis].values + live_, Float(0));
    });
  }

  /// Where each ray names its world, which has a root of its own shape. `first` is the wave's.
  [[gnu::noinline]] void look_up_own_chunks(std::size_t first) {
    L::store(places_.entry.values + live_, L::Bits(0));
    for (int slot = 0; slot < live_; ++slot) {
      const Cell cell = per_axis(TALUS_AXIS(axis) { return places_.cell.axes[axis].values[slot]; });
      const auto ray = static_cast<std::size_t>(places_.tag.values[slot] >> 3);
      places_.entry.values[slot] = terrain_.worlds->voxels_of(first + ray).chunk_entry(cell).bits();
    }
  }

  TALUS_INLINE void look_up(std::size_t first) {
    const Occupancy voxels = terrain_.voxels;
    const int live = live_;
    std::uint32_t* const entries = places_.entry.values;
    if (terrain_.worlds != nullptr) {
      look_up_own_chunks(first);
    } else {
      for (int slot = 0; slot < live; slot += L::kWidth) {
        L::store(entries + slot, voxels.chunk_entry(places_.cell.load(slot)).bits());
      }
    }
    for (int slot = 0; slot < live; slot += L::kWidth) {
      L::store(entries + slot,
               voxels.brick_entry(places_.entries(slot), places_.cell.load(slot)).bits());
    }
    int hits = 0;
    for (int slot = 0; slot < live; slot += L::kWidth) {
      const Int level = clear_level(voxels, places_.entries(slot), places_.cell.load(slot));
      L::store(level_.values + slot, level);
      const L::Compressor solid(level < 0);
      solid.store(hit_slots_.values + hits, L::index() + slot);
      hits += solid.count();
    }
    hit_count_ = hits;
  }

  TALUS_INLINE void record_hits() {
    for (int hit = 0, count = hit_count_; hit < count; ++hit) {
      const int slot = hit_slots_.values[hit];
      const int ray = places_.tag.values[slot] >> 3;
      const bool in_gap = Entry(places_.entry.values[slot]).is_gap();
      ends_.tag.values[ray] = in_gap ? kLeftToOneItemRule : places_.tag.values[slot] & 7;
      ends_.t.values[ray] = places_.t.values[slot];
      ends_.entry.values[ray] = places_.entry.values[slot];
      for_each_axis(TALUS_AXIS(axis) {
        ends_.cell.axes[axis].values[ray] = places_.cell.axes[axis].values[slot];
      });
    }
  }

  TALUS_INLINE void advance(Prefetcher& prefetcher) {
    const CellBox bounds = terrain_.voxels.bounds;
    const int count = live_;
    int live = 0;
    for (int slot = 0; slot < count; slot += L::kWidth) {
      if (slot % 16 == 0) prefetcher.fetch_some();
      const VoxelRays<L> ray = {per_axis(TALUS_AXIS(axis) {
        return VoxelRays<L>::Axis{start_.axes[axis].load(slot), gap_.axes[axis].load(slot),
                                  motion_.axes[axis].load(slot)};
      })};
      const Int level = level_.load(slot);
      const Crossing<L> crossing =
          ray.exit(places_.cell.load(slot), max(level, Int(0)), places_.entries(slot));
      const Int tag = (places_.tag.load(slot) & ~7) | axis_of(crossing, kZ);
      const Ints<L> cell = ray.cell_after(crossing);
      live = keep(live, level >= 0 && is_in(bounds, cell), ray, crossing.t, tag, cell);
    }
    live_ = live;
  }

  /// A few columns at a time: large ones tend to start at one offset in a page, and then more than
  /// eight evict each other from the cache.
  TALUS_INLINE void report(const PathBatch& rays, const HitBatch& hits, Range range) const {
    for (int axis = 0; axis < 3; ++axis) report_axis(rays, hits, range, axis);
    for_each_register(range, [&](const Items<L>& items, int slot) TALUS_INLINE_LAMBDA {
      const Int how = ends_.tag.load(slot);
      HitLanes<L> hit;
      hit.set_status(how < kStartedThere, HitStatus::kHit);
      hit.set_status(how == kStartedThere, HitStatus::kInside);
      items.store(hits.status, hit.status);
      items.store(hits.t, ends_.t.load(slot));
      if (!hits.material.empty()) {
        items.store(hits.material,
                    terrain_.voxels.solid_material(ends_.entries(slot), ends_.cell.load(slot)));
      }
      items.for_each(how == kLeftToOneItemRule, [&](const Item& item) {
        store_hits(item, hits,
                   cast_one_ray(terrain_.for_item(item.first),
                                {item.load(rays.from), item.load(rays.motion)}));
      });
    });
  }

  TALUS_INLINE void report_axis(const PathBatch& rays, const HitBatch& hits, Range range,
                                int axis) const {
    const auto column = [&](const auto& columns) TALUS_INLINE_LAMBDA {
      return axis == kX ? columns.x : axis == kY ? columns.y : columns.z;
    };
    const std::span from = column(rays.from);
    const std::span motions = column(rays.motion);
    const std::span points = column(hits.point);
    const std::span normals = column(hits.normal);
    const std::span cells = column(hits.cell);
    if (points.empty() && normals.empty() && cells.empty()) return;
    const double voxel_size = terrain_.scale.size;
    const double origin = terrain_.scale.origin[axis];
    for_each_register(range, [&](const Items<L>& items, int slot) TALUS_INLINE_LAMBDA {
      const Int how = ends_.tag.load(slot);
      const Int cell = ends_.cell.axes[axis].load(slot);
      const Float motion = items.load(motions);
      const Float normal = entry_normal(how == axis, motion);
      items.store(cells, cell);
      items.store(normals, normal);
      if (points.empty()) return;
      items.store(points, coordinate_of<L>(voxel_size, origin, items.load(from), motion,
                                           ends_.t.load(slot), cell, normal, how <= kStartedThere));
    });
  }

  const TerrainView terrain_;

  // The live rays, packed together.
  int live_ = 0;
  Columns<std::int32_t> start_;
  Columns<float> gap_;
  Columns<float> motion_;
  Places places_;
  Column<std::int32_t> level_;

  // Which of them have just met solid.
  int hit_count_ = 0;
  Column<std::int32_t> hit_slots_;

  // Where each ray of the wave ended, in the host's order.
  Places ends_;
};

void cast(const TerrainView& terrain, const PathBatch& rays, const HitBatch& hits, Range range) {
  Wave wave(terrain);
  for (std::size_t first = range.begin; first < range.end; first += kWaveSize) {
    wave.cast(rays, hits, {first, min(first + kWaveSize, range.end)});
  }
}

}  // namespace

template <>
RayKernels kernel_table<RayKernels, kIsa>() {
  return {.cast = &cast};
}

}  // namespace talus::internal
