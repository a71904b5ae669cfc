load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "crowd",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//parallel/crowd",
        "//parallel/voxel",
        "//tests/support",
    ],
)
