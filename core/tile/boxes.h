// Axis-aligned boxes on tile terrain, exact to the pixel. Units are pixels.
//
// Touching is not overlapping, so a box slides along a floor and fits a shaft of its own width.
// Full pixels stop a box from every side, and left-right-bottom ones unless it is moving down. A
// top-only pixel stops it only from above, and only if the pixel over it is not top-only too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/hit_status.h"
#include "talus/core/move_flags.h"
#include "talus/core/tile/platforms.h"

namespace talus {

/// A box, and the path of its centre: from `from` to `from + motion`.
struct TileBox {
  /// From the centre to the edges: 0.5 to 512.
  Vec2 half;
  /// Both are within 1e6 pixels.
  Vec2 from;
  Vec2 motion = {};
  /// The collision layer: 0 or 1.
  std::uint8_t layer = 0;
  /// It passes down through top-only tiles and one-way platforms.
  bool drop = false;
};

struct TileMoveOptions {
  /// A grounded box that is not moving up climbs steps this high, where it has headroom. A slope is
  /// many steps. Up to 1,024.
  float step_height = 0;
  /// A grounded box that is not moving up ends its move on any floor this far below. Up to 1,024.
  float snap_distance = 0;
  /// How far a buried box looks for a way out, up to 64.
  float recovery_pixels = 16;
  /// This frame's platforms, unless null.
  const TilePlatforms* platforms = nullptr;
};

struct TileBoxMove {
  /// Where the centre ended, and on which layer.
  Vec2 position;
  std::uint8_t layer = 0;
  MoveFlags flags = MoveFlags::kNone;
  /// `kAir` unless grounded, and unless a wall stopped it.
  Material ground_material = kAir;
  Material wall_material = kAir;
  /// The platform that it stands on.
  std::int32_t platform = kNoPlatform;

  friend bool operator==(const TileBoxMove&, const TileBoxMove&) = default;
};

struct TileBoxHit {
  /// How far along the motion, from 0 to 1.
  float t = 0;
  /// The box starts in full solid. Then the rest is zero.
  bool inside = false;
  /// A unit vector out of the surface, which follows a slope rather than its pixels.
  Vec2 normal;
  /// The pixel that is touched. Of several, the leftmost or the highest.
  Cell2 pixel;
  Material material = kAir;

  friend bool operator==(const TileBoxHit&, const TileBoxHit&) = default;
};

/// A view of many boxes, over memory that the host owns at any alignment.
struct TileBoxBatch {
  Columns2<const float> half = {};
  Columns2<const float> from = {};
  /// Any of the rest may be left empty, for zeros.
  Columns2<const float> motion = {};
  std::span<const std::uint8_t> layer = {};
  /// 0 or 1.
  std::span<const std::uint8_t> drop = {};

  std::size_t size() const { return from.size(); }
};

/// Where a batch of moves puts its answers. Only `position` and `flags` are required. `position`
/// and `layer` may be the very columns that the boxes came from. An invalid box keeps both.
struct TileBoxMoveBatch {
  Columns2<float> position = {};
  std::span<MoveFlags> flags = {};
  std::span<std::uint8_t> layer = {};
  std::span<Material> ground_material = {};
  std::span<Material> wall_material = {};
  std::span<std::int32_t> platform = {};
};

/// Owns every column of a `TileBoxMoveBatch`, and converts to one.
struct TileBoxMoves {
  Array2<float> position;
  std::vector<MoveFlags> flags;
  std::vector<std::uint8_t> layer;
  std::vector<Material> ground_material;
  std::vector<Material> wall_material;
  std::vector<std::int32_t> platform;

  explicit TileBoxMoves(std::size_t count)
      : position(count),
        flags(count),
        layer(count),
        ground_material(count),
        wall_material(count),
        platform(count, kNoPlatform) {}

  std::size_t size() const { return flags.size(); }

  TileBoxMove operator[](std::size_t index) const {
    return {position[index],        layer[index],         flags[index],
            ground_material[index], wall_material[index], platform[index]};
  }

  operator TileBoxMoveBatch() & {
    return {position, flags, layer, ground_material, wall_material, platform};
  }
};

/// Where a batch of casts puts its answers. Only `status` is required. Items with no hit get `t` 1,
/// and zero in the other columns.
struct TileBoxHitBatch {
  std::span<HitStatus> status = {};
  std::span<float> t = {};
  Columns2<float> normal = {};
  Columns2<std::int32_t> pixel = {};
  std::span<Material> material = {};
};

/// Owns every column of a `TileBoxHitBatch`, and converts to one.
struct TileBoxHits {
  std::vector<HitStatus> status;
  std::vector<float> t;
  Array2<float> normal;
  Array2<std::int32_t> pixel;
  std::vector<Material> material;

  explicit TileBoxHits(std::size_t count)
      : status(count), t(count), normal(count), pixel(count), material(count) {}

  std::size_t size() const { return status.size(); }

  /// Nothing for a miss or an invalid item.
  std::optional<TileBoxHit> operator[](std::size_t index) const {
    const bool inside = status[index] == HitStatus::kInside;
    if (!inside && status[index] != HitStatus::kHit) return std::nullopt;
    return TileBoxHit{t[index], inside, normal[index], pixel[index], material[index]};
  }

  operator TileBoxHitBatch() & { return {status, t, normal, pixel, material}; }
};

}  // namespace talus
