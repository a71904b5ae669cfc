load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "vox_bytes",
    testonly = True,
    hdrs = ["vox_bytes.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//core"],
)

talus_tests(
    name = "voxel",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":vox_bytes",
        "//io/voxel",
        "//tests/io/tile:builders",
        "//tests/support",
        "@libpng",
        "@onetbb//:tbb",
    ],
)
