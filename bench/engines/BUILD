load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_library")

package(default_visibility = ["//:programs"])

# Rigid bodies in each real engine, behind one interface, for benchmarks and tests.
talus_library(
    name = "rigid_world",
    hdrs = ["rigid_world.h"],
    deps = ["//bench/peers:mesh"],
)

talus_library(
    name = "jolt_world",
    srcs = ["jolt_world.cc"],
    hdrs = ["jolt_world.h"],
    copts = JOLT_COPTS,
    deps = [
        ":rigid_world",
        "//adapters/jolt",
        "//bench/peers:jolt",
    ],
)

talus_library(
    name = "bullet_world",
    srcs = ["bullet_world.cc"],
    hdrs = ["bullet_world.h"],
    deps = [
        ":rigid_world",
        "//adapters/bullet",
        "//bench/peers:bullet",
    ],
)
