#include "talus/io/voxel/picture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/io/internal/hash.h"
#include "talus/io/voxel/internal/camera.h"
#include "talus/io/voxel/internal/stage.h"
#include "talus/parallel/internal/for_each_range.h"

namespace talus {
namespace internal {
namespace {

// Light, in linear red, green and blue.
constexpr Vec3 kSunlight = {1.32F, 1.16F, 0.92F};
constexpr Vec3 kSkylight = {0.46F, 0.56F, 0.76F};
/// What arrives where the sky is hidden, standing in for bounced light.
constexpr Vec3 kBounce = {0.17F, 0.15F, 0.135F};
constexpr Vec3 kZenith = {0.24F, 0.47F, 1.00F};
constexpr Vec3 kHorizon = {1.10F, 1.20F, 1.35F};

// The sun keeps to the camera's left, so that every view has a lit side and a shaded one.
constexpr double kSunYaw = -68;
constexpr double kSunPitch = 43;
/// The sun's radius in radians, which softens shadows.
constexpr double kSunRadius = 0.035;

constexpr std::size_t kPathsABatch = 4096;

/// Where in [0, 1) squared a path falls, for one dimension. Successive samples spread out evenly.
struct Spot {
  double u;
  double v;
};

Spot spot(std::size_t pixel, int sample, int dimension) {
  constexpr double kPlastic = 1.324717957244746;
  const std::uint64_t start = hash_of(pixel, dimension);
  const double u = unit_fraction(start) + sample / kPlastic;
  const double v = unit_fraction(start << 32) + sample / (kPlastic * kPlastic);
  return {u - static_cast<int>(u), v - static_cast<int>(v)};
}

Point on_unit_sphere(const Spot& at) {
  const double y = 2 * at.u - 1;
  const double radius = std::sqrt(1 - y * y);
  const auto angle = static_cast<float>(2 * std::numbers::pi * at.v);
  return {radius * std::cos(angle), y, radius * std::sin(angle)};
}

Vec3 product(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

Vec3 blend(const Vec3& from, const Vec3& to, float share) { return from + (to - from) * share; }

/// Rolls highlights off, and encodes for a screen.
Color to_color(const Vec3& light) {
  const auto channel = [](float value) {
    const float shown = 1 - std::exp(-1.45F * value);
    return static_cast<std::uint8_t>(std::lround(255 * std::pow(shown, 1 / 2.2F)));
  };
  return {channel(light.x), channel(light.y), channel(light.z)};
}

/// Each path is three rays: from the eye, then towards the sun and a random part of the sky.
class Painter {
 public:
  Painter(const Stage& stage, const VoxelPictureOptions& options)
      : stage_(stage),
        options_(options),
        camera_(stage.subject(), options),
        sun_(direction_at(options.yaw + kSunYaw, kSunPitch, stage.up())),
        sky_reach_(std::clamp(stage.extent() / 5, 6 * stage.voxel_size(), 40 * stage.voxel_size())),
        // The framing never puts the eye further from the terrain than this.
        view_reach_(4 * stage.extent() + (options.eye ? stage.distance_to(*options.eye) : 0)) {}

  [[gnu::noinline]] void paint(Range pixels, Image& image) const {
    const std::vector<Surface> surfaces = stage_.trace(eye_rays(pixels));
    const std::vector<bool> clear = stage_.are_unoccluded(light_rays(pixels, surfaces));
    const Surface* surface = surfaces.data();
    auto next_clear = clear.begin();
    for (std::size_t pixel = pixels.begin; pixel < pixels.end; ++pixel) {
      const int y = static_cast<int>(pixel / options_.width);
      Vec3 light;
      for (int sample = 0; sample < options_.samples; ++sample, ++surface) {
        const bool open = surface->kind == Surface::Kind::kSky;
        const bool sees_sun = open || *next_clear++;
        const bool sees_sky = open || *next_clear++;
        light = light + shade(*surface, sees_sun, sees_sky, y);
      }
      image.at(static_cast<int>(pixel % options_.width), y) =
          to_color(light * (1.0F / options_.samples));
    }
  }

 private:
  Rays eye_rays(Range pixels) const {
    Rays rays;
    for (std::size_t pixel = pixels.begin; pixel < pixels.end; ++pixel) {
      const std::size_t x = pixel % options_.width;
      const std::size_t y = pixel / options_.width;
      for (int sample = 0; sample < options_.samples; ++sample) {
        const Spot at = spot(0, sample, 0);
        rays.add(camera_.eye(), camera_.direction(x + at.u, y + at.v) * view_reach_);
      }
    }
    return rays;
  }

  Rays light_rays(Range pixels, const std::vector<Surface>& surfaces) const {
    Rays rays;
    const Surface* surface = surfaces.data();
    for (std::size_t pixel = pixels.begin; pixel < pixels.end; ++pixel) {
      for (int sample = 0; sample < options_.samples; ++sample, ++surface) {
        if (surface->kind == Surface::Kind::kSky) continue;
        const Point scatter = on_unit_sphere(spot(pixel, sample, 1));
        rays.add(surface->point, (sun_ + scatter * kSunRadius) * stage_.extent());
        // A point on the unit sphere that rests on the surface gives cosine-weighted directions.
        rays.add(surface->point, unit_vector(surface->normal * 1.001 + scatter) * sky_reach_);
      }
    }
    return rays;
  }

  Vec3 shade(const Surface& surface, bool sees_sun, bool sees_sky, int y) const {
    if (surface.kind != Surface::Kind::kVoxel) {
      const Vec3 sky = blend(kZenith, kHorizon, static_cast<float>(y) / options_.height);
      return sky * ((sees_sun ? 1.0F : 0.5F) * (sees_sky ? 1.0F : 0.45F));
    }
    const auto facing = static_cast<float>(std::max(dot(surface.normal, sun_), 0.0));
    const auto upward = static_cast<float>(0.8 + 0.2 * surface.normal[axis_of(stage_.up())]);
    return product(surface.albedo,
                   kSunlight * (sees_sun ? facing : 0) + (sees_sky ? kSkylight * upward : kBounce));
  }

  const Stage& stage_;
  const VoxelPictureOptions& options_;
  Camera camera_;
  Point sun_;
  double sky_reach_;
  double view_reach_;
};

VoxelTerrainCollider cut_off(const VoxelTerrainCollider& terrain, double height) {
  const int up = axis_of(terrain.up());
  const double cells = std::round((height - terrain.origin()[up]) / terrain.voxel_size());
  CellBox above = terrain.octree().world_cells();
  above.min[up] = static_cast<int>(std::clamp<double>(cells, above.min[up], above.max[up]));
  VoxelTerrainCollider lower = terrain.fork();
  lower.fill_box(above, kAir);
  return lower;
}

void require_valid(const VoxelPictureOptions& options) {
  if (options.samples < 1 || options.samples > 1024) throw Error("samples must be from 1 to 1024");
  if (!std::isfinite(options.yaw)) throw Error("yaw must be finite");
  if (!(std::abs(options.pitch) <= 89)) throw Error("pitch must be from -89 to 89 degrees");
  if (!(options.zoom >= 0.01F && options.zoom <= 10000)) {
    throw Error("zoom must be from 0.01 to 10000");
  }
  for (const Point& point : {options.eye.value_or(Point{}), options.target.value_or(Point{}),
                             Point{options.cut.value_or(0)}}) {
    if (!is_within(point, 1e15)) throw Error("eye, target and cut must be finite");
  }
  const Shape& shape = options.body_shape;
  for (const float size :
       {shape.half_extents.x, shape.half_extents.y, shape.half_extents.z, shape.radius}) {
    if (!(size >= 0 && std::isfinite(size))) throw Error("body_shape has an impossible size");
  }
}

}  // namespace
}  // namespace internal

Image render(const VoxelTerrainCollider& terrain, const Palette& palette,
             const VoxelPictureOptions& options, const BatchOptions& batch) {
  if (terrain.streamed_bounds()) {
    // In a copy, rays cross what is not loaded.
    const VoxelTerrainCollider loaded(
        terrain.octree(),
        {.world_size = terrain.world_size(), .up = terrain.up(), .origin = terrain.origin()});
    return render(loaded, palette, options, batch);
  }
  const internal::DefaultFloatMode float_mode;
  internal::require_valid(options);
  Image image(options.width, options.height);
  const std::optional<VoxelTerrainCollider> lower =
      options.cut ? std::optional(internal::cut_off(terrain, *options.cut)) : std::nullopt;
  const internal::Stage stage(lower ? *lower : terrain, palette, options, batch);
  const internal::Painter painter(stage, options);
  const std::size_t grain = internal::kPathsABatch / options.samples;
  const std::size_t pixels = static_cast<std::size_t>(options.width) * options.height;
  internal::for_each_range(pixels, grain, [&](internal::Range range) {
    const internal::DefaultFloatMode worker_float_mode;
    for (std::size_t begin = range.begin; begin < range.end; begin += grain) {
      painter.paint({begin, std::min(begin + grain, range.end)}, image);
    }
  });
  return image;
}

}  // namespace talus
