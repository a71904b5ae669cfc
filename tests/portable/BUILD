load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "answers",
    testonly = True,
    srcs = ["answers.cc"],
    hdrs = ["answers.h"],
    deps = [
        "//simd/tile",
        "//simd/voxel",
        "//tests/support:rough_terrain",
        "//tests/support:tile_levels",
    ],
)

talus_tests(
    name = "portable",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":answers",
        "//tests/support",
        "//tests/support:rough_terrain",
    ],
)
