load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "voxel",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_simulation"],
    deps = [
        "//io/voxel",
        "//parallel/crowd",
        "//parallel/voxel",
        "//simulation:crowd_rules",
    ],
)
