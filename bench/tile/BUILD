load("//tools/bazel:rules.bzl", "talus_library")

package(default_visibility = ["//:programs"])

# The worlds, and the queries that every contender is given.
talus_library(
    name = "scene",
    srcs = ["scene.cc"],
    hdrs = ["scene.h"],
    deps = [
        "//io/tile",
        "//scenes/tile",
        "//simd/tile",
        "//simulation/tile",
    ],
)

talus_library(
    name = "workloads",
    srcs = ["workloads.cc"],
    hdrs = ["workloads.h"],
    deps = [
        ":scene",
        "//bench:comparison",
    ],
)
