#pragma once

#include "talus/core/voxel/internal/edit/painter.h"
#include "talus/core/voxel/internal/edit/store.h"

namespace talus::internal {

/// Copies another world, as that was when the brush was made.
class PasteBrush final : public Brush {
 public:
  /// Throws `Error` if the cells to copy reach a gap.
  PasteBrush(const CellBox& world, const VoxelStore& source, const Cell& offset,
             const PasteOptions& options);
  void paint(ChunkPainter& chunk, const CellBox& cells) const override;

 private:
  Cover cover_within(const CellBox& cells) const override;
  CellBox in_source(const CellBox& cells) const {
    return {cells.min - offset_, cells.max - offset_};
  }

  /// A fork, since the source may be the world that is painted.
  VoxelStore source_;
  Cell offset_;
  bool with_air_;
};

}  // namespace talus::internal
