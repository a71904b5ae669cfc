#include "talus/core/voxel/internal/voxelize/geometry_brush.h"

#include <algorithm>
#include <functional>

namespace talus::internal {
namespace {

/// For each choice of a brick's four rows along z, the bits of its first column.
constexpr std::array<std::uint64_t, 16> kColumnAlongZ = [] {
  std::array<std::uint64_t, 16> columns = {};
  for (std::size_t rows = 0; rows < columns.size(); ++rows) {
    for (int z = 0; z < 4; ++z) columns[rows] |= std::uint64_t{rows >> z & 1} << 16 * z;
  }
  return columns;
}();

int common_material(std::span<const Material> materials, Material all) {
  if (materials.empty()) return all;
  return std::ranges::adjacent_find(materials, std::not_equal_to()) == materials.end()
             ? materials.front()
             : kVaried;
}

}  // namespace

void ChunkCanvas::set_column(UpAxis up, const Cell& foot, int top, Material material) {
  if (top <= foot.y) return;
  if (material_ == kVaried) {
    for (Cell cell = foot; cell.y < top; ++cell.y) set(upright(up, cell), material);
    return;
  }
  const Cell first = upright(up, Cell{foot.x, foot.y & -4, foot.z});
  const int shift = voxel_index(first);
  const int stride = brick_of(upright(up, Cell{0, 4, 0}));
  std::uint64_t rows = ((std::uint64_t{1} << (top - foot.y)) - 1) << (foot.y & 3);
  for (int brick = brick_of(first); rows != 0; brick += stride, rows >>= 4) {
    masks_[brick] |= (up == UpAxis::kY ? rows & 15 : kColumnAlongZ[rows & 15]) << shift;
  }
}

void ChunkCanvas::paint(ChunkPainter& chunk, const CellBox& cells) const {
  for_each_cube(cells, kBrickLevel, [&](const Cell& corner) {
    const std::uint64_t bits = masks_[brick_of(corner)];
    if (bits == 0) return true;
    if (material_ == kVaried) {
      chunk.replace(corner, bits & brick_bits(corner, cells), materials_[brick_of(corner)]);
    } else {
      chunk.paint(intersect(cube_at(corner, kBrickLevel), cells), material_,
                  [&](const Cell& /*corner*/) { return bits; });
    }
    return true;
  });
}

GeometryBrush::GeometryBrush(const VoxelizeJob& job, std::span<const Material> materials,
                             Material all)
    : Brush({}, common_material(materials, all)), job_(job), materials_(materials) {
  set_bounds(job.cells);
}

void GeometryBrush::set_bounds(const CellBox& cells) {
  const CellBox inside = intersect(cells, job_.store.world());
  set_cells(inside, material() == kAir ? CellBox{} : inside);
}

void GeometryBrush::paint(ChunkPainter& chunk, const CellBox& cells) const {
  ChunkCanvas canvas(material());
  draw(corner_of(cells.min, kChunkLevel), canvas);
  canvas.paint(chunk, cells);
  if (job_.progress) report_chunk();
}

void GeometryBrush::report_chunk() const noexcept {
  constexpr std::size_t kChunksAReport = 256;
  if (++drawn_ % kChunksAReport != 0) return;
  if (const std::unique_lock lock(reporting_, std::try_to_lock); lock) {
    job_.progress(std::min(to_double(drawn_.load()) / to_double(chunks_), 1.0));
  }
}

}  // namespace talus::internal
