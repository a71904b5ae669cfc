// Rays as a wavefront. Each level of the tree is a pass of its own over all the live rays, so that
// their cache misses overlap; the last pass moves each ray on, and packs the survivors together.

#include "talus/core/voxel/internal/one_item.h"
#include "talus/core/voxel/internal/ray_rule.h"
#include "talus/simd/internal/lanes.h"
#include "talus/simd/voxel/internal/batch_lanes.h"
#include "talus/simd/voxel/internal/query_kernels.h"

namespace talus::internal {
namespace {

using L = Lanes;
using Mask = L::Mask;
using Int = L::Int;
using Float = L::Float;

constexpr int kWaveSize = 512;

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
  Column<Entry> entry;
};

class Wave {
 public:
  TALUS_INLINE explicit Wave(const TerrainView& terrain) : terrain_(terrain) {}

  void cast(const PathBatch& rays, const HitBatch& hits, Range range) {
    for (std::size_t index = range.begin; index < range.end; index += L::kWidth) {
      launch(rays, {index, range.end}, static_cast<int>(index - range.begin));
    }
    while (live_ > 0) {
      pad();
      look_up();
      record_hits();
      advance();
    }
    for (std::size_t index = range.begin; index < range.end; index += L::kWidth) {
      report(rays, hits, {index, range.end}, static_cast<int>(index - range.begin));
    }
  }

 private:
  TALUS_INLINE static Int axis_of(const Crossing<L>& crossing, Int otherwise) {
    return select(crossing.on.x, Int(kX),
                  select(crossing.on.y, Int(kY), select(crossing.on.z, Int(kZ), otherwise)));
  }

  TALUS_INLINE void launch(const PathBatch& rays, const Items<L>& items, int slot) {
    RayInput<L> input(terrain_.scale, items.load(rays.from), items.load(rays.motion));
    if (!all(input.near)) {
      input.from = select(input.near, input.from, {});
      input.motion = select(input.near, input.motion, {});
    }
    const auto ray = RayLanes<L>::make(input.from, input.motion);
    const CellBox& bounds = terrain_.voxels.bounds;
    Ints<L> cell = per_axis(TALUS_AXIS(axis) { return ray.start[axis] ^ ray.mirror(axis); });
    Crossing<L> crossing{};
    if (!all(is_in(bounds, cell))) {
      crossing = ray.entry(bounds);
      cell = ray.cell_after(crossing);
    }
    const Mask on_boundary =
        on_any_axis(per_axis(TALUS_AXIS(axis) { return ray.leaves_boundary(axis); }));
    const Int how =
        axis_of(crossing, select(on_boundary, Int(kLeftToOneItemRule), Int(kStartedThere)));
    keep(items.present() && input.near, ray, crossing.t, (L::index() + slot) << 3 | how, cell);

    L::store(ends_.tag.values + slot, select(input.near, Int(kNoHit), Int(kLeftToOneItemRule)));
    L::store(ends_.t.values + slot, Float(1));
    L::store(ends_.entry.values + slot, L::Bits(0));
    for_each_axis(TALUS_AXIS(axis) { L::store(ends_.cell.axes[axis].values + slot, Int(0)); });
  }

  /// Appends those of the `wanted` rays that have not run out to the live ones.
  TALUS_INLINE void keep(Mask wanted, const RayLanes<L>& ray, Float t, Int tag,
                         const Ints<L>& cell) {
    const L::Compressor survivors(wanted && t <= 1.0F && is_in(terrain_.voxels.bounds, cell));
    const int slot = live_;
    live_ += survivors.count();
    survivors.store(places_.t.values + slot, t);
    survivors.store(places_.tag.values + slot, tag);
    for_each_axis(TALUS_AXIS(axis) {
      survivors.store(places_.cell.axes[axis].values + slot, cell[axis]);
      survivors.store(start_.axes[axis].values + slot, ray.start[axis]);
      survivors.store(gap_.axes[axis].values + slot, ray.gap[axis]);
      survivors.store(motion_.axes[axis].values + slot, ray.motion[axis]);
    });
  }

  /// Fills the last register with rays that stand still outside the world.
  TALUS_INLINE void pad() {
    L::store(places_.tag.values + live_, Int(0));
    for_each_axis(TALUS_AXIS(axis) {
      L::store(places_.cell.axes[axis].values + live_, Int(1 << 20));
      L::store(start_.axes[axis].values + live_, Int(1 << 20));
      L::store(gap_.axes[axis].values + live_, Float(1));
      L::store(motion_.axes[axis].values + live_, Float(0));
    });
  }

  TALUS_INLINE void look_up() {
    const Occupancy voxels = terrain_.voxels;
    const int live = live_;
    Entry* const entries = places_.entry.values;
    for (int slot = 0; slot < live; slot += L::kWidth) {
      L::store(entries + slot, voxels.chunk_entry(places_.cell.load(slot)));
    }
    for (int slot = 0; slot < live; slot += L::kWidth) {
      L::store(entries + slot,
               voxels.brick_entry(L::load(entries + slot), places_.cell.load(slot)));
    }
    int hits = 0;
    for (int slot = 0; slot < live; slot += L::kWidth) {
      const Int level = clear_level(voxels, L::load(entries + slot), places_.cell.load(slot));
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
      ends_.tag.values[ray] = places_.tag.values[slot] & 7;
      ends_.t.values[ray] = places_.t.values[slot];
      ends_.entry.values[ray] = places_.entry.values[slot];
      for_each_axis(TALUS_AXIS(axis) {
        ends_.cell.axes[axis].values[ray] = places_.cell.axes[axis].values[slot];
      });
    }
  }

  TALUS_INLINE void advance() {
    const int count = live_;
    live_ = 0;
    for (int slot = 0; slot < count; slot += L::kWidth) {
      const RayLanes<L> ray = {start_.load(slot), gap_.load(slot), motion_.load(slot)};
      const Int level = level_.load(slot);
      const Crossing<L> crossing = ray.exit(places_.cell.load(slot), max(level, Int(0)));
      const Int tag = (places_.tag.load(slot) & ~7) | axis_of(crossing, kZ);
      keep(level >= 0, ray, crossing.t, tag, ray.cell_after(crossing));
    }
  }

  TALUS_INLINE void report(const PathBatch& rays, const HitBatch& hits, const Items<L>& items,
                           int slot) const {
    const Int how = ends_.tag.load(slot);
    HitLanes<L> hit = {.t = ends_.t.load(slot), .cell = ends_.cell.load(slot)};
    hit.set_status(how < kStartedThere, HitStatus::kHit);
    hit.set_status(how == kStartedThere, HitStatus::kInside);
    const Floats<L> motion = items.load(rays.motion);
    hit.normal = entry_normal<L>(per_axis(TALUS_AXIS(axis) { return how == axis; }), motion);
    if (!hits.point.x.empty()) {
      hit.point =
          select(hit.found(), point_of(terrain_.scale, items.load(rays.from), motion, hit), {});
    }
    if (!hits.material.empty()) {
      hit.material = terrain_.voxels.solid_material(ends_.entry.load(slot), hit.cell);
    }
    items.store(hits, hit);
    items.for_each(how == kLeftToOneItemRule, [&](const Item& item) {
      item.store(hits, cast_one_ray(terrain_, {item.load(rays.from), item.load(rays.motion)}));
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
