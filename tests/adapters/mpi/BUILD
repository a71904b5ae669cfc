load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

talus_library(
    name = "mpirun",
    testonly = True,
    srcs = ["mpirun.cc"],
    hdrs = ["mpirun.h"],
    linkopts = ["-ldl"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/support",
        "@openmpi//:mpi",
    ],
)

talus_tests(
    name = "mpi",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":mpirun",
        "//adapters/mpi",
    ],
)
