#pragma once

#include <cstdint>

namespace talus {

/// A place, motion or size in the space of voxels.
template <class T>
struct Vector3 {
  T x{};
  T y{};
  T z{};

  /// Axis 0 is x, 1 is y and 2 is z.
  [[gnu::always_inline]] constexpr T& operator[](int axis) {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  [[gnu::always_inline]] constexpr const T& operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  [[gnu::always_inline]] friend constexpr Vector3 operator+(const Vector3& a, const Vector3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  [[gnu::always_inline]] friend constexpr Vector3 operator-(const Vector3& a, const Vector3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  [[gnu::always_inline]] friend constexpr Vector3 operator-(const Vector3& a) {
    return {-a.x, -a.y, -a.z};
  }
  [[gnu::always_inline]] friend constexpr Vector3 operator*(const Vector3& a, const T& scale) {
    return {a.x * scale, a.y * scale, a.z * scale};
  }
  [[gnu::always_inline]] friend constexpr bool operator==(const Vector3& a, const Vector3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

/// A position in world units. Doubles keep the edge of the world as exact as its centre.
using Point = Vector3<double>;

/// A motion, size or normal.
using Vec3 = Vector3<float>;

/// A voxel's index. Cells are signed and centred like the world: with unit voxels, cell (i, j, k)
/// covers [i, i + 1) on each axis, counted from the world's origin.
using Cell = Vector3<std::int32_t>;

/// The same in the plane of tiles, where Y points down.
template <class T>
struct Vector2 {
  T x{};
  T y{};

  friend constexpr Vector2 operator+(const Vector2& a, const Vector2& b) {
    return {a.x + b.x, a.y + b.y};
  }
  friend constexpr Vector2 operator-(const Vector2& a, const Vector2& b) {
    return {a.x - b.x, a.y - b.y};
  }
  friend constexpr Vector2 operator-(const Vector2& a) { return {-a.x, -a.y}; }
  friend constexpr Vector2 operator*(const Vector2& a, const T& scale) {
    return {a.x * scale, a.y * scale};
  }
  friend constexpr bool operator==(const Vector2&, const Vector2&) = default;
};

/// A position or a motion, in pixels. A point lies in the pixel `floor(x)`, `floor(y)`.
using Vec2 = Vector2<float>;

/// The index of a tile or of a pixel.
using Cell2 = Vector2<std::int32_t>;

/// Converts each component, as `static_cast` does.
template <class To, class From>
constexpr Vector3<To> vector_cast(const Vector3<From>& v) {
  return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}

template <class To, class From>
constexpr Vector2<To> vector_cast(const Vector2<From>& v) {
  return {static_cast<To>(v.x), static_cast<To>(v.y)};
}

}  // namespace talus
