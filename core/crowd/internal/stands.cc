#include "talus/core/crowd/internal/stands.h"

#include <numeric>

#include "talus/core/error.h"
#include "talus/core/internal/remove_repeats.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus::internal {
namespace {

constexpr std::size_t kTileGrain = 8;

bool can_pass(const Stand& from, const Stand* to, const Walker& walker) {
  return to != nullptr && from.y - to->y <= walker.drop && !(to->is_perched && to->y > from.y) &&
         min(from.top, to->top) >= std::max<int>(from.y, to->y) + walker.height;
}

}  // namespace

StandMap::StandMap(VoxelTerrainRef terrain, const RouteOptions& options, RunRanges run)
    : scale_(scale_of(terrain.get())), walker_(options, scale_), bounds_(options.bounds) {
  if (terrain.get().streamed_bounds() && !bounds_)
    throw Error("routes on a streamed world need bounds");
  lay_out(terrain, places_for(terrain.get()), run);
}

std::size_t StandMap::memory_bytes() const {
  std::size_t bytes = tiles_.capacity() * sizeof(StandTile);
  for (const StandTile& tile : tiles_)
    bytes +=
        tile.starts.capacity() * sizeof(std::uint32_t) + tile.stands.capacity() * sizeof(Stand);
  return bytes;
}

CellBox StandMap::places_for(const VoxelTerrainCollider& terrain) const {
  CellBox cells = upright(scale_.up, bounds_ ? intersect(*bounds_, terrain.octree().world_cells())
                                             : view_of(terrain).voxels.bounds);
  if (cells.empty()) return {};
  const Point size = vector_cast<double>(cells.max - cells.min);
  if (size.x * size.z > 0x1p26 || size.x * size.y * size.z > 0x1p36)
    throw Error("routes cover at most 2^26 columns and 2^36 cells: give them smaller bounds");
  if (!bounds_) {
    // So that building higher does not outgrow them.
    cells.min.y = terrain.octree().world_cells().min.y;
    cells.max.y = terrain.octree().world_cells().max.y;
  }
  return {cells.min - Cell{walker_.width - 1, 0, walker_.width - 1}, cells.max + Cell{0, 1, 0}};
}

void StandMap::clear() {
  places_ = {};
  tiles_x_ = tiles_z_ = 0;
  tiles_.clear();
}

void StandMap::lay_out(VoxelTerrainRef terrain, const CellBox& places, RunRanges run) {
  clear();
  if (places.empty()) return;
  tiles_box_ = {{places.min.x >> StandTile::kBits, places.min.y, places.min.z >> StandTile::kBits},
                {((places.max.x - 1) >> StandTile::kBits) + 1, places.max.y,
                 ((places.max.z - 1) >> StandTile::kBits) + 1}};
  const Cell size = tiles_box_.max - tiles_box_.min;
  tiles_.resize(static_cast<std::size_t>(size.x) * size.z);
  tiles_x_ = size.x;
  tiles_z_ = size.z;
  std::vector<std::size_t> all(tiles_.size());
  std::iota(all.begin(), all.end(), 0);
  places_ = places;
  rebuild(terrain, all, run);
  run(all.size(), kTileGrain, [&](Range range) {
    for (std::size_t tile = range.begin; tile < range.end; ++tile) link(places_of(tile));
  });
}

CellBox StandMap::places_of(std::size_t tile) const {
  const int x = (tiles_box_.min.x + static_cast<int>(tile / tiles_z_)) * StandTile::kEdge;
  const int z = (tiles_box_.min.z + static_cast<int>(tile % tiles_z_)) * StandTile::kEdge;
  return intersect(places_, {{x, places_.min.y, z},
                             {x + StandTile::kEdge, places_.max.y, z + StandTile::kEdge}});
}

void StandMap::rebuild(VoxelTerrainRef terrain, std::span<const std::size_t> tiles,
                       RunRanges run) try {
  const Occupancy& voxels = view_of(terrain.get()).voxels;
  // Loading changes the world, so a streamed one takes a tile at a time.
  (voxels.streamed ? in_one_range : run)(tiles.size(), kTileGrain, [&](Range range) {
    for (const std::size_t index : tiles.subspan(range.begin, range.end - range.begin)) {
      const CellBox places = places_of(index);
      if (voxels.streamed) {
        const CellBox cells = upright(scale_.up, cells_deciding(places, walker_));
        if (Access::changeable(terrain) != nullptr) Access::changeable(terrain)->preload(cells);
        if (!terrain.get().is_loaded(cells)) throw Error("the routes' bounds are not all loaded");
      }
      StandTile made = find_stands(voxels, scale_.up, walker_, places);
      for_each_in(places, [&](const Place& old) {
        for (Stand& stand : made.column(old.x, old.z)) {
          if (stand.y != old.stand->y) continue;
          stand.distance = old.stand->distance;
          stand.ways = old.stand->ways;
          stand.shortest = old.stand->shortest;
        }
      });
      tiles_[index] = std::move(made);
    }
  });
} catch (...) {
  clear();  // Some ways may now lead nowhere.
  throw;
}

void StandMap::link(const CellBox& columns) {
  for_each_in(columns, [&](const Place& place) {
    const Stand& from = *place.stand;
    std::array<Place, 8> to;
    unsigned ways = 0;
    for (int way = 0; way < 8; ++way) {
      to[way] = next(place, way);
      if (can_pass(from, to[way].stand, walker_)) ways |= 1U << way;
    }
    // A diagonal brushes the stands on both its sides, so it is open only if a way by each is too.
    for (int way = 1; way < 8; way += 2) {
      for (const int turn : {1, 7}) {
        const Place& side = to[(way + turn) % 8];
        if ((ways >> way & ways >> (way + turn) % 8 & 1) == 0 ||
            next(side, (way + 8 - turn) % 8).stand != to[way].stand ||
            !can_pass(*side.stand, to[way].stand, walker_) ||
            !(to[(way + 8 - turn) % 8].stand != nullptr &&
              to[(way + 8 - turn) % 8].stand->top >= side.stand->y + walker_.height)) {
          ways &= ~(1U << way);
        }
      }
    }
    place.stand->ways = static_cast<std::uint8_t>(ways);
  });
}

std::vector<CellBox> StandMap::update(VoxelTerrainRef terrain, std::span<const CellBox> changed,
                                      RunRanges run) {
  const VoxelScale& now = scale_of(terrain.get());
  if (now.size != scale_.size || now.origin != scale_.origin || now.up != scale_.up)
    throw Error("the terrain has another voxel size or frame than the routes");
  if (const CellBox places = places_for(terrain.get()); join(places, places_) != places_) {
    lay_out(terrain, places, run);
    return {places_};
  }
  std::vector<CellBox> columns;
  std::vector<std::size_t> tiles;
  for (const CellBox& cells : changed) {
    const CellBox box = intersect(upright(scale_.up, cells), cells_deciding(places_, walker_));
    if (box.empty() || places_.empty()) continue;
    const CellBox places = intersect(
        places_, {{box.min.x - walker_.width + 1, places_.min.y, box.min.z - walker_.width + 1},
                  {box.max.x, places_.max.y, box.max.z}});
    columns.push_back(grow(places, 1));
    for (int x = places.min.x >> StandTile::kBits; x <= (places.max.x - 1) >> StandTile::kBits;
         ++x) {
      for (int z = places.min.z >> StandTile::kBits; z <= (places.max.z - 1) >> StandTile::kBits;
           ++z)
        tiles.push_back(static_cast<std::size_t>(x - tiles_box_.min.x) * tiles_z_ +
                        (z - tiles_box_.min.z));
    }
  }
  remove_repeats(tiles);
  rebuild(terrain, tiles, run);
  for (const CellBox& box : columns) link(box);
  return columns;
}

}  // namespace talus::internal
