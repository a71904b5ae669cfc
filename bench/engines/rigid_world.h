// Rigid bodies in a real engine, on Talus's adapter or on the engine's own meshes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "talus/bench/peers/mesh.h"
#include "talus/core/voxel/collider.h"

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
};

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
