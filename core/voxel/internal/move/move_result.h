#pragma once

#include "talus/core/voxel/bodies.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/tolerances.h"

namespace talus::internal {

/// What a move answers, for a register of bodies.
template <class L>
struct MoveLanes {
  Doubles<L> position;
  Floats<L> velocity;
  typename L::Int flags = 0;
  Ints<L> ground = {kNowhere, kNowhere, kNowhere};

  TALUS_INLINE void set(typename L::Mask where, MoveFlags flag) {
    flags = select(where, flags | static_cast<int>(flag), flags);
  }
};

}  // namespace talus::internal
