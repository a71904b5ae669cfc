// Rigid bodies in a real engine, on Talus's adapter or on the engine's own meshes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "talus/bench/peers/mesh.h"
#include "talus/core/voxel/pieces.h"

namespace talus::bench {

inline constexpr float kRigidStep = 1.0F / 60;

enum class RigidKind : std::uint8_t { kBall, kCrate, kCapsule, kCylinder, kHull, kDumbbell };
inline constexpr int kRigidKinds = 6;

/// Of a hull of size 1: an octahedron.
inline constexpr Vec3 kHullCorners[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                        {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};

struct RigidBody {
  RigidKind kind = RigidKind::kBall;
  Vec3 position;
  Vec3 velocity;
  Vec3 spin;
  /// It reaches this far from its centre along an axis, at most.
  float size = 0.3F;
  float friction = 0.5F;
  float damping = 0.05F;
  bool can_sleep = true;
  /// Whether the engine sweeps it, so that it cannot tunnel.
  bool continuous = false;
  /// Unless it is null, the body is a piece of these voxels; or with `kHull`, their convex hull.
  const VoxelTerrainCollider* voxels = nullptr;

  bool is_piece() const { return voxels != nullptr && kind != RigidKind::kHull; }
};

/// For an engine that adds `margin` to an octahedron. A piece's are from its centre of mass.
inline std::vector<Vec3> hull_points(const RigidBody& body, float margin) {
  std::vector<Vec3> corners;
  if (body.voxels == nullptr) {
    for (const Vec3& corner : kHullCorners) corners.push_back(corner * (body.size - margin));
    return corners;
  }
  const VoxelTerrainCollider& piece = *body.voxels;
  const Point centre = measure_mass(piece).centre;
  for (const auto& [low, high] : merge_boxes(piece, piece.octree().world_cells())) {
    for (int i = 0; i < 8; ++i) {
      const Cell cell = {(i & 1 ? low : high).x, (i & 2 ? low : high).y, (i & 4 ? low : high).z};
      corners.push_back(
          vector_cast<float>(vector_cast<double>(cell) * piece.voxel_size() - centre));
    }
  }
  return corners;
}

/// A piece with its centre of mass at the body's position.
inline LiftedPiece piece_of(const RigidBody& body) {
  return {body.voxels->fork(),
          {vector_cast<double>(body.position) - measure_mass(*body.voxels).centre}};
}

class RigidWorld {
 public:
  virtual ~RigidWorld() = default;

  /// The ground is either one terrain, or meshes. A mesh replaces the one with the same key.
  virtual void attach(VoxelTerrainCollider& terrain) = 0;
  virtual void set_mesh(std::size_t key, const Mesh& mesh, BuildFor purpose) = 0;
  virtual void on_edit(const CellBox& changed) = 0;

  /// Replaces the bodies.
  virtual void set_bodies(std::span<const RigidBody> bodies) = 0;

  /// Advances by `kRigidStep`, with or without activating the terrain's regions first.
  virtual void step(bool activate) = 0;

  virtual Vec3 position(std::size_t body) const = 0;
  virtual Vec3 velocity(std::size_t body) const = 0;
  virtual bool is_asleep(std::size_t body) const = 0;
};

/// `workers` is the number of threads that Jolt starts.
std::unique_ptr<RigidWorld> make_jolt_world(int workers = 0);
std::unique_ptr<RigidWorld> make_bullet_world();

}  // namespace talus::bench
