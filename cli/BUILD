load("//tools/bazel:rules.bzl", "talus_binary", "talus_library")

# The subcommands, over any kind of world.
talus_library(
    name = "commands",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["main.cc"],
    ),
    hdrs = glob(["**/*.h"]),
    # Parsing and printing: the JSON library compiles much faster at -O1, and runs about as fast.
    copts = ["-O1"],
    deps = [
        "//:talus",
        "@indicators",
        "@nlohmann_json//:json",
    ],
)

talus_binary(
    name = "talus",
    srcs = ["main.cc"],
    # Only flags are parsed here.
    copts = ["-O1"],
    visibility = ["//visibility:public"],
    deps = [
        ":commands",
        "@cli11",
        "@onetbb//:tbb",
    ],
)
