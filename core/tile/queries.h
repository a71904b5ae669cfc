// Questions about tile terrain, one at a time. talus/simd/tile/queries.h has the batch forms, which
// give the same bits. Each throws `Error` for an item that a batch would mark invalid, or an option
// out of range. None changes the terrain, so any number of threads may ask at once.
#pragma once

#include <cstdint>
#include <optional>

#include "talus/core/tile/bodies.h"
#include "talus/core/tile/boxes.h"
#include "talus/core/tile/hit.h"
#include "talus/core/tile/physics_options.h"
#include "talus/core/tile/sensor.h"
#include "talus/core/tile/terrain_ref.h"

namespace talus {

/// From an empty pixel, finds the first solid one ahead, in this tile or the next. From a solid
/// pixel, finds where the solid began, in this tile or the one before.
SensorResult cast_sensor(TileTerrainRef terrain, const Sensor& sensor);

/// The first solid pixel along a ray. From a surface, a ray that moves away misses. One along a
/// boundary between pixels belongs to those below or to the right of it.
std::optional<TileHit> cast_ray(TileTerrainRef terrain, const TileRay& ray);

/// Whether `cast_ray` would hit anything: line of sight.
bool ray_is_blocked(TileTerrainRef terrain, const TileRay& ray);

/// The nearer floor under the body's two feet, measured from its soles. The left foot wins a tie.
/// A sensor that is buried, or too deep in solid for that to be a floor, is passed over.
SensorResult find_floor(TileTerrainRef terrain, const PhysicsState& body,
                        const PhysicsOptions& options = {});

/// The same for the two corners of its head.
SensorResult find_ceiling(TileTerrainRef terrain, const PhysicsState& body,
                          const PhysicsOptions& options = {});

/// The body's own left and right, which turn with it.
enum class Side : std::uint8_t { kLeft, kRight };

/// The nearest wall on one side, measured from one pixel beyond the body's width. Nothing is found
/// while the body moves away from that side.
SensorResult find_wall_push(TileTerrainRef terrain, const PhysicsState& body, Side side,
                            const PhysicsOptions& options = {});

/// The ground speed of a body that lands with its velocity on a floor of its `angle`.
float calculate_landing_speed(const PhysicsState& body);

/// For a host that moves bodies itself, by up to 16 pixels: settles the body against the floor,
/// then the walls, then the ceiling. It meets whatever lies between the named sensors too.
TileMoveResult resolve_collision(TileTerrainRef terrain, PhysicsState& body,
                                 const PhysicsOptions& options = {});

/// For the same host: changes the body's layer if it crossed a switch line on its way `from` there.
void cross_switch_lines(const TileMap& map, PhysicsState& body, const Vec2& from);

/// One whole frame: jump, slope, control, roll, move and resolve, gravity, slip. At no speed does
/// the body pass through terrain, or its centre enter a fully solid pixel.
TileMoveResult step(TileTerrainRef terrain, PhysicsState& body, Buttons buttons,
                    const PhysicsOptions& options = {});

/// Throws a body into the air, upright, as a spring does. That ends a jump, so letting go of the
/// button does not cut the flight short.
void launch(PhysicsState& body, const Vec2& velocity);

/// Moves a box, sliding along what it meets and never ending in full solid. One that starts buried
/// first leaves by the shortest way. It takes the layer of any switch line between its two centres.
TileBoxMove move_box(TileTerrainRef terrain, const TileBox& box,
                     const TileMoveOptions& options = {});

/// The first thing that would stop the box.
std::optional<TileBoxHit> cast_box(TileTerrainRef terrain, const TileBox& box);

/// Whether the box, where it starts, covers any pixel that `filter` sees.
bool box_overlaps(TileTerrainRef terrain, const TileBox& box, Sees filter = Sees::kFull);

}  // namespace talus
