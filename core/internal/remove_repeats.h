#pragma once

#include <algorithm>
#include <vector>

namespace talus::internal {

/// Sorts the values, and keeps one of each.
template <class T>
void remove_repeats(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace talus::internal
