load("//tools/bazel:rules.bzl", "talus_binary", "talus_library", "talus_tests")

talus_library(
    name = "readers",
    testonly = True,
    srcs = [
        "import_seeds.cc",
        "readers.cc",
        "seeds.cc",
    ],
    hdrs = ["readers.h"],
    copts = ["-O1"],
    deps = [
        "//:talus",
        "//cli:queries",
        "//readers",
        "//simulation",
        "//tests/io:talus_bytes",
        "//tests/io/tile:builders",
        "//tests/io/voxel:vox_bytes",
    ],
)

# Any compiler builds this.
talus_library(
    name = "entry_points",
    testonly = True,
    srcs = ["fuzzer.cc"],
    deps = [":readers"],
    alwayslink = True,
)

# Only --config=fuzz links it.
talus_binary(
    name = "fuzzer",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry_points"],
)

talus_tests(
    name = "fuzz",
    srcs = ["replay_test.cc"],
    deps = [
        ":readers",
        "//tests/support",
    ],
)
