#include "talus/core/internal/columns.h"

#include <string>

#include "talus/core/error.h"

namespace talus::internal {

void throw_wrong_length(const char* name, std::size_t length, std::size_t expected) {
  throw Error("column '" + std::string(name) + "' has " + std::to_string(length) +
              " values, but the batch has " + std::to_string(expected) + " items");
}

}  // namespace talus::internal
