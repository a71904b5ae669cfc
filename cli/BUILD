load("//tools/bazel:rules.bzl", "talus_binary", "talus_library")

_QUERIES = [
    "lines",
    "operation",
    "query",
    "tile/fields",
    "tile/operations",
    "voxel/fields",
    "voxel/operations",
    "voxel/pieces",
    "voxel/probes",
    "voxel/sample",
]

_QUERY_SOURCES = [name + ".cc" for name in _QUERIES] + [
    "tile/bodies.cc",
    "tile/boxes.cc",
]

_QUERY_HEADERS = [name + ".h" for name in _QUERIES] + [
    "snapshot_operations.h",
    "tile/movers.h",
]

# Parsing and printing compile much faster at -O1, and run about as fast.
_COPTS = ["-O1"]

# The protocol of `talus query`, and its operations.
talus_library(
    name = "queries",
    srcs = _QUERY_SOURCES,
    hdrs = _QUERY_HEADERS,
    copts = _COPTS,
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//io/tile",
        "//parallel/crowd",
        "//parallel/tile",
        "//parallel/voxel",
        "@nlohmann_json//:json",
    ],
)

# The flags and the subcommands, over any kind of world and of job.
talus_library(
    name = "commands",
    srcs = glob(
        ["**/*.cc"],
        exclude = ["*main.cc"] + _QUERY_SOURCES,
    ),
    hdrs = glob(
        ["**/*.h"],
        exclude = _QUERY_HEADERS,
    ),
    copts = _COPTS,
    deps = [
        ":queries",
        "//:talus",
        "//adapters/gif",
        "//readers",
        "//simulation",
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
        "//simulation/mpi",
    ],
)
