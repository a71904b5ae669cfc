#include "talus/core/voxel/queries.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/move/one_shape.h"
#include "talus/core/voxel/internal/ray/one_ray.h"
#include "talus/core/voxel/internal/world/streamed_items.h"
#include "talus/core/voxel/internal/world/targets_of.h"

namespace talus {
namespace {

using internal::ask;
using internal::TerrainView;

[[noreturn]] void throw_invalid_shape() {
  throw Error(
      "a shape must have sizes from 0 to 262144 voxels, start within 5e8, and move at most 1e9");
}

/// `surfaces` may be null.
MoveResult move_and_clip(VoxelTerrainRef terrain, const Shape& shape, const Path& path,
                         const MoveOptions& options, Vec3& velocity, MoveSurfaces* surfaces) {
  const internal::DefaultFloatMode float_mode;
  const TerrainView& view = internal::view_of(terrain.get());
  auto limits = internal::MoveLimits::of(options, view.scale);
  if (surfaces != nullptr) limits.finds_ground_normal = limits.finds_wall = true;
  const auto steps = internal::StepLimits<internal::PlainLanes>::of(view.scale, options.step_height,
                                                                    options.snap_distance);
  const internal::PlainMove moved = ask(terrain, path, [&](const TerrainView& loaded) {
    return internal::move_one_shape(loaded, limits, steps,
                                    {shape.half_extents, shape.radius, path.from, path.motion},
                                    velocity);
  });
  const auto flags = static_cast<MoveFlags>(moved.flags);
  if (flags == MoveFlags::kInvalid) throw_invalid_shape();
  velocity = moved.velocity;
  if (surfaces != nullptr)
    *surfaces = {moved.ground_cell(), moved.ground_slope(), moved.wall.cell, moved.wall.normal};
  return {moved.position, flags, static_cast<Material>(view.voxels.solid_material(moved.ground))};
}

void step_body(VoxelTerrainRef terrain, VoxelBody& body, const StepOptions& options,
               MoveSurfaces* surfaces) {
  const internal::DefaultFloatMode float_mode;
  internal::check_options(options);
  Vec3 velocity = body.velocity;
  const Vec3 gravity = internal::gravity_of(options, internal::scale_of(terrain.get()).up);
  const Vec3 motion = internal::accelerate(velocity, gravity, options.carry, options.dt);
  const MoveResult moved =
      move_and_clip(terrain, body.shape, {body.position, motion}, options.move, velocity, surfaces);
  body = {body.shape, moved.position, velocity, moved.flags, moved.ground_material};
}

TALUS_INLINE std::optional<Hit> ray_result(const internal::PlainHit& hit) {
  if (hit.has_status(HitStatus::kInvalid)) {
    throw Error("a ray must be finite, start within 1e12 voxels, and move at most 1e30");
  }
  return internal::to_public(hit);
}

}  // namespace

std::optional<Hit> cast_ray(VoxelTerrainRef terrain, const Path& ray) {
  const internal::DefaultFloatMode float_mode;
  return ray_result(ask(
      terrain, ray, [&](const TerrainView& view) { return internal::cast_one_ray(view, ray); }));
}

std::optional<Hit> cast_ray(VoxelTerrainRef terrain, const Path& ray,
                            const MaterialSet& materials) {
  const internal::DefaultFloatMode float_mode;
  const internal::Targets targets = internal::targets_of(terrain.get(), materials);
  return ray_result(ask(terrain, ray, [&](const TerrainView& view) {
    return internal::cast_one_ray(view, targets, ray);
  }));
}

bool ray_is_blocked(VoxelTerrainRef terrain, const Path& ray) {
  return cast_ray(terrain, ray).has_value();
}

std::optional<Hit> cast_shape(VoxelTerrainRef terrain, const Shape& shape, const Path& path) {
  const internal::DefaultFloatMode float_mode;
  internal::PlainHit hit = ask(terrain, path, [&](const TerrainView& view) {
    return internal::cast_one_shape(view,
                                    {shape.half_extents, shape.radius, path.from, path.motion});
  });
  if (hit.has_status(HitStatus::kInvalid)) throw_invalid_shape();
  if (hit.found()) hit.material = internal::view_of(terrain.get()).voxels.solid_material(hit.cell);
  return internal::to_public(hit);
}

MoveResult move_shape(VoxelTerrainRef terrain, const Shape& shape, const Path& path,
                      const MoveOptions& options) {
  Vec3 velocity;
  return move_and_clip(terrain, shape, path, options, velocity, nullptr);
}

MoveResult move_shape(VoxelTerrainRef terrain, const Shape& shape, const Path& path,
                      const MoveOptions& options, MoveSurfaces& surfaces) {
  Vec3 velocity;
  return move_and_clip(terrain, shape, path, options, velocity, &surfaces);
}

void step(VoxelTerrainCollider& terrain, VoxelBody& body, const StepOptions& options) {
  step_body(terrain, body, options, nullptr);
}

void step(VoxelTerrainRef terrain, VoxelBody& body, const StepOptions& options) {
  step_body(terrain, body, options, nullptr);
}

void step(VoxelTerrainRef terrain, VoxelBody& body, const StepOptions& options,
          MoveSurfaces& surfaces) {
  step_body(terrain, body, options, &surfaces);
}

}  // namespace talus
