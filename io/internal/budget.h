// Limits on what a file may ask of its reader.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "talus/core/error.h"

namespace talus::internal {

/// Caps work that a small file could otherwise demand without bound. Under a fuzzer the cap is far
/// lower, so that an input is slow only if it has found work that no limit counts.
constexpr std::uint64_t work_limit(int power_of_two) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  power_of_two -= 12;
#endif
  return std::uint64_t{1} << power_of_two;
}

/// Adds up amounts, and throws `Error` once they pass a limit.
class Budget {
 public:
  /// The message is "`subject` more than `limit` `units`". Both texts must outlive this.
  Budget(std::string_view subject, std::uint64_t limit, std::string_view units)
      : subject_(subject), units_(units), limit_(limit), left_(limit) {}

  void spend(std::uint64_t amount) {
    if (amount > left_) {
      throw Error(std::string(subject_) + " more than " + std::to_string(limit_) + " " +
                  std::string(units_));
    }
    left_ -= amount;
  }

  std::uint64_t spent() const { return limit_ - left_; }

 private:
  std::string_view subject_;
  std::string_view units_;
  std::uint64_t limit_;
  std::uint64_t left_;
};

}  // namespace talus::internal
