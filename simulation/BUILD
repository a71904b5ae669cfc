load("//tools/bazel:rules.bzl", "talus_library")

# What the voxel and tile crowds share.
talus_library(
    name = "crowd_rules",
    hdrs = [
        "checkpoint.h",
        "crowd.h",
        "crowd_rules.h",
    ],
    visibility = ["//:users_of_simulation"],
    deps = [
        "//io",
        "//parallel",
    ],
)

# Either crowd, in one process or several.
talus_library(
    name = "simulation",
    hdrs = [
        "job.h",
        "job_crowd.h",
    ],
    visibility = ["//:users_of_simulation"],
    deps = [
        "//simulation/tile",
        "//simulation/voxel",
    ],
)
