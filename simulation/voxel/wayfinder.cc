#include "talus/simulation/voxel/wayfinder.h"

#include <algorithm>
#include <mutex>

#include "talus/core/crowd/internal/distance_field.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/parallel/crowd/routes.h"
#include "talus/simulation/crowd_rules.h"

namespace talus::internal {
namespace {

/// In world units: a body this near to a goal has arrived, if no wall makes the way much longer.
constexpr double kArrival = 2;
constexpr float kFarthestWalk = 3;

}  // namespace

CellBox columns_around(const VoxelTerrainCollider& terrain, std::span<const Point> goals) {
  CellBox cells;
  for (const Point& goal : goals) cells = join(cells, cells_under({goal, goal}, scale_of(terrain)));
  cells = grow(upright(terrain.up(), cells), 256);
  cells.min.y = -(1 << kMaxOctreeDepth);
  cells.max.y = 1 << kMaxOctreeDepth;
  return cells;
}

Wayfinder::Wayfinder(VoxelTerrainCollider& terrain, const RouteOptions& options,
                     std::span<const Point> goals, bool resumed)
    : field_(parallel::make_route_field(terrain, options, {})), goals_(goals.begin(), goals.end()) {
  const DefaultFloatMode float_mode;
  resumed ? state_of(field_).take_goals(goals) : field_.set_goals(goals);
}

void Wayfinder::take_up(VoxelTerrainCollider& terrain, std::span<const VoxelEdit> craters) {
  std::vector<CellBox> changed;
  for (const VoxelEdit& crater : craters) {
    const auto& sphere = std::get<SphereEdit>(crater);
    changed.push_back(
        cells_under(grow(Aabb{sphere.centre, sphere.centre}, sphere.radius), scale_of(terrain)));
  }
  parallel::update(field_, terrain, changed);
}

std::span<const std::size_t> Wayfinder::steer(VoxelBodies& bodies, UpAxis up, float speed) {
  arrived_.clear();
  std::mutex mutex;
  for_each_group(bodies.size(), [&](Range range) {
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Point at = bodies.position[i];
      const Heading heading = field_.heading(at);
      Vec3 velocity = heading.direction * speed;
      velocity[axis_of(up)] = bodies.velocity[i][axis_of(up)];
      bodies.velocity.set(i, velocity);
      const auto is_near = [&](const Point& goal) {
        return dot(goal - at, goal - at) <= kArrival * kArrival;
      };
      if (heading.status == RouteStatus::kArrived ||
          (heading.distance <= kFarthestWalk && std::ranges::any_of(goals_, is_near))) {
        const std::scoped_lock lock(mutex);
        arrived_.push_back(i);
      }
    }
  });
  std::ranges::sort(arrived_);
  return arrived_;
}

std::size_t Wayfinder::count_without_route(const VoxelBodies& bodies) const {
  std::vector<RouteStatus> status(bodies.size());
  parallel::headings(field_, bodies.position, {status});
  return std::ranges::count(status, RouteStatus::kNoRoute);
}

}  // namespace talus::internal
