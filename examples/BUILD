load("//tools/bazel:jolt.bzl", "JOLT_COPTS")
load("//tools/bazel:rules.bzl", "talus_binary")

package(default_visibility = ["//tests:__subpackages__"])

talus_binary(
    name = "jolt",
    srcs = ["jolt.cc"],
    copts = JOLT_COPTS,
    deps = ["//adapters/jolt"],
)

talus_binary(
    name = "evacuation",
    srcs = ["evacuation.cc"],
    deps = [
        "//:talus",
        "//adapters/gif",
    ],
)

talus_binary(
    name = "bullet",
    srcs = ["bullet.cc"],
    deps = ["//adapters/bullet"],
)

talus_binary(
    name = "tower",
    srcs = ["tower.cc"],
    deps = [
        "//:talus",
        "//adapters/bullet",
        "//adapters/gif",
    ],
)

[
    talus_binary(
        name = name,
        srcs = [name + ".cc"],
        deps = ["//:talus"],
    )
    for name in [
        "crowd",
        "lidar",
        "lift",
        "platformer",
        "rollback",
    ]
]
