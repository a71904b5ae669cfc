#include "talus/core/voxel/internal/voxelize/extent.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/columns.h"
#include "talus/core/internal/float_mode.h"

namespace talus::internal {
namespace {

/// Far past any world, and small enough that no area overflows.
constexpr float kLargestCoordinate = 1e30F;

void include(Extent& extent, const Point& point) {
  if (!extent.bounds) extent.bounds = {point, point};
  for (int axis = 0; axis < 3; ++axis) {
    extent.bounds->min[axis] = min(extent.bounds->min[axis], point[axis]);
    extent.bounds->max[axis] = max(extent.bounds->max[axis], point[axis]);
  }
}

void require_finite(std::span<const Point> points, const char* name) {
  const auto bad = std::ranges::find_if(
      points, [](const Point& point) { return !is_within(point, kLargestCoordinate); });
  if (bad == points.end()) return;
  throw Error(std::string(name) + " " + std::to_string(bad - points.begin()) +
              " has a coordinate that is NaN or infinite");
}

/// Checks the materials of `count` items, and returns whether any is not air.
bool adds_material(std::span<const Material> materials, Material all, std::size_t count) {
  if (count > std::numeric_limits<std::uint32_t>::max())
    throw Error("geometry has at most 4294967295 triangles or points");
  allow_column("materials", materials, count);
  return materials.empty() ? all != kAir : std::ranges::max(materials) != kAir;
}

Extent measure(const TriangleMesh& mesh, UpAxis /*up*/) {
  require_finite(mesh.vertices, "vertex");
  Extent extent = {.adds = adds_material(mesh.materials, mesh.material, mesh.triangles.size())};
  for (const auto& indices : mesh.triangles) {
    for (const std::uint32_t index : indices) {
      if (index >= mesh.vertices.size()) {
        throw Error("a triangle uses vertex " + std::to_string(index) + ", and there are only " +
                    std::to_string(mesh.vertices.size()));
      }
      include(extent, mesh.vertices[index]);
    }
    const Point a = mesh.vertices[indices[1]] - mesh.vertices[indices[0]];
    const Point b = mesh.vertices[indices[2]] - mesh.vertices[indices[0]];
    extent.area +=
        (abs(a.y * b.z - a.z * b.y) + abs(a.z * b.x - a.x * b.z) + abs(a.x * b.y - a.y * b.x)) / 2;
  }
  return extent;
}

Extent measure(const PointCloud& cloud, UpAxis /*up*/) {
  require_finite(cloud.points, "point");
  Extent extent = {.adds = adds_material(cloud.materials, cloud.material, cloud.points.size())};
  for (const Point& point : cloud.points) include(extent, point);
  return extent;
}

void require_grid(const HeightField& field) {
  if (field.width < 1 || field.heights.size() % field.width != 0) {
    throw Error("heights must be whole rows of width, which is at least 1");
  }
  if (!is_within(Point{field.corner.x, field.corner.y, field.base.value_or(0)},
                 kLargestCoordinate)) {
    throw Error("a height field's corner and base must be finite");
  }
  for (const double spacing : {abs(field.spacing.x), abs(field.spacing.y)}) {
    if (!(spacing > 0 && spacing <= kLargestCoordinate))
      throw Error("the spacing of heights must be finite, and not zero");
  }
}

Extent measure(const HeightField& field, UpAxis up) {
  if (field.heights.empty()) return {};
  require_grid(field);
  const auto width = static_cast<std::size_t>(field.width);
  const std::size_t rows = field.heights.size() / width;
  const double across = abs(field.spacing.x);
  const double along = abs(field.spacing.y);
  Extent extent = {.adds = field.material != kAir};
  float low = kLargestCoordinate;
  float high = -kLargestCoordinate;
  for (std::size_t row = 0, i = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < width; ++column, ++i) {
      const float height = field.heights[i];
      if (!is_height(field, height)) continue;
      if (abs(height) > kLargestCoordinate)
        throw Error("a height is infinite or past 1e30: make it the value that means no data");
      low = min(low, height);
      high = max(high, height);
      const auto rise_from = [&](float other) {
        return is_height(field, other) ? abs(height - other) : 0;
      };
      extent.area += across * along + (column > 0 ? rise_from(field.heights[i - 1]) * along : 0) +
                     (row > 0 ? rise_from(field.heights[i - width]) * across : 0);
    }
  }
  if (low > high) return {};
  include(extent, upright(up, Point{field.corner.x, min<double>(low, field.base.value_or(low)),
                                    field.corner.y}));
  include(extent, upright(up, Point{field.corner.x + field.spacing.x * field.width, high,
                                    field.corner.y + field.spacing.y * to_double(rows)}));
  return extent;
}

/// About how many cubes of `edge` the surface cuts: no more than its bounds reach.
double cubes_cut(const Extent& extent, double edge) {
  const Point counts = (extent.bounds->max - extent.bounds->min) * (1 / edge) + Point{2, 2, 2};
  return min(extent.area / (edge * edge), counts.x * counts.y * counts.z);
}

std::string too_many(double bytes) {
  return "its voxels would take " + to_text(std::ceil(bytes / 0x1p20)) +
         " MiB or more, past the world's limits on memory and bricks";
}

[[noreturn]] void refuse(double size, const std::string& fault, std::optional<double> better) {
  throw Error("the geometry does not fit in voxels of " + to_text(size) + ": " + fault +
              (better ? "; a voxel size of " + to_text(*better) + " would fit" : ""));
}

}  // namespace

std::string to_text(double number) {
  std::array<char, 32> text = {};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 9).ptr};
}

Extent extent_of(const Geometry& geometry, UpAxis up) {
  return std::visit([&](const auto& kind) { return measure(kind, up); }, geometry);
}

bool is_in_world(const Extent& extent, const VoxelScale& scale, int depth) {
  if (!extent.bounds) return true;
  // What lies on a side of the world could belong to the voxels beyond it.
  const auto reach = static_cast<float>((1 << (depth - 1)) - 0x1p-5);
  return is_within(scale.position_in_voxels(extent.bounds->min), reach) &&
         is_within(scale.position_in_voxels(extent.bounds->max), reach);
}

void require_room(const Extent& extent, double voxel_size, int depth, const VoxelStore& store) {
  if (!extent.bounds) return;
  const Aabb& bounds = *extent.bounds;
  const double longest = largest(bounds.max - bounds.min);
  const double farthest = max(largest(bounds.max), -smallest(bounds.min));
  const auto fault_of = [&](double size, double margin) -> std::string {
    // The origin is up to half a voxel off the centre.
    if (longest / size > (1 << depth) - 1.5) {
      return "it is " + to_text(longest) + " long, and the world has " +
             std::to_string(1 << depth) + " voxels an edge";
    }
    if (farthest / size > VoxelScale::kFarthestOrigin)
      return "it is more than 1e9 voxels from zero";
    const double bricks = cubes_cut(extent, size * (1 << kBrickLevel));
    const double bytes = cubes_cut(extent, size * kChunkSize) * kSlotBytes[kNodePool] +
                         bricks * kSlotBytes[kBrickPool];
    if (!store.fits(margin * bytes, margin * bricks)) {
      return too_many(bytes);
    }
    return "";
  };
  const std::string fault = fault_of(voxel_size, 1);
  if (fault.empty()) return;
  // The estimate leaves out undersides and mixed materials, and the advice must hold with them.
  constexpr double kMargin = 2;
  for (std::int64_t millionths = 1; millionths < 1'000'000'000'000; millionths *= 10) {
    for (const int digit : {1, 2, 5}) {
      const double size = to_double(digit * millionths) / 1e6;
      if (size > voxel_size && fault_of(size, kMargin).empty()) refuse(voxel_size, fault, size);
    }
  }
  refuse(voxel_size, fault, {});
}

void require_room(const ChunkBins& points, std::size_t count, double voxel_size,
                  const VoxelStore& store) {
  const auto least_bytes = [](double chunks) {
    return chunks * (kSlotBytes[kNodePool] + kSlotBytes[kBrickPool]);
  };
  const double bytes = least_bytes(to_double(points.size()));
  if (store.fits(bytes, 0)) return;
  // Voxels of 2^k times the size have chunks, and bricks, that are cubes of k levels higher.
  const auto cubes = [&](int level) {
    return to_double(level < kChunkLevel ? count : points.count_cubes(level));
  };
  for (int k = 1; kChunkLevel + k <= kMaxOctreeDepth; ++k) {
    const double bricks = cubes(kBrickLevel + k);
    if (store.fits(2 * least_bytes(cubes(kChunkLevel + k)) +
                       bricks * (kSlotBytes[kBrickPool] + kBrickVoxels),
                   bricks))
      refuse(voxel_size, too_many(bytes), voxel_size * (1 << k));
  }
  refuse(voxel_size, too_many(bytes), {});
}

}  // namespace talus::internal

namespace talus {

ColliderOptions fit_frame(const Geometry& geometry, const ColliderOptions& options,
                          const OctreeOptions& voxels) {
  const internal::DefaultFloatMode float_mode;
  const internal::Extent extent = internal::extent_of(geometry, options.up);
  if (!extent.bounds) return options;
  const auto* const field = std::get_if<HeightField>(&geometry);
  ColliderOptions fitted = options;
  if (!options.voxel_size && !options.world_size) {
    const double longest = internal::largest(extent.bounds->max - extent.bounds->min);
    const double natural = field != nullptr ? std::abs(field->spacing.x) : longest / 512;
    fitted.voxel_size = natural > 0 ? std::clamp(natural, 1e-6, 1e6) : 1;
  }
  // A collider checks the options.
  const VoxelTerrainCollider empty(VoxelOctree(voxels), fitted);
  const double size = empty.voxel_size();
  internal::require_room(extent, size, voxels.depth, internal::store_of(empty.octree()));
  if (options.origin != Point{}) return fitted;

  // The voxels stay lined up with zero, or with the samples of a height field.
  const Point anchor =
      field == nullptr ? Point{}
                       : internal::upright(options.up, Point{field->corner.x, 0, field->corner.y});
  const Point centre = (extent.bounds->min + extent.bounds->max) * 0.5;
  for (const double step : {1000 * size, size}) {
    if (is_in_world(extent, internal::VoxelScale::of(size, fitted.origin), voxels.depth)) break;
    for (int axis = 0; axis < 3; ++axis) {
      fitted.origin[axis] = anchor[axis] + std::round((centre[axis] - anchor[axis]) / step) * step;
    }
  }
  return fitted;
}

}  // namespace talus
