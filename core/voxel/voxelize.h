// Turning triangles, points and elevation into voxels. docs/importing.md is the guide.
//
// The three kinds of geometry are views of memory that the host owns, in world units.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "talus/core/geometry/bounds.h"
#include "talus/core/material.h"
#include "talus/core/voxel/collider.h"

namespace talus {

/// It gives every voxel that a triangle passes through, so nothing that crosses the mesh misses
/// them. A triangle that lies between two layers of voxels gives the layer behind it.
struct TriangleMesh {
  std::span<const Point> vertices = {};
  /// Indices of vertices, counter-clockwise seen from the front.
  std::span<const std::array<std::uint32_t, 3>> triangles = {};
  /// One for each triangle, or none, and then all have `material`. In a voxel, the later wins.
  std::span<const Material> materials = {};
  Material material = 1;
  /// Gives the voxels whose centres are inside the mesh instead. The mesh must be closed.
  bool solid = false;
};

/// It gives every voxel that holds a point.
struct PointCloud {
  std::span<const Point> points = {};
  /// As in `TriangleMesh`.
  std::span<const Material> materials = {};
  Material material = 1;
};

/// Elevation on a grid. Each column of voxels over it is filled up to the boundary nearest to its
/// height. Where voxels are finer than the grid, heights are interpolated between its samples.
struct HeightField {
  /// Rows of `width` along x. They follow each other along the other level axis: z if Y is up, and
  /// y if Z is. A NaN is no data, where no column is made.
  std::span<const float> heights = {};
  int width = 0;
  /// From one sample to the next, on those two axes. Either may be negative.
  Vector2<double> spacing = {1, 1};
  /// The outer corner of the first sample's rectangle.
  Vector2<double> corner = {};
  /// Another value that means no data.
  std::optional<float> no_data = {};
  /// Where the columns start. By default, one to four voxels under the lowest top.
  std::optional<double> base = {};
  Material material = 1;
};

/// Later versions may add kinds, so give a `std::visit` over it a default.
using Geometry = std::variant<TriangleMesh, PointCloud, HeightField>;

/// Is told how much of some work is done, from 0 to 1, by one thread at a time. It must not throw,
/// nor use any terrain.
using Progress = std::function<void(double done)>;

/// Completes `options` for a world that holds `geometry`. If they give no size, a voxel is a sample
/// of a height field wide, or else 1/512 of the longest side. If their origin is zero and the
/// geometry is too far from that, it moves near the geometry. Throws `Error` if the geometry is
/// broken, or cannot fit the world or its memory; the message then has a voxel size that would.
ColliderOptions fit_frame(const Geometry& geometry, const ColliderOptions& options = {},
                          const OctreeOptions& voxels = {});

/// Gives the voxels of `geometry` its materials, as one edit: `kAir` carves. Time and memory follow
/// its surface, never its volume. Throws `Error`, and changes nothing, if the geometry is broken,
/// would put material outside the world, or passes its memory limit.
/// talus/parallel/voxel/voxelize.h has a threaded form.
CellBox voxelize(VoxelTerrainCollider& terrain, const Geometry& geometry,
                 const Progress& progress = {});

}  // namespace talus
