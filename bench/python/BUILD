load("//tools/bazel:rules.bzl", "talus_binary")

# calls.py loads this, to time C++ and Python in one process.
talus_binary(
    name = "librays.so",
    srcs = ["rays.cc"],
    linkshared = True,
    deps = [
        "//parallel/voxel",
        "//scenes/voxel",
        "@onetbb//:tbb",
    ],
)
