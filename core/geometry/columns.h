#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "talus/core/geometry/vector.h"

namespace talus {

/// A view of many vectors, one span an axis, over memory that the host owns at any alignment.
/// `[]` gives a copy, which is `const` so that assigning to it does not compile: use `set`.
template <class T>
struct Columns3 {
  using Value = Vector3<std::remove_const_t<T>>;

  std::span<T> x;
  std::span<T> y;
  std::span<T> z;

  std::size_t size() const { return x.size(); }
  bool empty() const { return x.empty(); }
  const Value operator[](std::size_t index) const { return {x[index], y[index], z[index]}; }

  void set(std::size_t index, const Value& value) const {
    x[index] = value.x;
    y[index] = value.y;
    z[index] = value.z;
  }

  operator Columns3<const T>() const& { return {x, y, z}; }
};

/// Owns the memory of a `Columns3`, and converts to one.
template <class T>
struct Array3 {
  std::vector<T> x;
  std::vector<T> y;
  std::vector<T> z;

  explicit Array3(std::size_t count = 0) : x(count), y(count), z(count) {}

  std::size_t size() const { return x.size(); }
  const Vector3<T> operator[](std::size_t index) const { return {x[index], y[index], z[index]}; }
  void set(std::size_t index, const Vector3<T>& value) { Columns3<T>(*this).set(index, value); }

  void push_back(const Vector3<T>& value) {
    x.push_back(value.x);
    y.push_back(value.y);
    z.push_back(value.z);
  }

  operator Columns3<T>() & { return {x, y, z}; }
  operator Columns3<const T>() const& { return {x, y, z}; }
};

/// The same two for the plane of tiles.
template <class T>
struct Columns2 {
  using Value = Vector2<std::remove_const_t<T>>;

  std::span<T> x;
  std::span<T> y;

  std::size_t size() const { return x.size(); }
  bool empty() const { return x.empty(); }
  const Value operator[](std::size_t index) const { return {x[index], y[index]}; }
  void set(std::size_t index, const Value& value) const {
    x[index] = value.x;
    y[index] = value.y;
  }
  operator Columns2<const T>() const& { return {x, y}; }
};

template <class T>
struct Array2 {
  std::vector<T> x;
  std::vector<T> y;

  explicit Array2(std::size_t count = 0) : x(count), y(count) {}

  std::size_t size() const { return x.size(); }
  const Vector2<T> operator[](std::size_t index) const { return {x[index], y[index]}; }
  void set(std::size_t index, const Vector2<T>& value) { Columns2<T>(*this).set(index, value); }
  void push_back(const Vector2<T>& value) {
    x.push_back(value.x);
    y.push_back(value.y);
  }
  operator Columns2<T>() & { return {x, y}; }
  operator Columns2<const T>() const& { return {x, y}; }
};

}  // namespace talus
