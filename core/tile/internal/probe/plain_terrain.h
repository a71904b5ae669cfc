// What the rare paths of the rules run on. They take one item at a time, whatever the instruction
// set, so they are plain functions that are compiled once.
#pragma once

#include <cstdint>
#include <cstring>

#include "talus/core/tile/internal/probe/strip_rule.h"

namespace talus::internal {

class ComposedTerrain;

/// Borrows either kind of terrain.
class PlainTerrain {
 public:
  TALUS_INLINE PlainTerrain(const TileGrid& grid) : grid_(&grid) {}
  TALUS_INLINE PlainTerrain(const ComposedTerrain& composed) : composed_(&composed) {}

  Surface<PlainLanes> sense(const SensorProbe<PlainLanes>& probe) const;
  Obstacle<PlainLanes> first_solid(const Strip<PlainLanes>& strip) const;

  /// Returns `rule(terrain)`, for the terrain as its own type.
  template <class Rule>
  auto run(const Rule& rule) const {
    return grid_ != nullptr ? rule(*grid_) : rule(*composed_);
  }

 private:
  const TileGrid* grid_ = nullptr;
  const ComposedTerrain* composed_ = nullptr;
};

/// Calls `change` on each chosen lane of `state`, as plain numbers. Every field of a `State` is
/// lanes of 32-bit numbers.
template <template <class> class State, class L, class Change>
TALUS_INLINE void change_each(typename L::Mask chosen, State<L>& state, const Change& change) {
  if (!any(chosen)) [[likely]] {
    return;
  }
  // Working on a copy lets the compiler keep `state` in registers.
  constexpr std::size_t kFields = sizeof(State<PlainLanes>) / sizeof(std::int32_t);
  std::int32_t fields[kFields][L::kWidth];
  static_assert(sizeof fields == sizeof state);
  // Field by field, these copies are single instructions. Whole, they are calls.
  auto* bytes = reinterpret_cast<char*>(&state);
  unrolled<kFields>([&](int field) TALUS_INLINE_LAMBDA {
    std::memcpy(fields[field], bytes + field * sizeof fields[0], sizeof fields[0]);
  });
  for (std::uint32_t rest = lane_bits(chosen); rest != 0; rest &= rest - 1) {
    const int lane = lowest_bit(rest);
    std::int32_t values[kFields];
    for (std::size_t field = 0; field < kFields; ++field) values[field] = fields[field][lane];
    auto one = __builtin_bit_cast(State<PlainLanes>, values);
    change(one);
    std::memcpy(values, &one, sizeof values);
    for (std::size_t field = 0; field < kFields; ++field) fields[field][lane] = values[field];
  }
  unrolled<kFields>([&](int field) TALUS_INLINE_LAMBDA {
    std::memcpy(bytes + field * sizeof fields[0], fields[field], sizeof fields[0]);
  });
}

}  // namespace talus::internal
