load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "voxel",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//:programs"],
    deps = [
        "//core/voxel",
        "//io",
        "//parallel/voxel",
    ],
)
