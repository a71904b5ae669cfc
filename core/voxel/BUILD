load("//tools/bazel:rules.bzl", "talus_library")

# Each folder of internal/, and those that it may use. docs/architecture.md draws them.
FOLDERS = {
    "base": [":values"],
    "tree": [":base"],
    "edit": [":tree"],
    "probe": [":tree"],
    "ray": [":probe"],
    "move": [":probe"],
    "bvh": [":base"],
    "faces": [
        ":bvh",
        ":edit",
    ],
    "contact": [
        ":faces",
        ":probe",
    ],
    "convex": [
        ":contact",
        ":move",
    ],
    "nearest": [":probe"],
    "scan": [":probe"],
    "stream": [":edit"],
    "world": [
        ":collider",
        ":convex",
        ":nearest",
        ":ray",
        ":scan",
        ":stream",
    ],
    "pieces": [
        ":tools",
        ":world",
    ],
    "surface": [":pieces"],
    "voxelize": [
        ":tools",
        ":world",
    ],
}

[
    talus_library(
        name = folder,
        srcs = glob(
            ["internal/{}/*.cc".format(folder)],
            allow_empty = True,
        ),
        hdrs = glob(["internal/{}/*.h".format(folder)]),
        deps = deps,
    )
    for folder, deps in FOLDERS.items()
]

# The owners of everything, which only `world` and `surface` may know.
OWNERS = [
    "collider.h",
    "world_set.h",
]

# What works on a collider from outside.
TOOLS = [
    "pieces.h",
    "voxelize.h",
]

# The public headers, which the folders implement.
talus_library(
    name = "values",
    hdrs = glob(
        ["*.h"],
        exclude = OWNERS + TOOLS,
    ),
    deps = ["//core"],
)

talus_library(
    name = "collider",
    hdrs = OWNERS,
    deps = [":values"],
)

talus_library(
    name = "tools",
    hdrs = TOOLS,
    deps = [":collider"],
)

talus_library(
    name = "voxel",
    visibility = ["//:users_of_core"],
    deps = [
        ":surface",
        ":voxelize",
    ],
)
