// Bodies that move over tile terrain. Units are pixels and frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/flags.h"
#include "talus/core/geometry/columns.h"
#include "talus/core/material.h"
#include "talus/core/tile/geometry.h"
#include "talus/core/tile/platforms.h"

namespace talus {

/// Everything that one body carries from frame to frame.
struct PhysicsState {
  /// The centre, within 1e9 pixels of the origin.
  float x = 0;
  float y = 0;
  /// Speeds are within 65,536. On the ground, the first two follow from the third and the angle.
  float x_vel = 0;
  float y_vel = 0;
  /// Along the ground; positive toward the body's own right.
  float ground_speed = 0;
  /// The slope under its feet. A body in the air is upright, whatever this says.
  ByteAngle angle = 0;
  bool on_ground = false;
  /// Curled up, in a roll or a jump.
  bool rolling = false;
  /// In the air by a jump. It stands up when it lands.
  bool jumping = false;
  /// Jump was held last frame, and must be let go before it starts another.
  bool jump_held = false;
  /// The collision layer: 0 or 1.
  std::uint8_t layer = 0;
  /// Frames on the ground for which it still ignores left and right.
  std::uint8_t control_lock = 0;

  friend bool operator==(const PhysicsState&, const PhysicsState&) = default;
};

/// The buttons held during a frame. Left and right together cancel.
enum class Buttons : std::uint8_t { kNone = 0, kLeft = 1, kRight = 2, kDown = 4, kJump = 8 };

/// What happened to a body in one call. Test with `has(events, TileEvents::kLanded)`.
enum class TileEvents : std::uint8_t {
  kNone = 0,
  kLanded = 1,
  /// It jumped, dropped, slipped or ran off an edge.
  kLeftGround = 2,
  /// A wall stopped it.
  kWall = 4,
  /// Its head touches a ceiling.
  kCeiling = 8,
  /// Its centre is in a fully solid pixel and its sensors show no way out, or it is so wedged that
  /// it can neither fall nor land. It stays there.
  kStuck = 16,
  /// Its centre is more than `kMaxSensorRange` below or beside every tile. It goes on falling.
  kLeftMap = 32,
  /// The item has a NaN, an infinity or a value out of range, and is left as it was.
  kInvalid = 64,
  /// A moving platform has squeezed it against something. It does nothing else in that call.
  kCrushed = 128,
};

struct TileMoveResult {
  TileEvents events = TileEvents::kNone;
  /// `kAir` unless on the ground.
  Material ground_material = kAir;
  /// `kAir` unless a wall pushed it back.
  Material wall_material = kAir;
  /// The platform that it stands on.
  std::int32_t platform = kNoPlatform;

  /// Compares the first two fields only, so a result equals one that is written with just those.
  friend bool operator==(const TileMoveResult& a, const TileMoveResult& b) {
    return a.events == b.events && a.ground_material == b.ground_material;
  }
};

/// The four `bool`s of a `PhysicsState`, as a batch stores them.
enum class Stance : std::uint8_t {
  kNone = 0,
  kOnGround = 1,
  kRolling = 2,
  kJumping = 4,
  kJumpHeld = 8,
};

/// A view of many bodies, over memory that the host owns at any alignment. A batch changes the
/// columns of `PhysicsState` in place, only reads `buttons`, and only writes the rest.
struct TileBodyBatch {
  /// `x` and `y`.
  Columns2<float> position = {};
  /// `x_vel` and `y_vel`.
  Columns2<float> velocity = {};
  std::span<float> ground_speed = {};
  std::span<ByteAngle> angle = {};
  std::span<Stance> stance = {};
  std::span<std::uint8_t> layer = {};
  std::span<std::uint8_t> control_lock = {};
  /// Left empty, none are held.
  std::span<const Buttons> buttons = {};
  std::span<TileEvents> events = {};
  /// These may be left empty.
  std::span<Material> ground_material = {};
  std::span<Material> wall_material = {};
  std::span<std::int32_t> platform = {};

  std::size_t size() const { return position.size(); }
};

/// Owns the columns of a `TileBodyBatch`, at 27 bytes a body, and converts to one.
struct TileBodies {
  Array2<float> position;
  Array2<float> velocity;
  std::vector<float> ground_speed;
  std::vector<ByteAngle> angle;
  std::vector<Stance> stance;
  std::vector<std::uint8_t> layer;
  std::vector<std::uint8_t> control_lock;
  std::vector<Buttons> buttons;
  std::vector<TileEvents> events;
  std::vector<Material> ground_material;
  /// These two start empty. Resize one to have it filled in. Files do not keep them.
  std::vector<Material> wall_material;
  std::vector<std::int32_t> platform;

  /// `count` bodies at rest in the air at the origin.
  explicit TileBodies(std::size_t count);

  std::size_t size() const { return position.size(); }

  /// Copies one body out of the columns, or into them.
  const PhysicsState operator[](std::size_t index) const;
  void set(std::size_t index, const PhysicsState& body);

  operator TileBodyBatch() & {
    return {position,     velocity, ground_speed, angle,           stance,        layer,
            control_lock, buttons,  events,       ground_material, wall_material, platform};
  }
};

}  // namespace talus
