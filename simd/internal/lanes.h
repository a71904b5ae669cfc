// `Lanes` and `kIsa`, for the instruction set that this kernel source is being compiled for.
// core/internal/plain_lanes.h describes what lanes offer.
#pragma once

#include "talus/core/internal/plain_lanes.h"
#include "talus/simd/internal/dispatch.h"

#if !defined(TALUS_ISA_SCALAR)
#include "talus/simd/internal/wide_lanes.h"
#endif

namespace talus::internal {

#if defined(TALUS_ISA_SCALAR)
constexpr Isa kIsa = Isa::kScalar;
using Lanes = PlainLanes;
#elif defined(TALUS_ISA_SSE2)
constexpr Isa kIsa = Isa::kSse2;
using Lanes = WideLanes<xsimd::sse2>;
#elif defined(TALUS_ISA_AVX2)
constexpr Isa kIsa = Isa::kAvx2;
using Lanes = WideLanes<xsimd::avx2>;
#elif defined(TALUS_ISA_AVX512)
constexpr Isa kIsa = Isa::kAvx512;
using Lanes = WideLanes<xsimd::avx512bw>;
#elif defined(TALUS_ISA_NEON)
constexpr Isa kIsa = Isa::kNeon;
using Lanes = WideLanes<xsimd::neon64>;
#else
#error "Only sources built by talus_kernels() include this header"
#endif

}  // namespace talus::internal
