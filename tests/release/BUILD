# Programs written for each release. Every later Talus must pass them, so only add to them.

load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

# These do little at run time, and compile fastest unoptimized.
_COPTS = [
    "-O0",
    "-U_FORTIFY_SOURCE",
    "-Wno-invalid-offsetof",
]

talus_library(
    name = "pin",
    testonly = True,
    hdrs = ["pin.h"],
    deps = ["//tests/support"],
)

talus_library(
    name = "declarations",
    testonly = True,
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    copts = _COPTS,
    deps = [
        ":pin",
        "//:talus",
        "//tests/io/voxel:vox_bytes",
    ],
    alwayslink = True,
)

talus_tests(
    name = "library",
    srcs = ["library_test.cc"],
    copts = _COPTS,
    deps = [
        ":declarations",
        "//:talus",
    ],
)

talus_tests(
    name = "engines",
    srcs = ["engines_test.cc"],
    copts = JOLT_COPTS + _COPTS,
    deps = [
        ":pin",
        "//adapters/bullet",
        "//adapters/jolt",
    ],
)

talus_tests(
    name = "mpi",
    srcs = ["mpi_test.cc"],
    copts = _COPTS,
    deps = [
        ":pin",
        "//adapters/mpi",
        "//tests/adapters/mpi:mpirun",
    ],
)

talus_tests(
    name = "command",
    srcs = ["command_test.cc"],
    copts = _COPTS,
    data = glob(["*.txt"]) + [
        "//cli:talus",
        "//cli:talus-mpi",
        "//tests/io:data",
    ],
    deps = [
        "//tests/adapters/mpi:mpirun",
        "//tests/cli:run_talus",
        "//tests/io:talus_bytes",
        "//tests/io/voxel:vox_bytes",
    ],
)
