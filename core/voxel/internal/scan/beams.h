// A scan pattern's beams, and how they are grouped.
//
// A *bundle* is a few neighbouring beams, which are tested together. A *sheet* is the neighbouring
// bundles that go through the terrain in one pass. Each beam has a *slot* in its sheet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "talus/core/voxel/hit.h"
#include "talus/core/voxel/internal/base/rotation.h"
#include "talus/core/voxel/up_axis.h"

namespace talus::internal {

constexpr int kBundleBeams = 32;
constexpr int kSheetBundles = 64;
constexpr int kSheetBeams = kBundleBeams * kSheetBundles;

struct Sheet {
  /// By slot, in whole bundles. Empty if the beams are too far apart to gain from bundles.
  Array3<float> direction = Array3<float>();
  /// Its beams, in order.
  std::vector<Range> runs;
  /// The slot of each of those.
  std::vector<std::int32_t> slots;
};

struct Beams {
  std::size_t rows = 1;
  float range = 0;
  /// The vectors have y up, and are turned to the terrain's up axis.
  bool upright = true;
  /// What is cast is `range` times this. It is NaN for an invalid beam.
  Array3<float> direction = Array3<float>();
  /// Where each starts. Empty if all do at the sensor.
  Array3<float> offset = Array3<float>();
  /// Empty if none would have bundles.
  std::vector<Sheet> sheets;

  std::size_t size() const { return direction.size(); }
};

/// Groups beams that start at one point.
std::vector<Sheet> make_sheets(const Array3<float>& directions);

/// A pattern at a pose, in world units.
class Sensor {
 public:
  /// If the rotation is invalid, so is every ray.
  Sensor(const Beams& beams, UpAxis up, const Pose& pose);

  TALUS_INLINE const Point& position() const { return position_; }

  template <class Float>
  TALUS_INLINE Vector3<Float> motion(const Vector3<Float>& direction) const {
    return per_axis(TALUS_AXIS(axis) {
      return direction.x * reach_.x[axis] + direction.y * reach_.y[axis] +
             direction.z * reach_.z[axis];
    });
  }

  TALUS_INLINE Path ray(const Beams& beams, std::size_t beam) const {
    if (beams.offset.size() == 0) return {position_, motion(beams.direction[beam])};
    return {position_ + rotation_(vector_cast<double>(beams.offset[beam])),
            motion(beams.direction[beam])};
  }

 private:
  Point position_;
  Rotation rotation_;
  /// The axes of the rotation, times the range.
  Vector3<Vec3> reach_;
};

/// What goes in `ScanBatch::range` for a ray that ended so.
float range_of(HitStatus status, float t, float range);

}  // namespace talus::internal
