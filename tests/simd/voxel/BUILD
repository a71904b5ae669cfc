load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "voxel",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//parallel/voxel",
        "//tests/support:convex_oracle",
        "//tests/support:rough_terrain",
        "//tests/support:voxel_queries",
        "@onetbb//:tbb",
    ],
)
