load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "fixtures",
    testonly = True,
    hdrs = ["fixtures.h"],
    deps = [
        "//io/tile",
        "//tests/support:tile_levels",
        "@libpng",
    ],
)

talus_tests(
    name = "tile",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":fixtures",
        "@zlib",
        "@zstd",
    ],
)
