load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "mpi",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:users_of_simulation"],
    deps = [
        "//adapters/mpi",
        "//simulation",
    ],
)
