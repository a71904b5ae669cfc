// The slope of the surface at one pixel.
#pragma once

#include "talus/core/tile/internal/angles.h"
#include "talus/core/tile/internal/probe/plain_terrain.h"

namespace talus::internal {

/// A tile's angle counts only if it faces something that comes in `direction`, so a plain block is
/// level from every side.
template <class Int>
TALUS_INLINE Int facing_angle(Int cell, Int direction) {
  const Int angle = cell & kCellAngleMask;
  const Int level = (direction & 3) << 6;
  return select(angle_between(angle, level) < 64, angle, level);
}

/// The angle at the pixel where `probe` stands, which is on a surface that faces it, in the tile
/// `cell`. It is the tile's own, unless that may mislead and the surface on both sides disagrees.
int surface_angle(PlainTerrain terrain, const SensorProbe<PlainLanes>& probe, std::int32_t cell);

/// The same for the pixel that a strip has found.
int surface_angle(PlainTerrain terrain, const Strip<PlainLanes>& strip,
                  const Obstacle<PlainLanes>& obstacle);

template <class L>
struct AngleQuery {
  L::Int direction;
  L::Int edge;
  Run<L> across;
  L::Int across_flip;
  L::Int layer;
  L::Int sees;
  L::Int cell;
  L::Int angle;
};

/// Replaces `angle` in the chosen lanes with that of the pixel that a strip has found.
template <class L, class Terrain>
TALUS_INLINE void ask_surface(const Terrain& terrain, const Strip<L>& strip,
                              const Obstacle<L>& obstacle, typename L::Mask chosen,
                              typename L::Int& angle) {
  if (!any(chosen)) return;
  AngleQuery<L> query = {strip.heading.direction(),
                         obstacle.edge,
                         strip.across,
                         strip.across_flip,
                         strip.layer,
                         strip.sees,
                         obstacle.cell,
                         angle};
  change_each(chosen, query, [&](AngleQuery<PlainLanes>& one) TALUS_INLINE_LAMBDA {
    one.angle = surface_angle(terrain,
                              {Heading<PlainLanes>::of(one.direction),
                               {},
                               one.across,
                               one.across_flip,
                               one.layer,
                               one.sees},
                              {true, one.edge, one.cell});
  });
  angle = query.angle;
}

}  // namespace talus::internal
