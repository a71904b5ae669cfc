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

talus_library(
    name = "builders",
    testonly = True,
    hdrs = [
        "png_bytes.h",
        "tiled_text.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "@zlib",
        "@zstd",
    ],
)

talus_tests(
    name = "tile",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":builders",
        ":fixtures",
        "//tests/io:utf16",
    ],
)
