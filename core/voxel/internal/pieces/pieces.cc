// Finding pieces, and lifting them out.
#include "talus/core/voxel/internal/pieces/pieces.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/pieces/boxes.h"
#include "talus/core/voxel/internal/pieces/flood.h"
#include "talus/core/voxel/internal/tree/brick_walk.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus {
namespace internal {
namespace {

auto in_order(const Cell& cell) { return std::tuple(cell.x, cell.y, cell.z); }

/// Until the piece is whole, `centre` is the sum of its voxels' cells, which doubles hold exactly.
void add(Piece& piece, const Clump& clump) {
  const Cell first = voxel_cell(clump.corner, std::countr_zero(clump.bits));
  if (piece.voxels == 0 || in_order(first) < in_order(piece.cell)) piece.cell = first;
  piece.voxels += static_cast<std::uint64_t>(std::popcount(clump.bits));
  piece.bounds = join(piece.bounds, bounds_of_bits(clump.corner, clump.bits));
  for (int axis = 0; axis < 3; ++axis) {
    const auto count = [&](int layers) {
      return std::popcount(clump.bits & kLayerBits[axis][layers]);
    };
    piece.centre[axis] += clump.corner[axis] * count(0b1111) + count(0b1010) + 2 * count(0b1100);
  }
}

std::vector<Piece> pieces_of(Flood& flood, const VoxelScale& scale) {
  const DefaultFloatMode float_mode;
  std::vector<Piece> pieces;
  flood.for_each_loose([&](int number, const Clump& clump) {
    add(number == std::ssize(pieces) ? pieces.emplace_back() : pieces[number], clump);
  });
  for (Piece& piece : pieces) {
    for (int axis = 0; axis < 3; ++axis) {
      const double mean = piece.centre[axis] / static_cast<double>(piece.voxels);
      piece.centre[axis] = scale.position_in_world(mean + 0.5, axis);
    }
  }
  std::ranges::sort(pieces, {}, [](const Piece& piece) {
    return std::tuple(~piece.voxels, in_order(piece.bounds.min), in_order(piece.cell));
  });
  return pieces;
}

std::vector<Clump> clumps_of(VoxelTerrainCollider& terrain, const Piece& piece) {
  const CellBox bounds = intersect(piece.bounds, terrain.octree().world_cells());
  std::vector<Clump> clumps;
  Piece found;
  if (bounds.contains(piece.cell)) {
    terrain.preload(grow(bounds, 1));
    Flood flood(view_of(terrain).voxels, bounds);
    flood.seed(cube_at(piece.cell, 0));
    flood.spread(false);
    flood.for_each_loose(
        [&](int /*number*/, const Clump& clump) { add(found, clumps.emplace_back(clump)); });
  }
  if (clumps.empty() || found.voxels != piece.voxels || found.bounds != piece.bounds)
    throw Error("the piece has changed since it was found: find it again");
  return clumps;
}

}  // namespace

LiftedPiece copy_piece(VoxelTerrainCollider& terrain, const Piece& piece,
                       std::vector<VoxelEdit>& removal) {
  const DefaultFloatMode float_mode;
  if (largest(vector_cast<double>(piece.bounds.max) - vector_cast<double>(piece.bounds.min)) >
      1 << (kMaxOctreeDepth - 1)) {
    throw Error("a piece may be at most 131072 voxels long");
  }
  std::vector<Clump> clumps = clumps_of(terrain, piece);
  std::ranges::sort(clumps, {}, [](const Clump& clump) { return chunk_key(clump.corner); });
  BoxMerger merger(view_of(terrain).voxels, true);
  for (const Clump& clump : clumps) merger.add(clump.corner, clump.bits);

  const Cell& corner = piece.bounds.min;
  std::vector<VoxelEdit> filling;
  for (const auto& [box, material] : merger.finish()) {
    filling.emplace_back(BoxEdit{{box.min - corner, box.max - corner}, material});
    removal.emplace_back(BoxEdit{box, kAir});
  }
  VoxelOctree voxels({.non_solid_materials = non_solid_materials_of(terrain.octree())});
  voxels.apply(filling);
  return {VoxelTerrainCollider(std::move(voxels),
                               {.voxel_size = terrain.voxel_size(), .up = terrain.up()}),
          {scale_of(terrain).position_in_world(vector_cast<double>(corner))}};
}

}  // namespace internal

std::vector<Piece> find_pieces(const VoxelTerrainCollider& terrain, const CellBox& cells,
                               const PieceOptions& options) {
  internal::Flood flood(internal::view_of(terrain).voxels, cells, options.anchors);
  flood.seed(cells);
  flood.spread(false);
  return internal::pieces_of(flood, internal::scale_of(terrain));
}

std::vector<Piece> find_pieces_around(const VoxelTerrainCollider& terrain, const CellBox& changed,
                                      const PieceOptions& options) {
  const CellBox world = terrain.octree().world_cells();
  const CellBox edited = intersect(changed, world);
  if (edited.empty()) return {};
  internal::Flood flood(internal::view_of(terrain).voxels, world, options.anchors);
  flood.seed(internal::grow(edited, 1));
  flood.spread(true);
  std::vector<Piece> pieces = internal::pieces_of(flood, internal::scale_of(terrain));
  if (!flood.found_ground() && !pieces.empty()) pieces.erase(pieces.begin());
  return pieces;
}

LiftedPiece lift(VoxelTerrainCollider& terrain, const Piece& piece) {
  std::vector<VoxelEdit> removal;
  LiftedPiece lifted = internal::copy_piece(terrain, piece, removal);
  terrain.apply(removal);
  return lifted;
}

}  // namespace talus
