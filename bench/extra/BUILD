load("//tools/bazel:rules.bzl", "talus_binary", "talus_library")

talus_library(
    name = "openvdb",
    hdrs = ["openvdb.h"],
)

# Run it through tools/compare_extra, which builds openvdb.cc and hands it over.
talus_binary(
    name = "compare",
    srcs = ["compare.cc"],
    linkopts = ["-ldl"],
    deps = [
        ":openvdb",
        "//bench:program",
        "//parallel/voxel",
        "//tests/support:meshes",
    ],
)
