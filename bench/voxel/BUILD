load("//tools/bazel:rules.bzl", "talus_library")

package(default_visibility = ["//:programs"])

# The worlds, and the queries that every contender is given.
talus_library(
    name = "scene",
    srcs = ["scene.cc"],
    hdrs = ["scene.h"],
    deps = [
        "//:talus",
        "//bench/peers:mesh",
    ],
)

talus_library(
    name = "workloads",
    srcs = glob(["*workloads.cc"]),
    hdrs = ["workloads.h"],
    deps = [
        ":scene",
        "//bench:comparison",
        "//bench/engines:bullet_world",
        "//bench/engines:jolt_world",
        "//bench/peers",
    ],
)
