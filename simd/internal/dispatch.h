// Choosing, at run time, among the copies of a kernel.
//
// A family of kernels is a struct of function pointers: its table. The family's source file is
// compiled once for each instruction set, keeps its code in an unnamed namespace, and ends with
//
//   template <>
//   RayKernels kernel_table<RayKernels, kIsa>() { return {.cast = &cast}; }
#pragma once

#include "talus/simd/isa.h"

namespace talus::internal {

/// Throws `Error` if this CPU lacks `isa`.
void require_supported(Isa isa);

template <class Table, Isa kTarget>
Table kernel_table();

/// One family's kernels for `isa`. Throws `Error` if this CPU lacks it.
template <class Table>
Table kernels(Isa isa) {
  require_supported(isa);
#if defined(__x86_64__)
  if (isa == Isa::kAvx512) return kernel_table<Table, Isa::kAvx512>();
  if (isa == Isa::kAvx2) return kernel_table<Table, Isa::kAvx2>();
  if (isa == Isa::kSse2) return kernel_table<Table, Isa::kSse2>();
#else
  if (isa == Isa::kNeon) return kernel_table<Table, Isa::kNeon>();
#endif
  return kernel_table<Table, Isa::kScalar>();
}

}  // namespace talus::internal
