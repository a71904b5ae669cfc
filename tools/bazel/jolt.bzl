"""How to compile against the environment's Jolt."""

# Jolt's headers lay out types by these, so they must match its own build, or it aborts at start.
# Code compiled with them needs AVX2, as that build does.
JOLT_COPTS = [
    "-fno-rtti",
    "-mavx2",
    "-mbmi",
    "-mf16c",
    "-mlzcnt",
    "-mpopcnt",
    "-DJPH_CROSS_PLATFORM_DETERMINISTIC",
    "-DJPH_OBJECT_STREAM",
    "-DJPH_SHARED_LIBRARY",
    "-DJPH_USE_AVX",
    "-DJPH_USE_AVX2",
    "-DJPH_USE_F16C",
    "-DJPH_USE_LZCNT",
    "-DJPH_USE_SSE4_1",
    "-DJPH_USE_SSE4_2",
    "-DJPH_USE_TZCNT",
]
