// The inside of a closed mesh, by its winding number down each column of voxels.
//
// Only the chunks that triangles reach are swept. Between two such chunks of a stack there is no
// surface, so all that lies there is inside, or none of it.
#include <algorithm>
#include <numeric>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/voxelize/crossings.h"
#include "talus/core/voxel/internal/voxelize/fixed_mesh.h"

namespace talus::internal {
namespace {

/// What a column has come to, on its way down.
struct Column {
  std::int32_t winding = 0;
  /// That of the triangle by which it came in.
  Material material = kAir;

  friend bool operator==(const Column&, const Column&) = default;
};

using Columns = std::array<Column, kChunkColumns>;

class SolidBrush final : public GeometryBrush {
 public:
  SolidBrush(const TriangleMesh& mesh, const VoxelizeJob& job)
      : GeometryBrush(job, mesh.materials, mesh.material),
        up_(job.scale.up),
        mesh_(mesh, job),
        // Parts that overlap are joined, unless triangles face every way. Then only parity is left.
        winding_mask_(mesh_.is_oriented(job.scale) ? -1 : 1),
        padding_(material() == kVaried ? kFixedVoxel / 2 + 1 : 1),
        bins_(mesh_.size(), job.run,
              [&](std::size_t index, ChunkBins::Add add) {
                add_chunks(mesh_[index], padding_, add);
              }),
        swept_(bins_.size()),
        by_stack_(bins_.size()) {
    expect(bins_.size());
    std::iota(by_stack_.begin(), by_stack_.end(), 0);
    std::ranges::sort(by_stack_, {}, [&](std::size_t bin) { return key_of(bins_.corner(bin)); });
    constexpr std::size_t kBinGrain = 64;
    job.run(bins_.size(), kBinGrain, [&](Range range) {
      const DefaultFloatMode float_mode;
      for (std::size_t place = range.begin; place < range.end; ++place) {
        if (!stacks_on(place + 1, bins_.corner(by_stack_[place]))) sweep_stack(place);
      }
    });
  }

 private:
  struct Run {
    Column column;
    int count;
  };

  struct Swept {
    /// The columns at the chunk's top, run-length coded.
    std::vector<Run> above;
    /// Its first column at its bottom.
    Column below;
  };

  /// Keys put a stack of chunks together, from the bottom up.
  ChunkKey key_of(const Cell& cell) const { return chunk_key(upright(up_, cell)); }

  /// Whether `by_stack_[place]` is in the stack of a chunk.
  bool stacks_on(std::size_t place, const Cell& corner) const {
    if (place >= by_stack_.size()) return false;
    const Cell apart = upright(up_, bins_.corner(by_stack_[place]) - corner);
    return apart.x == 0 && apart.z == 0;
  }

  bool is_inside(const Column& column) const { return (column.winding & winding_mask_) != 0; }

  void sweep_stack(std::size_t top) {
    Columns columns = {};
    for (std::size_t place = top; stacks_on(place, bins_.corner(by_stack_[top])); --place) {
      Swept& swept = swept_[by_stack_[place]];
      for (const Column& column : columns) {
        if (swept.above.empty() || swept.above.back().column != column)
          swept.above.push_back({column, 0});
        ++swept.above.back().count;
      }
      sweep(by_stack_[place], columns, nullptr);
      swept.below = columns[0];
    }
  }

  /// Takes the columns from the top of a bin's chunk to its bottom. `canvas` may be null.
  void sweep(std::size_t bin, Columns& columns, ChunkCanvas* canvas) const {
    const Cell corner = upright(up_, bins_.corner(bin));
    ChunkCrossings crossings(corner);
    for (const std::uint32_t index : bins_.items(bin)) {
      const auto [a, b, c] = mesh_[index];
      crossings.add({upright(up_, a), upright(up_, b), upright(up_, c)}, material_of(index));
    }
    for (int index = 0; index < kChunkColumns; ++index) {
      Column& column = columns[index];
      int top = kChunkSize;
      const auto descend_to = [&](int rows) {
        if (canvas != nullptr && is_inside(column)) {
          canvas->set_column(up_, corner + Cell{index % kChunkSize, rows, index / kChunkSize},
                             corner.y + top, column.material);
        }
        top = rows;
      };
      crossings.for_each(index, [&](const ChunkCrossings::Crossing& crossing) {
        descend_to(crossing.rows);
        if (!is_inside(column)) column.material = crossing.material;
        column.winding += crossing.winding;
        if (!is_inside(column)) column = {};
      });
      descend_to(0);
    }
  }

  Cover cover_within(const CellBox& cells) const override {
    if (bins_.find(cells) != bins_.size()) return {};
    const auto above =
        std::ranges::lower_bound(by_stack_, key_of(cells.min), {},
                                 [&](std::size_t bin) { return key_of(bins_.corner(bin)); });
    if (!stacks_on(above - by_stack_.begin(), corner_of(cells.min, kChunkLevel)))
      return {Coverage::kNone};
    const Column& column = swept_[*above].below;
    return is_inside(column) ? Cover{Coverage::kWhole, column.material} : Cover{Coverage::kNone};
  }

  void draw(const Cell& corner, ChunkCanvas& canvas) const override {
    const CellBox chunk = cube_at(corner, kChunkLevel);
    const std::size_t bin = bins_.find(chunk);
    if (bin == bins_.size()) {
      // All of it is inside, but not all may be painted, as in a world smaller than a chunk.
      const auto paint = static_cast<Material>(cover_within(chunk).material);
      for_each_cube(chunk, 0, [&](const Cell& cell) {
        canvas.set(cell, paint);
        return true;
      });
      return;
    }
    Columns columns;
    auto* next = columns.data();
    for (const Run& run : swept_[bin].above) next = std::fill_n(next, run.count, run.column);
    sweep(bin, columns, &canvas);
    if (material() != kVaried) return;
    // Whichever way it faces, a voxel at the surface takes the material of a triangle beside it.
    for (const std::uint32_t index : bins_.items(bin)) {
      for_each_cube_on(mesh_[index], chunk, 0, padding_, [&](const Cell& cell) {
        if (canvas.has(cell)) canvas.set(cell, material_of(index));
      });
    }
  }

  UpAxis up_;
  FixedMesh mesh_;
  std::int32_t winding_mask_;
  int padding_;
  ChunkBins bins_;
  /// For each bin.
  std::vector<Swept> swept_;
  /// The bins, in order of `key_of`.
  std::vector<std::size_t> by_stack_;
};

}  // namespace

std::unique_ptr<Brush> solid_brush_of(const TriangleMesh& mesh, const VoxelizeJob& job) {
  return std::make_unique<SolidBrush>(mesh, job);
}

}  // namespace talus::internal
