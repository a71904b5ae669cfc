#include "talus/core/voxel/internal/voxelize/crossings.h"

#include <cstdlib>
#include <utility>

#include "talus/core/voxel/internal/tree/entry.h"

namespace talus::internal {

void ChunkCrossings::add(const FixedTriangle& triangle, Material material) {
  const std::int64_t facing = normal_of(triangle).y;
  if (facing == 0) return;
  FixedTriangle corners = triangle;
  if (facing < 0) std::swap(corners[1], corners[2]);

  // Each edge's function is positive on the triangle's side, and is the weight of the corner
  // opposite.
  constexpr int kHalf = kFixedVoxel / 2;
  const WidePoint first_centre =
      vector_cast<std::int64_t>(corner_) * kFixedVoxel + WidePoint{kHalf, 0, kHalf};
  WidePoint at_first;
  WidePoint along_x;
  WidePoint along_z;
  WidePoint least;
  for (int i = 0; i < 3; ++i) {
    const WidePoint from = vector_cast<std::int64_t>(corners[(i + 1) % 3]);
    const WidePoint edge = vector_cast<std::int64_t>(corners[(i + 2) % 3]) - from;
    at_first[i] = edge.z * (first_centre.x - from.x) - edge.x * (first_centre.z - from.z);
    along_x[i] = edge.z * kFixedVoxel;
    along_z[i] = -edge.x * kFixedVoxel;
    least[i] = edge.z > 0 || (edge.z == 0 && edge.x < 0) ? 0 : 1;
  }

  const double area = to_double(std::abs(facing));
  const Point rises = {0, to_double(corners[1].y - corners[0].y),
                       to_double(corners[2].y - corners[0].y)};
  const CellBox cells = intersect(cells_under(triangle, 1), cube_at(corner_, kChunkLevel));
  for (int z = cells.min.z - corner_.z; z < cells.max.z - corner_.z; ++z) {
    for (int x = cells.min.x - corner_.x; x < cells.max.x - corner_.x; ++x) {
      const WidePoint weights = at_first + along_x * x + along_z * z;
      if (smallest(weights - least) < 0) continue;
      // It does not depend on the chunk, so two chunks agree on whose it is.
      const double height =
          (corners[0].y + dot(vector_cast<double>(weights), rises) / area) / kFixedVoxel;
      if (floor_to_int(height) >> kChunkLevel != corner_.y >> kChunkLevel) continue;
      insert(x + kChunkSize * z,
             {-floor_to_int(0.5 - height) - corner_.y, facing > 0 ? 1 : -1, material});
    }
  }
}

void ChunkCrossings::insert(int column, Crossing crossing) {
  int* link = &first_[column];
  while (*link >= 0 && crossings_[*link].rows > crossing.rows) link = &crossings_[*link].next;
  crossing.next = std::exchange(*link, static_cast<int>(crossings_.size()));
  crossings_.push_back(crossing);
}

}  // namespace talus::internal
