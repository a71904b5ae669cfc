load("//tools/bazel:rules.bzl", "talus_kernels", "talus_library", "talus_tests")

talus_library(
    name = "lane_sample",
    hdrs = ["lane_sample.h"],
)

talus_kernels(
    name = "lane_sample_kernels",
    srcs = ["lane_sample_kernel.cc"],
    deps = [":lane_sample"],
)

talus_tests(
    name = "simd",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":lane_sample",
        ":lane_sample_kernels",
        "//tests/support",
    ],
)
