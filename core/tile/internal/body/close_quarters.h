// The parts of a frame that few bodies need, or that look at every line of a body.
#pragma once

#include "talus/core/tile/internal/body/body_guards.h"

namespace talus::internal {

/// A body partway through its frame.
template <class L>
struct FrameLanes {
  BodyLanes<L> body;
  L::Int parts;
  L::Int parts_left;

  TALUS_INLINE L::Mask in_flight() const { return parts_left > 0; }

  /// Moves by one part, at the current velocity, so that the parts follow a curve.
  TALUS_INLINE void advance() {
    body.x = body.x + body.x_vel / to_float(parts);
    body.y = body.y + body.y_vel / to_float(parts);
  }
};

/// `resolve_collision`, wherever the body is.
void resolve_closely(PlainTerrain terrain, const PhysicsOptions& options, Body& body);

/// Moves a body by one part and settles it, wherever it is. It leaves `parts_left` alone, unless
/// the part is undone.
void move_closely(PlainTerrain terrain, const PhysicsOptions& options,
                  FrameLanes<PlainLanes>& frame);

/// For a body on the ground whose jump has just been pressed, `with_down` or not.
void start_jump(PlainTerrain terrain, const PhysicsOptions& options, Body& body, bool with_down);

/// Curls a body on the ground up, or stands it up. With no room to stand, it crawls on by `push`.
void change_stance(PlainTerrain terrain, const PhysicsOptions& options, Body& body, float push);

/// A body that has slipped once, and loses its footing again only to touch a floor, is wedged in a
/// notch or on a corner. It would land and fall every frame, so it is perched there: upright, at
/// rest. It stays so until it moves.
void perch(PlainTerrain terrain, const PhysicsOptions& options, Body& body);

}  // namespace talus::internal
