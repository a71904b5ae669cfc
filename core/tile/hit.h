// Rays of any direction and length, exact to the pixel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/hit_status.h"
#include "talus/core/material.h"
#include "talus/core/tile/geometry.h"
#include "talus/core/tile/tile.h"

namespace talus {

/// The points from `from` to `from + motion`.
struct TileRay {
  /// Within 131,072 pixels of the origin.
  Vec2 from;
  /// Within 1e30 pixels.
  Vec2 motion;
  Sees sees = Sees::kFull;
  /// The collision layer: 0 or 1.
  std::uint8_t layer = 0;
};

struct TileHit {
  /// Pixels from the ray's start.
  float distance = 0;
  /// The ray's first pixel is solid. Then `distance` is 0.
  bool inside = false;
  /// The tile that was hit: its cell, angle and material.
  Cell2 cell;
  ByteAngle tile_angle = 0;
  Material material = kAir;
  /// A unit vector out of the surface, which follows a slope rather than its pixels. Zero if
  /// `inside`.
  Vec2 normal = {};

  /// Leaves out the normal, so a hit equals one that is written without it.
  friend bool operator==(const TileHit& a, const TileHit& b) {
    return a.distance == b.distance && a.inside == b.inside && a.cell == b.cell &&
           a.tile_angle == b.tile_angle && a.material == b.material;
  }
};

/// A view of many rays, over memory that the host owns at any alignment.
struct TileRayBatch {
  Columns2<const float> from = {};
  Columns2<const float> motion = {};
  Sees sees = Sees::kFull;
  /// Left empty, all are on layer 0.
  std::span<const std::uint8_t> layer = {};

  std::size_t size() const { return from.size(); }
};

/// Where a batch puts its answers. Only `status` is required. A miss gets the ray's length as its
/// `distance`, ready to be an observation, and zero in the other columns. An invalid ray gets
/// zeros.
struct TileHitBatch {
  std::span<HitStatus> status = {};
  std::span<float> distance = {};
  Columns2<std::int32_t> cell = {};
  std::span<ByteAngle> tile_angle = {};
  std::span<Material> material = {};
  Columns2<float> normal = {};
};

/// Owns every column of a `TileHitBatch`, and converts to one.
struct TileHits {
  std::vector<HitStatus> status;
  std::vector<float> distance;
  Array2<std::int32_t> cell;
  std::vector<ByteAngle> tile_angle;
  std::vector<Material> material;
  Array2<float> normal;

  explicit TileHits(std::size_t count)
      : status(count),
        distance(count),
        cell(count),
        tile_angle(count),
        material(count),
        normal(count) {}

  std::size_t size() const { return status.size(); }

  /// Nothing for a miss or an invalid item.
  std::optional<TileHit> operator[](std::size_t index) const {
    const bool inside = status[index] == HitStatus::kInside;
    if (!inside && status[index] != HitStatus::kHit) return std::nullopt;
    return TileHit{distance[index], inside,
                   cell[index],     tile_angle[index],
                   material[index], index < normal.size() ? normal[index] : Vec2{}};
  }

  /// It leaves out `normal` unless that is as long as `status`.
  operator TileHitBatch() & {
    return {status,   distance,
            cell,     tile_angle,
            material, normal.size() == size() ? Columns2<float>(normal) : Columns2<float>()};
  }
};

}  // namespace talus
