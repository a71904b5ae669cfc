#pragma once

#include <string>
#include <string_view>

#include "talus/core/geometry/vector.h"

namespace talus::internal {

/// Checks the vertices of an OBJ or STL file: the lines that start with `keyword`. assimp reads
/// floats, which are half a metre apart at a survey's coordinates. So vertices that are far from
/// zero are rewritten, to count from the point that this returns.
Point centre_vertices(std::string& text, std::string_view keyword);

}  // namespace talus::internal
