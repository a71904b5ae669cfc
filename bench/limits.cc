// What this CPU can do at best, to set beside the kernels: AVX2 gathers that wait for nothing, and
// reading and writing the columns of a batch with no work in between.

#include <algorithm>
#include <cstdint>
#include <vector>

#include <benchmark/benchmark.h>
#include <immintrin.h>

#include "talus/bench/measure.h"
#include "talus/io/internal/hash.h"

namespace talus::bench {
namespace {

/// An item is one lane, from anywhere in a table of that many kilobytes.
void gather(benchmark::State& state) {
  constexpr std::size_t kLanes = 1 << 16;
  const std::vector<int> table(static_cast<std::size_t>(state.range(0)) * 1024 / sizeof(int), 1);
  std::vector<int> indices(kLanes);
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    indices[lane] = static_cast<int>(internal::hash_of(lane) % table.size());
  }
  measure(state, kLanes, [&] {
    for (std::size_t lane = 0; lane < kLanes; lane += 8) {
      const __m256i index = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(&indices[lane]));
      __m256i values = _mm256_i32gather_epi32(table.data(), index, sizeof(int));
      asm volatile("" : "+x"(values));
    }
  });
}
BENCHMARK(gather)->Arg(16)->Arg(4096);

/// The arguments are the items, and the bytes that each reads and writes.
void stream(benchmark::State& state) {
  const auto items = static_cast<std::size_t>(state.range(0));
  const std::vector<char> input(items * state.range(1), 1);
  std::vector<char> output(items * state.range(2));
  measure(state, items, [&] {
    std::ranges::copy(input, output.begin());
    std::fill(output.begin() + std::ssize(input), output.end(), 0);
    benchmark::DoNotOptimize(output.data());
    benchmark::ClobberMemory();
  });
}
BENCHMARK(stream)->Name("ray_columns")->Args({1 << 18, 36, 54});
BENCHMARK(stream)->Name("walker_columns")->Args({10'000, 36, 38});

}  // namespace
}  // namespace talus::bench
