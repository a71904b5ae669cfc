load("//tools/bazel:rules.bzl", "talus_binary", "talus_library")

# The flags and the subcommands, over any kind of world and of job.
talus_library(
    name = "commands",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["*main.cc"],
    ),
    hdrs = glob(["**/*.h"]),
    # Parsing and printing compile much faster at -O1, and run about as fast.
    copts = ["-O1"],
    deps = [
        "//:talus",
        "@cli11",
        "@indicators",
        "@nlohmann_json//:json",
        "@onetbb//:tbb",
    ],
)

talus_binary(
    name = "talus",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [":commands"],
)

talus_binary(
    name = "talus-mpi",
    srcs = ["mpi_main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":commands",
        "//adapters/mpi",
    ],
)
