#include "talus/core/voxel/queries.h"

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/one_item.h"

namespace talus {
namespace {

[[noreturn]] void throw_invalid_shape() {
  throw Error(
      "a shape must have sizes from 0 to 262144 voxels, start within 5e8, and move at most 1e9");
}

}  // namespace

std::optional<Hit> cast_ray(const VoxelTerrainCollider& terrain, const Path& ray) {
  const internal::DefaultFloatMode float_mode;
  const internal::PlainHit hit = internal::cast_one_ray(internal::view_of(terrain), ray);
  if (hit.has_status(HitStatus::kInvalid)) {
    throw Error("a ray must be finite, start within 1e12 voxels, and move at most 1e30");
  }
  return internal::to_public(hit);
}

bool ray_is_blocked(const VoxelTerrainCollider& terrain, const Path& ray) {
  return cast_ray(terrain, ray).has_value();
}

std::optional<Hit> cast_shape(const VoxelTerrainCollider& terrain, const Shape& shape,
                              const Path& path) {
  const internal::DefaultFloatMode float_mode;
  const internal::PlainHit hit = internal::cast_one_shape(
      internal::view_of(terrain), {shape.half_extents, shape.radius, path.from, path.motion});
  if (hit.has_status(HitStatus::kInvalid)) throw_invalid_shape();
  return internal::to_public(hit);
}

MoveResult move_shape(const VoxelTerrainCollider& terrain, const Shape& shape, const Path& path,
                      const MoveOptions& options) {
  const internal::DefaultFloatMode float_mode;
  const internal::TerrainView& view = internal::view_of(terrain);
  const internal::PlainMove moved =
      internal::move_one_shape(view, internal::MoveLimits::of(options, view.scale),
                               {shape.half_extents, shape.radius, path.from, path.motion}, {});
  const auto flags = static_cast<MoveFlags>(moved.flags);
  if (flags == MoveFlags::kInvalid) throw_invalid_shape();
  return {moved.position, flags, static_cast<Material>(moved.ground_material)};
}

void step(VoxelTerrainCollider& terrain, VoxelBody& body, const StepOptions& options) {
  const internal::DefaultFloatMode float_mode;
  const internal::TerrainView& view = internal::view_of(terrain);
  internal::step_one_body(view, internal::MoveLimits::of(options.move, view.scale),
                          internal::Integrator::of(options), body);
  if (body.flags == MoveFlags::kInvalid) throw_invalid_shape();
}

}  // namespace talus
