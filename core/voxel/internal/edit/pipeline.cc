#include "talus/core/voxel/internal/edit/pipeline.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <utility>

#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/edit/report.h"

namespace talus::internal {
namespace {

/// The memory limit is checked after each wave of cubes, which adds at most 170 MB.
constexpr std::size_t kCubesAWave = 4096;

/// A crater reaches up to eight chunks, and takes two microseconds.
constexpr std::size_t kCubeGrain = 8;
constexpr std::size_t kStrokeGrain = 1024;

/// A larger brush may cover whole tables, which is found by going down the tree.
constexpr double kMostChunksToBin = 4095;

/// So that binning a long list takes little memory.
constexpr std::size_t kStrokesASlice = std::size_t{1} << 17;
constexpr std::size_t kMostLinks = std::size_t{1} << 20;

/// One in this many of a huge brush's chunks has its bricks counted, before all do.
constexpr std::size_t kSampleStride = 31;

/// A cube, and the first and last of the links to the strokes that reach it.
struct Bin {
  Cell corner;
  int level;
  std::uint32_t first;
  std::uint32_t last;
};

struct Link {
  std::size_t stroke;
  std::uint32_t next;
};

/// What a stroke may change.
struct Reach {
  CellBox cells;
  bool adds;
  double chunks;
  double bricks;
};

/// The bricks that a brush of one material would make of a uniform cube.
double count_bricks(const Brush& brush, const Cell& corner, int level, Entry uniform) {
  const CellBox cube = cube_at(corner, level);
  const Cover cover = brush.cover(cube, uniform, MaterialSet::all());
  if (cover.coverage != Coverage::kPartial || cover.material == kVaried) return 0;
  if (level == kBrickLevel) return 1;
  double bricks = 0;
  for_each_cube(cube, level - 1, [&](const Cell& octant) {
    bricks += count_bricks(brush, octant, level - 1, uniform);
    return true;
  });
  return bricks;
}

class Painting {
 public:
  Painting(VoxelStore& store, const Strokes& strokes, const PaintOptions& options)
      : store_(store),
        strokes_(strokes),
        options_(options),
        only_(options.edit.only),
        careful_(options.edit.report != nullptr || only_ != MaterialSet::all()) {}

  CellBox paint_all() {
    if (options_.changed != nullptr) options_.changed->clear();
    try {
      strokes_.count == 1 ? strokes_.visit(0, [&](const Brush& brush) { paint_one(brush); })
                          : paint_list();
    } catch (...) {
      if (kept_) store_.go_back(std::move(kept_));
      store_.shrink({});
      throw;
    }
    kept_.reset();
    store_.shrink(emptied_);
    if (options_.edit.report != nullptr) {
      sort_and_merge(report_);
      *options_.edit.report = std::move(report_);
    }
    return changed_;
  }

 private:
  /// Chunks are painted in place, unless the edit might be refused.
  void keep_unless_room(double chunks, double bricks) {
    if (!kept_ && !store_.has_room(chunks, bricks)) kept_ = store_.keep();
  }

  void paint_one(const Brush& brush) {
    keep_unless_room(count_cubes(brush.bounds(), kChunkLevel),
                     count_cubes(brush.bounds(), kBrickLevel));
    store_.cover(brush.filled());
    paint_alone(brush, 0);
  }

  void paint_list() {
    // A later slice may hold a bad edit.
    if (strokes_.count > kStrokesASlice) kept_ = store_.keep();
    std::vector<Reach> reaches;
    for (std::size_t first = 0; first < strokes_.count; first += kStrokesASlice) {
      reaches.resize(std::min(kStrokesASlice, strokes_.count - first));
      measure(first, reaches);
      for (std::size_t index = 0; index < reaches.size(); ++index) {
        const bool large = reaches[index].chunks > kMostChunksToBin;
        if (large || links_.size() >= kMostLinks) paint_bins();
        if (large) {
          strokes_.visit(first + index,
                         [&](const Brush& brush) { paint_alone(brush, first + index); });
        } else {
          bin(first + index, reaches[index]);
        }
      }
      paint_bins();
    }
  }

  /// Finds what some strokes reach, and makes ready for all of it.
  void measure(std::size_t first, std::span<Reach> reaches) {
    options_.run(reaches.size(), kStrokeGrain, [&](Range range) {
      const DefaultFloatMode float_mode;
      for (std::size_t index = range.begin; index < range.end; ++index) {
        strokes_.visit(first + index, [&](const Brush& brush) {
          const CellBox& cells = brush.bounds();
          reaches[index] = {cells, !brush.filled().empty(), count_cubes(cells, kChunkLevel),
                            count_cubes(cells, kBrickLevel)};
        });
      }
    });
    Reach all = {};
    CellBox filled;
    for (const Reach& reach : reaches) {
      all = {join(all.cells, reach.cells), true, all.chunks + reach.chunks,
             all.bricks + reach.bricks};
      if (reach.adds) filled = join(filled, reach.cells);
    }
    keep_unless_room(std::min(all.chunks, count_cubes(all.cells, kChunkLevel)),
                     std::min(all.bricks, count_cubes(all.cells, kBrickLevel)));
    store_.cover(filled);
  }

  void bin(std::size_t stroke, const Reach& reach) {
    const CellBox cells = intersect(reach.cells, store_.view().root_cells());
    if (cells.empty()) return;
    for_each_cube(cells, kChunkLevel, [&](const Cell& corner) {
      const auto link = static_cast<std::uint32_t>(links_.size());
      if (const auto found = bin_of_.find(chunk_key(corner)); found != bin_of_.end()) {
        links_[std::exchange(bins_[found->second].last, link)].next = link;
      } else if (reach.adds || !store_.view().chunk_entry(corner).is_all(kAir)) {
        bin_of_.emplace(chunk_key(corner), bins_.size());
        bins_.push_back({corner, kChunkLevel, link, link});
      } else {
        return true;
      }
      links_.push_back({stroke, 0});
      return true;
    });
  }

  /// Bins a brush of any size by going down the tree, and paints it.
  void paint_alone(const Brush& brush, std::size_t stroke) {
    const Occupancy& voxels = store_.view();
    const CellBox cells = intersect(brush.bounds(), voxels.root_cells());
    if (cells.empty()) return;
    new_bytes_ = 0;
    for_each_cube(cells, voxels.root_level, [&](const Cell& corner) {
      descend(brush, corner, voxels.root_level, voxels.root[voxels.root_index(corner)]);
      return true;
    });
    if (kept_ && !fits_bricks(brush, kSampleStride)) fits_bricks(brush, 1);
    links_.push_back({stroke, 0});
    paint_bins(&brush);
  }

  void descend(const Brush& brush, const Cell& corner, int level, Entry entry) {
    const CellBox cube = cube_at(corner, level);
    const Cover cover = brush.cover(cube, entry, only_);
    if (cover.coverage == Coverage::kNone) return;
    const bool whole = cover.coverage == Coverage::kWhole;
    if (kept_ && !whole && !entry.is_node() && cover.material != kVaried) {
      // This refuses a huge edit before it has taken any memory.
      store_.require_fit(new_bytes_ += kSlotBytes[kNodePool], 0);
    }
    // A streamed world has to know each chunk that is edited.
    const bool at_once = whole && !store_.view().streamed && !(careful_ && entry.is_node());
    if (level == kChunkLevel || at_once) return bins_.push_back({corner, level, 0, 0});
    const int below = child_level(level);
    for_each_cube(intersect(cube, brush.bounds()), below, [&](const Cell& child) {
      descend(brush, child, below,
              entry.is_node() ? store_.view().children(entry)[child_index(child, below, kTableBits)]
                              : entry);
      return true;
    });
  }

  /// Whether the bricks that a brush is sure to add would fit, going by one bin in `stride`. Going
  /// by all, it throws `Error` as soon as they do not.
  bool fits_bricks(const Brush& brush, std::size_t stride) const {
    double bricks = 0;
    const auto bytes = [&] { return new_bytes_ + bricks * kSlotBytes[kBrickPool]; };
    for (std::size_t index = 0; index < bins_.size() && store_.fits(bytes(), bricks);
         index += stride) {
      const Entry entry = store_.view().chunk_entry(bins_[index].corner);
      if (entry.is_node()) continue;
      bricks += static_cast<double>(stride) *
                count_bricks(brush, bins_[index].corner, bins_[index].level, entry);
    }
    if (stride == 1) store_.require_fit(bytes(), bricks);
    return store_.fits(bytes(), bricks);
  }

  /// `alone` is the brush of the only link, if it has been made already.
  void paint_bins(const Brush* alone = nullptr) {
    for (std::span<const Bin> left = bins_; !left.empty();) {
      const std::span wave = left.first(std::min(left.size(), kCubesAWave));
      left = left.subspan(wave.size());
      cubes_.clear();
      cubes_.reserve(wave.size());
      for (const Bin& one : wave) cubes_.push_back({one.corner, one.level});
      std::vector<std::vector<RemovedVoxels>> removed(options_.edit.report != nullptr ? wave.size()
                                                                                      : 0);
      store_.change(
          cubes_, options_.run, kCubeGrain, [&](std::size_t index, ChunkPainter& painter) {
            paint_bin(wave[index], alone, painter, removed.empty() ? nullptr : &removed[index]);
          });
      if (kept_) store_.require_fit(0, 0);
      for (const DetachedCube& cube : cubes_) note(cube);
      for (const auto& some : removed)
        report_.removed.insert(report_.removed.end(), some.begin(), some.end());
    }
    bins_.clear();
    links_.clear();
    if (!bin_of_.empty()) bin_of_.clear();
  }

  void paint_bin(const Bin& one, const Brush* alone, ChunkPainter& painter,
                 std::vector<RemovedVoxels>* removed) const {
    if (one.first == one.last) painter.expect_one_stroke();
    for (std::uint32_t link = one.first;; link = links_[link].next) {
      const std::size_t stroke = links_[link].stroke;
      const auto paint_with = [&](const Brush& brush) {
        std::size_t index = removed != nullptr ? removed->size() : 0;
        painter.stroke(brush, only_, removed);
        for (; removed != nullptr && index < removed->size(); ++index)
          (*removed)[index].edit = stroke;
      };
      alone != nullptr ? paint_with(*alone) : strokes_.visit(stroke, paint_with);
      if (link == one.last) return;
    }
  }

  void note(const DetachedCube& cube) {
    if (cube.changed.empty()) return;
    const CellBox cells = cube_at(cube.corner, cube.level);
    changed_ = join(changed_, cube.changed);
    if (cube.entry.is_clear()) emptied_ = join(emptied_, cells);
    if (options_.changed != nullptr)
      options_.changed->push_back({cells, cube.changed, !cube.filled.empty()});
    if (options_.edit.report != nullptr) report_.chunks.push_back({cells});
  }

  VoxelStore& store_;
  const Strokes& strokes_;
  const PaintOptions& options_;
  const MaterialSet& only_;
  bool careful_;
  std::shared_ptr<Tree> kept_;
  /// Of the tables and chunks that the brush that is painted alone is sure to add.
  double new_bytes_ = 0;

  // A small edit allocates nothing.
  std::array<std::byte, 2048> room_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size()};
  std::pmr::vector<Bin> bins_{&memory_};
  std::pmr::vector<Link> links_{&memory_};
  std::pmr::vector<DetachedCube> cubes_{&memory_};
  std::unordered_map<ChunkKey, std::size_t> bin_of_;

  CellBox changed_;
  CellBox emptied_;
  EditReport report_;
};

}  // namespace

CellBox paint(VoxelStore& store, const Strokes& strokes, const PaintOptions& options) {
  const DefaultFloatMode float_mode;
  return Painting(store, strokes, options).paint_all();
}

}  // namespace talus::internal
