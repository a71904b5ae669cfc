// The beams of a sheet in flight, and how they meet boxes of cells.
//
// Beams that share their start need no gather: a box is the same distances for all, and each beam's
// time at a plane is one multiply. Those are the very times of ray_rule.h, so a beam's first box is
// met at the `t` of its ray. Times are compared by their bits, which are in order but for negative
// ones, and those are all behind the sensor.
#pragma once

#include <cstdint>

#include "talus/core/voxel/internal/ray/ray_rule.h"
#include "talus/simd/internal/across_lanes.h"
#include "talus/simd/voxel/internal/scan_kernels.h"

namespace talus::internal {

/// A bit for each bundle of a sheet.
using BundleSet = std::uint64_t;

/// How far a box's sides are from the sensor, in voxels up each axis.
struct Sides {
  AxisFloats low;
  AxisFloats high;
};

template <class L>
class Bundles {
  using Int = typename L::Int;
  using Float = typename L::Float;

 public:
  /// The bits of the first time after a ray's end.
  static constexpr std::int32_t kNever = 0x3F800001;

  TALUS_INLINE Bundles(const ScanJob& job, const Sheet& sheet)
      : count_(static_cast<int>(sheet.direction.x.size()) / kBundleBeams) {
    const VoxelScale scale = job.terrain.scale;
    const Sensor sensor = job.sensor;
    const AxisDoubles from = side_by_side(scale.position_in_voxels(sensor.position()));
    up_ = Axis::make(from, AxisFloats{} + 1);
    down_ = Axis::make(from, AxisFloats{} - 1);
    const Vector3<const float*> directions = {sheet.direction.x.data(), sheet.direction.y.data(),
                                              sheet.direction.z.data()};
    for (int bundle = 0; bundle < count_; ++bundle) launch(sensor, scale, directions, bundle);
    for (int bundle = count_; bundle % L::kWidth != 0; ++bundle) {
      farthest_[bundle] = 0;
      for_each_axis(TALUS_AXIS(axis) {
        up_soonest_[axis][bundle] = up_soonest_[axis][0];
        up_latest_[axis][bundle] = up_latest_[axis][0];
      });
    }
    for_each_axis(TALUS_AXIS(axis) { make_frusta(axis); });
  }

  TALUS_INLINE BundleSet all() const { return ~BundleSet{0} >> (64 - count_); }
  TALUS_INLINE AxisInts home() const { return up_.start; }

  /// Holds every cell that a beam reaches.
  TALUS_INLINE const CellBox& reach() const { return reach_; }

  /// By slot, the bits of each beam's `t` so far, or `kNever`.
  TALUS_INLINE const std::int32_t* times() const { return times_; }

  TALUS_INLINE Sides sides_of(AxisInts low, AxisInts high) const {
    return {distance_to(low), distance_to(high)};
  }

  /// Those of `bundles` whose frusta reach a box before their last beam has ended.
  TALUS_INLINE BundleSet cull(const Sides& box, BundleSet bundles) const {
    // A beam that starts on a side has not left by it, unless it moves that way.
    const AxisFloats to_high = max(abs(box.high), AxisFloats{} + 0x1p-30F);
    const AxisFloats to_low = max(abs(box.low), AxisFloats{} + 0x1p-30F);
    const AxisFloats to_near = max(box.low, -box.high);
    const Vector3<const float*> soonest = per_axis(TALUS_AXIS(axis) {
      return static_cast<const float*>(box.low[axis] > 0 ? up_soonest_[axis] : down_soonest_[axis]);
    });
    BundleSet reached = 0;
    for (BundleSet left = bundles; left != 0;) {
      const int first = first_set(left) & -L::kWidth;
      left &= ~(((BundleSet{1} << L::kWidth) - 1) << first);
      const Int enter = largest(per_axis(
          TALUS_AXIS(axis) { return float_bits(L::load(soonest[axis] + first) * to_near[axis]); }));
      const Int leave = smallest(per_axis(TALUS_AXIS(axis) {
        return min(float_bits(L::load(up_latest_[axis] + first) * to_high[axis]),
                   float_bits(L::load(down_latest_[axis] + first) * to_low[axis]));
      }));
      reached |= BundleSet{lane_bits(enter <= min(leave, L::load(farthest_ + first)))} << first;
    }
    return reached & bundles;
  }

  /// Those of `bundles` in which some beam does.
  TALUS_INLINE BundleSet sift(const Sides& box, BundleSet bundles) const {
    const Planes planes(box);
    for (BundleSet left = bundles; left != 0; left &= left - 1) {
      const int bundle = first_set(left);
      typename L::Mask missed = true;
      for_each_register(bundle, [&](int slot) TALUS_INLINE_LAMBDA {
        const auto [enter, leave] = passage(planes, slot);
        missed =
            missed && max(largest(enter), Int(0)) > min(smallest(leave), L::load(times_ + slot));
      });
      bundles ^= BundleSet{!any(!missed)} << bundle;
    }
    return bundles;
  }

  /// Ends each beam of `bundles` that meets a box of targets sooner than it has met any.
  TALUS_INLINE void meet(const Sides& box, BundleSet bundles) {
    const Planes planes(box);
    for (; bundles != 0; bundles &= bundles - 1) {
      const int bundle = first_set(bundles);
      Int farthest = 0;
      for_each_register(bundle, [&](int slot) TALUS_INLINE_LAMBDA {
        const auto [enter, leave] = passage(planes, slot);
        // Each entry must come before each exit, and in a tie the axes have their order.
        const Int later = max(enter[kSecondAxis], enter[kLastAxis]);
        const auto in_time = later < leave[kFirstAxis] && enter[kLastAxis] < leave[kSecondAxis];
        const auto too_late = enter[kFirstAxis] > min(leave[kSecondAxis], leave[kLastAxis]) ||
                              enter[kSecondAxis] > leave[kLastAxis];
        // As unsigned numbers, a miss and a time behind the sensor are after all others.
        const Int t = max(enter[kFirstAxis], later) | zero_unless(too_late || !in_time, Int(-1));
        const Int soonest = to_int(min(to_bits(L::load(times_ + slot)), to_bits(t)));
        L::store(times_ + slot, soonest);
        farthest = max(farthest, soonest);
      });
      farthest_[bundle] = greatest_lane(farthest);
    }
  }

 private:
  using Axis = RayAxis<AxisInts, AxisFloats>;

  /// Stands in for no motion, so that no time is NaN. Any crossing at this speed is past the end.
  static constexpr float kSlowest = 0x1p-100F;

  struct Planes {
    Floats<L> low;
    Floats<L> high;

    TALUS_INLINE explicit Planes(const Sides& box)
        : low{box.low[kX], box.low[kY], box.low[kZ]},
          high{box.high[kX], box.high[kY], box.high[kZ]} {}
  };

  /// When beams are between each pair of a box's sides.
  struct Passage {
    Ints<L> enter;
    Ints<L> leave;
  };

  template <class Visit>
  TALUS_INLINE static void for_each_register(int bundle, Visit&& visit) {
#pragma GCC unroll 4
    for (int lane = 0; lane < kBundleBeams; lane += L::kWidth) visit(bundle * kBundleBeams + lane);
  }

  /// A plane through the sensor is at negative zero, so a level beam is in the cells above it.
  TALUS_INLINE AxisFloats distance_to(AxisInts plane) const {
    return plane > up_.start ? to_float(plane - up_.start - 1) + up_.gap
                             : -(to_float(~down_.start - plane) + down_.gap);
  }

  TALUS_INLINE Passage passage(const Planes& box, int slot) const {
    Passage times;
    for_each_axis(TALUS_AXIS(axis) {
      const Float inverse = L::load(inverses_[axis] + slot);
      const Int at_low = float_bits(box.low[axis] * inverse);
      const Int at_high = float_bits(box.high[axis] * inverse);
      times.enter[axis] = min(at_low, at_high);
      times.leave[axis] = max(at_low, at_high);
    });
    return times;
  }

  /// Leaves the bundle's greatest and least motions in `up_soonest_` and `up_latest_`.
  TALUS_INLINE void launch(const Sensor& sensor, const VoxelScale& scale,
                           const Vector3<const float*>& directions, int bundle) {
    Floats<L> least = {kMaxRayMotion, kMaxRayMotion, kMaxRayMotion};
    Floats<L> greatest = -least;
    for_each_register(bundle, [&](int slot) TALUS_INLINE_LAMBDA {
      const Floats<L> motions =
          sensor.motion(per_axis(TALUS_AXIS(axis) { return L::load(directions[axis] + slot); }));
      for_each_axis(TALUS_AXIS(axis) {
        const Float motion = scale.length_in_voxels(motions[axis]) + 0.0F;
        least[axis] = min(least[axis], motion);
        greatest[axis] = max(greatest[axis], motion);
        L::store(inverses_[axis] + slot,
                 min(max(1.0F / motion, Float(-1 / kSlowest)), Float(1 / kSlowest)));
      });
      L::store(times_ + slot, Int(kNever));
    });
    farthest_[bundle] = kNever;
    for_each_axis(TALUS_AXIS(axis) {
      up_soonest_[axis][bundle] = greatest_lane(greatest[axis]);
      up_latest_[axis][bundle] = least_lane(least[axis]);
    });
  }

  TALUS_INLINE void make_frusta(int axis) {
    Float down = 0.0F;
    Float up = 0.0F;
    for (int first = 0; first < count_; first += L::kWidth) {
      const Float greatest = L::load(up_soonest_[axis] + first);
      const Float least = L::load(up_latest_[axis] + first);
      up = max(up, greatest);
      down = max(down, -least);
      L::store(up_soonest_[axis] + first, 1.0F / max(greatest, Float(kSlowest)));
      L::store(up_latest_[axis] + first, 1.0F / max(least, Float(kSlowest)));
      L::store(down_soonest_[axis] + first, 1.0F / max(-least, Float(kSlowest)));
      L::store(down_latest_[axis] + first, 1.0F / max(-greatest, Float(kSlowest)));
    }
    constexpr float kAcrossAnyWorld = 1e6F;
    reach_.min[axis] = up_.start[axis] - 2 - to_int(min(greatest_lane(down), kAcrossAnyWorld));
    reach_.max[axis] = up_.start[axis] + 3 + to_int(min(greatest_lane(up), kAcrossAnyWorld));
  }

  // By slot. The padding keeps a beam's values out of one another's cache sets.
  alignas(64) float inverses_[3][kSheetBeams + 80];
  alignas(64) std::int32_t times_[kSheetBeams];

  // By bundle: the least and the most time that any of its beams takes for a voxel, each way.
  alignas(64) float up_soonest_[3][kSheetBundles];
  alignas(64) float up_latest_[3][kSheetBundles];
  alignas(64) float down_soonest_[3][kSheetBundles];
  alignas(64) float down_latest_[3][kSheetBundles];
  alignas(64) std::int32_t farthest_[kSheetBundles];

  int count_;
  /// A ray from the sensor up every axis, and one down.
  Axis up_;
  Axis down_;
  CellBox reach_;
};

}  // namespace talus::internal
