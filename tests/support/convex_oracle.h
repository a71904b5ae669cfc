#pragma once

#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/convex.h"
#include "talus/tests/support/random.h"

namespace talus::test {

/// A small random world with water in it, and a list of its cells. The seed also picks its voxel
/// size, origin and up axis, and whether it is far-flung.
struct ListedWorld {
  /// Its cells are within this many of `centre`.
  static constexpr int kReach = 24;

  explicit ListedWorld(int seed, int edits = 40);

  /// The same voxels and frame, streamed.
  VoxelTerrainCollider streamed() const;

  /// Between world units and voxels.
  Point to_world(const Point& voxels) const;
  Point to_voxels(const Point& world) const;

  /// In world units. Many are on the cells' boundaries, or midway between them.
  Point random_point(double reach = 14);
  /// Many are quarter turns, or turns about one axis.
  Quaternion random_rotation();

  Random random;
  Cell centre;
  VoxelTerrainCollider terrain;
  /// All that are not air.
  std::vector<Cell> cells;
};

Point rotated(const Quaternion& rotation, const Point& v);
double dot_of(const Point& a, const Point& b);
double norm_of(const Point& v);

/// A shape as a cloud of points grown by a radius, in voxels. It shares no code with the library.
struct Cloud {
  /// A random box, sphere, capsule, rounded box or hull, some of them flat, at a pose.
  Cloud(ListedWorld& world, const Pose& pose);

  /// How far the shape, moved `by` so much, is from a box; or less than zero if they overlap.
  double clearance(const Aabb& box, const Point& by = {}) const;
  /// The least for any solid cell, if that is under `most`.
  double clearance(const ListedWorld& world, const Point& by, double most = 0.1) const;

  Convex shape;
  std::vector<Point> points;
  double radius = 0;
};

}  // namespace talus::test
