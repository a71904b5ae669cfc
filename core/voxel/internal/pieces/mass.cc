#include <array>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/pieces.h"

namespace talus {
namespace {

double checked(double density) {
  if (!(density > 0 && density <= 1e12)) throw Error("a density must be above 0, and at most 1e12");
  return density;
}

}  // namespace

PieceMass measure_mass(const VoxelTerrainCollider& piece, const MassOptions& options) {
  const internal::DefaultFloatMode float_mode;
  std::array<double, 256> densities;
  densities.fill(checked(options.density));
  for (const auto& [material, density] : options.densities) densities[material] = checked(density);

  const std::vector<BoxEdit> boxes = merge_boxes_by_material(piece, piece.octree().world_cells());
  const auto for_each_box = [&](const auto& visit) {
    for (const auto& [box, material] : boxes) {
      const Point size = vector_cast<double>(box.max - box.min) * piece.voxel_size();
      visit(densities[material] * size.x * size.y * size.z,
            vector_cast<double>(box.min + box.max) * (0.5 * piece.voxel_size()), size);
    }
  };
  PieceMass whole;
  Point moment;
  for_each_box([&](double mass, const Point& centre, const Point& /*size*/) {
    whole.mass += mass;
    moment = moment + centre * mass;
  });
  if (whole.mass == 0) return whole;
  for (int axis = 0; axis < 3; ++axis) whole.centre[axis] = moment[axis] / whole.mass;

  // Each box's own inertia, moved by the parallel axis theorem.
  for_each_box([&](double mass, const Point& centre, const Point& size) {
    const Point arm = centre - whole.centre;
    const auto spread = [&](int axis) {
      return arm[axis] * arm[axis] + size[axis] * size[axis] / 12;
    };
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) {
        whole.inertia[row][column] +=
            mass * (row == column ? spread((row + 1) % 3) + spread((row + 2) % 3)
                                  : -arm[row] * arm[column]);
      }
    }
  });
  whole.centre = whole.centre + piece.origin();
  return whole;
}

}  // namespace talus
