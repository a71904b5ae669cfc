load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "box_oracle",
    testonly = True,
    hdrs = ["box_oracle.h"],
    deps = ["//tests/support:tile_levels"],
)

talus_tests(
    name = "tile",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":box_oracle",
        "//parallel/tile",
        "//tests/support:tile_levels",
        "@onetbb//:tbb",
    ],
)
