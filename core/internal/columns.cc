#include "talus/core/internal/columns.h"

#include <string>

#include "talus/core/error.h"

namespace talus::internal {

void throw_wrong_length(const char* name, std::size_t length, std::size_t expected) {
  throw Error("column '" + std::string(name) + "' has " + std::to_string(length) +
              " values, but the batch has " + std::to_string(expected) + " items");
}

void require_shares(const char* name, std::size_t length, std::size_t count) {
  if (count > 0 && length % count != 0) {
    throw Error("column '" + std::string(name) + "' has " + std::to_string(length) +
                " values, which do not divide equally among " + std::to_string(count) + " items");
  }
}

}  // namespace talus::internal
