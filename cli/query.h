// The protocol of `talus query`: a line of JSON in, and one out.
#pragma once

#include <cstddef>
#include <iosfwd>

#include "talus/cli/operation.h"

namespace talus::cli {

/// Answers every line, and returns the number that got an error. Stops early if `output` fails.
/// Throws `Error` if `input` cannot be read.
std::size_t answer_queries(Operations operations, std::streambuf& input, std::ostream& output);

}  // namespace talus::cli
