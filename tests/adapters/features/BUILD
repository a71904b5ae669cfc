load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "jolt_features",
    testonly = True,
    srcs = ["jolt_features.cc"],
    hdrs = ["features.h"],
    copts = JOLT_COPTS + ["-O1"],
    deps = ["//bench/engines:jolt_world"],
)

talus_library(
    name = "bullet_features",
    testonly = True,
    srcs = ["bullet_features.cc"],
    hdrs = ["features.h"],
    copts = ["-O1"],
    deps = [
        "//bench/engines:bullet_world",
        "@bullet//:soft_body",
    ],
)

talus_tests(
    name = "features",
    srcs = ["features_test.cc"],
    deps = [
        ":bullet_features",
        ":jolt_features",
    ],
)
