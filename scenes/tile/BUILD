load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "tile",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//:programs"],
    deps = ["//core/tile"],
)
