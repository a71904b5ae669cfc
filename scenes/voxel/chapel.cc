#include <array>
#include <cstdint>
#include <vector>

#include "talus/core/voxel/voxelize.h"
#include "talus/scenes/voxel/internal/materials.h"
#include "talus/scenes/voxel/worlds.h"

namespace talus {
namespace internal {
namespace {

/// Triangles of a model that is turned from the axes by about 23 degrees.
class Model {
 public:
  /// The parallelogram with two edges from `corner`.
  void add_quad(const Point& corner, const Point& first, const Point& second, Material material) {
    const auto start = static_cast<std::uint32_t>(vertices_.size());
    for (const Point& v : {corner, corner + first, corner + first + second, corner + second})
      vertices_.push_back({(12 * v.x + 5 * v.z) / 13, v.y, (12 * v.z - 5 * v.x) / 13});
    triangles_.push_back({start, start + 1, start + 2});
    triangles_.push_back({start, start + 2, start + 3});
    materials_.resize(triangles_.size(), material);
  }

  /// Its sides and its top.
  void add_block(const Point& low, const Point& size, Material material) {
    for (const double far : {0, 1}) {
      add_quad(low + Point{0, 0, far * size.z}, {size.x, 0, 0}, {0, size.y, 0}, material);
      add_quad(low + Point{far * size.x, 0, 0}, {0, 0, size.z}, {0, size.y, 0}, material);
    }
    add_quad(low + Point{0, size.y, 0}, {0, 0, size.z}, {size.x, 0, 0}, material);
  }

  TriangleMesh mesh() const { return {vertices_, triangles_, materials_}; }

 private:
  std::vector<Point> vertices_;
  std::vector<std::array<std::uint32_t, 3>> triangles_;
  std::vector<Material> materials_;
};

/// A pier, a window, a column and some benches, on the side of the nave where z has that `sign`.
void add_bay(Model& model, double x, double sign) {
  const double wall = 24 * sign;
  model.add_quad({x, 0, wall}, {6, 0, 0}, {0, 24, 0}, kSandstone);
  model.add_quad({x + 6, 0, wall}, {6, 0, 0}, {0, 7, 0}, kSandstone);
  model.add_quad({x + 6, 19, wall}, {6, 0, 0}, {0, 5, 0}, kSandstone);
  model.add_block({x + 2, 0, 14 * sign - 1}, {2, 24, 2}, kPlaster);
  for (const double row : {1, 7})
    model.add_block({x + row, 0, 7 * sign - 4}, {1.5, 1.8, 8}, kTimber);
}

Model make_model() {
  Model model;
  model.add_quad({-66, 0, -36}, {0, 0, 72}, {132, 0, 0}, kStone);
  for (const double sign : {-1, 1}) {
    for (int x = -48; x < 48; x += 12) add_bay(model, x, sign);
    model.add_quad({-50, 23, 26 * sign}, {100, 0, 0}, {0, 17, -26 * sign}, kRoofTile);
    model.add_quad({-48, 0, 4 * sign}, {0, 0, 20 * sign}, {0, 24, 0}, kSandstone);
  }
  model.add_quad({-48, 12, -4}, {0, 0, 8}, {0, 12, 0}, kSandstone);
  model.add_block({48, 0, -24}, {0, 24, 48}, kSandstone);
  model.add_block({48, 0, -7}, {14, 58, 14}, kSandstone);
  return model;
}

}  // namespace
}  // namespace internal

VoxelOctree make_chapel() {
  const internal::Model model = internal::make_model();
  VoxelTerrainCollider terrain{VoxelOctree()};
  voxelize(terrain, model.mesh());
  return terrain.octree();
}

}  // namespace talus
