#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace talus::internal {

/// What a reader has passed over. A cause is kept once, with the first place that has it.
class TiledWarnings {
 public:
  struct Warning {
    std::string place;
    std::string cause;
  };

  static constexpr std::size_t kMost = 20;

  void add(std::string cause, std::string place = {}) {
    if (list_.size() == kMost || std::ranges::count(list_, cause, &Warning::cause) != 0) return;
    list_.push_back({std::move(place), std::move(cause)});
  }

  /// Adds those of something at `place`.
  void add(const TiledWarnings& inner, const std::string& place) {
    for (const Warning& warning : inner.list_) add(warning.cause, place + ": " + warning.place);
  }

  const std::vector<Warning>& list() const { return list_; }

 private:
  std::vector<Warning> list_;
};

}  // namespace talus::internal
