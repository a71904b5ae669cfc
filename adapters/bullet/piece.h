// A piece of voxel terrain as a moving body in Bullet. docs/pieces.md is the guide.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <btBulletDynamicsCommon.h>

#include "talus/adapters/bullet/terrain.h"
#include "talus/core/voxel/pieces.h"

namespace talus {

namespace internal {
struct BulletPieceState;
}

struct BulletPieceOptions {
  /// Bullet's filter bits. By default, those of any body of its kind.
  std::optional<int> collision_group = {};
  std::optional<int> collision_mask = {};

  /// Finite and not negative. The defaults are Bullet's own.
  btScalar friction = 0.5F;
  btScalar restitution = 0;

  /// A kinematic piece goes only where the host moves it. What breaks off it is dynamic.
  bool kinematic = false;

  MassOptions mass = {};
  /// For finding what an edit breaks off.
  PieceOptions splitting = {};
};

/// Owns a small world, and a body made of its merged boxes, for as long as it lives. The engine's
/// world must outlive it. Make its calls that are not `const` only while the engine is idle.
class BulletPiece {
 public:
  /// Lifts a piece out of the terrain, and tells `ground` of that edit. Throws `Error`, and leaves
  /// the terrain as it was, where `lift` or the next constructor would, or if the
  /// terrain's world is no `btDynamicsWorld`.
  BulletPiece(BulletTerrain& ground, const Piece& piece, const BulletPieceOptions& options = {});

  /// Takes any world that is not streamed. Throws `Error`, and takes nothing, if it is empty or has
  /// more than `kMaxPieceBoxes`, or if an option is out of range.
  BulletPiece(btDynamicsWorld& world, LiftedPiece&& piece, const BulletPieceOptions& options = {});

  BulletPiece(BulletPiece&& other) noexcept;
  BulletPiece& operator=(BulletPiece&& other) noexcept;
  /// Removes the body, and wakes those near it.
  ~BulletPiece();

  /// Push it, move it or join it to others, but leave it in the world, with its shape. A kinematic
  /// one's transform is `pose()`. A dynamic one's is at its centre of mass, on its principal axes.
  btRigidBody& body();
  const btRigidBody& body() const;

  /// Where the voxels' own world units are now: what `stamp` takes.
  Pose pose() const;
  /// A point of the engine's world, in those units.
  Point to_piece(const Point& point) const;

  /// Edit them as any terrain, and then call `on_edit`.
  VoxelTerrainCollider& voxels();
  const VoxelTerrainCollider& voxels() const;

  /// Gives the body its new shape and mass. Returns the pieces that the edit has broken off, which
  /// move as they did before. If it throws `Error`, nothing has broken off and the body is as it
  /// was.
  [[nodiscard]] std::vector<BulletPiece> on_edit(const CellBox& changed);

  /// An edit has left no voxel, so the body collides with nothing.
  bool empty() const;

  /// The voxel of a hit or contact on its body, at `point` in the engine's world.
  std::optional<Voxel> voxel_at(const btVector3& point) const;

 private:
  std::unique_ptr<internal::BulletPieceState> state_;
};

}  // namespace talus
