#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "talus/core/voxel/collider.h"
#include "talus/tests/support/every_form.h"
#include "talus/tests/support/random.h"

namespace talus::test {

/// A small random world, held twice: by a collider, and as a list of cells that is searched by
/// brute force, sharing no code with the library. It takes world units, and gives distances in
/// voxels.
class OracleWorld {
 public:
  /// The cells are within this many of the origin.
  static constexpr int kReach = 10;

  /// The seed also picks the voxel size, the origin, and whether the world is far-flung.
  explicit OracleWorld(int seed);

  VoxelTerrainCollider& terrain() { return terrain_; }
  double voxel_size() const { return terrain_.voxel_size(); }

  /// Changes one random box of cells.
  void edit();

  /// `box` is counted from the origin.
  void fill(const CellBox& box, Material material);

  /// A point in voxels from the origin, in world units; and back.
  Point to_world(const Point& local) const;
  Point to_local(const Point& world) const;

  /// Any kind and size. Many have sizes and coordinates that line up with the cells exactly.
  Shape random_shape();
  Point random_point(double reach = kReach + 2);
  Vec3 random_motion(double longest);
  Random& random() { return random_; }

  Material material_at(const Cell& cell) const;

  /// How far the shape is from the nearest solid, or from one cell; negative if they overlap.
  double clearance(const Shape& shape, const Point& centre) const;
  double clearance(const Shape& shape, const Point& centre, const Cell& cell) const;

  /// When the shape first overlaps solid by `depth` voxels. A ray is a shape of no size.
  std::optional<double> time_to_depth(const Query& query, double depth) const;

 private:
  Random random_;
  Cell origin_;
  VoxelTerrainCollider terrain_;
  std::map<std::tuple<int, int, int>, Material> solids_;
};

}  // namespace talus::test
