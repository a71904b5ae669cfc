// Voxels that have broken off: finding them, lifting them out and stamping them back.
// docs/pieces.md is the guide.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "talus/core/voxel/collider.h"
#include "talus/core/voxel/pose.h"

namespace talus {

/// A search takes in at most this many bricks of 4^3 voxels, and counts one that is in several
/// parts as several. A merge makes at most as many boxes. Past that, each throws `Error`.
inline constexpr std::size_t kMaxPieceSearch = std::size_t{1} << 22;

/// Solid voxels that are joined by their faces to each other, and to no others.
struct Piece {
  std::uint64_t voxels = 0;
  CellBox bounds;
  /// Of its volume, in world units.
  Point centre;
  /// One of its voxels.
  Cell cell;

  friend bool operator==(const Piece&, const Piece&) = default;
};

struct PieceOptions {
  /// What is joined to a voxel of one of these materials is held.
  MaterialSet anchors = {};
};

/// The pieces that lie wholly in `cells`, largest first. In this search and the next, a piece that
/// touches an anchor, or a chunk that is not loaded, is held, and is left out. Nothing is loaded.
std::vector<Piece> find_pieces(const VoxelTerrainCollider& terrain, const CellBox& cells,
                               const PieceOptions& options = {});

/// What an edit has cut loose: the pieces that come within a cell of `changed`, however far they
/// reach, largest first. If none of those is held, the largest is the ground, and is left out.
std::vector<Piece> find_pieces_around(const VoxelTerrainCollider& terrain, const CellBox& changed,
                                      const PieceOptions& options = {});

/// A small world, and where its world units are among the terrain's.
struct LiftedPiece {
  VoxelTerrainCollider voxels;
  Pose pose;
};

/// Moves a piece into a world of its own, where its bounds start at cell (0, 0, 0). That is an edit
/// of `piece.bounds`. Throws `Error`, and changes nothing, if the piece has changed since it was
/// found.
LiftedPiece lift(VoxelTerrainCollider& terrain, const Piece& piece);

/// Gives each voxel whose centre is in the solid of `piece`, at `pose`, the material there. It is
/// one edit, and returns a box around the cells that it changed. With the same size of voxel, and
/// turned by right angles, the piece loses none. Throws `Error` if the pose is not valid, if the
/// piece is streamed, or if its bounds would cover more than 2^30 cells.
CellBox stamp(VoxelTerrainCollider& terrain, const VoxelTerrainCollider& piece, const Pose& pose,
              const EditOptions& options = {});

/// Few boxes that cover each solid voxel of `cells` once. Throws `Error` if those reach a chunk
/// that is not loaded.
std::vector<CellBox> merge_boxes(const VoxelTerrainCollider& terrain, const CellBox& cells);
/// The same, with one material in each.
std::vector<BoxEdit> merge_boxes_by_material(const VoxelTerrainCollider& terrain,
                                             const CellBox& cells);

struct MaterialDensity {
  Material material = kAir;
  double density = 0;
};

/// Densities are the mass of a cubic world unit. Each is above zero, and at most 1e12.
struct MassOptions {
  /// Of any material that is not listed.
  double density = 1000;
  std::vector<MaterialDensity> densities = {};
};

struct PieceMass {
  double mass = 0;
  /// In the piece's own world units.
  Point centre;
  /// The rows of the inertia tensor about `centre`.
  std::array<Point, 3> inertia = {};
};

/// Of all the solid voxels of a world. Throws `Error` if a density is out of range, or as
/// `merge_boxes` does.
PieceMass measure_mass(const VoxelTerrainCollider& piece, const MassOptions& options = {});

}  // namespace talus
