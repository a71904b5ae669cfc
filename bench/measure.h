#pragma once

#include <cstddef>

#include <benchmark/benchmark.h>

namespace talus::bench {

/// Times `work`, which handles `items` items.
template <class Work>
void measure(benchmark::State& state, std::size_t items, Work work) {
  while (state.KeepRunning()) work();
  state.counters["per_item"] =
      benchmark::Counter(static_cast<double>(items), benchmark::Counter::kIsIterationInvariantRate |
                                                         benchmark::Counter::kInvert);
}

}  // namespace talus::bench
