load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "examples",
    srcs = ["examples_test.cc"],
    data = [
        "//examples:crowd",
        "//examples:evacuation",
        "//examples:lidar",
        "//examples:lift",
        "//examples:platformer",
        "//examples:rollback",
        "//examples:tower",
    ],
    deps = ["//tests/support"],
)
