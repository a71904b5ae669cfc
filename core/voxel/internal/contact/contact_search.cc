#include "talus/core/voxel/internal/contact/contact_search.h"

#include <algorithm>
#include <memory>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/batch_checks.h"
#include "talus/core/voxel/internal/base/shape_limits.h"
#include "talus/core/voxel/internal/bvh/bvh_search.h"
#include "talus/core/voxel/internal/contact/quick_overlap.h"
#include "talus/core/voxel/internal/faces/region_faces.h"
#include "talus/core/voxel/internal/faces/region_search.h"

namespace talus::internal {
namespace {

/// The scratch of a shape with more is freed, so that a thread does not hold it for good.
constexpr std::size_t kMostPenetrationsKept = 4096;

/// False if the item is invalid.
bool place(const ContactQuery& query, const VoxelScale& scale, std::size_t item,
           PlacedShape& shape) {
  const ShapeBatch& shapes = query.shapes;
  const float radius = shapes.radius.empty() ? shapes.all.radius : shapes.radius[item];
  const Vec3 half = standing(
      scale.up, shapes.half_extents.empty() ? shapes.all.half_extents : shapes.half_extents[item],
      radius);
  const Point at = scale.position_in_voxels(query.at[item]);
  shape.radius = scale.length_in_voxels(radius);
  shape.half = per_axis(TALUS_AXIS(axis) { return scale.length_in_voxels(half[axis]); });
  const bool valid = is_valid_shape(at, shape.half, shape.radius);
  shape.cell = per_axis(TALUS_AXIS(axis) { return valid ? floor_to_int(at[axis]) : 0; });
  shape.centre = vector_cast<float>(at - vector_cast<double>(shape.cell));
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
class PenetrationSearch {
 public:
  void run(const ContactKernels& kernels, const ContactQuery& query, Range wave, Keep keep,
           PenetrationVisitor visit) {
    const TerrainFaces& faces = query.faces;
    const float margin = faces.view.scale.length_in_voxels(query.options.margin);
    const int count = static_cast<int>(wave.end - wave.begin);
    kernels_ = kernels;
    keep_ = keep;
    columns_.least_depth = margin > 0 ? -margin - kContactTouch : kContactTouch;
    pair_count_ = 0;
    cached_.clear();

    for (int index = 0; index < count; ++index) {
      penetrations_[index].clear();
      valid_[index] = place(query, faces.view.scale, wave.begin + index, shapes_[index]);
      wanted_[index] = {};
    }
    // A loop of its own, so that many of these loads are in flight at once.
    for (int index = 0; index < count; ++index) {
      const Cell& cell = shapes_[index].cell;
      buried_[index] = faces.view.voxels.is_solid(cell);
    }
    for (int index = 0; index < count; ++index) {
      if (valid_[index]) add_searches(faces, index, margin);
    }
    search(cached_);
    meet_pairs();
    for (int index = 0; index < count; ++index) {
      CellBox& wanted = wanted_[index];
      if (valid_[index] && buried_[index] && wanted.empty()) {
        const Penetration way_out = find_way_out(faces.view, shapes_[index], wanted);
        if (way_out.depth > columns_.least_depth) penetrations_[index].push_back(way_out);
      }
      ListStatus status = valid_[index] ? ListStatus::kComplete : ListStatus::kInvalid;
      if (!wanted.empty()) {
        status = ListStatus::kNotLoaded;
        if (query.wanted != nullptr) *query.wanted = wanted;
      }
      visit(wave.begin + index, status, shapes_[index], penetrations_[index]);
      if (penetrations_[index].capacity() > kMostPenetrationsKept)
        penetrations_[index] = std::vector<Penetration>();
    }
  }

 private:
  /// Searches, and the region of each.
  struct RegionSearches {
    LeafSearch leaves;
    std::vector<const RegionCollisionData*> regions;

    void clear() {
      leaves.clear();
      regions.clear();
    }
  };

  void add_searches(const TerrainFaces& faces, int index, float margin) {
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
    if (faces.view.voxels.streamed) {
      const CellBox behind = cells_behind_faces(faces, cells);
      if (!faces.view.voxels.is_loaded(behind)) {
        wanted_[index] = behind;
        return;
      }
    }

    if (keep_ == Keep::kFirst) {
      if (const std::optional<bool> overlaps = plainly_overlaps(faces.view.voxels, shape, cells)) {
        if (*overlaps) penetrations_[index].emplace_back();
        buried_[index] = false;
        return;
      }
    }

    const auto add = [&](const RegionCollisionData& region, bool is_cached) {
      RegionSearches& searches = is_cached ? cached_ : passing_;
      if (!is_cached) searches.clear();
      searches.leaves.add(nodes_of(region), index);
      searches.regions.push_back(&region);
      if (!is_cached) search(searches);
    };
    for_each_region_data(faces, cells, add,
                         [&](const CellBox& cube) { return is_near(shape, reach, cube); });
  }

  void search(RegionSearches& searches) {
    searches.leaves.run(kernels_.visit_with_boxes, boxes_, [&](const VisitList& leaves) {
      for (std::size_t i = 0; i < leaves.size; ++i) {
        const std::int32_t tree = leaves.searches[i];
        add_pair(searches.leaves.query_of(tree), *searches.regions[tree], leaves.places[i]);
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
      if (keep_ == Keep::kFirst && !penetrations_[index].empty()) continue;
      Penetration& penetration = penetrations_[index].emplace_back();
      penetration.face.tag = pairs_.tag[pair];
      penetration.depth = pairs_.depth[pair];
      for_each_axis(TALUS_AXIS(axis) {
        penetration.face.min[axis] = shapes_[index].cell[axis] + to_int(pairs_.min[axis][pair]);
        penetration.face.max[axis] = shapes_[index].cell[axis] + to_int(pairs_.max[axis][pair]);
        penetration.normal[axis] = pairs_.normal[axis][pair];
      });
    }
  }

  ContactKernels kernels_ = {};
  Keep keep_ = Keep::kAll;
  PlacedShape shapes_[QueryWave::kSize];
  bool valid_[QueryWave::kSize] = {};
  bool buried_[QueryWave::kSize] = {};
  CellBox wanted_[QueryWave::kSize];
  std::vector<Penetration> penetrations_[QueryWave::kSize];
  QueryWave boxes_ = {};
  ShapeWave columns_ = {};
  RegionSearches cached_;
  RegionSearches passing_;  // For a region that is extracted only while it is searched.
  FacePairs pairs_ = {};
  int pair_count_ = 0;
};

}  // namespace

void check_query(const ContactQuery& query) {
  const std::size_t count = query.at.size();
  require_column("at", query.at, count);
  check_columns(query.shapes, count);
  margin_in_voxels(query.options, query.faces.view.scale);
}

float margin_in_voxels(const ContactOptions& options, const VoxelScale& scale) {
  const float margin = scale.length_in_voxels(options.margin);
  if (!(margin >= 0 && margin <= kMaxShapeSize)) {
    throw Error("margin must be from 0 to 262,144 voxels");
  }
  return margin;
}

void find_penetrations(const ContactKernels& kernels, const ContactQuery& query, Range range,
                       Keep keep, PenetrationVisitor visit) {
  const DefaultFloatMode float_mode;
  // On the heap, so that threads that find no contacts pay nothing.
  thread_local const auto search = std::make_unique<PenetrationSearch>();
  for (std::size_t first = range.begin; first < range.end; first += QueryWave::kSize) {
    search->run(kernels, query, {first, std::min(first + QueryWave::kSize, range.end)}, keep,
                visit);
  }
}

}  // namespace talus::internal
