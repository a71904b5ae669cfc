#include "talus/simd/isa.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <xsimd/config/xsimd_cpuid.hpp>

#include "talus/core/error.h"
#include "talus/simd/internal/dispatch.h"

namespace talus {
namespace {

constexpr std::array<std::string_view, 5> kNames = {"scalar", "sse2", "avx2", "avx512", "neon"};

std::vector<Isa> detect() {
  const auto cpu = xsimd::available_architectures();
  std::vector<Isa> found = {Isa::kScalar};
#if defined(__x86_64__)
  found.push_back(Isa::kSse2);
  if (!cpu.avx2 || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) return found;
  found.push_back(Isa::kAvx2);
  if (cpu.avx512f && cpu.avx512cd && cpu.avx512dq && cpu.avx512bw) found.push_back(Isa::kAvx512);
#else
  if (cpu.neon64) found.push_back(Isa::kNeon);
#endif
  return found;
}

std::string supported_names() {
  std::string names;
  for (const Isa isa : supported_isas()) {
    names += names.empty() ? "" : ", ";
    names += isa_name(isa);
  }
  return names;
}

}  // namespace

std::span<const Isa> supported_isas() {
  static const std::vector<Isa> supported = detect();
  return supported;
}

Isa best_isa() { return supported_isas().back(); }

std::string_view isa_name(Isa isa) { return kNames.at(static_cast<std::size_t>(isa)); }

Isa parse_isa(std::string_view name) {
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end()) {
    throw Error("'" + std::string(name) + "' is not an instruction set; this CPU runs " +
                supported_names());
  }
  const auto isa = static_cast<Isa>(found - kNames.begin());
  internal::require_supported(isa);
  return isa;
}

void internal::require_supported(Isa isa) {
  if (std::ranges::find(supported_isas(), isa) == supported_isas().end()) {
    throw Error("this CPU lacks " + std::string(isa_name(isa)) + "; it runs " + supported_names());
  }
}

}  // namespace talus
