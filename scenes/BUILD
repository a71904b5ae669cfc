load("//tools/bazel:rules.bzl", "talus_library")

# What the voxel and tile crowds share.
talus_library(
    name = "scenes",
    hdrs = glob([
        "*.h",
        "internal/*.h",
    ]),
    visibility = ["//:users_of_io"],
    deps = [
        "//io",
        "//parallel",
    ],
)
