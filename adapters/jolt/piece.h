// A piece of voxel terrain as a moving body in Jolt. docs/pieces.md is the guide.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "talus/adapters/jolt/terrain.h"
#include "talus/core/voxel/pieces.h"

namespace talus {

namespace internal {
struct JoltPieceState;
}

struct JoltPieceOptions {
  /// One that the host uses for what moves.
  JPH::ObjectLayer layer = 0;

  /// Finite and not negative. The defaults are Jolt's own.
  float friction = 0.2F;
  float restitution = 0;

  /// A kinematic piece goes only where the host moves it. What breaks off it is dynamic.
  bool kinematic = false;

  MassOptions mass = {};
  /// For finding what an edit breaks off.
  PieceOptions splitting = {};
};

/// Owns a small world, and a body made of its merged boxes, for as long as it lives. The engine's
/// world must outlive it. Make its calls that are not `const` only while the engine is idle.
class JoltPiece {
 public:
  /// Lifts a piece out of the terrain, and tells `ground` of that edit. Throws `Error`, and leaves
  /// the terrain as it was, where `lift` or the next constructor would.
  JoltPiece(JoltTerrain& ground, const Piece& piece, const JoltPieceOptions& options = {});

  /// Takes any world that is not streamed. Throws `Error`, and takes nothing, if it is empty or has
  /// more than `kMaxPieceBoxes`, or if an option is out of range, or if Jolt has no room.
  JoltPiece(JPH::PhysicsSystem& system, LiftedPiece&& piece, const JoltPieceOptions& options = {});

  JoltPiece(JoltPiece&& other) noexcept;
  JoltPiece& operator=(JoltPiece&& other) noexcept;
  /// Removes the body, and wakes those near it.
  ~JoltPiece();

  /// Its position and rotation are `pose()`. Push it, move it or join it to others, but leave it in
  /// the system, with its shape.
  JPH::BodyID body() const;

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
  [[nodiscard]] std::vector<JoltPiece> on_edit(const CellBox& changed);

  /// An edit has left no voxel, so the body collides with nothing.
  bool empty() const;

  /// The voxel of a hit or contact on its body, at `point` in the engine's world.
  std::optional<Voxel> voxel_at(JPH::RVec3Arg point) const;

 private:
  std::unique_ptr<internal::JoltPieceState> state_;
};

}  // namespace talus
