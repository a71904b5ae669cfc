// A height field as columns of voxels. Cells here are in upright axes, unless they are a brush's.
#include <algorithm>
#include <limits>
#include <vector>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/voxelize/extent.h"
#include "talus/core/voxel/internal/voxelize/geometry_brush.h"

namespace talus::internal {
namespace {

/// The top of a column that has no data.
constexpr int kNoTop = std::numeric_limits<int>::min();

/// Where the centres of voxels fall among the samples, along one level axis.
struct Sampling {
  struct Place {
    /// The sample whose rectangle it is in, the next nearest, and the weight of that.
    std::size_t own;
    std::size_t other;
    double share;
  };

  /// The first cell whose centre is over the field, and a place for each from there on.
  int first = 0;
  std::vector<Place> places;

  Sampling(const VoxelizeJob& job, int axis, double corner, double spacing, std::size_t count) {
    const double start = job.scale.position_in_voxels(corner, axis);
    const double step = spacing * job.scale.inverse;
    // Voxels as coarse as the samples take their values as they are.
    const bool interpolates = abs(step) > 1.001;
    const double last = to_double(count - 1);
    for (int cell = job.cells.min[axis]; cell < job.cells.max[axis]; ++cell) {
      const double along = (cell + 0.5 - start) / step;
      if (!(along >= 0 && along < last + 1)) continue;
      if (places.empty()) first = cell;
      const double own = std::floor(along);
      const double offset = along - own - 0.5;
      const double other = std::clamp(own + (offset < 0 ? -1 : 1), 0.0, last);
      places.push_back({static_cast<std::size_t>(own), static_cast<std::size_t>(other),
                        interpolates ? abs(offset) : 0});
    }
  }

  int end() const { return first + static_cast<int>(places.size()); }
};

/// The lowest and the highest top among some columns that have data, and whether all have.
struct Tops {
  int low = std::numeric_limits<int>::max();
  int high = kNoTop;
  bool complete = true;

  void add(const Tops& other) {
    *this = {min(low, other.low), max(high, other.high), complete && other.complete};
  }
};

class ElevationBrush final : public GeometryBrush {
 public:
  ElevationBrush(const HeightField& field, const VoxelizeJob& job)
      : GeometryBrush(job, {}, field.material),
        field_(field),
        scale_(job.scale),
        x_(job, kX, field.corner.x, field.spacing.x, field.width),
        z_(job, kY + kZ - axis_of(scale_.up), field.corner.y, field.spacing.y,
           field.heights.size() / field.width),
        stacks_across_(((x_.end() - 1) >> kChunkLevel) - (x_.first >> kChunkLevel) + 1) {
    const CellBox footprint = {{x_.first, 0, z_.first}, {x_.end(), 1, z_.end()}};
    stacks_.resize(static_cast<std::size_t>(count_cubes(footprint, kChunkLevel)));
    constexpr std::size_t kStackGrain = 16;
    job.run(stacks_.size(), kStackGrain, [&](Range range) {
      const DefaultFloatMode float_mode;
      for (int index = to_int(range.begin); index < to_int(range.end); ++index) {
        const Cell corner = corner_of(footprint.min, kChunkLevel) +
                            Cell{index % stacks_across_, 0, index / stacks_across_} * kChunkSize;
        for_each_column(corner, [&](const Cell& top) {
          stacks_[index].add(top.y == kNoTop ? Tops{.complete = false} : Tops{top.y, top.y});
        });
      }
    });

    Tops all;
    std::size_t chunks = 0;
    for (const Tops& stack : stacks_) {
      all.add(stack);
      if (stack.high != kNoTop) chunks += (stack.high - stack.low) / kChunkSize + 2;
    }
    expect(chunks);
    // On a boundary between bricks, the underside costs none.
    base_ = field.base ? nearest_level(*field.base) : (all.low - 1) & -4;
    set_bounds(all.high > base_ ? upright(scale_.up, CellBox{{x_.first, base_, z_.first},
                                                             {x_.end(), all.high, z_.end()}})
                                : CellBox{});
  }

 private:
  int nearest_level(double height) const {
    return floor_to_int(
        std::clamp(scale_.position_in_voxels(height, axis_of(scale_.up)), -0x1p18, 0x1p18) + 0.5);
  }

  int top_at(const Sampling::Place& x, const Sampling::Place& z) const {
    const auto sample = [&](std::size_t column, std::size_t row) {
      return field_.heights[row * field_.width + column];
    };
    const float own = sample(x.own, z.own);
    if (!is_height(field_, own)) return kNoTop;
    if (x.share == 0 && z.share == 0) return nearest_level(own);
    // Bilinear, and level toward a sample that has no data.
    const auto rise = [&](float other) {
      return is_height(field_, other) ? to_double(other) - own : 0;
    };
    return nearest_level(own + rise(sample(x.other, z.own)) * x.share * (1 - z.share) +
                         rise(sample(x.own, z.other)) * (1 - x.share) * z.share +
                         rise(sample(x.other, z.other)) * x.share * z.share);
  }

  /// Visits the cell just above each column of the field in a stack of chunks.
  template <class Visit>
  void for_each_column(const Cell& corner, const Visit& visit) const {
    for (int z = max(corner.z, z_.first); z < min(corner.z + kChunkSize, z_.end()); ++z) {
      for (int x = max(corner.x, x_.first); x < min(corner.x + kChunkSize, x_.end()); ++x) {
        visit(Cell{x, top_at(x_.places[x - x_.first], z_.places[z - z_.first]), z});
      }
    }
  }

  Cover cover_within(const CellBox& cells) const override {
    const CellBox box = upright(scale_.up, cells);
    Tops tops;
    for_each_cube({{box.min.x, 0, box.min.z}, {box.max.x, 1, box.max.z}}, kChunkLevel,
                  [&](const Cell& corner) {
                    const Cell place = corner - corner_of({x_.first, 0, z_.first}, kChunkLevel);
                    tops.add(stacks_[place.z / kChunkSize * stacks_across_ + place.x / kChunkSize]);
                    return true;
                  });
    if (tops.high <= box.min.y) return {Coverage::kNone};
    return tops.complete && tops.low >= box.max.y ? Cover{Coverage::kWhole, material()} : Cover{};
  }

  void draw(const Cell& host_corner, ChunkCanvas& canvas) const override {
    const Cell corner = upright(scale_.up, host_corner);
    for_each_column(corner, [&](const Cell& top) {
      canvas.set_column(scale_.up, {top.x, max(corner.y, base_), top.z},
                        min(top.y, corner.y + kChunkSize), field_.material);
    });
  }

  const HeightField& field_;
  VoxelScale scale_;
  Sampling x_;
  Sampling z_;
  /// For each stack of chunks, in rows along x.
  int stacks_across_;
  std::vector<Tops> stacks_;
  int base_ = 0;
};

}  // namespace

std::unique_ptr<Brush> brush_of(const HeightField& field, const VoxelizeJob& job) {
  return std::make_unique<ElevationBrush>(field, job);
}

}  // namespace talus::internal
