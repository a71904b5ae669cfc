// Lidars, depth cameras and other sensors that cast the same rays again and again.
// talus/simd/voxel/scan.h has the batch forms, which give the same bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <numbers>
#include <span>
#include <vector>

#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/pose.h"
#include "talus/core/voxel/query_options.h"
#include "talus/core/voxel/terrain_ref.h"

namespace talus {

namespace internal {
struct Access;
struct Beams;
}  // namespace internal

inline constexpr std::size_t kMaxBeams = std::size_t{1} << 24;

// Unless its pose turns it, a lidar, camera or grid looks along +X and stands along the terrain's
// up axis. Angles are in radians. A range is in world units, above zero and up to 1e9 voxels.

/// A row for each ring, top first. Its columns go counter-clockwise, seen from above.
struct LidarOptions {
  int rings = 64;
  int columns = 1024;
  float range = 100;
  /// The elevations of the top and bottom rings. One ring alone is midway.
  double highest = std::numbers::pi / 8;
  double lowest = -std::numbers::pi / 8;
  /// From the first column to the last, centred on straight ahead. A whole turn starts straight
  /// behind, and stops one column short of there.
  double sweep = 2 * std::numbers::pi;
  /// Each ring's own elevation, in place of `rings`, `highest` and `lowest`.
  std::vector<double> elevations = {};
};

/// A pinhole camera with square pixels. Rows go from the top, and columns from the left.
struct CameraOptions {
  int width = 128;
  int height = 128;
  float range = 100;
  /// Across the width, and less than a half turn.
  double field_of_view = std::numbers::pi / 2;
  /// Results, and `range`, are depths along the camera's axis, not distances along each beam.
  bool depth = true;
};

/// Downward rays from a level grid, centred on the sensor. Rows go from front to back, and columns
/// from left to right.
struct GridOptions {
  int rows = 16;
  int columns = 16;
  float range = 100;
  /// Between neighbours, in world units.
  float spacing = 0.1F;
};

/// A sensor's beams. Make it once: it sorts them into bundles of neighbours. It never changes, so
/// copies are cheap, and it serves any terrain on any number of threads.
///
/// Making one throws `Error` for an option out of range, no beams, or more than `kMaxBeams`.
class ScanPattern {
 public:
  /// One row of `directions`, of any length and in any order, along the world's axes until a pose
  /// turns them. One that is zero or not finite makes a beam that is always invalid.
  ScanPattern(std::span<const Vec3> directions, float range);

  static ScanPattern lidar(const LidarOptions& options = {});
  static ScanPattern camera(const CameraOptions& options = {});
  static ScanPattern grid(const GridOptions& options = {});

  /// Beams are numbered row by row.
  std::size_t size() const { return rows() * columns(); }
  std::size_t rows() const;
  std::size_t columns() const;
  float range() const;

  /// The ray that a beam is. It has NaNs if the beam or the pose is invalid.
  Path ray(VoxelTerrainRef terrain, const Pose& pose, std::size_t beam) const;

 private:
  friend struct internal::Access;

  explicit ScanPattern(internal::Beams beams);

  std::shared_ptr<const internal::Beams> state_;
};

/// Where scans put their answers: all the beams of the first pose, then those of the next. Only
/// `range` is required: leave out what you do not need, and it is not computed.
struct ScanBatch {
  /// The `t` of the beam's ray, times the pattern's range. It is infinite for a miss, and NaN for a
  /// beam that is invalid or not loaded.
  std::span<float> range = {};
  /// As in a `HitBatch`.
  std::span<HitStatus> status = {};
  Columns3<double> point = {};
  Columns3<float> normal = {};
  Columns3<std::int32_t> cell = {};
  std::span<Material> material = {};
};

/// Casts each beam as `cast_ray` would, one after another. `simd::scan` is many times faster, for
/// one pose too. Throws `Error` if the pose is invalid, or a beam is not loaded.
void scan(VoxelTerrainRef terrain, const ScanPattern& pattern, const Pose& pose,
          const ScanBatch& results, const QueryOptions& options = {});

}  // namespace talus
