// Checks that hold for a release's declarations, and go on holding as they gain fields at their
// ends, overloads and defaulted arguments.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <gtest/gtest.h>

namespace talus::test {

/// Hands on a result that has exactly the type `T`.
template <class T, std::same_as<T> Given>
constexpr T as(Given&& result) {
  return std::forward<Given>(result);
}

/// Whether `T` is an enumeration stored in a byte, whose members count up from 0.
template <class T, std::same_as<T>... Rest>
constexpr bool count_up(T first, Rest... rest) {
  int next = 0;
  for (const T member : {first, rest...}) {
    if (static_cast<int>(member) != next++) return false;
  }
  return std::same_as<std::underlying_type_t<T>, unsigned char>;
}

/// The same for flags, whose values are 0, 1, 2, 4 and so on.
template <class T, std::same_as<T>... Rest>
constexpr bool are_bits(T none, Rest... bits) {
  int next = 0;
  return count_up(none) && ((static_cast<int>(bits) == 1 << next++) && ...);
}

template <class... Types>
concept Comparable = (std::equality_comparable<Types> && ...);

template <class... Types>
concept Copyable = (std::copyable<Types> && ...);

template <class... Types>
concept MoveWithoutThrowing =
    ((std::is_nothrow_move_constructible_v<Types> && std::is_nothrow_move_assignable_v<Types>) &&
     ...);

template <class T, class... Fields>
concept TakesInOrder = requires(Fields... fields) { T{std::move(fields)...}; };

struct FieldLayout {
  std::size_t offset;
  std::size_t size;
  std::size_t alignment;
};

/// Whether these are a struct's first fields. One that hid in padding would fail `TakesInOrder`.
constexpr bool come_first(std::initializer_list<FieldLayout> fields) {
  std::size_t end = 0;
  for (const auto& [offset, size, alignment] : fields) {
    if (offset != (end + alignment - 1) / alignment * alignment) return false;
    end = offset + size;
  }
  return true;
}

/// Whether a field is zero or empty. One that is a struct of options has a pin of its own.
template <class T>
bool has_default(const T& field) {
  if constexpr (std::equality_comparable<T>) {
    return field == T{};
  } else if constexpr (requires { field.empty(); }) {
    return field.empty();
  } else if constexpr (std::constructible_from<bool, T>) {
    return !field;
  } else {
    return std::is_aggregate_v<T>;
  }
}

template <class T>
bool has_default(const T& field, const std::type_identity_t<T>& value) {
  return field == value;
}

inline void pin(bool holds, const char* claim, const char* file, int line) {
  if (!holds) ADD_FAILURE_AT(file, line) << "a released program relies on " << claim;
}

}  // namespace talus::test

/// `EXPECT_TRUE`, at a small part of its cost to compile.
#define PIN(...) \
  ::talus::test::pin(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/// A class's public data, each member written `(name, Type)`.
#define PIN_MEMBERS(Class, ...) \
  static_assert(true PIN_EACH(PIN_TYPE, Class, __VA_ARGS__), "a member has changed its type")

/// The same for an aggregate, which must take them first and in this order, by place and by name.
#define PIN_FIELDS(Struct, ...)                                                                   \
  PIN_MEMBERS(Struct, __VA_ARGS__);                                                               \
  static_assert(::talus::test::TakesInOrder<Struct PIN_EACH(PIN_BY_PLACE, Struct, __VA_ARGS__)>); \
  static_assert(sizeof(Struct{PIN_EACH(PIN_BY_NAME, Struct, __VA_ARGS__)}) > 0);                  \
  static_assert(::talus::test::come_first({PIN_EACH(PIN_LAYOUT, Struct, __VA_ARGS__)}),           \
                "a new field must go last")

/// The same, with defaults: `(name, Type, default)`, or `(name, Type)` for zero or empty.
#define PIN_STRUCT(Struct, ...) \
  PIN_FIELDS(Struct, __VA_ARGS__) PIN_EACH(PIN_DEFAULT, Struct, __VA_ARGS__)

#define PIN_TYPE(Struct, name, Type, ...) &&std::same_as<decltype(Struct::name), Type>
#define PIN_BY_PLACE(Struct, name, Type, ...) , Type
#define PIN_BY_NAME(Struct, name, Type, ...) .name = std::declval<Type>(),
#define PIN_LAYOUT(Struct, name, Type, ...) {offsetof(Struct, name), sizeof(Type), alignof(Type)},
#define PIN_DEFAULT(Struct, name, Type, ...) \
  ;                                          \
  PIN(has_default(Struct{}.name __VA_OPT__(, ) __VA_ARGS__))

// Writes `macro(Struct, name, Type...)` for each of up to 16 fields.
#define PIN_EACH(macro, Struct, ...) PIN_SCAN(PIN_SCAN(PIN_NEXT(macro, Struct, __VA_ARGS__)))
#define PIN_NEXT(macro, Struct, field, ...) \
  PIN_CALL(macro, Struct, PIN_SAME field)   \
  __VA_OPT__(PIN_AGAIN PIN_PARENTHESES(macro, Struct, __VA_ARGS__))
#define PIN_CALL(macro, ...) macro(__VA_ARGS__)
#define PIN_AGAIN() PIN_NEXT
#define PIN_PARENTHESES ()
#define PIN_SCAN(...) \
  PIN_ONCE(PIN_ONCE(PIN_ONCE(PIN_ONCE(PIN_ONCE(PIN_ONCE(PIN_ONCE(__VA_ARGS__)))))))
#define PIN_ONCE(...) __VA_ARGS__
#define PIN_SAME(...) __VA_ARGS__
