// Where a body can stand, and how it gets from one such place to the next.
//
// The body is a box of whole voxels, a little wider than itself. A *stand* is a place for that
// box's lowest corner at which it is free and has solid under it. Everything here is in upright
// axes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/crowd/routes.h"
#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/tree/occupancy.h"

namespace talus::internal {

inline constexpr std::uint32_t kUnreached = UINT32_MAX;

/// The cost of going one voxel, at a material's cost of 1.
inline constexpr int kCostOfAVoxel = 64;

/// `RouteOptions`, in voxels.
struct Walker {
  /// Throws `Error` if an option is out of range.
  Walker(const RouteOptions& options, const VoxelScale& scale);

  int width;
  int height;
  int step;
  int drop;
  /// How far under its feet the ground at its centre may be, as on stairs.
  int perch;
  /// Not rounded.
  double half_height;
  /// Zero for a material to keep off.
  std::array<std::uint16_t, 256> costs;
};

struct Stand {
  /// Of its feet.
  std::int32_t y : 30;
  /// Only its edge has ground, so a round body may slip off. Nothing climbs to it, and it is dear.
  std::uint32_t is_perched : 1;
  /// Of the lowest solid above its feet.
  std::int32_t top;
  /// To the nearest goal.
  std::uint32_t distance;
  std::uint16_t cost;
  /// A bit for each of `kWays` that it can take, and for each by which the goal is nearest.
  std::uint8_t ways;
  std::uint8_t shortest;

  std::uint32_t cost_of(int way) const { return way % 2 == 0 ? cost : cost * 181U >> 7; }
};

/// A stand, and its column.
struct Place {
  std::int32_t x = 0;
  std::int32_t z = 0;
  Stand* stand = nullptr;
};

/// Around the compass. The odd ones are diagonal.
inline constexpr std::array<Vector2<std::int32_t>, 8> kWays = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// The stands of a square of columns, from the ground up.
struct StandTile {
  static constexpr int kBits = 4;
  static constexpr int kEdge = 1 << kBits;

  /// Where each column starts, and the last one ends. Empty if there are no stands.
  std::vector<std::uint32_t> starts;
  std::vector<Stand> stands;

  static int column_of(int x, int z) { return (x & (kEdge - 1)) << kBits | (z & (kEdge - 1)); }

  std::span<Stand> column(int x, int z) {
    if (starts.empty()) return {};
    return {stands.data() + starts[column_of(x, z)], stands.data() + starts[column_of(x, z) + 1]};
  }
};

/// The voxels that decide the stands in `places`, in upright axes.
CellBox cells_deciding(const CellBox& places, const Walker& walker);

/// The stands within `places`, which lie in one tile. They have no ways or distances yet.
StandTile find_stands(const Occupancy& voxels, UpAxis up, const Walker& walker,
                      const CellBox& places);

class StandMap {
 public:
  StandMap(VoxelTerrainRef terrain, const RouteOptions& options, RunRanges run);

  const Walker& walker() const { return walker_; }
  const VoxelScale& scale() const { return scale_; }
  std::size_t memory_bytes() const;

  /// Finds the stands that edits may have changed again. One that stays keeps its distance. Returns
  /// the columns whose ways may have changed.
  std::vector<CellBox> update(VoxelTerrainRef terrain, std::span<const CellBox> changed,
                              RunRanges run);

  /// The next update starts afresh.
  void clear();

  TALUS_INLINE std::span<Stand> column(int x, int z) const {
    StandTile* const tile = tile_at(x, z);
    return tile == nullptr ? std::span<Stand>() : tile->column(x, z);
  }

  /// A column is three loads away. This starts the one at `depth`, from 0 to 2.
  TALUS_INLINE void prefetch(int x, int z, int depth) const {
    StandTile* const tile = tile_at(x, z);
    if (depth == 0 || tile == nullptr) return TALUS_PREFETCH(tile);
    if (depth == 2) return TALUS_PREFETCH(tile->column(x, z).data());
    if (!tile->starts.empty()) TALUS_PREFETCH(&tile->starts[StandTile::column_of(x, z)]);
  }

  /// The highest stand of a column that is not above `y`, or null.
  TALUS_INLINE Stand* highest(int x, int z, int y) const {
    Stand* found = nullptr;
    for (Stand& stand : column(x, z)) {
      if (stand.y > y) break;
      found = &stand;
    }
    return found;
  }

  /// Where a way leads, if it is open.
  TALUS_INLINE Place next(const Place& from, int way) const {
    const int x = from.x + kWays[way].x;
    const int z = from.z + kWays[way].y;
    return {x, z, highest(x, z, from.stand->y + walker_.step)};
  }

  /// Calls `visit(place, way)` for each open way that leads to `to`.
  template <class Visit>
  TALUS_INLINE void for_each_before(const Place& to, const Visit& visit) const {
    const std::span<Stand> own = column(to.x, to.z);
    const int above = to.stand == &own.back() ? INT32_MAX : to.stand[1].y;
    for (int way = 0; way < 8; ++way) {
      const int x = to.x - kWays[way].x;
      const int z = to.z - kWays[way].y;
      for (Stand& stand : column(x, z)) {
        const int reach = stand.y + walker_.step;
        if ((stand.ways >> way & 1) != 0 && reach >= to.stand->y && reach < above)
          visit(Place{x, z, &stand}, way);
      }
    }
  }

  /// The heights of `columns` make no difference.
  template <class Visit>
  void for_each_in(const CellBox& columns, const Visit& visit) const {
    for (int x = max(columns.min.x, places_.min.x); x < min(columns.max.x, places_.max.x); ++x) {
      for (int z = max(columns.min.z, places_.min.z); z < min(columns.max.z, places_.max.z); ++z) {
        for (Stand& stand : column(x, z)) visit(Place{x, z, &stand});
      }
    }
  }

  const CellBox& places() const { return places_; }

 private:
  TALUS_INLINE StandTile* tile_at(int x, int z) const {
    const auto across = static_cast<unsigned>((x >> StandTile::kBits) - tiles_box_.min.x);
    const auto along = static_cast<unsigned>((z >> StandTile::kBits) - tiles_box_.min.z);
    return across < tiles_x_ && along < tiles_z_ ? &tiles_[across * tiles_z_ + along] : nullptr;
  }

  CellBox places_for(const VoxelTerrainCollider& terrain) const;
  void lay_out(VoxelTerrainRef terrain, const CellBox& places, RunRanges run);
  CellBox places_of(std::size_t tile) const;
  void rebuild(VoxelTerrainRef terrain, std::span<const std::size_t> tiles, RunRanges run);
  void link(const CellBox& columns);

  VoxelScale scale_;
  Walker walker_;
  std::optional<CellBox> bounds_;
  /// Holds every stand.
  CellBox places_;
  CellBox tiles_box_;
  unsigned tiles_x_ = 0;
  unsigned tiles_z_ = 0;
  /// A `DistanceField` writes the distances.
  mutable std::vector<StandTile> tiles_;
};

}  // namespace talus::internal
