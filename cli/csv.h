#pragma once

#include <cstddef>
#include <format>
#include <iterator>
#include <string>
#include <string_view>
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
    for (const double value : {first[row], rest[row]...}) {
      std::format_to(std::back_inserter(text), "{},", value);
    }
    text.back() = '\n';
    if (text.size() >= kBytesAPiece) print(std::exchange(text, {}));
  }
  print(text);
}

}  // namespace talus::cli
