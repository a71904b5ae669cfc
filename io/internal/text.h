// Text from users' files. Nothing here depends on the locale.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace talus::internal {

/// Only ASCII letters change.
std::string lower_case(std::string text);

/// With a space for each control character.
std::string on_one_line(std::string text);

/// The start of the text, on one line, for an error message. `in_quotes` adds single quotes.
std::string excerpt(std::string_view text);
std::string in_quotes(std::string_view text);

/// Counts the strings, lists and objects of JSON, far faster than parsing would, and in no memory.
/// Throws `Error` if it nests more than `max_depth` deep, or has a zero byte, which the parser
/// would take for the end.
std::size_t count_json_parts(std::string_view text, int max_depth);

/// Throws `Error` if `depth` is past the limit.
void require_shallow(int depth, int max_depth);

}  // namespace talus::internal
