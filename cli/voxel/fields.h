// The values that voxel queries take and answer with.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "talus/cli/operation.h"
#include "talus/core/voxel/convex.h"

namespace talus::cli {

template <class T>
Json to_json(const Vector3<T>& v) {
  return Json::array({v.x, v.y, v.z});
}

/// A list of three values, each taken by `read`.
template <class Read>
auto read_vector(const Field& field, Read read) {
  const std::vector<Field> items = field.items(3);
  return Vector3{std::invoke(read, items[0]), std::invoke(read, items[1]),
                 std::invoke(read, items[2])};
}

/// The `min` and `max` of a query, as a `Bounds`.
template <class Bounds, class Read>
Bounds read_bounds(const Field& query, Read read) {
  const Bounds bounds = {read(query["min"]), read(query["max"])};
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.min[axis] > bounds.max[axis]) query["min"].reject("must not be above max");
  }
  return bounds;
}

Point read_point(const Field& field);
Cell read_cell(const Field& field);
Vec3 read_motion(const Field& field);
MaterialSet read_materials(const Field& field);
Convex read_shape(const Field& field);
/// The same, without hulls.
Shape read_body_shape(const Field& field);

/// A query's `rotation`, and the `materials` that it meets. Each may be left out.
Quaternion read_rotation(const Field& query);
QueryOptions read_options(const Field& query);

Json to_json(const std::optional<Hit>& hit);
Json to_json(const Contact& contact);

}  // namespace talus::cli
