"""Sends each file to the linters of its language. Run it through tools/lint."""

import os
import subprocess
import sys
from pathlib import Path

import clang_tidy

ROOT = Path(__file__).resolve().parents[2]

# A language's linters, each a command that takes files.
LINTERS = {
    "c++": [["clang-format", "--dry-run", "--Werror"]],
    "starlark": [["buildifier", "-mode=diff", "-diff_command=diff -u", "-lint=warn"]],
    "python": [["ruff", "check", "--quiet"], ["ruff", "format", "--quiet", "--diff"]],
    "shell": [["shellcheck"]],
}


def language(file: Path) -> str | None:
    if file.suffix in (".h", ".cc"):
        return "c++"
    if file.suffix in (".bzl", ".bazel") or file.name in ("BUILD", "WORKSPACE"):
        return "starlark"
    if file.suffix in (".py", ".pyi"):
        return "python"
    with file.open("rb") as stream:
        return "shell" if stream.readline().rstrip() == b"#!/usr/bin/env bash" else None


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *files], check=False).returncode == 0


def tracked_files() -> list[Path]:
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    return [ROOT / name for name in names.split("\0") if (ROOT / name).is_file()]


def main(arguments: list[str]) -> int:
    chosen = [Path(argument).resolve() for argument in arguments] or tracked_files()
    for file in chosen:
        if not file.is_file() or not file.is_relative_to(ROOT):
            sys.exit(f"tools/lint: {file} is not a file of this project")
    os.chdir(ROOT)
    files = [file.relative_to(ROOT) for file in chosen]
    by_language = {name: [file for file in files if language(file) == name] for name in LINTERS}

    failed = [
        command[0]
        for name, commands in LINTERS.items()
        for command in commands
        if not passes(command, by_language[name])
    ]
    # The types of NumPy and Gymnasium are in the main environment.
    mypy = ["mypy", f"--python-executable={os.environ['TALUS_ENV']}/bin/python3"]
    if not passes(mypy, [file for file in by_language["python"] if "tests" not in file.parts]):
        failed.append("mypy")
    if not clang_tidy.passes(by_language["c++"]):
        failed.append("clang-tidy")

    print(f"tools/lint: {', '.join(failed)} found faults" if failed else "tools/lint: clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
