load("//tools/bazel:rules.bzl", "talus_library")

# What voxels and tiles share.
talus_library(
    name = "core",
    srcs = glob([
        "geometry/*.cc",
        "internal/*.cc",
    ]),
    hdrs = glob([
        "*.h",
        "geometry/*.h",
        "internal/*.h",
    ]),
    visibility = ["//:users_of_core"],
)
