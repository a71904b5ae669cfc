load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

# Files as each version of the format wrote them. Every later Talus must open them: never change one.
filegroup(
    name = "data",
    srcs = glob(["data/*"]),
    visibility = ["//tests:__subpackages__"],
)

talus_library(
    name = "talus_bytes",
    testonly = True,
    hdrs = ["talus_bytes.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "@zlib",
        "@zstd",
    ],
)

talus_library(
    name = "utf16",
    testonly = True,
    hdrs = ["utf16.h"],
    visibility = ["//tests:__subpackages__"],
)

talus_tests(
    name = "io",
    srcs = glob(["*_test.cc"]),
    data = [":data"],
    deps = [
        ":talus_bytes",
        "//:talus",
        "//simulation",
        "//tests/support:rough_terrain",
        "//tests/support:tile_levels",
    ],
)
