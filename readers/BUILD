load("//tools/bazel:rules.bzl", "talus_library")

# Meshes, point clouds, OctoMaps and elevation. It is apart from //:talus for its libraries' sake.
talus_library(
    name = "readers",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//io",
        "//parallel/voxel",
        "@assimp",
        "@libpng",
        "@libtiff",
        "@octomap",
        "@pugixml",
    ],
)
