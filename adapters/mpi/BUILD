load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "mpi",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//io/voxel",
        "//scenes/tile",
        "//scenes/voxel",
        "@openmpi//:mpi",
    ],
)
