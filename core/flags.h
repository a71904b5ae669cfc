#pragma once

#include <type_traits>

namespace talus {

namespace internal {

/// An enumeration whose values are bits. It opts in by having a `kNone`.
template <class T>
concept Flags = std::is_enum_v<T> && requires { T::kNone; };

}  // namespace internal

/// Joins flags: `Buttons::kRight | Buttons::kJump`.
template <internal::Flags T>
constexpr T operator|(T a, T b) {
  using Bits = std::underlying_type_t<T>;
  return static_cast<T>(static_cast<Bits>(a) | static_cast<Bits>(b));
}

/// Whether `flags` includes any of `wanted`.
template <internal::Flags T>
constexpr bool has(T flags, T wanted) {
  using Bits = std::underlying_type_t<T>;
  return (static_cast<Bits>(flags) & static_cast<Bits>(wanted)) != 0;
}

}  // namespace talus
