#pragma once

#include <cstddef>
#include <format>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "talus/core/function_ref.h"

namespace talus::cli {

/// Takes the text of a file, a piece at a time.
using Printer = FunctionRef<void(std::string_view)>;

/// Prints a line of CSV for each row of some columns of numbers.
void print_rows(Printer print, const auto& first, const auto&... rest) {
  constexpr std::size_t kBytesAPiece = 1 << 20;
  std::string text;
  for (std::size_t row = 0; row < first.size(); ++row) {
    const auto add = [&]<class T>(T value) {
      using Shown = std::conditional_t<std::is_integral_v<T>, T, double>;
      std::format_to(std::back_inserter(text), "{},", Shown{value});
    };
    add(first[row]);
    (add(rest[row]), ...);
    text.back() = '\n';
    if (text.size() >= kBytesAPiece) print(std::exchange(text, {}));
  }
  print(text);
}

}  // namespace talus::cli
