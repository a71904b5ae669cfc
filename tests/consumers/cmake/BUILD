load("//tools/bazel:rules.bzl", "talus_binary")

# What every CMake build of this program must print.
talus_binary(
    name = "cmake",
    srcs = ["main.cc"],
    deps = ["//:talus"],
)
