load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "gif",
    srcs = ["animation.cc"],
    hdrs = ["animation.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//io",
        "@giflib",
    ],
)
