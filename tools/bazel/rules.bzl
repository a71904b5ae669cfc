"""The rules that every Talus target is built with."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load(":flags.bzl", "COPTS", "INSTRUCTION_SETS")

def _is_own_workspace():
    return native.repository_name() == "@"

def _copts():
    # Another workspace's compiler may warn where ours do not.
    return COPTS + ([] if _is_own_workspace() else ["-w"]) + select({
        "//tools/bazel:debug": ["-DTALUS_ASSERTIONS"],
        "//conditions:default": [],
    })

def talus_library(name, copts = [], **arguments):
    """A cc_library whose headers are included as "talus/<path from the root>"."""
    cc_library(
        name = name,
        # In another workspace, every mode is optimized. Else the linker could give Talus the host's
        # copy of an inline function, such as an std::isfinite that was built with -ffast-math.
        copts = _copts() + ([] if _is_own_workspace() else ["-O2"]) + copts,
        include_prefix = "talus",
        strip_include_prefix = "/" if native.package_name() else None,
        **arguments
    )

def talus_binary(name, copts = [], **arguments):
    cc_binary(name = name, copts = _copts() + copts, **arguments)

def talus_tests(name, srcs, deps, copts = [], size = "small", timeout = "moderate", **arguments):
    """One GoogleTest program for each source, named after it, and a suite of them all.

    Args:
      name: The suite's name.
      srcs: Files named *_test.cc.
      deps: What each of them links, besides GoogleTest.
      copts: Further compiler flags.
      size: Bazel's test size.
      timeout: Bazel's test timeout.
      **arguments: Passed to each cc_test.
    """
    tests = [source.removesuffix(".cc") for source in srcs]
    for test in tests:
        cc_test(
            name = test,
            size = size,
            timeout = timeout,
            srcs = [test + ".cc"],
            # Test bodies compile much faster at -O1; the library under test stays optimized.
            copts = _copts() + ["-O1"] + copts,
            deps = deps + ["@googletest//:gtest_main"],
            **arguments
        )
    native.test_suite(name = name, tests = tests)

def _script_test_impl(context):
    context.actions.symlink(output = context.outputs.executable, target_file = context.file.script, is_executable = True)
    return DefaultInfo(runfiles = context.runfiles(context.files.data))

# Bazel 9 has no sh_test of its own, and users should not need rules_shell for one test of ours.
_script_test = rule(
    implementation = _script_test_impl,
    attrs = {"data": attr.label_list(), "script": attr.label(allow_single_file = True)},
    test = True,
)

def _kernel_symbols_test(library, isa):
    _script_test(
        name = library + "_symbols_test",
        size = "small",
        script = Label("//tools/bazel:check_kernel_symbols"),
        args = ["nm", "xsimd::" + isa, "$(rootpaths :{})".format(library)],
        data = [library],
    )

def talus_kernels(name, srcs, deps, **arguments):
    """Compiles kernel sources once for each instruction set of the target processor.

    Each copy that needs more than the baseline CPU gets a test that it shares no code with others.

    Args:
      name: A library of all the copies.
      srcs: Sources that include "talus/simd/internal/lanes.h".
      deps: Their dependencies.
      **arguments: Passed to the library of all the copies.
    """
    by_processor = {None: [], "aarch64": [], "x86_64": []}
    for isa, (flags, processor) in INSTRUCTION_SETS.items():
        cc_library(
            name = "{}_{}".format(name, isa),
            srcs = srcs,
            # Optimized in debug builds too: a shared inline function left out of line here could
            # be the copy that the linker keeps for everyone, and crash an older CPU.
            copts = _copts() + flags + ["-O2", "-DTALUS_ISA_" + isa.upper()],
            target_compatible_with = ["@platforms//cpu:" + processor] if processor else [],
            linkstatic = True,
            deps = deps + ["//simd:lanes"],
        )
        if flags and srcs:
            _kernel_symbols_test("{}_{}".format(name, isa), isa)
        by_processor[processor].append(":{}_{}".format(name, isa))
    cc_library(
        name = name,
        deps = by_processor[None] + select({
            "@platforms//cpu:aarch64": by_processor["aarch64"],
            "@platforms//cpu:x86_64": by_processor["x86_64"],
            "//conditions:default": [],
        }),
        **arguments
    )
