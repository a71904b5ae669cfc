load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "mpi",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//core/tile",
        "//io/voxel",
        "@openmpi//:mpi",
    ],
)
