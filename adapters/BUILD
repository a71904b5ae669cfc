load("//tools/bazel:rules.bzl", "talus_library")

# What the adapters share. It knows no engine.
talus_library(
    name = "adapters",
    srcs = glob(["internal/*.cc"]),
    hdrs = glob([
        "*.h",
        "internal/*.h",
    ]),
    visibility = [":__subpackages__"],
    deps = ["//parallel/voxel"],
)
