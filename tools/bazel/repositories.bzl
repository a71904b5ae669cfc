"""Talus's dependencies, taken from installed copies. docs/integration.md shows their use."""

load(":jolt_package.bzl", "jolt_defines")

# Repository names and targets are those of the Bazel Central Registry, where it has the library.
# Each gives its entries under include/, and for each target the shared libraries it links.
_LIBRARIES = {
    "assimp": (["assimp"], {"assimp": ["assimp"]}),
    "bullet": (["bullet"], {
        "bullet": ["BulletDynamics", "BulletCollision", "LinearMath"],
        "soft_body": ["BulletSoftBody"],
    }),
    "cli11": (["CLI"], {"cli11": []}),
    "embree": (["embree4"], {"embree": ["embree4"]}),
    "google_benchmark": (["benchmark"], {
        "benchmark": ["benchmark"],
        "benchmark_main": ["benchmark_main", "benchmark"],
    }),
    "googletest": (["gmock", "gtest"], {"gtest_main": ["gtest_main", "gmock", "gtest"]}),
    "giflib": (["gif_lib.h"], {"giflib": ["gif"]}),
    "indicators": (["indicators"], {"indicators": []}),
    "jolt": (["Jolt"], {"jolt": ["Jolt"]}),
    "libpng": (["png.h", "pngconf.h", "pnglibconf.h"], {"libpng": ["png16"]}),
    "libtiff": (["tiff.h", "tiffconf.h", "tiffio.h", "tiffvers.h"], {"libtiff": ["tiff"]}),
    "nlohmann_json": (["nlohmann"], {"json": []}),
    "octomap": (["octomap"], {"octomap": ["octomap", "octomath"]}),
    "onetbb": (["oneapi", "tbb"], {"tbb": ["tbb"]}),
    "openmpi": (["mpi.h", "mpi_portable_platform.h"], {"mpi": ["mpi"]}),
    "pugixml": (["pugiconfig.hpp", "pugixml.hpp"], {"pugixml": ["pugixml"]}),
    "xsimd": (["xsimd"], {"xsimd": []}),
    "zlib": (["zconf.h", "zlib.h"], {"zlib": ["z"]}),
    "zstd": (["zstd.h", "zstd_errors.h"], {"zstd": ["zstd"]}),
}

# Users do not get these, which would shadow their own.
_FOR_DEVELOPMENT = ["embree", "google_benchmark", "googletest"]

_LOAD = 'load("@rules_cc//cc:defs.bzl", "cc_library")\n'

_TARGET = """
cc_library(
    name = "{name}",
    hdrs = glob(["include/**"]),
    defines = {defines},
    includes = {includes},
    linkopts = {linkopts},
    visibility = ["//visibility:public"],
)
"""

_MISSING = (
    "Talus needs {library}, and there is no {installed}. Install it there, give " +
    "talus_repositories() the prefix that has it, or declare @{library} before that call."
)

def _installed_library_impl(repository):
    prefix = (repository.attr.prefix or repository.getenv("TALUS_ENV") or
              repository.getenv("CONDA_PREFIX") or "/usr")
    for entry in repository.attr.headers:
        installed = "{}/include/{}".format(prefix, entry)
        if not repository.path(installed).exists:
            fail(_MISSING.format(library = repository.attr.library, installed = installed))
        repository.symlink(installed, "include/" + entry)

    # Bullet's headers include each other from inside their own folder.
    includes = ["include/bullet"] if repository.attr.headers == ["bullet"] else ["include"]
    search = [] if prefix == "/usr" else ["-L{}/lib".format(prefix), "-Wl,-rpath,{}/lib".format(prefix)]
    repository.file("BUILD", _LOAD + "".join([
        _TARGET.format(
            name = name,
            defines = jolt_defines(repository, prefix) if repository.attr.library == "jolt" else [],
            includes = includes,
            linkopts = search + ["-l" + library for library in libraries] if libraries else [],
        )
        for name, libraries in repository.attr.targets.items()
    ]))

_installed_library = repository_rule(
    implementation = _installed_library_impl,
    attrs = {
        "headers": attr.string_list(),
        "library": attr.string(),
        "prefix": attr.string(),
        "targets": attr.string_list_dict(),
    },
    local = True,
)

def _declare(library, prefix):
    headers, targets = _LIBRARIES[library]
    _installed_library(
        name = library,
        headers = headers,
        library = library,
        prefix = prefix,
        targets = targets,
    )

def talus_repositories(name = None, prefix = ""):  # buildifier: disable=unused-variable
    """Declares each library that Talus uses and the workspace has not declared itself.

    A library is looked for only when a target that needs it is built.

    Args:
      name: Unused.
      prefix: The absolute path of the folder whose include/ and lib/ have the libraries. By
        default $TALUS_ENV, which ./bazelw sets; or else $CONDA_PREFIX; or else /usr.
    """
    if prefix and not prefix.startswith("/"):
        fail("talus_repositories: prefix must be an absolute path, not " + prefix)
    for library in _LIBRARIES:
        if not native.existing_rule(library) and library not in _FOR_DEVELOPMENT:
            _declare(library, prefix)

def talus_development_repositories(name = None):  # buildifier: disable=unused-variable
    """Declares the libraries of Talus's tests and benchmarks. It is for Talus's own WORKSPACE.

    Args:
      name: Unused.
    """
    for library in _FOR_DEVELOPMENT:
        _declare(library, "")

def _installed_impl(_module):
    for library in _LIBRARIES:
        _declare(library, "")

installed = module_extension(implementation = _installed_impl)
