// Closed meshes, for voxelizing.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "talus/core/voxel/voxelize.h"

namespace talus::test {

struct Mesh {
  std::vector<Point> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<Material> materials;

  TriangleMesh surface(Material material = 1) const {
    return {vertices, triangles, materials, material};
  }
  TriangleMesh solid(Material material = 1) const {
    return {vertices, triangles, materials, material, true};
  }

  /// It shares no vertex with its neighbours, as in an STL file.
  void add_triangle(const Point& a, const Point& b, const Point& c) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(), {a, b, c});
    triangles.push_back({first, first + 1, first + 2});
  }

  /// Its sides face out, in the order -x, +x, -y, +y, -z, +z.
  void add_box(const Aabb& box) {
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      const Point& from = side % 2 == 0 ? box.min : box.max;
      Point to = side % 2 == 0 ? box.max : box.min;
      to[axis] = from[axis];
      std::array between = {from, from};
      between[side % 2][(axis + 2) % 3] = to[(axis + 2) % 3];
      between[1 - side % 2][(axis + 1) % 3] = to[(axis + 1) % 3];
      add_triangle(from, between[0], to);
      add_triangle(from, to, between[1]);
    }
  }

  /// A ball of `4 * rings * rings` triangles, each of whose vertices is `radius(direction)` from
  /// its centre.
  template <class Radius>
  void add_ball(const Point& centre, std::uint32_t rings, const Radius& radius) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    const std::uint32_t around = 2 * rings;
    const double step = std::numbers::pi / rings;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
      for (std::uint32_t i = 0; i < around; ++i) {
        const double width = std::sin(ring * step);
        const Point direction = {width * std::cos(i * step), std::cos(ring * step),
                                 width * std::sin(i * step)};
        const Point vertex =
            ring % rings == 0 && i > 0 ? vertices.back() : centre + direction * radius(direction);
        vertices.push_back(vertex);
        if (ring == rings) continue;
        const std::uint32_t here = first + ring * around + i;
        const std::uint32_t next = first + ring * around + (i + 1) % around;
        triangles.push_back({here, next, here + around});
        triangles.push_back({next, next + around, here + around});
      }
    }
  }
};

}  // namespace talus::test
