#include "talus/core/voxel/internal/edit/paste_brush.h"

#include "talus/core/error.h"
#include "talus/core/voxel/internal/edit/dense_brush.h"

namespace talus::internal {

PasteBrush::PasteBrush(const CellBox& world, const VoxelStore& source, const Cell& offset,
                       const PasteOptions& options)
    : Brush({}, kVaried), source_(source), offset_(offset), with_air_(options.with_air) {
  const CellBox cells = intersect(options.cells.value_or(source.world()), source.world());
  if (!source.view().is_loaded(cells)) {
    throw Error("the cells to paste reach a chunk that is not loaded: preload them");
  }
  const auto placed = [&](const CellBox& box) {
    const Point shift = vector_cast<double>(offset);
    return clip(world, vector_cast<double>(box.min) + shift, vector_cast<double>(box.max) + shift);
  };
  const CellBox filled = placed(intersect(cells, source.in_use()));
  set_cells(with_air_ ? placed(cells) : filled, filled);
}

Cover PasteBrush::cover_within(const CellBox& cells) const {
  const Occupancy& voxels = source_.view();
  const CellBox box = in_source(cells);
  const bool within_root = intersect(box, voxels.root_cells()) == box;
  const int material = within_root ? voxels.chunk_entry(box.min).material() : kAir;
  const auto matches = [&](const Cell& /*corner*/, int /*level*/, Entry entry) {
    return entry.is_all(material);
  };
  if (!voxels.walk(box, kChunkLevel, matches)) return {};
  return {material != kAir || with_air_ ? Coverage::kWhole : Coverage::kNone, material};
}

void PasteBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  DenseChunk room;
  const std::span materials =
      std::span(room).first(static_cast<std::size_t>(count_cubes(cells, 0)));
  read_dense(source_.view(), in_source(cells), materials);
  DenseBrush(cells, cells, materials, in_one_range, with_air_).paint(chunk, cells);
}

}  // namespace talus::internal
