// What every engine's adapter does with a piece that is a body.
#pragma once

#include <optional>
#include <vector>

#include "talus/adapters/voxel.h"
#include "talus/core/voxel/pieces.h"

namespace talus::internal {

/// A piece as an engine takes it, in the piece's own world units.
struct PieceModel {
  struct Box {
    Point centre;
    Point half_extents;
  };

  /// Throws `Error` if there are too many boxes, or as `measure_mass` does.
  PieceModel(const VoxelTerrainCollider& voxels, const MassOptions& options);

  std::vector<Box> boxes;
  PieceMass mass;
  /// How far the boxes' edges are rounded. Engines collide much faster with some.
  double rounding;
};

/// What an edit has made of a piece. The piece itself is left as it is, until all have bodies.
struct PieceSplit {
  PieceSplit(const VoxelTerrainCollider& voxels, const Pose& pose, const CellBox& changed,
             const PieceOptions& options);

  VoxelTerrainCollider rest;
  std::vector<LiftedPiece> loose;
};

/// Throws `Error` if it has no solid, is streamed, or has a pose that is not valid.
void require_body(const LiftedPiece& piece);

/// A point of the engine's world, in a piece's own world units.
Point in_piece(const Pose& pose, const Point& point);

/// The voxel at a hit or contact, at a point in the piece's own world units.
std::optional<Voxel> voxel_near(const VoxelTerrainCollider& voxels, const Point& point);

}  // namespace talus::internal
