// Stops a build whose flags would change results, or let a NaN through the checks of input.
#pragma once

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "Talus must be compiled without -ffast-math and its parts: put -fno-fast-math after them"
#endif

static_assert(__FLT_EVAL_METHOD__ == 0 && sizeof(0.1) == sizeof(double),
              "Talus must be compiled without -mfpmath=387 and -fsingle-precision-constant");
