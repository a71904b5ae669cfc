load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "crowd",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//:users_of_core"],
    deps = ["//core/voxel"],
)
