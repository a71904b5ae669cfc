// Where a sensor, a shape or a robot's link is, and how it is turned.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "talus/core/geometry/columns.h"
#include "talus/core/geometry/vector.h"

namespace talus {

/// A rotation, by default none. Its length must be from 0.9 to 1.1, and is taken as 1.
struct Quaternion {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;

  friend bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// A view of many rotations, one span a component.
struct QuaternionColumns {
  std::span<const float> x = {};
  std::span<const float> y = {};
  std::span<const float> z = {};
  std::span<const float> w = {};
};

/// Turns what it carries about its own origin, then puts that at `position`, in world units.
struct Pose {
  Point position;
  Quaternion rotation = {};
};

/// A view of many poses. Leave `rotation` empty, and none is turned.
struct PoseBatch {
  Columns3<const double> position = {};
  QuaternionColumns rotation = {};

  /// A batch of one, over `pose`.
  static PoseBatch of(const Pose& pose) {
    const auto& [at, turn] = pose;
    return {{{&at.x, 1}, {&at.y, 1}, {&at.z, 1}},
            {{&turn.x, 1}, {&turn.y, 1}, {&turn.z, 1}, {&turn.w, 1}}};
  }

  std::size_t size() const { return position.size(); }

  Pose operator[](std::size_t index) const {
    if (rotation.x.empty()) return {position[index]};
    return {position[index],
            {rotation.x[index], rotation.y[index], rotation.z[index], rotation.w[index]}};
  }
};

/// Owns the columns of a `PoseBatch`, and converts to one.
struct Poses {
  Array3<double> position;
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> z;
  std::vector<float> w;

  std::size_t size() const { return position.size(); }
  Pose operator[](std::size_t index) const { return PoseBatch(*this)[index]; }

  void push_back(const Pose& pose) {
    position.push_back(pose.position);
    x.push_back(pose.rotation.x);
    y.push_back(pose.rotation.y);
    z.push_back(pose.rotation.z);
    w.push_back(pose.rotation.w);
  }

  operator PoseBatch() const& { return {position, {x, y, z, w}}; }
};

}  // namespace talus
