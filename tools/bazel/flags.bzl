"""The compiler's flags. cmake/flags.cmake reads this file too, so keep to plain literals."""

# Fused multiply-adds round differently, so contraction would make results depend on the CPU.
COPTS = [
    "-std=c++20",
    # A host's --copt comes before these, which undo it.
    "-fexceptions",
    "-frtti",
    "-fno-fast-math",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-semantic-interposition",
    "-Wall",
    "-Wextra",
    "-Wshadow",
    "-Wno-missing-field-initializers",
]

# For each instruction set: its compiler flags, and the processor family that has it.
INSTRUCTION_SETS = {
    "scalar": ([], None),
    "sse2": ([], "x86_64"),
    "avx2": (["-mavx2", "-mbmi", "-mbmi2", "-mtune=skylake"], "x86_64"),
    "avx512": (
        [
            "-mavx512f",
            "-mavx512cd",
            "-mavx512dq",
            "-mavx512bw",
            "-mbmi",
            "-mbmi2",
            "-mtune=skylake-avx512",
            # Else structs are copied in halves, and reading one back whole waits for memory.
            "-mprefer-vector-width=512",
            # Where a host turns on GCC's address sanitizer, its stand-in stack frames are not
            # aligned for these registers, and a store to one crashes. Clang ignores the flag.
            "--param=asan-use-after-return=0",
            "-Wno-unused-command-line-argument",
        ],
        "x86_64",
    ),
    "neon": ([], "aarch64"),
}
