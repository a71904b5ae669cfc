#pragma once

#include <cmath>
#include <vector>

#include "talus/core/geometry/vector.h"
#include "talus/core/voxel/internal/base/axes.h"
#include "talus/core/voxel/up_axis.h"
#include "talus/io/voxel/picture.h"

namespace talus::internal {

template <class T>
Vector3<T> unit_vector(const Vector3<T>& v) {
  return v * (1 / std::sqrt(dot(v, v)));
}

/// What a camera is to show.
struct Subject {
  /// Points whose convex hull is close to the subject's.
  std::vector<Point> outline;
  /// The point that zooming moves towards.
  Point focus;
  UpAxis up = UpAxis::kY;
};

/// A perspective view.
class Camera {
 public:
  /// Looks from the side that `options` gives, as closely as shows all of `subject`.
  Camera(const Subject& subject, const VoxelPictureOptions& options);

  const Point& eye() const { return eye_; }

  /// The ray through a point of the picture, in pixels from its top left. Its length is a little
  /// over 1.
  Point direction(double x, double y) const {
    return forward_ + right_ * ((x - centre_x_) * pixel_) + up_ * ((centre_y_ - y) * pixel_);
  }

 private:
  Point eye_;
  Point forward_;
  Point right_;
  Point up_;
  double centre_x_;
  double centre_y_;
  /// The edge of a pixel at distance 1.
  double pixel_;
};

/// The unit vector at a yaw and a pitch in degrees, as `VoxelPictureOptions` measures them.
Point direction_at(double yaw, double pitch, UpAxis up);

}  // namespace talus::internal
