#pragma once

#include <stdexcept>

namespace talus {

/// A broken file, an impossible parameter or a passed limit. `what()` is one line naming the cause.
/// A bad item in a batch does not throw: it is marked invalid, and the rest are answered.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace talus
