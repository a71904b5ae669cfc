// How bodies move on tile terrain. Units are pixels and frames, at 60 frames a second.
// Unless a field says otherwise, it is from 0 to 1,024; a call throws `Error` for one that is not.
#pragma once

namespace talus {

class TilePlatforms;

/// Only `step` uses more than the two sets of radii and the platforms.
struct PhysicsOptions {
  /// From a body's centre to its side, and to its feet.
  struct Radii {
    /// From 1 to 15: wall sensors start at the centre, and must see one pixel past the side.
    float width = 0;
    /// From 8 to 128.
    float height = 0;
  };

  struct Run {
    Radii radii = {9, 20};
    float acceleration = 0.046875F;
    /// Slows the body while no direction is held.
    float friction = 0.046875F;
    /// Slows it while the opposite direction is held.
    float braking = 0.5F;
    /// Buttons accelerate up to this. Slopes can carry the body past it.
    float top_speed = 6;
    /// No body on the ground, running or rolling, goes faster than this.
    float speed_cap = 16;
    /// The pull down a vertical wall. On a slope it is scaled by the sine.
    float slope = 0.125F;
  };

  struct Roll {
    /// Also those of a jump. The feet stay put when the radii change.
    Radii radii = {7, 14};
    /// Always slows the body.
    float friction = 0.0234375F;
    /// Adds to friction while the opposite direction is held.
    float braking = 0.125F;
    /// Holding down starts a roll at this speed or more.
    float start_speed = 0.5F;
    /// The body stands up below this speed.
    float stop_speed = 0.5F;
    float slope_up = 0.078125F;
    float slope_down = 0.3125F;
  };

  struct Air {
    float gravity = 0.21875F;
    /// Buttons add this to `x_vel`, up to `top_speed`.
    float acceleration = 0.09375F;
    float top_speed = 6;
    /// The share of `x_vel`, up to 1, lost each frame while rising slower than `drag_below`.
    float drag = 0.03125F;
    float drag_below = 4;
  };

  struct Jump {
    /// Added along the ground's normal.
    float speed = 6.5F;
    /// Letting go of the button limits the rise to this speed.
    float release_speed = 4;
    /// A ceiling nearer than this, up to 16, prevents the jump.
    float headroom = 6;
  };

  struct Slip {
    /// A slower body falls off walls, ceilings and slopes steeper than 45 degrees.
    float speed = 2.5F;
    /// It then ignores left and right for this many frames on the ground, up to 255.
    int lock_frames = 30;
  };

  Run run = {};
  Roll roll = {};
  Air air = {};
  Jump jump = {};
  Slip slip = {};
  /// This frame's platforms, unless null. They carry and push the body in `step` and in
  /// `resolve_collision`, so call just one of those a frame. The named sensors do not see them.
  const TilePlatforms* platforms = nullptr;
};

}  // namespace talus
