load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "mpi",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//scenes/tile",
        "//scenes/voxel",
        "//simulation/mpi",
        "//tests/adapters/mpi:mpirun",
    ],
)
