// How large geometry is, and whether a world can hold it.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "talus/core/voxel/internal/base/voxel_scale.h"
#include "talus/core/voxel/internal/edit/store.h"
#include "talus/core/voxel/internal/voxelize/chunk_bins.h"
#include "talus/core/voxel/voxelize.h"

namespace talus::internal {

/// In world units.
struct Extent {
  /// Nothing if there is no geometry.
  std::optional<Aabb> bounds;
  /// The sum of its surface's areas as seen along each axis. Over the square of an edge, that is
  /// how many cubes of that edge it cuts.
  double area = 0;
  /// It has a material other than air.
  bool adds = false;
};

/// Throws `Error`, naming the cause, if the geometry is broken.
Extent extent_of(const Geometry& geometry, UpAxis up);

/// Whether a sample of a height field is data.
inline bool is_height(const HeightField& field, float sample) {
  return !std::isnan(sample) && sample != field.no_data;
}

/// For a message.
std::string to_text(double number);

/// Whether geometry is within a world of that depth.
bool is_in_world(const Extent& extent, const VoxelScale& scale, int depth);

/// Throws `Error`, with a voxel size that would do, unless a world can hold geometry that is at its
/// centre.
void require_room(const Extent& extent, double voxel_size, int depth, const VoxelStore& store);

/// The same for `count` points. They have no area, so their cost shows only once they are binned.
void require_room(const ChunkBins& points, std::size_t count, double voxel_size,
                  const VoxelStore& store);

}  // namespace talus::internal
