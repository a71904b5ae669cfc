#include "talus/adapters/internal/piece_model.h"

#include <algorithm>
#include <string>

#include "talus/adapters/internal/upkeep.h"
#include "talus/core/error.h"
#include "talus/core/voxel/internal/base/rotation.h"
#include "talus/core/voxel/internal/pieces/pieces.h"
#include "talus/core/voxel/nearest.h"

namespace talus::internal {

PieceModel::PieceModel(const VoxelTerrainCollider& voxels, const MassOptions& options)
    : mass(measure_mass(voxels, options)), rounding(std::min(0.04, voxels.voxel_size() / 4)) {
  const double half = voxels.voxel_size() / 2;
  for (const auto& [low, high] : merge_boxes(voxels, voxels.octree().world_cells())) {
    boxes.push_back({voxels.origin() + vector_cast<double>(low + high) * half,
                     vector_cast<double>(high - low) * half});
  }
  if (boxes.size() > kMaxPieceBoxes) {
    throw Error("the piece makes " + std::to_string(boxes.size()) + " boxes, and a body may have " +
                std::to_string(kMaxPieceBoxes) + ": cut it up, or leave it in the terrain");
  }
}

PieceSplit::PieceSplit(const VoxelTerrainCollider& voxels, const Pose& pose, const CellBox& changed,
                       const PieceOptions& options)
    : rest(voxels.fork()) {
  const Rotation turn = Rotation::of(pose.rotation).value_or(Rotation());
  std::vector<VoxelEdit> removal;
  for (const Piece& piece : find_pieces_around(rest, changed, options)) {
    Pose& placed = loose.emplace_back(copy_piece(rest, piece, removal)).pose;
    placed = {pose.position + turn(placed.position), pose.rotation};
  }
  rest.apply(removal);
}

void require_body(const LiftedPiece& piece) {
  if (piece.voxels.streamed_bounds()) throw Error("a streamed world cannot be a body");
  if (piece.voxels.octree().solid_count() == 0) throw Error("a body needs some solid voxels");
  if (!Rotation::is_valid(piece.pose.rotation) || !is_within(piece.pose.position, 1e12F))
    throw Error("the piece's position must be finite, and its rotation of unit length");
}

Point in_piece(const Pose& pose, const Point& point) {
  return Rotation::of(pose.rotation).value_or(Rotation()).inverse()(point - pose.position);
}

std::optional<Voxel> voxel_near(const VoxelTerrainCollider& voxels, const Point& point) {
  if (!is_within((point - voxels.origin()) * (1 / voxels.voxel_size()), 1e8F)) return std::nullopt;
  const auto found = find_nearest(voxels, point, to_float(kContactSpan + voxels.voxel_size()));
  if (!found) return std::nullopt;
  return Voxel{found->cell, found->material};
}

}  // namespace talus::internal
