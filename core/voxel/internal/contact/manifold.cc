#include "talus/core/voxel/internal/contact/manifold.h"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {
namespace {

/// The part of a face that is nearest to a shape's box, from the corner of the shape's cell.
struct Patch {
  Vec3 low;
  Vec3 high;
};

TALUS_INLINE Patch patch_of(const PlacedShape& shape, const Penetration& penetration) {
  Patch patch;
  for_each_axis(TALUS_AXIS(axis) {
    const float first = to_float(penetration.face.min[axis] - shape.cell[axis]);
    const float last = to_float(penetration.face.max[axis] - shape.cell[axis]);
    patch.low[axis] = min(max(shape.centre[axis] - shape.half[axis], first), last);
    patch.high[axis] = min(max(shape.centre[axis] + shape.half[axis], first), last);
  });
  return patch;
}

auto plane_of(const Penetration& penetration) {
  return std::tie(penetration.depth, penetration.normal.y, penetration.normal.x,
                  penetration.normal.z);
}

/// A box sunk a little into a ledge also cuts the ledge's side, far more deeply. This removes each
/// plane that the shape's box cuts only behind those of shallower penetrations, since resolving
/// them frees it from both. A plane stays or goes whole, so it does not matter how it is cut into
/// faces. `penetrations` is in order of depth.
void drop_hidden(const PlacedShape& shape, std::vector<Penetration>& penetrations) {
  constexpr float kFar = std::numeric_limits<float>::infinity();
  Vec3 free_from = {-kFar, -kFar, -kFar};
  Vec3 free_to = {kFar, kFar, kFar};
  const auto is_hidden = [&](const Penetration& penetration) {
    const Patch patch = patch_of(shape, penetration);
    return penetration.depth > shape.radius && !penetration.is_way_out &&
           on_any_axis(per_axis(TALUS_AXIS(axis) {
             return penetration.normal[axis] == 0 &&
                    (patch.high[axis] <= free_from[axis] || patch.low[axis] >= free_to[axis] ||
                     free_from[axis] >= free_to[axis]);
           }));
  };
  auto kept = penetrations.begin();
  for (auto begin = kept, end = kept; begin != penetrations.end(); begin = end) {
    while (end != penetrations.end() && plane_of(*end) == plane_of(*begin)) ++end;
    if (std::all_of(begin, end, is_hidden)) continue;
    for (const Penetration& penetration : std::span(begin, end)) {
      const int axis = axis_of(penetration.face.direction());
      const float level = patch_of(shape, penetration).low[axis];
      if (penetration.normal[axis] == 1) free_from[axis] = max(free_from[axis], level);
      if (penetration.normal[axis] == -1) free_to[axis] = min(free_to[axis], level);
      *kept++ = penetration;
    }
  }
  penetrations.erase(kept, penetrations.end());
}

/// One corner of a penetration's patch.
struct Corner {
  Vec3 point;
  Cell cell;
  Material material = kAir;
};

/// `toward` is 1 or -1 on each axis. The cell is the one under the patch there.
TALUS_INLINE Corner corner_of(const PlacedShape& shape, const Penetration& penetration,
                              const Vec3& toward) {
  const Patch patch = patch_of(shape, penetration);
  const CellBox voxels = penetration.face.voxels();
  Corner corner = {.material = penetration.face.material()};
  for_each_axis(TALUS_AXIS(axis) {
    const bool at_end = toward[axis] > 0 && patch.high[axis] > patch.low[axis];
    corner.point[axis] = at_end ? patch.high[axis] : patch.low[axis];
    const int cell = at_end ? -floor_to_int(-patch.high[axis]) - 1 : floor_to_int(patch.low[axis]);
    corner.cell[axis] = min(max(shape.cell[axis] + cell, voxels.min[axis]), voxels.max[axis] - 1);
  });
  return corner;
}

/// The corner, among all the patches of a plane, that is furthest along a diagonal.
Corner furthest_corner(const PlacedShape& shape, std::span<const Penetration> plane,
                       const Vec3& toward) {
  const auto rank = [&](const Corner& corner) {
    const Vec3 along = {corner.point.x * toward.x, corner.point.y * toward.y,
                        corner.point.z * toward.z};
    // On a seam, the voxel under the shape wins over the one that only meets its edge.
    const Cell inward = per_axis(
        TALUS_AXIS(axis) { return toward[axis] > 0 ? -corner.cell[axis] : corner.cell[axis]; });
    return std::tuple(along.x + along.y + along.z, along.x, along.y, along.z, inward.x, inward.y,
                      inward.z);
  };
  Corner best = corner_of(shape, plane.front(), toward);
  for (const Penetration& penetration : plane.subspan(1)) {
    const Corner corner = corner_of(shape, penetration, toward);
    if (rank(corner) > rank(best)) best = corner;
  }
  return best;
}

TALUS_INLINE Contact contact_at(const PlacedShape& shape, const VoxelScale& scale,
                                const Penetration& penetration, const Corner& corner) {
  const Point point = vector_cast<double>(shape.cell) + vector_cast<double>(corner.point);
  return {.point = scale.position_in_world(point),
          .normal = penetration.normal,
          .depth = to_float(penetration.depth * scale.size),
          .cell = corner.cell,
          .material = corner.material};
}

void add_contacts(const PlacedShape& shape, const VoxelScale& scale,
                  std::span<const Penetration> plane, std::vector<Contact>& contacts) {
  const Penetration& penetration = plane.front();
  // A patch has two ends only where the shape's box has a length.
  const Cell ends = per_axis(
      TALUS_AXIS(axis) { return shape.half[axis] > 0 && penetration.normal[axis] == 0 ? 2 : 1; });
  if (plane.size() == 1 && ends == Cell{1, 1, 1}) {
    contacts.push_back(
        contact_at(shape, scale, penetration, corner_of(shape, penetration, {-1, -1, -1})));
    return;
  }
  const std::size_t first = contacts.size();
  for_each_cube({{}, ends}, 0, [&](const Cell& end) {
    const Corner corner =
        furthest_corner(shape, plane, vector_cast<float>(end * 2 - Cell{1, 1, 1}));
    const Contact contact = contact_at(shape, scale, penetration, corner);
    const auto is_here = [&](const Contact& other) { return other.point == contact.point; };
    if (std::ranges::none_of(std::span(contacts).subspan(first), is_here))
      contacts.push_back(contact);
    return true;
  });
}

}  // namespace

void build_manifold(const PlacedShape& shape, const VoxelScale& scale,
                    std::vector<Penetration>& penetrations, std::vector<Contact>& contacts) {
  if (penetrations.size() > 1) {
    std::ranges::sort(penetrations, {}, plane_of);
    if (penetrations.back().depth > shape.radius) drop_hidden(shape, penetrations);
  }
  for (auto end = penetrations.end(); end != penetrations.begin();) {
    auto begin = end - 1;
    while (begin != penetrations.begin() && plane_of(begin[-1]) == plane_of(*begin)) --begin;
    add_contacts(shape, scale, {begin, end}, contacts);
    end = begin;
  }
}

}  // namespace talus::internal
