#pragma once

#include <string>

#include "talus/core/error.h"

namespace talus::test {

/// The message of the `Error` that `work` throws. It is empty if none is thrown.
template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace talus::test
