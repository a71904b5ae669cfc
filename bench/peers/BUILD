load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_library")

package(default_visibility = ["//:programs"])

# Dense voxels, their mesh, and the interface that every peer shares.
talus_library(
    name = "mesh",
    srcs = [
        "dense_grid.cc",
        "mesh.cc",
    ],
    hdrs = [
        "chunked_grid.h",
        "dense_grid.h",
        "mesh.h",
        "peer.h",
    ],
    deps = ["//core/voxel"],
)

talus_library(
    name = "jolt",
    srcs = glob(["jolt*.cc"]),
    hdrs = glob(["jolt*.h"]),
    copts = JOLT_COPTS,
    deps = [
        ":mesh",
        "@jolt",
    ],
)

talus_library(
    name = "bullet",
    srcs = ["bullet.cc"],
    hdrs = glob(["bullet*.h"]),
    deps = [
        ":mesh",
        "@bullet",
    ],
)

talus_library(
    name = "peers",
    srcs = ["embree.cc"],
    hdrs = ["embree.h"],
    deps = [
        ":bullet",
        ":jolt",
        ":mesh",
        "@embree",
    ],
)
