"""Follows docs/integration.md in a workspace of its own, with plain Bazel."""

import json
import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/integration.md").read_text()
WORKSPACE, BUILD, OWN_LIBRARIES = re.findall(r"```starlark\n(.*?)```", PAGE, re.DOTALL)
(PROGRAM,) = re.findall(r"```cpp\n(.*?)```", PAGE, re.DOTALL)
ENVIRONMENT = Path(os.environ["TALUS_ENV"])
# Optimizing would take CI minutes, and must change no result. Kernels need it. Nor must a host's
# fast math change any.
QUICK = ["--per_file_copt=.*,-_kernel\\.cc@-O0", "--copt=-ffast-math", "--copt=-fno-exceptions"]


def link_headers(folder, *patterns):
    (folder / "include").mkdir(parents=True)
    for pattern in patterns:
        for entry in (ENVIRONMENT / "include").glob(pattern):
            (folder / "include" / entry.name).symlink_to(entry)


def add_own_library(folder, target, headers, linkopts):
    link_headers(folder, *headers)
    (folder / "WORKSPACE").touch()
    (folder / "BUILD").write_text(
        f"cc_library(name = {target!r}, hdrs = glob(['include/**']), includes = ['include'],"
        f" linkopts = {linkopts}, visibility = ['//visibility:public'])"
    )


@pytest.fixture(scope="module")
def workspace(repository, tmp_path_factory):
    """It has its own oneTBB and xsimd, and a prefix with only Jolt and the libraries for files."""
    folder = tmp_path_factory.mktemp("game")
    prefix = tmp_path_factory.mktemp("prefix")
    link_headers(prefix, "Jolt", "nlohmann", "png*.h", "pugi*", "zconf.h", "zlib.h", "zstd*.h")
    (prefix / "lib").symlink_to(ENVIRONMENT / "lib")
    add_own_library(folder / "third_party/xsimd", "xsimd", ["xsimd"], [])
    tbb = [str(ENVIRONMENT / "lib/libtbb.so")]
    add_own_library(folder / "third_party/onetbb", "tbb", ["oneapi"], tbb)

    talus = WORKSPACE.replace("file:///path/to/talus", repository.as_uri())
    (folder / "WORKSPACE").write_text(OWN_LIBRARIES + talus)
    crates = 'name = "crates", srcs = ["jolt.cc"], deps = ["@talus//adapters/jolt"]'
    (folder / "BUILD").write_text(
        f'{BUILD}cc_binary({crates}, copts = ["-std=c++20", "-fno-rtti"])'
    )
    (folder / "jolt.cc").write_text((ROOT / "examples/jolt.cc").read_text())
    (folder / "game.cc").write_text(PROGRAM)
    (folder / ".bazelrc").write_text(
        "common --noenable_bzlmod --incompatible_strict_action_env\n"
        # The prefix is in /tmp, which the sandbox would hide.
        "common --noincompatible_sandbox_hermetic_tmp\n"
        f"common --repo_env=TALUS_ENV= '--repo_env=CONDA_PREFIX={prefix}'\n"
    )
    return folder


@pytest.fixture(scope="module")
def bazel(run, workspace, tmp_path_factory):
    # This launcher adds nothing but Bazel's own rules, which it would otherwise download.
    command = [ROOT / "tools/bazel/launch", f"--output_base={tmp_path_factory.mktemp('output')}"]
    yield lambda *arguments: run(*command, *arguments, cwd=workspace)
    run(*command, "clean", "--expunge", cwd=workspace)


def test_the_program_prints_what_the_page_says(bazel):
    printed = bazel("run", *QUICK, ":game")
    assert printed.strip() == re.search(r"then prints `([^`]*)`", PAGE)[1]


def test_talus_is_optimized_in_the_default_mode(bazel):
    query = "mnemonic(CppCompile, deps(:game) except :game)"
    actions = json.loads(bazel("aquery", "--output=jsonproto", query))["actions"]
    sources = [a["arguments"] for a in actions if "external/talus/" in " ".join(a["arguments"])]
    assert sources
    assert all("-O2" in arguments for arguments in sources)


@pytest.mark.parametrize("flag", ["-ffinite-math-only", "-fno-signed-zeros", "-mfpmath=387"])
def test_a_flag_that_gets_past_ours_stops_the_build(run, flag):
    header = ROOT / "core/internal/exact_arithmetic.h"
    with pytest.raises(AssertionError, match="Talus must be compiled without"):
        run(os.environ["CXX"], "-fsyntax-only", flag, header)


def test_a_missing_library_is_named_with_what_to_do(bazel):
    with pytest.raises(AssertionError, match=r"Talus needs bullet, .* or declare @bullet"):
        bazel("build", "@talus//adapters/bullet")


def test_the_module_names_every_repository_that_a_build_file_uses(repository):
    files = [*repository.rglob("BUILD"), *repository.rglob("*.bzl")]
    used = {name for file in files for name in re.findall(r'"@(\w+)', file.read_text())}
    named = re.findall(r'"(\w+)"', (repository / "MODULE.bazel").read_text())
    assert "onetbb" in used
    assert used - {"bazel_tools"} <= set(named)


def test_the_jolt_adapter_links_in_the_default_mode(bazel):
    assert "After the blast" in bazel("run", *QUICK, ":crates")


def test_the_jolt_adapter_has_the_flags_of_the_hosts_own_jolt(bazel, tmp_path):
    (tmp_path / "WORKSPACE").touch()
    (tmp_path / "BUILD").write_text(
        'cc_library(name = "jolt", defines = ["JPH_USE_SSE4_2"],'
        ' visibility = ["//visibility:public"])'
    )
    query = "mnemonic(CppCompile, @talus//adapters/jolt)"
    found = bazel("aquery", "--output=jsonproto", f"--override_repository=jolt={tmp_path}", query)
    arguments = json.loads(found)["actions"][0]["arguments"]
    flags = {flag for flag in arguments if flag.startswith(("-m", "-DJPH"))}
    assert flags == {"-msse4.2", "-DJPH_USE_SSE4_2"}


def test_every_rule_that_bazel_9_has_dropped_is_loaded(bazel, repository):
    made = Path(bazel("info", "output_base").strip()) / "external/zlib/BUILD"
    bazel("query", "@zlib//:all")
    for file in [made, *repository.rglob("BUILD"), *repository.rglob("*.bzl")]:
        text = file.read_text()
        assert not re.search(r"native\.(cc|sh|py)_", text), file
        for rule in re.findall(r"^ *((?:cc|sh|py)_\w+)\(", text, re.MULTILINE):
            assert re.search(rf'load\(.*"{rule}"', text), f"{file} does not load {rule}"


def test_no_module_is_named_at_a_version_that_bazel_9_cannot_load(repository):
    # Their BUILD files call cc_library with no load.
    broken = {("nlohmann_json", "3.12.0"), ("nlohmann_json", "3.11.3")}
    module = (repository / "MODULE.bazel").read_text()
    named = set(re.findall(r'name = "(\w+)", version = "([^"]+)"', module))
    assert named
    assert named.isdisjoint(broken)
