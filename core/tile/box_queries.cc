#include <utility>

#include "talus/core/error.h"
#include "talus/core/tile/internal/body/switch_rule.h"
#include "talus/core/tile/internal/box/box_cast.h"
#include "talus/core/tile/internal/box/box_move.h"
#include "talus/core/tile/internal/box/riding.h"
#include "talus/core/tile/internal/checks.h"
#include "talus/core/tile/internal/one_item.h"
#include "talus/core/tile/queries.h"

namespace talus {
namespace internal {
namespace {

using L = PlainLanes;

PlainBox checked_box(const TileBox& box) {
  const PlainBox lanes = lanes_of(box);
  if (!lanes.has(MoveFlags::kInvalid)) return lanes;
  throw Error(
      "a box needs half extents from 0.5 to 512, a position and a motion within 1e6 pixels, and a "
      "layer of 0 or 1");
}

/// Switch lines count from `origin`, where the box was before any platform moved it.
template <class Terrain>
TileBoxMove slide(const Terrain& terrain, PlainBox box, const Vec2& origin,
                  const TileMoveOptions& options) {
  begin_move(terrain, options, box);
  while (box.in_flight()) move_leg(terrain, options.step_height, box);
  const MoveEnd<L> end = end_move(terrain, options, box, true);
  switch_layers<L>(terrain, origin.x, origin.y, end.x, end.y, end.floor_cell != 0, box.layer);
  return {{end.x, end.y},
          static_cast<std::uint8_t>(box.layer),
          static_cast<MoveFlags>(end.flags),
          static_cast<Material>(material_of(terrain, end.floor_cell)),
          static_cast<Material>(material_of(terrain, box.wall_cell))};
}

TileBoxMove move_among_platforms(TileTerrainRef tiles, TileBox box,
                                 const TileMoveOptions& options) {
  ComposedTerrain terrain(tiles);
  terrain.platforms = &store_of(*options.platforms);
  Rider rider = {.centre = box.from,
                 .half = box.half,
                 .layer = box.layer,
                 .drop = box.drop,
                 .step_height = options.step_height};
  ride_platforms(terrain, rider);
  if (rider.crushed) return {rider.centre, box.layer, MoveFlags::kCrushed};

  const Vec2 origin = std::exchange(box.from, rider.centre);
  TileBoxMove move = slide(terrain, lanes_of(box), origin, options);
  if (rider.pushed_down) move.flags = move.flags | MoveFlags::kCeiling;
  if (rider.pushed_sideways && !has(move.flags, MoveFlags::kWall)) {
    move.flags = move.flags | MoveFlags::kWall;
    move.wall_material = rider.wall_material;
  }
  rider.centre = move.position;
  rider.grounded = has(move.flags, MoveFlags::kGrounded);
  move.platform = platform_under(*terrain.platforms, rider);
  return move;
}

}  // namespace

bool is_near_platforms(const TileBox& box, const TileMoveOptions& options) {
  if (options.platforms == nullptr || lanes_of(box).has(MoveFlags::kInvalid)) return false;
  const float slack = options.recovery_pixels + 1;
  const float climb = options.step_height * (abs(box.motion.x) + 1);
  return is_near_platforms(
      store_of(*options.platforms), box.from,
      {box.half.x + abs(box.motion.x) + slack,
       box.half.y + abs(box.motion.y) + slack + max(climb, options.snap_distance)});
}

[[gnu::noinline]] TileBoxMove move_one_box(TileTerrainRef terrain, const TileBox& box,
                                           const TileMoveOptions& options) {
  if (is_near_platforms(box, options)) return move_among_platforms(terrain, box, options);
  return run_on(terrain, [&](const auto& tiles) {
    return slide(tiles, checked_box(box), box.from, options);
  });
}

}  // namespace internal

TileBoxMove move_box(TileTerrainRef terrain, const TileBox& box, const TileMoveOptions& options) {
  internal::check_options(options);
  const internal::DefaultFloatMode mode;
  return internal::move_one_box(terrain, box, options);
}

std::optional<TileBoxHit> cast_box(TileTerrainRef terrain, const TileBox& box) {
  return internal::run_on(terrain, [&](const auto& tiles) -> std::optional<TileBoxHit> {
    internal::PlainBox lanes = internal::checked_box(box);
    internal::begin_cast(tiles, lanes);
    while (lanes.in_flight()) internal::cast_leg(tiles, lanes);
    const auto end = internal::end_cast(tiles, lanes);
    const auto status = static_cast<HitStatus>(end.status);
    if (status == HitStatus::kMiss) return std::nullopt;
    return TileBoxHit{end.t,
                      status == HitStatus::kInside,
                      {end.normal.x, end.normal.y},
                      {end.pixel.x, end.pixel.y},
                      static_cast<Material>(end.material)};
  });
}

bool box_overlaps(TileTerrainRef terrain, const TileBox& box, Sees filter) {
  return internal::run_on(terrain, [&](const auto& tiles) {
    return internal::starts_in<internal::PlainLanes>(tiles, internal::checked_box(box),
                                                     internal::cell_bits(filter));
  });
}

}  // namespace talus
