load("//tools/bazel:rules.bzl", "talus_library")

# The one target that most users need.
talus_library(
    name = "talus",
    hdrs = ["talus.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//io/tile",
        "//io/voxel",
        "//parallel/crowd",
        "//parallel/tile",
        "//parallel/voxel",
        "//scenes/tile",
        "//scenes/voxel",
    ],
)

exports_files(
    ["README.md"],
    visibility = ["//tests:__subpackages__"],
)

# The layers, from the top. A layer is visible to the group named after it: itself and those above.
package_group(
    name = "programs",
    packages = [
        "//",
        "//bench/...",
        "//cli/...",
        "//examples/...",
        "//tests/...",
    ],
)

package_group(
    name = "users_of_simulation",
    includes = [":programs"],
    packages = ["//simulation/..."],
)

package_group(
    name = "users_of_io",
    includes = [":users_of_simulation"],
    packages = [
        "//adapters/...",
        "//io/...",
        "//readers/...",
        "//scenes/...",
    ],
)

package_group(
    name = "users_of_parallel",
    includes = [":users_of_io"],
    packages = ["//parallel/..."],
)

package_group(
    name = "users_of_simd",
    includes = [":users_of_parallel"],
    packages = ["//simd/..."],
)

package_group(
    name = "users_of_core",
    includes = [":users_of_simd"],
    packages = ["//core/..."],
)
