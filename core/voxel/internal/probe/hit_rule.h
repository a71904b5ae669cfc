// Describing a hit, for rays and shapes alike.
#pragma once

#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/axis_lanes.h"
#include "talus/core/voxel/internal/tree/terrain_view.h"

namespace talus::internal {

/// The columns of a `HitBatch` for a register of items.
template <class L>
struct HitLanes {
  typename L::Int status = static_cast<int>(HitStatus::kMiss);
  typename L::Float t = 1.0F;
  Doubles<L> point;
  Floats<L> normal;
  Ints<L> cell;
  typename L::Int material = 0;

  TALUS_INLINE typename L::Mask has_status(HitStatus wanted) const {
    return status == static_cast<int>(wanted);
  }

  TALUS_INLINE typename L::Mask found() const {
    return has_status(HitStatus::kHit) || has_status(HitStatus::kInside);
  }

  TALUS_INLINE void set_status(typename L::Mask where, HitStatus value) {
    status = select(where, typename L::Int(static_cast<int>(value)), status);
  }

  /// Takes the cell and normal of a shape's hit from upright axes to the host's.
  TALUS_INLINE void to_host(UpAxis up) {
    normal = upright(up, normal);
    cell = upright(up, cell);
  }
};

using PlainHit = HitLanes<PlainLanes>;

inline PlainHit stopped_by_gap(const TerrainView& terrain, const CellBox& wanted) {
  terrain.want(wanted);
  return {.status = static_cast<int>(HitStatus::kNotLoaded)};
}

inline std::optional<Hit> to_public(const PlainHit& hit) {
  if (!hit.found()) return std::nullopt;
  return Hit{hit.t,    hit.has_status(HitStatus::kInside), hit.point, hit.normal,
             hit.cell, static_cast<Material>(hit.material)};
}

/// Fills one item of each column that is not empty.
TALUS_INLINE void store_hit(const HitBatch& hits, std::size_t item, const PlainHit& hit) {
  if (!hits.status.empty()) hits.status[item] = static_cast<HitStatus>(hit.status);
  if (!hits.t.empty()) hits.t[item] = hit.t;
  if (!hits.point.empty()) hits.point.set(item, hit.point);
  if (!hits.normal.empty()) hits.normal.set(item, hit.normal);
  if (!hits.cell.empty()) hits.cell.set(item, hit.cell);
  if (!hits.material.empty()) hits.material[item] = static_cast<Material>(hit.material);
}

/// The normal of the face that a path entered `on` an axis; zero if on none.
template <class Mask, class Float>
TALUS_INLINE Float entry_normal(Mask on, Float motion) {
  return zero_unless(on, select(motion < 0.0F, Float(1), Float(-1)));
}

template <class L>
TALUS_INLINE Floats<L> entry_normal(const Masks<L>& on, const Floats<L>& motion) {
  return per_axis(TALUS_AXIS(axis) { return entry_normal(on[axis], motion[axis]); });
}

template <class L>
TALUS_INLINE Doubles<L> point_along(const Doubles<L>& from, const Floats<L>& motion,
                                    typename L::Float t) {
  return per_axis(TALUS_AXIS(axis) { return from[axis] + to_double(motion[axis]) * to_double(t); });
}

/// The coordinate between two boundaries of cells that is nearest to `along`, in world units.
template <class Double, class Int>
TALUS_INLINE Double nearest_between(double voxel_size, const Double& origin, const Double& along,
                                    Int low, Int high) {
  return min(to_double(high) * voxel_size + origin,
             max(to_double(low) * voxel_size + origin, along));
}

/// One coordinate of `point_of`.
template <class L>
TALUS_INLINE typename L::Double coordinate_of(double voxel_size, double origin,
                                              const typename L::Double& from,
                                              typename L::Float motion, typename L::Float t,
                                              typename L::Int cell, typename L::Float normal,
                                              typename L::Mask found) {
  using Int = typename L::Int;
  using Double = typename L::Double;
  const Int low = cell + zero_unless(normal > 0.0F, Int(1));
  const Int high = cell + zero_unless(found && normal >= 0.0F, Int(1));
  return nearest_between(voxel_size, select(found, Double(origin), Double(0)),
                         from + to_double(motion) * to_double(t), low, high);
}

/// The point of a hit's cell that is nearest to the path at that moment, on the faces that its
/// normal points out of; zero if there is no hit. All in world units.
template <class L>
TALUS_INLINE Doubles<L> point_of(const VoxelScale& scale, const Doubles<L>& from,
                                 const Floats<L>& motion, const HitLanes<L>& hit) {
  return per_axis(TALUS_AXIS(axis) {
    return coordinate_of<L>(scale.size, scale.origin[axis], from[axis], motion[axis], hit.t,
                            hit.cell[axis], hit.normal[axis], hit.found());
  });
}

}  // namespace talus::internal
