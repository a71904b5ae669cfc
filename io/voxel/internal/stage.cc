#include "talus/io/voxel/internal/stage.h"

#include <algorithm>
#include <cmath>

#include "talus/core/internal/columns.h"
#include "talus/core/voxel/internal/world/collider_state.h"
#include "talus/io/internal/hash.h"
#include "talus/simd/voxel/queries.h"

namespace talus::internal {
namespace {

/// Bodies take these in turn.
constexpr std::array<Color, 5> kBodyColors = {
    {{235, 64, 52}, {255, 150, 30}, {255, 222, 70}, {245, 245, 240}, {50, 125, 240}}};

/// How far off a surface its rays start, in voxels.
constexpr double kLift = 1e-3;

Vec3 to_linear(const Color& color) {
  const auto channel = [](std::uint8_t value) { return std::pow(value / 255.0F, 2.2F); };
  return {channel(color.red), channel(color.green), channel(color.blue)};
}

/// From 0.93 to 1.07, so that single voxels show on a flat wall.
float grain(const Cell& cell) {
  return 0.93F + 0.14F * unit_fraction(hash_of(cell.x, cell.y, cell.z));
}

Aabb bounds_of(const VoxelTerrainCollider& terrain) {
  CellBox cells = terrain.octree().solid_bounds();
  if (cells.empty()) cells = {{0, 0, 0}, {1, 1, 1}};
  return box_in_world(cells, scale_of(terrain));
}

/// Draws a body as its box if it has no radius, and else as a column of spheres.
void draw_body(VoxelTerrainCollider& canvas, const Shape& shape, const Point& centre,
               Material material) {
  const Point half = vector_cast<double>(shape.half_extents);
  const int up = axis_of(canvas.up());
  if (shape.radius == 0) {
    const auto nearest = [&](const Point& point) {
      const Point cells = point * (1 / canvas.voxel_size());
      return vector_cast<std::int32_t>(
          Point{std::round(cells.x), std::round(cells.y), std::round(cells.z)});
    };
    const Cell corner = nearest(centre - half - canvas.origin());
    canvas.fill_box({corner, corner + nearest(half * 2)}, material);
    return;
  }
  const int gaps = static_cast<int>(std::min(std::ceil(4 * half[up] / shape.radius), 64.0));
  for (int i = 0; i <= gaps; ++i) {
    Point rise;
    rise[up] = gaps == 0 ? 0 : half[up] * (2.0 * i / gaps - 1);
    canvas.fill_sphere(centre + rise, shape.radius, material);
  }
}

VoxelTerrainCollider draw_bodies(const VoxelPictureOptions& options, const Aabb& terrain,
                                 const VoxelScale& scale) {
  require_column("bodies", options.bodies, options.bodies.size());
  allow_column("body_ids", options.body_ids, options.bodies.size());
  Shape shape = options.body_shape;
  shape.half_extents = standing(scale.up, shape.half_extents, shape.radius);
  const Vec3 half = upright(scale.up, shape.half_extents);
  const double half_width = std::max(half.x, half.z) + shape.radius;
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    reach = std::max(
        {reach, scale.origin[axis] - terrain.min[axis], terrain.max[axis] - scale.origin[axis]});
  }
  // Four voxels across a body, unless so fine a world would end short of the terrain.
  const double finest =
      2 * std::sqrt(dot(scale.origin, scale.origin)) / VoxelScale::kFarthestOrigin;
  const double world_size =
      std::max(std::max(half_width / 2, finest) * (1 << kMaxOctreeDepth), 2.1 * reach);
  VoxelTerrainCollider canvas(VoxelOctree(),
                              {.world_size = world_size, .up = scale.up, .origin = scale.origin});
  for (std::size_t i = 0; i < options.bodies.size(); ++i) {
    const Point centre = options.bodies[i];
    const Point offset = centre - scale.origin;
    if (!(dot(offset, offset) < world_size * world_size)) continue;
    if (options.cut && centre[axis_of(scale.up)] - half.y - shape.radius > *options.cut) continue;
    const std::size_t id = options.body_ids.empty() ? i : options.body_ids[i];
    draw_body(canvas, shape, centre, static_cast<Material>(1 + id % kBodyColors.size()));
  }
  return canvas;
}

}  // namespace

Stage::Stage(const VoxelTerrainCollider& terrain, const Palette& palette,
             const VoxelPictureOptions& options, const BatchOptions& batch)
    : terrain_(terrain), batch_(batch), bounds_(bounds_of(terrain)) {
  std::ranges::transform(palette, albedos_.begin(), to_linear);
  if (!options.bodies.empty()) bodies_ = draw_bodies(options, bounds_, scale_of(terrain));
}

double Stage::distance_to(const Point& point) const {
  return std::sqrt(dot(point - bounds_.min, point - bounds_.min));
}

double Stage::extent() const { return distance_to(bounds_.max); }

Subject Stage::subject() const {
  // A grid of rays enters the bounds through each of its six sides.
  constexpr int kGrid = 128;
  const Point size = bounds_.max - bounds_.min;
  Rays rays;
  for (int side = 0; side < 6; ++side) {
    const int along = side / 2;
    for (int i = 0; i < kGrid * kGrid; ++i) {
      const int row = i / kGrid;
      Point share;
      share[along] = side % 2;
      share[(along + 1) % 3] = (i % kGrid + 0.5) / kGrid;
      share[(along + 2) % 3] = (row + 0.5) / kGrid;
      Point travel;
      travel[along] = side % 2 == 0 ? size[along] : -size[along];
      rays.add(bounds_.min + Point{size.x * share.x, size.y * share.y, size.z * share.z}, travel);
    }
  }
  Hits hits(rays.from.size());
  simd::cast_rays(terrain_, {rays.from, rays.motion}, hits, batch_);

  std::vector<Point> points;
  Aabb found = {bounds_.max, bounds_.min};
  Point top_sum;
  double top_count = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (!hits[i]) continue;
    points.push_back(hits.point[i]);
    if (rays.motion[i][axis_of(up())] < 0) {
      top_sum = top_sum + points.back();
      ++top_count;
    }
    for (int axis = 0; axis < 3; ++axis) {
      found.min[axis] = std::min(found.min[axis], points.back()[axis]);
      found.max[axis] = std::max(found.max[axis], points.back()[axis]);
    }
  }
  // If the grid has missed an outlying part, only the bounds are sure to hold it.
  const Point missed = size - (found.max - found.min);
  if (std::max({missed.x, missed.y, missed.z}) > 0.02 * extent()) {
    for (int corner = 0; corner < 8; ++corner) {
      points.push_back(bounds_.min + Point{size.x * (corner & 1), size.y * (corner >> 1 & 1),
                                           size.z * (corner >> 2)});
    }
  }
  return {points, top_count > 0 ? top_sum * (1 / top_count) : bounds_.min + size * 0.5, up()};
}

std::vector<Surface> Stage::trace(const Rays& rays) const {
  const std::size_t count = rays.from.size();
  std::vector<Surface> surfaces(count);
  std::vector<float> nearest(count, 1);
  Hits hits(count);
  const auto add_layer = [&](const VoxelTerrainCollider& layer, const auto& albedo_of) {
    simd::cast_rays(layer, {rays.from, rays.motion}, hits, batch_);
    for (std::size_t i = 0; i < count; ++i) {
      if (hits.status[i] != HitStatus::kHit || hits.t[i] >= nearest[i]) continue;
      nearest[i] = hits.t[i];
      const Point normal = vector_cast<double>(hits.normal[i]);
      surfaces[i] = {Surface::Kind::kVoxel, hits.point[i] + normal * (kLift * voxel_size()), normal,
                     albedo_of(i)};
    }
  };
  add_layer(terrain_,
            [&](std::size_t i) { return albedos_[hits.material[i]] * grain(hits.cell[i]); });
  if (bodies_) {
    std::array<Vec3, kBodyColors.size()> albedos;
    std::ranges::transform(kBodyColors, albedos.begin(), to_linear);
    add_layer(*bodies_, [&](std::size_t i) { return albedos[hits.material[i] - 1]; });
  }

  const int axis = axis_of(up());
  for (std::size_t i = 0; i < count; ++i) {
    const double height = rays.from[i][axis] - bounds_.min[axis];
    const float rise = rays.motion[i][axis];
    if (surfaces[i].kind != Surface::Kind::kSky || height <= 0 || rise >= 0) continue;
    Point point = rays.from[i] + vector_cast<double>(rays.motion[i]) * (height / -rise);
    point[axis] = bounds_.min[axis] + kLift * voxel_size();
    surfaces[i] = {Surface::Kind::kFloor, point, upright(up(), Point{0, 1, 0})};
  }
  return surfaces;
}

std::vector<bool> Stage::are_unoccluded(const Rays& rays) const {
  std::vector<bool> clear(rays.from.size(), true);
  std::vector<HitStatus> status(clear.size());
  for (const VoxelTerrainCollider* layer : {&terrain_, bodies_ ? &*bodies_ : nullptr}) {
    if (layer == nullptr) continue;
    simd::cast_rays(*layer, {rays.from, rays.motion}, {.status = status}, batch_);
    for (std::size_t i = 0; i < clear.size(); ++i) {
      if (status[i] == HitStatus::kHit || status[i] == HitStatus::kInside) clear[i] = false;
    }
  }
  return clear;
}

}  // namespace talus::internal
