// How far each stand is from the nearest goal.
//
// Distances are whole numbers, so the least are the same however they are found. That is why a
// field that has been repaired equals a new one.
#pragma once

#include <span>
#include <vector>

#include "talus/core/crowd/internal/stands.h"

namespace talus::internal {

class DistanceField {
 public:
  DistanceField(VoxelTerrainRef terrain, const RouteOptions& options, std::span<const Point> goals,
                RunRanges run);

  const StandMap& map() const { return map_; }

  /// The first refuses a goal with no standing room. With the second, it waits for some.
  void set_goals(std::span<const Point> goals);
  void take_goals(std::span<const Point> goals);

  void update(VoxelTerrainRef terrain, std::span<const CellBox> changed, RunRanges run);

  /// Where the body's centre is at a stand: in upright voxels.
  Point centre_of(const Place& place) const {
    const double half = map_.walker().width / 2.0;
    return {place.x + half, place.stand->y + map_.walker().half_height, place.z + half};
  }

 private:
  /// No stand if there is none near enough.
  Place stand_near(const Point& goal) const;

  /// Gives each goal's stand a distance of zero, and adds it to `places`.
  void place_goals(std::vector<Place>& places);

  /// The least distance that a stand's neighbours offer it. It takes their ways for its shortest.
  std::uint32_t take_offers(const Place& place) const;

  /// Forgets each distance that no way bears out, starting from `doubted`, and adds those stands.
  void withdraw(std::vector<Place>& doubted) const;

  /// Spreads the distances of `sources` to wherever they are shorter.
  void spread(std::span<const Place> sources) const;

  StandMap map_;
  std::vector<Point> goals_;
  /// The stands that they have moved to.
  std::vector<Cell> ends_;
};

/// The batch of `RouteField`.
void find_headings(RunRanges run, const DistanceField& field, const Columns3<const double>& at,
                   const HeadingBatch& headings);

}  // namespace talus::internal
