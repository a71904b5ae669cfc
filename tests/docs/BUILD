load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_library", "talus_tests")

genrule(
    name = "extract",
    testonly = True,
    srcs = [
        "//:README.md",
        "//docs:pages",
    ],
    outs = ["manual_test.cc"],
    cmd = "awk -f $(location extract.awk) $(SRCS) >$@",
    tools = ["extract.awk"],
)

talus_library(
    name = "manual",
    testonly = True,
    srcs = ["manual.cc"],
    hdrs = ["manual.h"],
    deps = [
        "//io",
        "//tests/adapters/mpi:mpirun",
        "//tests/io/voxel:vox_bytes",
        "//tests/support",
    ],
)

talus_tests(
    name = "docs",
    srcs = ["manual_test.cc"],
    # A page may show a value without using it, and use a name again. The fields that it leaves out
    # must not warn a host that has -Wextra.
    copts = JOLT_COPTS + [
        "-Wmissing-field-initializers",
        "-Wno-shadow",
        "-Wno-unused",
    ],
    deps = [
        ":manual",
        "//:talus",
        "//adapters/bullet",
        "//adapters/jolt",
        "//adapters/mpi",
        "@onetbb//:tbb",
    ],
)
