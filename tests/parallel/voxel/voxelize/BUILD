load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "voxelize",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//parallel/voxel",
        "//tests/support:meshes",
        "//tests/support:rough_terrain",
        "//tests/support:tree_validator",
        "@onetbb//:tbb",
    ],
)
