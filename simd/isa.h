#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace talus {

/// An instruction set that the kernels are compiled for. All give the same results, bit for bit.
enum class Isa : std::uint8_t { kScalar, kSse2, kAvx2, kAvx512, kNeon };

/// Those that this CPU runs, slowest first.
std::span<const Isa> supported_isas();

/// The fastest that this CPU runs.
Isa best_isa();

/// "scalar", "sse2", "avx2", "avx512" or "neon".
std::string_view isa_name(Isa isa);

/// The instruction set with that name. Throws `Error` if there is none, or this CPU lacks it.
Isa parse_isa(std::string_view name);

/// How a batch is run. Nothing here changes a result.
struct BatchOptions {
  /// A batch throws `Error` if this CPU lacks it.
  Isa isa = best_isa();
};

}  // namespace talus
