#pragma once

#include <string_view>

#include "talus/core/tile/tile.h"

namespace talus::internal {

/// The solidity that a map or a query names. Throws `Error` if there is none.
Solidity parse_solidity(std::string_view name);

}  // namespace talus::internal
