"""How to compile against Jolt."""

load("@rules_cc//cc:defs.bzl", "CcInfo")

# For programs that use conda-forge's Jolt, with the instruction sets that it was built for.
JOLT_COPTS = [
    "-fno-rtti",
    "-mavx2",
    "-mbmi",
    "-mf16c",
    "-mlzcnt",
    "-mpopcnt",
    "-DJPH_CROSS_PLATFORM_DETERMINISTIC",
    "-DJPH_OBJECT_STREAM",
    "-DJPH_SHARED_LIBRARY",
    "-DJPH_USE_AVX",
    "-DJPH_USE_AVX2",
    "-DJPH_USE_F16C",
    "-DJPH_USE_LZCNT",
    "-DJPH_USE_SSE4_1",
    "-DJPH_USE_SSE4_2",
    "-DJPH_USE_TZCNT",
]

_FLAGS_BY_DEFINE = {
    "JPH_USE_AVX": "-mavx",
    "JPH_USE_AVX2": "-mavx2 -mbmi",
    "JPH_USE_AVX512": "-mavx512f -mavx512vl -mavx512dq",
    "JPH_USE_F16C": "-mf16c",
    "JPH_USE_FMADD": "-mfma",
    "JPH_USE_LZCNT": "-mlzcnt",
    "JPH_USE_SSE4_1": "-msse4.1",
    "JPH_USE_SSE4_2": "-msse4.2",
    "JPH_USE_TZCNT": "-mbmi",
}

def _jolt_flags_impl(context):
    defines = context.attr.jolt[CcInfo].compilation_context.defines.to_list()
    flags = [_FLAGS_BY_DEFINE[name] for name in defines if name in _FLAGS_BY_DEFINE]
    return platform_common.TemplateVariableInfo({"JOLT_FLAGS": " ".join(["-fno-rtti"] + flags)})

jolt_flags = rule(
    doc = "Sets $(JOLT_FLAGS) to those that a Jolt target's defines need. Bazel passes on no flags.",
    implementation = _jolt_flags_impl,
    attrs = {"jolt": attr.label(providers = [CcInfo])},
)
