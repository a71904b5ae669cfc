// The one-item forms, once options are checked and the floating-point mode is set. A batch hands
// its items that are near a platform to these.
#pragma once

#include <optional>

#include "talus/core/internal/float_mode.h"
#include "talus/core/tile/internal/body/body_lanes.h"
#include "talus/core/tile/internal/probe/composed_terrain.h"
#include "talus/core/tile/internal/store.h"
#include "talus/core/tile/queries.h"

namespace talus::internal {

/// Throws `Error` unless it is valid.
BodyLanes<PlainLanes> checked_body(const PhysicsState& state);

/// Whether a valid item could touch one of `options.platforms` in a frame. Otherwise it ignores
/// them.
bool is_near_platforms(const PhysicsState& body, const PhysicsOptions& options);
bool is_near_platforms(const TileBox& box, const TileMoveOptions& options);

/// A whole frame; or with no `buttons`, `resolve_collision`.
TileMoveResult move_body(TileTerrainRef terrain, PhysicsState& body, std::optional<Buttons> buttons,
                         const PhysicsOptions& options);

TileBoxMove move_one_box(TileTerrainRef terrain, const TileBox& box,
                         const TileMoveOptions& options);

template <class Rule, class... Arguments>
[[gnu::noinline]] auto out_of_line(const Rule& rule, const Arguments&... arguments) {
  return rule(arguments...);
}

/// Runs `rule` on whichever kind of terrain this is, in the default floating-point mode.
template <class Rule>
auto run_on(TileTerrainRef terrain, const Rule& rule) {
  const DefaultFloatMode mode;
  if (const TileMap* map = Access::map(terrain)) return out_of_line(rule, store_of(*map).grid());
  return out_of_line(rule, ComposedTerrain(terrain));
}

}  // namespace talus::internal
