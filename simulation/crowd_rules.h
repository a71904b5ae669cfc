// The rules that the voxel and tile crowds share.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string>

#include "talus/core/error.h"
#include "talus/core/internal/float_mode.h"
#include "talus/io/internal/hash.h"
#include "talus/parallel/internal/for_each_range.h"
#include "talus/simulation/crowd.h"

namespace talus::internal {

/// What random bits are drawn for. Each purpose has a stream of its own.
enum class Choice : std::uint8_t { kSpawn, kSteering, kCrater, kFloor };

/// The random bits of this step for a body, given its id.
template <class State>
std::uint64_t choose(const State& state, Choice choice, BodyId id) {
  return hash_of(state.options.seed, static_cast<int>(choice), state.steps, id);
}

/// Visits the random bits of each crater of the next step.
template <class State, class Visit>
void for_each_crater(const State& state, const Visit& visit) {
  for (int i = 0; i < state.options.craters; ++i) {
    visit(hash_of(state.options.seed, static_cast<int>(Choice::kCrater), state.steps + 1, i));
  }
}

template <class Options>
void require_valid_options(const Options& options) {
  if (options.craters < 0 || options.craters > kMaxCraters) {
    throw Error("craters must be from 0 to " + std::to_string(kMaxCraters));
  }
  if (options.bodies > std::size_t{1} << 32) throw Error("a crowd has at most 4294967296 bodies");
}

template <class State>
void require_equal_columns(const State& state) {
  for_each_column(state, [&](const auto& column) {
    if (column.size() != state.ids.size()) throw Error("the crowd's columns differ in length");
  });
}

/// Checks a state that comes from outside, such as from a file.
template <class State>
void require_resumable(const State& state) {
  require_valid_options(state.options);
  require_equal_columns(state);
  if (std::ranges::any_of(state.ids, [&](BodyId id) { return id >= state.options.bodies; })) {
    throw Error("a body's id is past the size of its crowd");
  }
}

/// The range of `total` items that belongs to a shard.
inline Range range_of(const Shard& shard, std::size_t total) {
  if (shard.index >= shard.count) throw Error("a shard's index must be less than its count");
  const auto start_of = [&](std::size_t index) {
    return total / shard.count * index + std::min(index, total % shard.count);
  };
  return {start_of(shard.index), start_of(shard.index + 1)};
}

/// Gives an empty state a body for each id of a shard.
template <class State>
void add_bodies(State& state, const Shard& shard) {
  require_valid_options(state.options);
  const Range ids = range_of(shard, state.options.bodies);
  for_each_column(state, [&](auto& column) { column.resize(ids.end - ids.begin); });
  std::iota(state.ids.begin(), state.ids.end(), static_cast<BodyId>(ids.begin));
}

/// Divides `count` bodies among threads. `work` must do its arithmetic in a function that is not
/// inlined, or the compiler could move it ahead of the change of floating-point mode.
template <class Work>
void for_each_group(std::size_t count, const Work& work) {
  constexpr std::size_t kBodiesPerTask = 8192;
  for_each_range(count, kBodiesPerTask, [&](Range range) {
    const DefaultFloatMode float_mode;
    work(range);
  });
}

/// Visits each index of a range that passes `test`, which few do. The tests compile to SIMD, and
/// 64 that fail cost one branch.
template <class Test, class Visit>
[[gnu::always_inline]] inline void for_each_rare(Range range, const Test& test,
                                                 const Visit& visit) {
  constexpr std::size_t kBlock = 256;
  static_assert(std::endian::native == std::endian::little);
  std::size_t first = range.begin;
  for (; first + kBlock <= range.end; first += kBlock) {
    std::array<std::uint8_t, kBlock> marks;
    for (std::size_t i = 0; i < kBlock; ++i) marks[i] = test(first + i);
    for (std::size_t word = 0; word < kBlock; word += 64) {
      // The product gathers the low bits of eight bytes into the top one.
      std::uint64_t passed = 0;
      for (std::size_t i = 0; i < 64; i += 8) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, &marks[word + i], sizeof(eight));
        passed |= (eight * 0x0102040810204080 >> 56) << i;
      }
      for (; passed != 0; passed &= passed - 1) visit(first + word + std::countr_zero(passed));
    }
  }
  for (; first < range.end; ++first) {
    if (test(first)) visit(first);
  }
}

/// Visits the bodies whose turn it is to steer: those whose id equals the step, modulo the period.
template <BodyId kPeriod, class State, class Visit>
[[gnu::always_inline]] inline void for_each_due(const State& state, Range range,
                                                const Visit& visit) {
  const BodyId* ids = state.ids.data();
  const auto phase = static_cast<BodyId>(state.steps % kPeriod);
  for_each_rare(range, [=](std::size_t index) { return ids[index] % kPeriod == phase; }, visit);
}

}  // namespace talus::internal
