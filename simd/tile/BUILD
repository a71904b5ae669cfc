load("//tools/bazel:rules.bzl", "talus_kernels", "talus_library")

talus_library(
    name = "internal",
    hdrs = glob(["internal/*.h"]),
    deps = [
        "//core/tile",
        "//simd",
    ],
)

talus_kernels(
    name = "kernels",
    srcs = glob(["internal/*_kernel.cc"]),
    deps = [":internal"],
)

talus_library(
    name = "tile",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["internal/*_kernel.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_simd"],
    deps = [
        ":internal",
        ":kernels",
    ],
)
