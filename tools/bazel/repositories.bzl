"""Talus's dependencies, taken from the environment that tools/env installs."""

# Repository names and targets are those of the Bazel Central Registry, where it has the library.
# Each gives its entries under include/, and for each target the shared libraries it links.
_LIBRARIES = {
    "bullet": (["bullet"], {"bullet": ["BulletDynamics", "BulletCollision", "LinearMath"]}),
    "cli11": (["CLI"], {"cli11": []}),
    "embree": (["embree4"], {"embree": ["embree4"]}),
    "google_benchmark": (["benchmark"], {
        "benchmark": ["benchmark"],
        "benchmark_main": ["benchmark_main", "benchmark"],
    }),
    "googletest": (["gmock", "gtest"], {"gtest_main": ["gtest_main", "gmock", "gtest"]}),
    "indicators": (["indicators"], {"indicators": []}),
    "jolt": (["Jolt"], {"jolt": ["Jolt"]}),
    "libpng": (["png.h", "pngconf.h", "pnglibconf.h"], {"libpng": ["png16"]}),
    "nlohmann_json": (["nlohmann"], {"json": []}),
    "onetbb": (["oneapi", "tbb"], {"tbb": ["tbb"]}),
    "openmpi": (["mpi.h", "mpi_portable_platform.h"], {"mpi": ["mpi"]}),
    "pugixml": (["pugiconfig.hpp", "pugixml.hpp"], {"pugixml": ["pugixml"]}),
    "xsimd": (["xsimd"], {"xsimd": []}),
    "zlib": (["zconf.h", "zlib.h"], {"zlib": ["z"]}),
    "zstd": (["zstd.h", "zstd_errors.h"], {"zstd": ["zstd"]}),
}

_TARGET = """
cc_library(
    name = "{name}",
    hdrs = glob(["include/**"]),
    includes = {includes},
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)
"""

def _installed_library_impl(repository):
    prefix = repository.getenv("TALUS_ENV")
    if not prefix:
        fail("TALUS_ENV is not set: run Bazel through ./bazelw")
    for entry in repository.attr.headers:
        repository.symlink("{}/include/{}".format(prefix, entry), "include/" + entry)

    # Bullet's headers include each other from inside their own folder.
    includes = ["include/bullet"] if repository.attr.headers == ["bullet"] else ["include"]
    search = ["-L{}/lib".format(prefix), "-Wl,-rpath,{}/lib".format(prefix)]
    repository.file("BUILD", "".join([
        _TARGET.format(
            name = name,
            includes = includes,
            linkopts = search + ["-l" + library for library in libraries] if libraries else [],
        )
        for name, libraries in repository.attr.targets.items()
    ]))

_installed_library = repository_rule(
    implementation = _installed_library_impl,
    attrs = {"headers": attr.string_list(), "targets": attr.string_list_dict()},
    local = True,
)

def talus_repositories(name = None):  # buildifier: disable=unused-variable
    """Declares each library that Talus uses and the workspace has not declared itself."""
    for library, (headers, targets) in _LIBRARIES.items():
        if not native.existing_rule(library):
            _installed_library(name = library, headers = headers, targets = targets)
