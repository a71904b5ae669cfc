load("//tools/bazel:rules.bzl", "talus_binary", "talus_library", "talus_tests")

talus_library(
    name = "runs",
    testonly = True,
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "main.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//core/crowd",
        "//scenes/tile",
        "//simd/tile",
        "//simd/voxel",
        "//tests/support",
        "//tests/support:tile_levels",
    ],
)

talus_binary(
    name = "soak",
    testonly = True,
    srcs = ["main.cc"],
    # Only flags are handled here.
    copts = ["-O1"],
    deps = [
        ":runs",
        "@cli11",
    ],
)

talus_tests(
    name = "tests",
    srcs = ["soak_test.cc"],
    deps = [":runs"],
)
