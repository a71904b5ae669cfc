// What one body senses. The named sensors are A and B at its feet, C and D at its head, and E and F
// at its sides. The whole body adds every line between them.
#pragma once

#include "talus/core/tile/internal/body/body_outline.h"
#include "talus/core/tile/internal/probe/plain_terrain.h"

namespace talus::internal {

using Body = BodyLanes<PlainLanes>;

/// The nearest surface that a group of sensors accepts.
struct BodyContact {
  bool found = false;
  /// From the body's outline.
  float distance = 0;
  /// The mirrored position of the centre when the outline just touches.
  float rest = 0;
  std::int32_t cell = 0;
  /// For a floor, the angle that a body takes from it.
  int angle = 0;
};

enum class Sensing : std::uint8_t { kNamed, kWhole };

BodyContact floor_contact(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                          Sensing sensing = Sensing::kWhole);

BodyContact ceiling_contact(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                            Sensing sensing = Sensing::kWhole);

/// On the body's own right, or left. The whole body finds only a wall that is too near.
BodyContact wall_contact(PlainTerrain terrain, const PhysicsOptions& options, const Body& body,
                         bool right, Sensing sensing = Sensing::kWhole);

}  // namespace talus::internal
