#include "recast.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

namespace talus::bench {
namespace {

constexpr float kCell = 0.25F;
constexpr int kHeight = 8;
constexpr int kClimb = 4;
constexpr int kBorderCells = 4;

template <class T>
auto owned(T* made, void (*release)(T*)) {
  return std::unique_ptr<T, void (*)(T*)>(made, release);
}

class World final : public RecastWorld {
 public:
  explicit World(int walkers) {
    const dtNavMeshParams mesh = {{0, 0, 0}, kTileEdge, kTileEdge, 1 << 13, 1 << 9};
    mesh_.init(&mesh);
    crowd_.init(walkers, 0.3F, &mesh_);
  }

  int set_tile(int x, int z, std::span<const Place> corners) override {
    mesh_.removeTile(mesh_.getTileRefAt(x, z, 0), nullptr, nullptr);
    const auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    if (corners.empty()) return 0;
    build_polygons(x, z, corners, *polygons);
    std::fill_n(polygons->flags, polygons->npolys, 1);
    dtNavMeshCreateParams tile = {};
    tile.verts = polygons->verts;
    tile.vertCount = polygons->nverts;
    tile.polys = polygons->polys;
    tile.polyAreas = polygons->areas;
    tile.polyFlags = polygons->flags;
    tile.polyCount = polygons->npolys;
    tile.nvp = polygons->nvp;
    tile.tileX = x;
    tile.tileY = z;
    rcVcopy(tile.bmin, polygons->bmin);
    rcVcopy(tile.bmax, polygons->bmax);
    tile.walkableHeight = 1.8F;
    tile.walkableRadius = 0.3F;
    tile.walkableClimb = 1.1F;
    tile.cs = tile.ch = kCell;
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&tile, &data, &size)) return 0;
    return dtStatusSucceed(mesh_.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))
               ? polygons->npolys
               : 0;
  }

  void add_walker(const Place& at, const Place& goal) override {
    dtCrowdAgentParams walker = {};
    walker.radius = 0.3F;
    walker.height = 1.8F;
    walker.maxAcceleration = 20;
    walker.maxSpeed = 1.4F;
    walker.collisionQueryRange = 1.2F;
    walker.separationWeight = 0.5F;
    walker.updateFlags = DT_CROWD_SEPARATION;
    dtPolyRef polygon = 0;
    Place end = {};
    crowd_.getNavMeshQuery()->findNearestPoly(goal.data(), crowd_.getQueryHalfExtents(),
                                              crowd_.getFilter(0), &polygon, end.data());
    crowd_.requestMoveTarget(crowd_.addAgent(at.data(), &walker), polygon, end.data());
  }

  void step(float dt) override { crowd_.update(dt, nullptr); }

  Place position_of(int walker) override {
    const float* const at = crowd_.getAgent(walker)->npos;
    return {at[0], at[1], at[2]};
  }

 private:
  /// The quickest of Recast's set-ups: monotone regions, and no detail mesh.
  void build_polygons(int x, int z, std::span<const Place> corners, rcPolyMesh& polygons) {
    const auto [lowest, highest] =
        std::ranges::minmax(corners, {}, [](const Place& at) { return at[1]; });
    const Place low = {x * kTileEdge - kBorderCells * kCell, lowest[1],
                       z * kTileEdge - kBorderCells * kCell};
    const int cells = static_cast<int>(kTileEdge / kCell) + 2 * kBorderCells;
    const Place high = {low[0] + cells * kCell, highest[1] + 1, low[2] + cells * kCell};
    const int count = static_cast<int>(corners.size());
    std::vector<int> indices(corners.size());
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<unsigned char> areas(corners.size() / 3);

    const auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    rcCreateHeightfield(&context_, *solid, cells, cells, low.data(), high.data(), kCell, kCell);
    rcMarkWalkableTriangles(&context_, 50, corners[0].data(), count, indices.data(), count / 3,
                            areas.data());
    rcRasterizeTriangles(&context_, corners[0].data(), areas.data(), count / 3, *solid, kClimb);
    rcFilterWalkableLowHeightSpans(&context_, kHeight, *solid);
    const auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    rcBuildCompactHeightfield(&context_, kHeight, kClimb, *solid, *open);
    rcErodeWalkableArea(&context_, 1, *open);
    rcBuildRegionsMonotone(&context_, *open, kBorderCells, 8, 400);
    const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    rcBuildContours(&context_, *open, 1.3F, 48, *contours);
    rcBuildPolyMesh(&context_, *contours, 6, polygons);
  }

  rcContext context_{false};
  dtNavMesh mesh_;
  dtCrowd crowd_;
};

}  // namespace

RecastWorld* make_recast_world(int walkers) { return new World(walkers); }

}  // namespace talus::bench
