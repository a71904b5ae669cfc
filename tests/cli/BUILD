load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "run_talus",
    testonly = True,
    hdrs = ["run_talus.h"],
    data = ["//cli:talus"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/support",
        "@nlohmann_json//:json",
    ],
)

talus_tests(
    name = "cli",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["mpi_test.cc"],
    ),
    data = ["//tests/io:data"],
    deps = [
        ":run_talus",
        "//core/crowd",
        "//tests/io:utf16",
        "//tests/io/tile:builders",
        "//tests/io/voxel:vox_bytes",
        "@giflib",
    ],
)

talus_tests(
    name = "mpi",
    srcs = ["mpi_test.cc"],
    data = ["//cli:talus-mpi"],
    deps = [
        ":run_talus",
        "//tests/adapters/mpi:mpirun",
    ],
)
