load("//tools/bazel:rules.bzl", "talus_tests")

DEPS = [
    "//core/voxel",
    "//tests/support",
    "//tests/support:rough_terrain",
    "//tests/support:tree_validator",
]

talus_tests(
    name = "voxel",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["stream_test.cc"],
    ),
    deps = DEPS,
)

# Chunks are loaded by batches too.
talus_tests(
    name = "streaming",
    srcs = ["stream_test.cc"],
    deps = DEPS + [
        "//parallel/voxel",
        "//tests/support:voxel_queries",
    ],
)
