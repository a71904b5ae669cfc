load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "tile",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//scenes/tile",
        "//tests/support:tile_levels",
    ],
)
