load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "crowds",
    testonly = True,
    hdrs = ["crowds.h"],
    visibility = [":__subpackages__"],
    deps = [
        "//simulation:crowd_rules",
        "@googletest//:gtest_main",
    ],
)
