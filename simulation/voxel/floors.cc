#include "talus/simulation/voxel/floors.h"

#include <algorithm>

#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/queries.h"
#include "talus/io/internal/hash.h"

namespace talus::internal {

std::optional<Point> choose_floor(const VoxelTerrainCollider& terrain, const Shape& shape,
                                  const Path& fall, float roughness, std::uint64_t choice) {
  const int up = axis_of(terrain.up());
  const auto down = [&](double depth) {
    return upright(terrain.up(), Vec3{0, -static_cast<float>(depth), 0});
  };
  const double half_height =
      standing(terrain.up(), shape.half_extents, shape.radius)[up] + shape.radius;
  const auto rest_on = [&](const Point& floor) -> std::optional<Point> {
    for (const float lift : {roughness, 0.0F}) {
      Point centre = floor;
      centre[up] += half_height + lift;
      const std::optional<Hit> hit = cast_shape(terrain, shape, {centre, down(lift)});
      if (hit && hit->inside) continue;
      centre[up] -= double{lift} * (hit ? hit->t : 1);
      return centre;
    }
    return std::nullopt;
  };

  std::optional<Point> chosen;
  std::uint64_t floors = 0;
  const double bottom = fall.from[up] + fall.motion[up];
  // No room that the body fits is passed over in strides of its height.
  const double stride = std::max(2 * half_height, terrain.voxel_size());
  for (Point at = fall.from; at[up] > bottom; at[up] -= stride) {
    const std::optional<Hit> hit = cast_ray(terrain, {at, down(at[up] - bottom)});
    if (!hit) break;
    at[up] = hit->point[up];
    const std::optional<Point> place = hit->inside ? std::nullopt : rest_on(at);
    if (!place) continue;
    ++floors;
    if (hash_of(choice, floors) % floors == 0) chosen = place;
  }
  return chosen;
}

}  // namespace talus::internal
