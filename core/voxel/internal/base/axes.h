// Vectors of lanes, and the order in which a path crosses the axes.
#pragma once

#include "talus/core/geometry/vector.h"
#include "talus/core/internal/plain_lanes.h"

namespace talus::internal {

template <class L>
using Masks = Vector3<typename L::Mask>;
template <class L>
using Ints = Vector3<typename L::Int>;
template <class L>
using Floats = Vector3<typename L::Float>;
template <class L>
using Doubles = Vector3<typename L::Double>;

constexpr int kX = 0;
constexpr int kY = 1;
constexpr int kZ = 2;

/// The vector of `component(axis)`, unrolled so that lanes stay in registers.
template <class Component>
TALUS_INLINE auto per_axis(Component&& component) {
  return Vector3<decltype(component(kX))>{component(kX), component(kY), component(kZ)};
}

template <class Visit>
TALUS_INLINE void for_each_axis(Visit&& visit) {
  visit(kX);
  visit(kY);
  visit(kZ);
}

/// The head of a lambda for `per_axis` or `for_each_axis`.
#define TALUS_AXIS(axis) [&](int axis) TALUS_INLINE_LAMBDA

template <class Mask, class T>
TALUS_INLINE Vector3<T> select(const Mask& mask, const Vector3<T>& yes, const Vector3<T>& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

template <class Mask>
TALUS_INLINE Mask on_any_axis(const Vector3<Mask>& masks) {
  return masks.x || masks.y || masks.z;
}

template <class Mask>
TALUS_INLINE Mask on_every_axis(const Vector3<Mask>& masks) {
  return masks.x && masks.y && masks.z;
}

TALUS_INLINE Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
TALUS_INLINE T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// Seen from above.
template <class T>
TALUS_INLINE T level_length(const Vector3<T>& v) {
  return sqrt(v.x * v.x + v.z * v.z);
}

/// Zero for a vector that is straight up or down.
template <class T>
TALUS_INLINE Vector3<T> level_direction(const Vector3<T>& v) {
  const T length = max(level_length(v), T(1e-20F));
  return {v.x / length, T(0), v.z / length};
}

template <class T>
TALUS_INLINE T smallest(const Vector3<T>& v) {
  return min(min(v.x, v.y), v.z);
}

template <class T>
TALUS_INLINE T largest(const Vector3<T>& v) {
  return max(max(v.x, v.y), v.z);
}

/// Whether no component is NaN or larger than `limit`.
template <class Float>
TALUS_INLINE auto is_within(const Vector3<Float>& v, float limit) {
  return on_every_axis(per_axis(TALUS_AXIS(axis) { return abs(v[axis]) <= limit; }));
}

/// Of crossings at one moment, x comes first, then z, then y: a falling body lands on a ledge that
/// it reaches exactly.
constexpr int kFirstAxis = kX;
constexpr int kSecondAxis = kZ;
constexpr int kLastAxis = kY;

constexpr bool crosses_before(int axis, int other) {
  return axis != other && (axis == kFirstAxis || other == kLastAxis);
}

/// The moment at which a path crosses a boundary between cells, and the axis it crosses on.
template <class L>
struct Crossing {
  typename L::Float t;
  Masks<L> on;

  TALUS_INLINE static Crossing first_of(const Floats<L>& times) {
    return at(smallest(times), times, kFirstAxis, kLastAxis);
  }
  TALUS_INLINE static Crossing last_of(const Floats<L>& times) {
    return at(largest(times), times, kLastAxis, kFirstAxis);
  }

  /// Whether a crossing on `axis` at this very moment comes no later than this one.
  TALUS_INLINE typename L::Mask includes_tie(int axis) const {
    if (axis == kFirstAxis) return true;
    return axis == kSecondAxis ? !on[kFirstAxis] : on[kLastAxis];
  }

  /// Of the axes that are due at `t`, takes the one nearest to `preferred` in the order.
  TALUS_INLINE static Crossing at(typename L::Float t, const Floats<L>& times, int preferred,
                                  int otherwise) {
    Masks<L> on;
    on[preferred] = times[preferred] == t;
    on[kSecondAxis] = times[kSecondAxis] == t && !on[preferred];
    on[otherwise] = !(on[preferred] || on[kSecondAxis]);
    return {t, on};
  }
};

}  // namespace talus::internal
