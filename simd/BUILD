load("//tools/bazel:rules.bzl", "talus_library")

# The choice of instruction set.
talus_library(
    name = "simd",
    srcs = ["isa.cc"],
    hdrs = [
        "internal/dispatch.h",
        "isa.h",
    ],
    visibility = ["//:users_of_simd"],
    deps = [
        "//core",
        "@xsimd",
    ],
)

# For kernels alone: talus_kernels() adds it.
talus_library(
    name = "lanes",
    hdrs = [
        "internal/across_lanes.h",
        "internal/items.h",
        "internal/lanes.h",
        "internal/pack.h",
        "internal/wide_lanes.h",
    ],
    visibility = [
        "//simd:__subpackages__",
        "//tests/simd:__pkg__",
    ],
    deps = [
        ":simd",
        "@xsimd",
    ],
)
