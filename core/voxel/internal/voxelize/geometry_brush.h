// What the brushes of triangles, points and heights share.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "talus/core/internal/ranges.h"
#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/edit/painter.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/voxelize.h"

namespace talus::internal {

/// The voxels that a brush gives a material, in one chunk. Cells are the world's.
class ChunkCanvas {
 public:
  /// All get `material`, unless that is `kVaried`.
  explicit ChunkCanvas(int material) : material_(material) {
    if (material == kVaried) materials_ = {};
  }

  TALUS_INLINE bool has(const Cell& cell) const {
    return (masks_[brick_of(cell)] >> voxel_index(cell) & 1) != 0;
  }

  TALUS_INLINE void set(const Cell& cell, Material material) {
    masks_[brick_of(cell)] |= std::uint64_t{1} << voxel_index(cell);
    materials_[brick_of(cell)][voxel_index(cell)] = material;
  }

  /// Sets a column from `foot`, which is in upright axes, up to the level `top`.
  void set_column(UpAxis up, const Cell& foot, int top, Material material);

  void paint(ChunkPainter& chunk, const CellBox& cells) const;

 private:
  TALUS_INLINE static int brick_of(const Cell& cell) {
    return child_index(cell, kBrickLevel, kChunkBits);
  }

  int material_;
  std::array<std::uint64_t, kChunkEntries> masks_ = {};
  /// Read only if they vary.
  std::array<BrickMaterials, kChunkEntries> materials_;
};

/// The world that geometry is going into, and how the work is run.
struct VoxelizeJob {
  const VoxelStore& store;
  /// Those that the geometry's bounds touch, and one more on each side.
  CellBox cells;
  VoxelScale scale;
  RunRanges run;
  const Progress& progress;
};

class GeometryBrush : public Brush {
 public:
  void paint(ChunkPainter& chunk, const CellBox& cells) const final;

 protected:
  /// Its items have `materials`; or, if there are none, `all`.
  GeometryBrush(const VoxelizeJob& job, std::span<const Material> materials, Material all);

  Material material_of(std::size_t item) const {
    return material() == kVaried ? materials_[item] : static_cast<Material>(material());
  }

  /// For the sake of progress: it will `draw` about that many chunks.
  void expect(std::size_t chunks) { chunks_ = chunks; }

  /// Replaces the job's `cells`.
  void set_bounds(const CellBox& cells);

 private:
  virtual void draw(const Cell& corner, ChunkCanvas& canvas) const = 0;

  void report_chunk() const noexcept;

  const VoxelizeJob& job_;
  std::span<const Material> materials_;
  std::size_t chunks_ = 0;
  mutable std::atomic<std::size_t> drawn_ = 0;
  mutable std::mutex reporting_;
};

/// The geometry is not empty, has been checked by `extent_of`, and is within the largest world.
/// It and the job outlive the brush. Throws `Error` if a mesh is to be solid, and is not closed.
std::unique_ptr<Brush> brush_of(const TriangleMesh& mesh, const VoxelizeJob& job);
std::unique_ptr<Brush> brush_of(const PointCloud& cloud, const VoxelizeJob& job);
std::unique_ptr<Brush> brush_of(const HeightField& field, const VoxelizeJob& job);

}  // namespace talus::internal
