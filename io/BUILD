load("//tools/bazel:rules.bzl", "talus_library")

# Files and pictures: what voxels and tiles share.
talus_library(
    name = "io",
    srcs = glob([
        "*.cc",
        "internal/*.cc",
    ]),
    hdrs = glob([
        "*.h",
        "internal/*.h",
    ]),
    visibility = ["//:users_of_io"],
    deps = [
        "//core",
        "@libpng",
        "@zlib",
        "@zstd",
    ],
)
