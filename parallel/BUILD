load("//tools/bazel:rules.bzl", "talus_library")

talus_library(
    name = "parallel",
    srcs = ["internal/for_each_range.cc"],
    hdrs = ["internal/for_each_range.h"],
    visibility = ["//:users_of_parallel"],
    deps = [
        "//core",
        "@onetbb//:tbb",
    ],
)
