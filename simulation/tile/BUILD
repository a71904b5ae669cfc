load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "tile",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_simulation"],
    deps = [
        "//io/tile",
        "//parallel/tile",
        "//simulation:crowd_rules",
    ],
)
