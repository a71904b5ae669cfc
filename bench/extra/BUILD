load("//tools/bazel:rules.bzl", "talus_binary", "talus_library")

talus_library(
    name = "headers",
    hdrs = glob(["*.h"]),
    deps = ["//bench:comparison"],
)

# Run it through tools/compare_extra, which builds openvdb.cc and recast.cc, and hands them over.
talus_binary(
    name = "compare",
    srcs = ["compare.cc"] + glob(["*_workloads.cc"]),
    linkopts = ["-ldl"],
    deps = [
        ":headers",
        "//:talus",
        "//bench:program",
        "//bench/peers:mesh",
        "//bench/voxel:scene",
        "//tests/support:meshes",
    ],
)
