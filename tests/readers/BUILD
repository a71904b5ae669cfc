load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "fixtures",
    testonly = True,
    hdrs = ["fixtures.h"],
    deps = [
        "//readers",
        "//tests/support",
    ],
)

talus_tests(
    name = "readers",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":fixtures",
        "//tests/io/tile:builders",
        "//tests/support:meshes",
        "@libtiff",
        "@octomap",
    ],
)
