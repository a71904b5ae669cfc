load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "jolt",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    copts = JOLT_COPTS,
    visibility = ["//visibility:public"],
    deps = [
        "//adapters",
        "@jolt",
    ],
)
