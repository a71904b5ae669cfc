load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_tests")

talus_tests(
    name = "both_engines",
    srcs = ["engines_test.cc"],
    data = [
        "//examples:bullet",
        "//examples:jolt",
    ],
    deps = [
        "//bench/engines:bullet_world",
        "//bench/engines:jolt_world",
        "//tests/support:rough_terrain",
    ],
)

talus_tests(
    name = "jolt",
    srcs = ["jolt_test.cc"],
    copts = JOLT_COPTS,
    deps = [
        "//bench/engines:jolt_world",
        "//tests/support:rough_terrain",
    ],
)

talus_tests(
    name = "bullet",
    srcs = ["bullet_test.cc"],
    deps = [
        "//bench/engines:bullet_world",
        "//tests/support:rough_terrain",
    ],
)

talus_tests(
    name = "pieces",
    srcs = ["pieces_test.cc"],
    copts = JOLT_COPTS,
    deps = [
        "//bench/engines:bullet_world",
        "//bench/engines:jolt_world",
        "//tests/support",
    ],
)
