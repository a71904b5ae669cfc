#pragma once

#include <limits>

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/tolerances.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"

namespace talus::internal {

/// Of the walls that a body has met, the one that most opposed its motion.
template <class L>
struct Wall {
  Ints<L> cell;
  Floats<L> normal;
  typename L::Float opposition = -std::numeric_limits<float>::infinity();

  TALUS_INLINE void offer(const Ints<L>& at, const Floats<L>& facing, const Floats<L>& motion,
                          typename L::Mask met) {
    const auto against = -(facing.x * motion.x + facing.z * motion.z);
    met = met && against > opposition;
    *this = {select(met, at, cell), select(met, facing, normal), select(met, against, opposition)};
  }
};

/// What a move answers, for a register of bodies.
template <class L>
struct MoveLanes {
  Doubles<L> position;
  Floats<L> velocity;
  typename L::Int flags = 0;
  Ints<L> ground = {kNowhere, kNowhere, kNowhere};
  Floats<L> ground_normal = {0.0F, 1.0F, 0.0F};
  Wall<L> wall;

  TALUS_INLINE typename L::Mask has(MoveFlags flag) const {
    return (flags & static_cast<int>(flag)) != 0;
  }

  TALUS_INLINE void set(typename L::Mask where, MoveFlags flag) {
    flags = select(where, flags | static_cast<int>(flag), flags);
  }

  /// From voxels in upright axes to world units in the host's.
  TALUS_INLINE void to_host(const VoxelScale& scale) {
    if (const UpAxis up = scale.up; up != UpAxis::kY) [[unlikely]] {
      position = upright(up, position);
      velocity = upright(up, velocity);
      ground = upright(up, ground);
      ground_normal = upright(up, ground_normal);
      wall.cell = upright(up, wall.cell);
      wall.normal = upright(up, wall.normal);
    }
    position = scale.position_in_world(position);
  }

  /// As the host is told them.
  TALUS_INLINE Ints<L> ground_cell() const { return select(has(MoveFlags::kGrounded), ground, {}); }
  TALUS_INLINE Floats<L> ground_slope() const {
    return select(has(MoveFlags::kGrounded), ground_normal, {});
  }
};

using PlainMove = MoveLanes<PlainLanes>;

/// A move that is not made.
TALUS_INLINE PlainMove refused(const Point& from, MoveFlags why) {
  return {.position = from, .flags = static_cast<int>(why)};
}

}  // namespace talus::internal
