load("//tools/bazel:rules.bzl", "talus_binary", "talus_library")

package(default_visibility = ["//:programs"])

# Times contenders against each other, and collects the rows.
talus_library(
    name = "comparison",
    srcs = ["comparison.cc"],
    hdrs = ["comparison.h"],
    deps = [
        "//simd",
        "@onetbb//:tbb",
    ],
)

talus_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    # Only flags and the report are handled here.
    copts = ["-O1"],
    deps = [
        ":comparison",
        "@cli11",
        "@nlohmann_json//:json",
    ],
)

talus_binary(
    name = "compare",
    srcs = ["compare.cc"],
    deps = [
        ":program",
        "//bench/tile:workloads",
        "//bench/voxel:workloads",
    ],
)

talus_library(
    name = "measure",
    hdrs = ["measure.h"],
    deps = ["@google_benchmark//:benchmark"],
)

talus_binary(
    name = "limits",
    srcs = ["limits.cc"],
    copts = ["-mavx2"],
    target_compatible_with = ["@platforms//cpu:x86_64"],
    deps = [
        ":measure",
        "//io",
        "@google_benchmark//:benchmark_main",
    ],
)

talus_binary(
    name = "tile_kernels",
    srcs = ["tile_kernels.cc"],
    deps = [
        ":measure",
        "//bench/tile:scene",
        "@google_benchmark//:benchmark_main",
    ],
)

talus_binary(
    name = "voxel_kernels",
    srcs = ["voxel_kernels.cc"],
    deps = [
        ":measure",
        "//bench/voxel:scene",
        "@google_benchmark//:benchmark_main",
    ],
)
