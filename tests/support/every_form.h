// Asks one question in every form. Each call returns the one-item answer, and fails the test unless
// the batch on every instruction set gives the same bits.
#pragma once

#include <initializer_list>
#include <optional>
#include <ostream>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "talus/core/voxel/collider.h"
#include "talus/simd/voxel/queries.h"

namespace talus {

template <class T>
std::ostream& operator<<(std::ostream& out, const Vector3<T>& v) {
  return out << '(' << ::testing::PrintToString(v.x) << ", " << ::testing::PrintToString(v.y)
             << ", " << ::testing::PrintToString(v.z) << ')';
}

}  // namespace talus

namespace talus::test {

struct Query {
  Shape shape;
  Path path;
};

std::ostream& operator<<(std::ostream& out, const Query& query);

/// The columns of some queries.
struct QueryColumns {
  Array3<float> half_extents;
  std::vector<float> radius;
  Array3<double> from;
  Array3<float> motion;

  explicit QueryColumns(std::span<const Query> queries);
  ShapeBatch shapes() const { return {.half_extents = half_extents, .radius = radius}; }
  PathBatch paths() const { return {from, motion}; }
};

using MaybeHit = std::optional<Hit>;

std::vector<MaybeHit> rays(const VoxelTerrainCollider& terrain, std::span<const Query> queries);
std::vector<MaybeHit> casts(const VoxelTerrainCollider& terrain, std::span<const Query> queries);
std::vector<MoveResult> moves(const VoxelTerrainCollider& terrain, std::span<const Query> queries,
                              const MoveOptions& options);
void steps(VoxelTerrainCollider& terrain, std::span<VoxelBody> bodies, const StepOptions& options);

MaybeHit ray(const VoxelTerrainCollider& terrain, const Point& from, const Vec3& motion);
MaybeHit cast(const VoxelTerrainCollider& terrain, const Shape& shape, const Point& from,
              const Vec3& motion);
MoveResult move(const VoxelTerrainCollider& terrain, const Shape& shape, const Point& from,
                const Vec3& motion, const MoveOptions& options = {});

/// The largest world, with unit voxels, and these boxes of material 1.
VoxelTerrainCollider terrain_of(std::initializer_list<CellBox> solids);

::testing::AssertionResult near(const Point& got, const Point& wanted, double within = 1e-5);

/// The hit is there, is not from inside, and has that time and normal.
::testing::AssertionResult hits_at(const MaybeHit& hit, double t, const Vec3& normal);

::testing::AssertionResult starts_inside(const MaybeHit& hit);

constexpr CellBox kFloor = {{-40, -1, -40}, {40, 0, 40}};

}  // namespace talus::test
