#include "talus/core/voxel/internal/manifold.h"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "talus/core/voxel/internal/axes.h"

namespace talus::internal {
namespace {

/// The part of a face that is nearest to a shape's box, from the corner of the shape's cell.
struct Patch {
  Vec3 low;
  Vec3 high;
};

TALUS_INLINE Patch patch_of(const PlacedShape& shape, const Press& press) {
  Patch patch;
  for_each_axis(TALUS_AXIS(axis) {
    const float first = to_float(press.face.min[axis] - shape.cell[axis]);
    const float last = to_float(press.face.max[axis] - shape.cell[axis]);
    patch.low[axis] = min(max(shape.centre[axis] - shape.half[axis], first), last);
    patch.high[axis] = min(max(shape.centre[axis] + shape.half[axis], first), last);
  });
  return patch;
}

auto plane_of(const Press& press) {
  return std::tie(press.depth, press.normal.y, press.normal.x, press.normal.z);
}

/// A box sunk a little into a ledge also cuts the ledge's side, far more deeply. This removes each
/// face that the shape's box cuts only behind the plane of a shallower press, since resolving that
/// one frees it from both. `presses` is in order of depth.
void drop_hidden(const PlacedShape& shape, std::vector<Press>& presses) {
  constexpr float kFar = std::numeric_limits<float>::infinity();
  Vec3 free_from = {-kFar, -kFar, -kFar};
  Vec3 free_to = {kFar, kFar, kFar};
  auto kept = presses.begin();
  for (const Press& press : presses) {
    const Patch patch = patch_of(shape, press);
    bool hidden = false;
    for_each_axis(TALUS_AXIS(axis) {
      hidden = hidden || (press.normal[axis] == 0 && (patch.high[axis] <= free_from[axis] ||
                                                      patch.low[axis] >= free_to[axis]));
    });
    if (hidden && press.depth > shape.radius && !press.is_way_out) continue;
    const int axis = axis_of(press.face.direction());
    if (press.normal[axis] == 1) free_from[axis] = max(free_from[axis], patch.low[axis]);
    if (press.normal[axis] == -1) free_to[axis] = min(free_to[axis], patch.low[axis]);
    *kept++ = press;
  }
  presses.erase(kept, presses.end());
}

/// One corner of a press's patch.
struct Corner {
  Vec3 point;
  Cell cell;
  Material material = kAir;
};

/// `toward` is 1 or -1 on each axis. The cell is the one under the patch there.
TALUS_INLINE Corner corner_of(const PlacedShape& shape, const Press& press, const Vec3& toward) {
  const Patch patch = patch_of(shape, press);
  const CellBox voxels = press.face.voxels();
  Corner corner = {.material = press.face.material()};
  for_each_axis(TALUS_AXIS(axis) {
    const bool at_end = toward[axis] > 0 && patch.high[axis] > patch.low[axis];
    corner.point[axis] = at_end ? patch.high[axis] : patch.low[axis];
    const int cell = at_end ? -floor_to_int(-patch.high[axis]) - 1 : floor_to_int(patch.low[axis]);
    corner.cell[axis] = min(max(shape.cell[axis] + cell, voxels.min[axis]), voxels.max[axis] - 1);
  });
  return corner;
}

/// The corner, among all the patches of a plane, that is furthest along a diagonal.
Corner furthest_corner(const PlacedShape& shape, std::span<const Press> plane, const Vec3& toward) {
  const auto rank = [&](const Corner& corner) {
    const Vec3 along = {corner.point.x * toward.x, corner.point.y * toward.y,
                        corner.point.z * toward.z};
    return std::tuple(along.x + along.y + along.z, along.x, along.y, along.z, corner.cell.x,
                      corner.cell.y, corner.cell.z);
  };
  Corner best = corner_of(shape, plane.front(), toward);
  for (const Press& press : plane.subspan(1)) {
    const Corner corner = corner_of(shape, press, toward);
    if (rank(corner) > rank(best)) best = corner;
  }
  return best;
}

TALUS_INLINE Contact contact_at(const PlacedShape& shape, const VoxelScale& scale,
                                const Press& press, const Corner& corner) {
  const Point point = vector_cast<double>(shape.cell) + vector_cast<double>(corner.point);
  return {.point = point * scale.size,
          .normal = press.normal,
          .depth = to_float(press.depth * scale.size),
          .cell = corner.cell,
          .material = corner.material};
}

void add_contacts(const PlacedShape& shape, const VoxelScale& scale, std::span<const Press> plane,
                  std::vector<Contact>& contacts) {
  const Press& press = plane.front();
  // A patch has two ends only where the shape's box has a length.
  const Cell ends = per_axis(
      TALUS_AXIS(axis) { return shape.half[axis] > 0 && press.normal[axis] == 0 ? 2 : 1; });
  if (plane.size() == 1 && ends == Cell{1, 1, 1}) {
    contacts.push_back(contact_at(shape, scale, press, corner_of(shape, press, {-1, -1, -1})));
    return;
  }
  const std::size_t first = contacts.size();
  for_each_cube({{}, ends}, 0, [&](const Cell& end) {
    const Corner corner =
        furthest_corner(shape, plane, vector_cast<float>(end * 2 - Cell{1, 1, 1}));
    const Contact contact = contact_at(shape, scale, press, corner);
    const auto is_here = [&](const Contact& other) { return other.point == contact.point; };
    if (std::ranges::none_of(std::span(contacts).subspan(first), is_here))
      contacts.push_back(contact);
    return true;
  });
}

}  // namespace

void build_manifold(const PlacedShape& shape, const VoxelScale& scale, std::vector<Press>& presses,
                    std::vector<Contact>& contacts) {
  if (presses.size() > 1) {
    std::ranges::sort(presses, {}, plane_of);
    if (presses.back().depth > shape.radius) drop_hidden(shape, presses);
  }
  for (auto end = presses.end(); end != presses.begin();) {
    auto begin = end - 1;
    while (begin != presses.begin() && plane_of(begin[-1]) == plane_of(*begin)) --begin;
    add_contacts(shape, scale, {begin, end}, contacts);
    end = begin;
  }
}

}  // namespace talus::internal
