load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "crowd",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_parallel"],
    deps = [
        "//core/crowd",
        "//parallel",
    ],
)
