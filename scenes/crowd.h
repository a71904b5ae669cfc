// What `VoxelCrowd` and `TileCrowd` have in common.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace talus {

/// Names a body for as long as its crowd lasts, wherever it is stored. A crowd of `n` bodies has
/// the ids from 0 up to `n`, and `n` is at most 2^32.
using BodyId = std::uint32_t;

/// One of `count` equal runs of a crowd's ids, for a crowd that several objects hold between them.
struct CrowdShare {
  std::size_t index = 0;
  std::size_t count = 1;
};

namespace internal {
template <class T, class Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Wanted>;
}

}  // namespace talus
