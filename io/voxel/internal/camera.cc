#include "talus/io/voxel/internal/camera.h"

#include <algorithm>
#include <limits>
#include <numbers>
#include <span>

#include "talus/core/error.h"

namespace talus::internal {
namespace {

/// The tangent of half the field of view, across the picture's shorter edge.
constexpr double kHalfView = 0.3;
/// The share of the picture that the subject may fill.
constexpr double kFill = 0.94;

/// Where the eye may stand so that the subject fits along one axis of the picture.
struct Fit {
  /// Along that axis.
  double across;
  /// At most, along the view.
  double depth;
};

/// Slides the two side planes of the view, which slope by `tangent`, in until they touch.
Fit fit(std::span<const Point> subject, const Point& axis, const Point& forward, double tangent) {
  double high = -std::numeric_limits<double>::infinity();
  double low = -high;
  for (const Point& point : subject) {
    const double across = dot(point, axis);
    const double spread = dot(point, forward) * tangent;
    high = std::max(high, across - spread);
    low = std::min(low, across + spread);
  }
  return {(low + high) / 2, (low - high) / (2 * tangent)};
}

}  // namespace

Point direction_at(double yaw, double pitch, UpAxis up) {
  const double around = yaw * std::numbers::pi / 180;
  const double above = pitch * std::numbers::pi / 180;
  const double across = std::sin(around) * std::cos(above);
  const double front = std::cos(around) * std::cos(above);
  return up == UpAxis::kY ? Point{across, std::sin(above), front}
                          : Point{across, -front, std::sin(above)};
}

Camera::Camera(const Subject& subject, const VoxelPictureOptions& options)
    : forward_(-direction_at(options.yaw, options.pitch, subject.up)),
      right_(direction_at(options.yaw + 90.0, 0, subject.up)),
      up_(direction_at(options.yaw, options.pitch + 90.0, subject.up)),
      centre_x_(options.width / 2.0),
      centre_y_(options.height / 2.0),
      pixel_(kHalfView / std::min(centre_x_, centre_y_)) {
  const Point focus = options.target.value_or(subject.focus);
  if (options.eye) {
    if (*options.eye == focus) throw Error("the eye must not be at its target");
    eye_ = *options.eye;
    forward_ = unit_vector(focus - eye_);
    // Straight up or down, the yaw still says which way is right.
    const Point level = cross(forward_, direction_at(0, 90, subject.up));
    if (dot(level, level) > 1e-12) right_ = unit_vector(level);
    up_ = cross(right_, forward_);
    pixel_ /= options.zoom;
    return;
  }
  const Fit wide = fit(subject.outline, right_, forward_, centre_x_ * pixel_ * kFill);
  const Fit tall = fit(subject.outline, up_, forward_, centre_y_ * pixel_ * kFill);
  eye_ = right_ * wide.across + up_ * tall.across + forward_ * std::min(wide.depth, tall.depth);
  // Zooming narrows the view. Moving the eye instead could bury it.
  pixel_ /= options.zoom;
  const Point to_focus = focus - eye_;
  // The focus starts where the framing puts it, and nears the picture's centre as the view narrows.
  const double share =
      options.target ? 1 : std::max(1 - 1 / (double{options.zoom} * options.zoom), 0.0);
  if (options.target && !(dot(to_focus, forward_) > 0))
    throw Error("the target is behind the camera: give an eye too");
  const double pan = share / (dot(to_focus, forward_) * pixel_);
  centre_x_ -= dot(to_focus, right_) * pan;
  centre_y_ += dot(to_focus, up_) * pan;
}

}  // namespace talus::internal
