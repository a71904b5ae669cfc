load("//tools/bazel:jolt.bzl", "jolt_flags")
load("//tools/bazel:rules.bzl", "talus_library")

jolt_flags(
    name = "flags",
    jolt = "@jolt",
)

talus_library(
    name = "jolt",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    copts = ["$(JOLT_FLAGS)"],
    toolchains = [":flags"],
    visibility = ["//visibility:public"],
    deps = [
        "//adapters",
        "@jolt",
    ],
)
