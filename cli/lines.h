#pragma once

#include <cstddef>
#include <streambuf>
#include <string_view>

#include "talus/core/function_ref.h"

namespace talus::cli {

inline constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

/// Visits each line that is not blank, with its number from 1, until `visit` returns false. Lines
/// end in LF, CRLF or CR. One of more than `kMaxLineBytes` is truncated to one byte more.
///
/// `before_waiting` is called whenever a read may block. Throws `Error` if it cannot be read, or
/// if a line seems to have no end.
void read_lines(std::streambuf& input, FunctionRef<bool(std::string_view, std::size_t)> visit,
                FunctionRef<void()> before_waiting);

}  // namespace talus::cli
