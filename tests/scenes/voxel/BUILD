load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "voxel",
    srcs = glob(["*_test.cc"]),
    deps = ["//scenes/voxel"],
)
