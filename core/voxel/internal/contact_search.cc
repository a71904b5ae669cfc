#include "talus/core/voxel/internal/contact_search.h"

#include <algorithm>
#include <memory>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/batch_checks.h"
#include "talus/core/voxel/internal/bvh_search.h"
#include "talus/core/voxel/internal/region_faces.h"
#include "talus/core/voxel/internal/region_search.h"
#include "talus/core/voxel/internal/shape_input.h"

namespace talus::internal {
namespace {

/// The scratch of a shape with more is freed, so that a thread does not hold it for good.
constexpr std::size_t kMostPressesKept = 4096;

bool is_size(float voxels) { return voxels >= 0 && voxels <= kMaxShapeSize; }

/// False if the item is invalid.
bool place(const ContactQuery& query, const VoxelScale& scale, std::size_t item,
           PlacedShape& shape) {
  const ShapeBatch& shapes = query.shapes;
  const Vec3 half =
      shapes.half_extents.empty() ? shapes.all.half_extents : shapes.half_extents[item];
  const Point at = query.at[item];
  shape.radius =
      scale.length_in_voxels(shapes.radius.empty() ? shapes.all.radius : shapes.radius[item]);
  bool valid = is_size(shape.radius);
  for_each_axis(TALUS_AXIS(axis) {
    const double position = scale.position_in_voxels(at[axis]);
    shape.half[axis] = scale.length_in_voxels(half[axis]);
    valid = valid && is_size(shape.half[axis]) && abs(position) <= kMaxShapeStart;
    shape.cell[axis] = valid ? floor_to_int(position) : 0;
    shape.centre[axis] = to_float(position - shape.cell[axis]);
  });
  return valid;
}

/// Whether a cube is within `reach` of a shape's box, give or take a voxel.
bool is_near(const PlacedShape& shape, float reach, const CellBox& cube) {
  const Point gap = per_axis(TALUS_AXIS(axis) {
    const int cells = max(cube.min[axis] - shape.cell[axis] - 1, shape.cell[axis] - cube.max[axis]);
    return max(to_double(cells) - shape.half[axis], 0.0);
  });
  return dot(gap, gap) <= (reach + 1.0) * (reach + 1.0);
}

/// Answers a wave of shapes at a time, and keeps its memory from one to the next.
class PressSearch {
 public:
  void run(const ContactKernels& kernels, const ContactQuery& query, Range wave, Keep keep,
           PressVisitor visit) {
    const ColliderState& state = state_of(query.terrain);
    const float margin = state.view.scale.length_in_voxels(query.options.margin);
    const int count = static_cast<int>(wave.end - wave.begin);
    kernels_ = kernels;
    keep_ = keep;
    columns_.least_depth = margin > 0 ? -margin - kContactTouch : kContactTouch;
    pair_count_ = 0;
    cached_.clear();

    for (int index = 0; index < count; ++index) {
      presses_[index].clear();
      valid_[index] = place(query, state.view.scale, wave.begin + index, shapes_[index]);
      wanted_[index] = {};
    }
    // A loop of its own, so that many of these loads are in flight at once.
    for (int index = 0; index < count; ++index) {
      const Cell& cell = shapes_[index].cell;
      buried_[index] = state.view.voxels.is_solid(cell);
    }
    for (int index = 0; index < count; ++index) {
      if (valid_[index]) probe_regions(state, index, margin);
    }
    search(cached_);
    meet_pairs();
    for (int index = 0; index < count; ++index) {
      CellBox& wanted = wanted_[index];
      if (valid_[index] && buried_[index] && wanted.empty()) {
        const Press way_out = find_way_out(state.view.voxels, shapes_[index], wanted);
        if (way_out.depth > columns_.least_depth) presses_[index].push_back(way_out);
      }
      ListStatus status = valid_[index] ? ListStatus::kComplete : ListStatus::kInvalid;
      if (!wanted.empty()) {
        status = ListStatus::kNotLoaded;
        if (query.wanted != nullptr) *query.wanted = wanted;
      }
      visit(wave.begin + index, status, shapes_[index], presses_[index]);
      if (presses_[index].capacity() > kMostPressesKept) presses_[index] = std::vector<Press>();
    }
  }

 private:
  /// Probes, and the region of each.
  struct RegionProbes {
    LeafSearch search;
    std::vector<const RegionCollisionData*> regions;

    void clear() {
      search.clear();
      regions.clear();
    }
  };

  void probe_regions(const ColliderState& state, int index, float margin) {
    const PlacedShape& shape = shapes_[index];
    const float reach = shape.radius + margin;
    CellBox cells;
    for_each_axis(TALUS_AXIS(axis) {
      // Padded for the rounding in the rule, which grows with the shape.
      const float extent = (shape.half[axis] + reach) * (1 + 1e-6F) + 2 * kContactTouch;
      cells.min[axis] = shape.cell[axis] - to_int(1 - shape.centre[axis] + extent);
      cells.max[axis] = shape.cell[axis] + to_int(shape.centre[axis] + extent) + 1;
      boxes_.first[axis][index] = to_float(cells.min[axis] + 1);
      boxes_.second[axis][index] = to_float(cells.max[axis] - 1);
      columns_.centre[axis][index] = shape.centre[axis];
      columns_.half[axis][index] = shape.half[axis];
    });
    columns_.radius[index] = shape.radius;
    if (state.stream) {
      const CellBox behind = cells_behind_faces(state, cells);
      if (!state.view.voxels.is_loaded(behind)) {
        wanted_[index] = behind;
        return;
      }
    }

    const auto probe = [&](const RegionCollisionData& region, bool is_cached) {
      RegionProbes& probes = is_cached ? cached_ : passing_;
      if (!is_cached) probes.clear();
      probes.search.add(nodes_of(region), index);
      probes.regions.push_back(&region);
      if (!is_cached) search(probes);
    };
    for_each_region_data(state, cells, probe,
                         [&](const CellBox& cube) { return is_near(shape, reach, cube); });
  }

  void search(RegionProbes& probes) {
    probes.search.run(kernels_.visit_with_boxes, boxes_, [&](const ProbeList& leaves) {
      for (std::size_t i = 0; i < leaves.size; ++i) {
        const std::int32_t probe = leaves.probes[i];
        add_pair(probes.search.query_of(probe), *probes.regions[probe], leaves.places[i]);
      }
    });
  }

  void add_pair(int index, const RegionCollisionData& region, int leaf) {
    const FloatBox box = leaf_box(nodes_of(region), leaf);
    const Cell& cell = shapes_[index].cell;
    pairs_.shape[pair_count_] = index;
    pairs_.tag[pair_count_] = tag_of(region, leaf);
    for_each_axis(TALUS_AXIS(axis) {
      pairs_.min[axis][pair_count_] = box.min[axis] - to_float(cell[axis]);
      pairs_.max[axis][pair_count_] = box.max[axis] - to_float(cell[axis]);
    });
    if (++pair_count_ == FacePairs::kSize) meet_pairs();
  }

  void meet_pairs() {
    const int found = kernels_.meet_faces(columns_, pairs_, pair_count_);
    pair_count_ = 0;
    for (const std::int32_t pair : std::span(pairs_.in_contact, found)) {
      const int index = pairs_.shape[pair];
      if (keep_ == Keep::kFirst && !presses_[index].empty()) continue;
      Press& press = presses_[index].emplace_back();
      press.face.tag = pairs_.tag[pair];
      press.depth = pairs_.depth[pair];
      for_each_axis(TALUS_AXIS(axis) {
        press.face.min[axis] = shapes_[index].cell[axis] + to_int(pairs_.min[axis][pair]);
        press.face.max[axis] = shapes_[index].cell[axis] + to_int(pairs_.max[axis][pair]);
        press.normal[axis] = pairs_.normal[axis][pair];
      });
    }
  }

  ContactKernels kernels_ = {};
  Keep keep_ = Keep::kAll;
  PlacedShape shapes_[QueryWave::kSize];
  bool valid_[QueryWave::kSize] = {};
  bool buried_[QueryWave::kSize] = {};
  CellBox wanted_[QueryWave::kSize];
  std::vector<Press> presses_[QueryWave::kSize];
  QueryWave boxes_ = {};
  ShapeWave columns_ = {};
  RegionProbes cached_;
  RegionProbes passing_;  // For a region that is extracted only while it is searched.
  FacePairs pairs_ = {};
  int pair_count_ = 0;
};

}  // namespace

void check_query(const ContactQuery& query) {
  const std::size_t count = query.at.size();
  require_column("at", query.at, count);
  check_columns(query.shapes, count);
  if (!is_size(view_of(query.terrain).scale.length_in_voxels(query.options.margin))) {
    throw Error("margin must be from 0 to 262,144 voxels");
  }
}

void find_presses(const ContactKernels& kernels, const ContactQuery& query, Range range, Keep keep,
                  PressVisitor visit) {
  const DefaultFloatMode float_mode;
  // On the heap, so that threads that find no contacts pay nothing.
  thread_local const auto search = std::make_unique<PressSearch>();
  for (std::size_t first = range.begin; first < range.end; first += QueryWave::kSize) {
    search->run(kernels, query, {first, std::min(first + QueryWave::kSize, range.end)}, keep,
                visit);
  }
}

}  // namespace talus::internal
