#pragma once

#include <cstdint>

namespace talus {

/// How a query that answers with a list fared, for one item of a batch.
enum class ListStatus : std::uint8_t {
  kComplete,
  /// There was more than the item had room for. What fits is kept.
  kFull,
  /// The item has a NaN, an infinity or a value out of range. Its list is empty.
  kInvalid,
  /// It is near a chunk of a streamed world that is not loaded. Its list is empty.
  kNotLoaded,
};

}  // namespace talus
