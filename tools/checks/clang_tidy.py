"""Runs clang-tidy with Bazel's flags, skipping sources that it has already found clean.

Paths are relative to the project's root, which is the working directory.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

# The flags that change what a source means. The rest are GCC's own, or name Bazel's outputs.
MEANINGFUL_FLAG = re.compile(r"-std=|-D(?!_)|-m(?!tune)|-fno-rtti")
PROJECT_INCLUDE = re.compile(r'^#include ["<]talus/(.+)[">]', re.MULTILINE)

# A kernel source is compiled once for each instruction set, and checked for one.
SKIPPED_KERNELS = {f"-DTALUS_ISA_{isa}" for isa in ("SCALAR", "SSE2", "AVX512")}

BUILT_BY_CMAKE = ["python/native/*.cc"]


def bazel(*arguments: str) -> str:
    return subprocess.check_output(["./bazelw", *arguments, "--noshow_progress"], text=True)


def flags_by_source() -> dict[Path, list[str]]:
    """Each source's flags, in a form that is the same in every checkout."""
    query = ["mnemonic(CppCompile, //...)", "--output=jsonproto", "--noinclude_artifacts"]
    sources = {}
    for action in json.loads(bazel("aquery", *query))["actions"]:
        arguments = action["arguments"]
        if SKIPPED_KERNELS.isdisjoint(arguments):
            source = Path(arguments[arguments.index("-c") + 1])
            sources[source] = [flag for flag in arguments if MEANINGFUL_FLAG.match(flag)]
    for pattern in BUILT_BY_CMAKE:
        sources |= {source: ["-std=c++20"] for source in Path().glob(pattern)}
    return sources


def write_compile_commands(sources: dict[Path, list[str]]) -> Path:
    """Writes compile_commands.json, which editors read too. Returns the root as includes see it."""
    # One link stands in for Bazel's virtual include folders, which only a build creates.
    link = Path(bazel("info", "output_base").strip()) / "lint" / "talus"
    link.parent.mkdir(exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(Path.cwd())
    environment = Path(os.environ["TALUS_ENV"])
    toolchain = subprocess.check_output(["tools/bazel/talus-clang", "--print-toolchain"], text=True)
    compiler = [
        "clang++",
        *toolchain.splitlines(),
        f"-I{link.parent}",
        f"-isystem{environment}/include",
        f"-isystem{environment}/include/bullet",
        *(f"-isystem{folder}" for folder in environment.glob("include/python3*")),
        *(f"-isystem{folder}" for folder in environment.glob("lib/python3*/*/nanobind/include")),
    ]
    commands = [
        {
            "directory": str(Path.cwd()),
            "file": str(file),
            "arguments": [*compiler, *flags, str(file)],
        }
        for file, flags in sources.items()
    ]
    Path("compile_commands.json").write_text(json.dumps(commands, indent=1))
    return link


@cache
def with_includes(file: Path) -> frozenset[Path]:
    """A file and every project header that it includes, directly or not."""
    headers = [Path(name) for name in PROJECT_INCLUDE.findall(file.read_text())]
    return frozenset([file]).union(*(with_includes(each) for each in headers if each.is_file()))


def sources_covering(files: list[Path], sources: list[Path]) -> list[Path]:
    """The sources among `files`, and for each header that those leave out, one that includes it."""
    chosen = [file for file in files if file in sources]
    for file in files:
        if not any(file in with_includes(source) for source in chosen):
            users = [source for source in sources if file in with_includes(source)]
            if users:
                chosen.append(min(users, key=lambda source: len(with_includes(source))))
            else:
                print(f"clang-tidy: skipping {file}, which no target compiles")
    return chosen


def clean_marker(source: Path, flags: list[str]) -> Path:
    """A file that exists if clang-tidy has passed this source with all the same inputs."""
    # The two environments' paths hold hashes of their package lists.
    inputs = [os.environ["TALUS_ENV"], str(shutil.which("clang-tidy")), *flags]
    inputs.append(Path(__file__).read_text())
    configurations = [folder / ".clang-tidy" for folder in source.parents]
    for file in [*sorted(with_includes(source)), *filter(Path.is_file, configurations)]:
        inputs += [str(file), file.read_text()]
    digest = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    return Path(os.environ["TALUS_CACHE"]) / "clang-tidy" / digest


def passes(files: list[Path]) -> bool:
    if not files:
        return True
    sources = flags_by_source()
    link = write_compile_commands(sources)

    def check(source: Path) -> bool:
        marker = clean_marker(source, sources[source])
        if marker.exists():
            return True
        command = ["clang-tidy", "--quiet", "-p", ".", str(source)]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode != 0:
            print((run.stdout or run.stderr).replace(f"{link}/", ""), end="", flush=True)
            return False
        marker.parent.mkdir(exist_ok=True)
        marker.touch()
        return True

    written = [source for source in sources if source.parts[0] != "bazel-out"]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, sources_covering(files, written)))
    return all(results)
