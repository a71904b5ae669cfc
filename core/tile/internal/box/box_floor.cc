#include "talus/core/tile/internal/box/box_floor.h"

#include "talus/core/tile/internal/probe/composed_terrain.h"

namespace talus::internal {
namespace {

using L = PlainLanes;

/// The cell of the leftmost floor pixel in a row, or 0.
template <class Terrain>
std::int32_t floor_in_row(const Terrain& terrain, const FloorQuery<L>& query, int row) {
  for (int from = query.columns.first; from <= query.columns.last; from = (from | 15) + 1) {
    const auto pixels = [&](int y, int sees) {
      const SensorProbe<L> probe = {Heading<L>::of(1), from, y, query.layer, sees};
      return line_under(terrain, probe, seen_cell(terrain, probe, from >> 4));
    };
    const int end = (min(query.columns.last, from | 15) & 15) + 1;
    const std::uint32_t floors =
        (pixels(row, kFullCells) | (pixels(row, kTopOnlyCells) & ~pixels(row - 1, kTopOnlyCells))) &
        ((1U << end) - (1U << (from & 15)));
    if (floors == 0) continue;
    const SensorProbe<L> probe = {Heading<L>::of(1), from, row, query.layer, kFloorCells};
    return owner_under(terrain, probe, seen_cell(terrain, probe, from >> 4), lowest_bit(floors));
  }
  return 0;
}

}  // namespace

void find_floor_closely(PlainTerrain terrain, FloorQuery<L>& query) {
  for (query.cell = 0;; ++query.rows.first) {
    const Obstacle<L> next = terrain.first_solid(
        {Heading<L>::of(0), query.rows, query.columns, 0, query.layer, kFloorCells});
    if (!next.found) return;
    query.rows.first = next.edge;
    query.cell =
        terrain.run([&](const auto& tiles) { return floor_in_row(tiles, query, next.edge); });
    if (query.cell != 0) return;
  }
}

}  // namespace talus::internal
