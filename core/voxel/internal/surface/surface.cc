#include "talus/core/voxel/internal/surface/surface.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/contact/manifold.h"
#include "talus/core/voxel/internal/faces/region_faces.h"
#include "talus/core/voxel/internal/faces/region_search.h"
#include "talus/core/voxel/internal/pieces/boxes.h"
#include "talus/core/voxel/internal/ray/one_ray.h"
#include "talus/core/voxel/internal/surface/terrain_reader.h"
#include "talus/core/voxel/internal/tree/survey.h"
#include "talus/core/voxel/internal/world/collider_state.h"

namespace talus::internal {
namespace {

/// The part of a face whose voxels are in `cells`. An edge that this cuts is a seam.
Face clip(const Face& face, const CellBox& cells) {
  const CellBox whole = face.voxels();
  const CellBox kept = intersect(whole, cells);
  std::uint32_t convex = face.tag >> Face::kEdgesShift;
  for (int axis = 0; axis < 3; ++axis) {
    if (kept.min[axis] != whole.min[axis]) convex &= ~direction_bit(direction_of(axis, false));
    if (kept.max[axis] != whole.max[axis]) convex &= ~direction_bit(direction_of(axis, true));
  }
  return Face::of(kept, face.direction(), face.material(), convex);
}

/// Whether a face is among those of a box, given the box's `cells_touching`.
bool touches(const Face& face, const CellBox& cells) {
  return on_every_axis(per_axis(TALUS_AXIS(axis) {
    return face.max[axis] > cells.min[axis] && face.min[axis] < cells.max[axis];
  }));
}

/// An interval of a path, by its times.
struct Times {
  double enter = 0;
  double leave = 1;

  /// Keeps the times at which `box`, moving by `motion`, touches `target`. False if there are none.
  bool keep_touching(const Aabb& box, const Point& motion, const Aabb& target) {
    for (int axis = 0; axis < 3; ++axis) {
      const double to_near = target.min[axis] - box.max[axis];
      const double to_far = target.max[axis] - box.min[axis];
      if (motion[axis] == 0) {
        if (to_near > 0 || to_far < 0) return false;
        continue;
      }
      enter = std::max(enter, (motion[axis] > 0 ? to_near : to_far) / motion[axis]);
      leave = std::min(leave, (motion[axis] > 0 ? to_far : to_near) / motion[axis]);
    }
    return enter <= leave;
  }
};

Aabb scaled(const Aabb& box, double factor) { return {box.min * factor, box.max * factor}; }

Aabb swept(const Aabb& box, const Point& motion, const Times& times) {
  Aabb bounds = box;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.min[axis] += std::min(motion[axis] * times.enter, motion[axis] * times.leave);
    bounds.max[axis] += std::max(motion[axis] * times.enter, motion[axis] * times.leave);
  }
  return bounds;
}

/// The axes of a face's first and second edges, which turn counter-clockwise seen from outside.
std::pair<int, int> edge_axes(const Face& face) {
  const int axis = axis_of(face.direction());
  const std::pair next = {(axis + 1) % 3, (axis + 2) % 3};
  return sign_of(face.direction()) > 0 ? next : std::pair(next.second, next.first);
}

/// The halves of a face that hold its points nearest to a box in voxels; none across a seam.
unsigned halves_nearest(const Face& face, Aabb box) {
  const auto [first, second] = edge_axes(face);
  for (const int axis : {first, second}) {
    if ((box.max[axis] < face.min[axis] && !face.is_convex(direction_of(axis, false))) ||
        (box.min[axis] > face.max[axis] && !face.is_convex(direction_of(axis, true)))) {
      return 0;
    }
    box.min[axis] = std::clamp<double>(box.min[axis], face.min[axis], face.max[axis]);
    box.max[axis] = std::clamp<double>(box.max[axis], face.min[axis], face.max[axis]);
  }
  // Positive on half 0's side of the diagonal.
  const auto side = [&](double along_first, double along_second) {
    return (along_first - face.min[first]) * (face.max[second] - face.min[second]) -
           (along_second - face.min[second]) * (face.max[first] - face.min[first]);
  };
  return (side(box.max[first], box.min[second]) >= 0 ? 1U : 0U) |
         (side(box.min[first], box.max[second]) <= 0 ? 2U : 0U);
}

/// The cells of `layer`'s own level, over the rest of `cells`.
CellBox level_with(CellBox cells, const Face& layer) {
  const int axis = axis_of(layer.direction());
  cells.min[axis] = layer.voxels().min[axis];
  cells.max[axis] = cells.min[axis] + 1;
  return cells;
}

bool is_coplanar(const Face& a, const Face& b) {
  const int axis = axis_of(a.direction());
  return a.direction() == b.direction() && a.min[axis] == b.min[axis];
}

std::int64_t volume(const CellBox& cells) {
  const Cell size = cells.max - cells.min;
  return cells.empty() ? 0 : std::int64_t{size.x} * size.y * size.z;
}

/// A face with no convex edge, whose half 0 alone covers a layer of voxels.
Face one_triangle_over(const CellBox& layer, const Face& like) {
  Face face = Face::of(layer, like.direction(), like.material(), 0);
  const auto [first, second] = edge_axes(face);
  face.min[first] -= layer.max[first] - layer.min[first];
  face.max[second] += layer.max[second] - layer.min[second];
  return face;
}

}  // namespace

FaceHalf half_of(const Face& face, int half) {
  const auto [first, second] = edge_axes(face);
  const bool forward = half == 0;
  const Cell& start = forward ? face.min : face.max;
  const Cell& end = forward ? face.max : face.min;
  Cell corner = start;
  corner[first] = end[first];
  const int convex = (face.is_convex(direction_of(second, !forward)) ? 1 : 0) |
                     (face.is_convex(direction_of(first, forward)) ? 2 : 0);
  return {{start, corner, end}, static_cast<std::uint8_t>(convex)};
}

Surface::Surface(const VoxelTerrainCollider& terrain)
    : reader_(std::make_shared<TerrainReader>(terrain)),
      window_(grow(CellBox{}, 1 << (kMaxOctreeDepth - 1))),
      scale_(VoxelScale::of(terrain.voxel_size(), {}, terrain.up())) {}

Surface Surface::within(const CellBox& window) const {
  Surface surface = *this;
  surface.window_ = window;
  return surface;
}

void Surface::throw_failure() { reader_->throw_failure(); }

void Surface::defer_error(const char* message) const {
  reader_->defer(std::make_exception_ptr(Error(message)));
}

Point Surface::origin() const { return reader_->terrain().origin(); }

const CellBox& Surface::solid_bounds() const { return view_of(reader_->terrain()).voxels.bounds; }

bool Surface::may_have_solid(const CellBox& cells) const {
  const Occupancy& voxels = view_of(reader_->terrain()).voxels;
  return voxels.streamed || any_solid(voxels, cells);
}

void Surface::visit_cells(const CellBox& cells, const CellBox& window,
                          FunctionRef<void(const Face&)> visit) const {
  const CellBox inside = intersect(cells, window);
  if (inside.empty()) return;
  const auto visit_tiles = [&](const RegionCollisionData& region, int index) {
    const Face face = cell_face(region, index);
    const CellBox wanted = intersect(face.voxels(), inside);
    if (wanted.empty()) return;
    for_each_cube(wanted, kFaceTileLevel, [&](const Cell& tile) {
      visit(clip(face, cube_at(tile, kFaceTileLevel)));
      return true;
    });
  };
  const CellBox near = intersect(cells, grow(window, 1));
  reader_->read(near, [&](const VoxelTerrainCollider& terrain) {
    for_each_face(faces_of(terrain), near, visit_tiles);
  });
}

void Surface::visit_under(const Aabb& box, FunctionRef<void(const Face&)> visit) const {
  if (is_ordered(box)) visit_cells(cells_touching(box, scale_), window_, visit);
}

bool Surface::visit_near_contact(const Aabb& box, const Aabb& core,
                                 FunctionRef<void(const FaceHalves&)> visit) const {
  // World units. It covers an engine's rounding, which must not hide both sides of a seam.
  constexpr double kSlack = 2e-3;
  if (!is_ordered(box)) return false;
  const CellBox cells = cells_touching(box, scale_);
  if (!has_solid(intersect(cells, window_))) return false;
  const Aabb near = scaled(grow(core, kSlack), scale_.inverse);

  // Taken from the thread's store, since `visit` may make a query of its own.
  thread_local std::vector<FaceHalves> store;
  std::vector<FaceHalves> found = std::move(store);
  found.clear();
  // Faces in the next window count toward covering the core.
  visit_cells(cells, grow(window_, 1 << kFaceTileLevel), [&](const Face& face) {
    if (const unsigned halves = halves_nearest(face, near)) found.push_back({face, halves});
  });
  const CellBox under = found.empty() ? cells : intersect(cells, cells_under(near, {}));
  for (auto plane = found.begin(); plane != found.end();) {
    const Face first = plane->face;
    const auto end = std::partition(plane, found.end(), [&](const FaceHalves& other) {
      return is_coplanar(first, other.face);
    });
    const CellBox layer = level_with(under, first);
    std::int64_t covered = 0;
    std::int64_t most = 0;
    Cell named;
    for (const FaceHalves& halves : std::span(plane, end)) {
      const std::int64_t share = volume(intersect(layer, halves.face.voxels()));
      covered += share;
      if (share > most && window_.contains(halves.voxel)) {
        most = share;
        named = halves.voxel;
      }
    }
    if (covered == volume(layer)) {
      if (most > 0) visit({one_triangle_over(layer, first), 1, named, true});
    } else {
      for (const FaceHalves& halves : std::span(plane, end)) {
        if (window_.contains(halves.voxel)) visit(halves);
      }
    }
    plane = end;
  }
  store = std::move(found);
  return true;
}

void Surface::visit_along(const Aabb& box, const Point& motion, double limit,
                          FunctionRef<double(const Face&, double)> visit) const {
  constexpr double kStride = 8;  // Voxels: half a region.
  if (!is_ordered_and_finite(box) || !std::isfinite(motion.x + motion.y + motion.z)) return;
  const Aabb start = scaled(box, scale_.inverse);
  const Point step = motion * scale_.inverse;
  const CellBox solid = intersect(window_, solid_bounds());
  Times all;
  if (solid.empty() || !all.keep_touching(start, step, to_aabb(grow(solid, 1)))) return;

  const double length = std::max({abs(step.x), abs(step.y), abs(step.z)}) * (all.leave - all.enter);
  const int strides =
      1 + static_cast<int>(length / std::max(kStride, largest(start.max - start.min)));
  const auto time_of = [&](int stride) {
    return std::lerp(all.enter, all.leave, 1.0 * stride / strides);
  };
  std::optional<CellBox> before;
  for (int stride = 0; stride < strides && (stride == 0 || time_of(stride) <= limit); ++stride) {
    const CellBox cells =
        cells_touching(swept(start, step, {time_of(stride), time_of(stride + 1)}), {});
    if (has_solid(cells)) {
      visit_cells(cells, window_, [&](const Face& face) {
        Times times;
        // The strides that touch a face are neighbours, and the first of them visits it.
        if (before && touches(face, *before)) return;
        if (!times.keep_touching(start, step, to_aabb({face.min, face.max}))) return;
        if (times.enter <= std::max(limit, 0.0)) limit = visit(face, times.enter);
      });
    }
    before = cells;
  }
}

void Surface::visit_boxes(const Aabb& box, FunctionRef<void(const CellBox&)> visit) const {
  if (!is_ordered(box)) return;
  const CellBox cells = intersect(cells_touching(box, scale_), solid_bounds());
  if (cells.empty()) return;
  std::vector<BoxEdit> boxes;
  for_each_cube(cells, kChunkLevel, [&](const Cell& corner) {
    const CellBox chunk = cube_at(corner, kChunkLevel);
    if (!has_solid(intersect(chunk, cells))) return true;
    reader_->read(chunk, [&](const VoxelTerrainCollider& terrain) {
      boxes = boxes_in(view_of(terrain).voxels, chunk, false);
    });
    for (const BoxEdit& merged : boxes) {
      if (overlap(merged.box, cells)) visit(merged.box);
    }
    return true;
  });
}

std::optional<Face> Surface::face_at(const Cell& cell, FaceDirection direction) const {
  std::optional<Face> found;
  visit_cells(grow(cube_at(cell, 0), 1), window_, [&](const Face& face) {
    if (face.direction() == direction && face.voxels().contains(cell)) found = face;
  });
  return found;
}

Cell Surface::cell_under(const Cell& cell, FaceDirection direction, const Point& point) const {
  Cell nearest = cell;
  const std::optional<Face> face = face_at(cell, direction);
  if (face && is_ordered({point, point})) {
    const Cell at = cells_under({point, point}, scale_).min;
    const Cell beneath = level_with(cube_at(at, 0), *face).min;
    const CellBox voxels = face_at(beneath, direction).value_or(*face).voxels();
    for (int axis = 0; axis < 3; ++axis) {
      nearest[axis] = std::clamp(at[axis], voxels.min[axis], voxels.max[axis] - 1);
    }
  }
  return nearest;
}

std::optional<Cell> Surface::solid_cell_at(const Point& point) const {
  if (!is_ordered({point, point})) return std::nullopt;
  const Cell cell = cells_under({point, point}, scale_).min;
  bool solid = false;
  if (window_.contains(cell)) {
    reader_->read(cube_at(cell, 0), [&](const VoxelTerrainCollider& terrain) {
      const Occupancy& voxels = view_of(terrain).voxels;
      solid = voxels.is_solid(cell);
    });
  }
  return solid ? std::optional(cell) : std::nullopt;
}

std::optional<WayOut> Surface::way_out(const Point& point) const {
  const std::optional<Cell> cell = solid_cell_at(point);
  if (!cell) return std::nullopt;
  const PlacedShape shape = {
      *cell, vector_cast<float>(point * scale_.inverse - vector_cast<double>(*cell))};
  Face face;
  reader_->answer({point}, [&](const TerrainView& view, CellBox* wanted) {
    if (const CellBox start = cube_at(*cell, 0); view.voxels.is_loaded(start)) {
      face = find_way_out({view.voxels, scale_}, shape, *wanted).face;
    } else {
      *wanted = start;
    }
  });
  if (face.min == face.max) return std::nullopt;  // Its chunk has failed to load.
  return WayOut{*cell, face.direction(), face.min[axis_of(face.direction())] * scale_.size};
}

std::optional<Hit> Surface::cast_ray(const Path& ray) const {
  const DefaultFloatMode float_mode;
  PlainHit hit;
  reader_->answer(ray, [&](const TerrainView& view, CellBox* wanted) {
    hit = cast_one_ray({view.voxels, scale_, wanted}, ray);
  });
  return to_public(hit);
}

bool Surface::has_solid(const CellBox& cells) const {
  bool found = false;
  reader_->read(cells, [&](const VoxelTerrainCollider& terrain) {
    found = any_solid(view_of(terrain).voxels, cells);
  });
  return found;
}

Material Surface::material_at(const Cell& cell) const {
  Material material = kAir;
  reader_->read(cube_at(cell, 0), [&](const VoxelTerrainCollider& terrain) {
    material = terrain.octree().material_at(cell);
  });
  return material;
}

}  // namespace talus::internal
