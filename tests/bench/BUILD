load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "bench",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//bench:comparison",
        "//bench/peers:mesh",
        "//tests/support",
    ],
)
