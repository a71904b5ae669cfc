load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "bullet",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//adapters",
        "@bullet",
    ],
)
