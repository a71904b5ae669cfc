// Names for the cubes that terrain is divided into, and for the triangles in them.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "talus/core/geometry/bounds.h"

namespace talus {

/// The deepest that a `TerrainPartId` has room for.
inline constexpr int kMaxRegionDepth = 15;

/// A region with more is split into its eight children, until each fits.
inline constexpr int kMaxRegionTriangles = 4096;

/// `size` regions on each axis, from the one at `pos`.
struct RegionBounds {
  Vector3<std::int32_t> pos;
  int depth = 0;
  Vector3<std::int32_t> size = {1, 1, 1};

  friend constexpr bool operator==(const RegionBounds&, const RegionBounds&) = default;
};

/// One of the cubes that divide the world into 2^depth an edge. `pos` counts them from the world's
/// minimum corner. A region holds its minimum sides, and not its maximum ones.
struct RegionId {
  Vector3<std::int32_t> pos;
  int depth = 0;

  /// In local coordinates, which run from 0 to 1 across the world.
  Aabb local_aabb() const;

  /// In world units from the world's origin, for a world of edge `world_size`.
  Aabb world_aabb(double world_size) const;

  constexpr RegionBounds bounds() const { return {pos, depth}; }

  friend constexpr bool operator==(const RegionId&, const RegionId&) = default;
};

/// The regions of one depth under a box in world units from the world's origin. Like a region, the
/// box leaves out its maximum sides, unless it is flat. Throws `Error` for a bad box, size or
/// depth, and for more than 2^24 regions.
std::vector<RegionId> regions_under(const Aabb& box, double world_size, int depth);

/// Names one triangle of the terrain, until its region is rebuilt. From the top, its bits are the
/// region's depth (4), x, y and z (16 each), and the triangle's index there (12).
class TerrainPartId {
 public:
  constexpr TerrainPartId() = default;
  constexpr explicit TerrainPartId(std::uint64_t bits) : bits_(bits) {}

  /// Each number must fit its bits.
  constexpr TerrainPartId(const RegionId& region, int triangle)
      : bits_(field(region.depth, 60) | field(region.pos.x, 44) | field(region.pos.y, 28) |
              field(region.pos.z, 12) | field(triangle, 0)) {}

  constexpr std::uint64_t bits() const { return bits_; }

  constexpr RegionId region() const {
    return {{read(44, 16), read(28, 16), read(12, 16)}, read(60, 4)};
  }
  /// Its index in the region; the index of its face there; and which half of that it is, 0 or 1.
  constexpr int triangle_idx() const { return read(0, 12); }
  constexpr int face_idx() const { return triangle_idx() / 2; }
  constexpr int triangle_in_face() const { return triangle_idx() % 2; }

  friend constexpr auto operator<=>(TerrainPartId, TerrainPartId) = default;

 private:
  static constexpr std::uint64_t field(int value, int shift) {
    return static_cast<std::uint64_t>(value) << shift;
  }
  constexpr int read(int shift, int width) const {
    return static_cast<int>(bits_ >> shift & ((1U << width) - 1));
  }

  std::uint64_t bits_ = 0;
};

}  // namespace talus
