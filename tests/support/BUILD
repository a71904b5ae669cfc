load("//tools/bazel:rules.bzl", "talus_library")

package(default_visibility = ["//tests:__subpackages__"])

talus_library(
    name = "support",
    testonly = True,
    hdrs = [
        "cells.h",
        "errors.h",
        "every_isa.h",
        "files.h",
        "random.h",
    ],
    deps = [
        "//simd",
        "@googletest//:gtest_main",
    ],
)

talus_library(
    name = "rough_terrain",
    testonly = True,
    hdrs = [
        "plain_voxels.h",
        "rough_terrain.h",
        "streamed_copy.h",
    ],
    deps = [
        ":support",
        "//core/voxel",
    ],
)

talus_library(
    name = "meshes",
    hdrs = ["meshes.h"],
    visibility = [
        "//bench:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = ["//core/voxel"],
)

talus_library(
    name = "tree_validator",
    testonly = True,
    srcs = ["tree_validator.cc"],
    hdrs = ["tree_validator.h"],
    deps = ["//core/voxel"],
)

talus_library(
    name = "tile_levels",
    testonly = True,
    srcs = [
        "tile_levels.cc",
        "tile_pixels.cc",
    ],
    hdrs = [
        "tile_levels.h",
        "tile_pixels.h",
    ],
    deps = [
        ":support",
        "//core/tile",
    ],
)

talus_library(
    name = "voxel_queries",
    testonly = True,
    srcs = [
        "every_form.cc",
        "voxel_oracle.cc",
    ],
    hdrs = [
        "every_form.h",
        "landscape.h",
        "voxel_oracle.h",
    ],
    deps = [
        ":support",
        "//simd/voxel",
    ],
)

talus_library(
    name = "convex_oracle",
    testonly = True,
    srcs = ["convex_oracle.cc"],
    hdrs = ["convex_oracle.h"],
    deps = [":rough_terrain"],
)
