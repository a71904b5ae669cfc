"""Follows docs/cmake.md, whose code blocks are the consumers' build files."""

import json
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

MAIN = Path(__file__).parent / "cmake/main.cc"
SIMULATIONS = [["building", "--shape", "capsule"], ["loops"]]
CROWD = ["--bodies", 2000, "--steps", 100, "--craters", 1, "--json"]
LEAKS = re.compile(r"(^|\s)-(m|W|f(?!diagnostics))|xsimd|TALUS_ISA")


def checksums(run, *command):
    return [
        json.loads(run(*command, "simulate", *each, *CROWD))["checksum"] for each in SIMULATIONS
    ]


@pytest.fixture(scope="module")
def expected(run):
    """What main.cc prints when Bazel builds it."""
    printed = run("./bazelw", "run", "//tests/consumers/cmake", cwd=MAIN.parents[3]).split()
    assert printed[-1] == "refused"
    return printed


@pytest.fixture(scope="module")
def prefix(run, repository, code_blocks, tmp_path_factory):
    """The unpacked archive of a build with every component, whose sources are then gone."""
    work = tmp_path_factory.mktemp("package")
    run("git", "clone", repository.as_uri(), work / "talus")
    adapters = "-DTALUS_BULLET=ON -DTALUS_JOLT=ON -DTALUS_MPI=ON"
    script = code_blocks("cmake.md", "sh")[0].replace("-B build", f"-B build {adapters}")
    run("bash", "-ec", script, cwd=work, env={"PREFIX": str(work / "installed")})
    assert "CMAKE_BUILD_TYPE:STRING=Release" in (work / "build/CMakeCache.txt").read_text()

    [archive] = (work / "build").glob("talus-*.tar.gz")
    moved = tmp_path_factory.mktemp("moved")
    with tarfile.open(archive) as contents:
        contents.extractall(moved, filter="data")
    [tree] = moved.iterdir()

    def listing(folder):
        return sorted(path.relative_to(folder) for path in folder.rglob("*"))

    assert listing(tree) == listing(work / "installed")
    shutil.rmtree(work)
    return tree


def build(run, folder, lists, *options):
    """Builds a project of main.cc, and returns the command that compiled each source."""
    (folder / "CMakeLists.txt").write_text(lists)
    shutil.copy(MAIN, folder)
    run("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options, cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    entries = json.loads((folder / "build/compile_commands.json").read_text())
    return {entry["output"].split("CMakeFiles/")[-1]: entry["command"] for entry in entries}


def test_the_packaged_command_gives_bazels_checksums(run, prefix, bazel_command):
    assert checksums(run, prefix / "bin/talus") == checksums(run, bazel_command)


def test_the_packaged_mpi_command_gives_them_as_one_rank(run, prefix, bazel_command):
    local = ["env", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self"]
    assert checksums(run, *local, prefix / "bin/talus-mpi") == checksums(run, bazel_command)


def test_find_package_gives_them_and_leaks_no_flag(run, prefix, expected, code_blocks, tmp_path):
    lists = code_blocks("cmake.md", "cmake")[1]
    [command] = build(run, tmp_path, lists, f"-DCMAKE_PREFIX_PATH={prefix}").values()
    assert run(tmp_path / "build/game").split() == expected
    assert not LEAKS.search(command)


def test_pkg_config_gives_them(run, prefix, expected, code_blocks, tmp_path):
    shutil.copy(MAIN, tmp_path)
    run("bash", "-ec", code_blocks("cmake.md", "sh")[1], cwd=tmp_path, env={"PREFIX": str(prefix)})
    assert run(tmp_path / "game").split() == expected


def test_installed_headers_include_only_each_other_and_no_xsimd(prefix):
    headers = list((prefix / "include").rglob("*.h"))
    assert prefix / "include/talus/talus.h" in headers
    for header in headers:
        for name in re.findall(r'#include ["<](talus/.*|xsimd.*)[">]', header.read_text()):
            assert prefix / "include" / name in headers, f"{header} includes {name}"


def test_each_installed_header_compiles_alone(run, prefix):
    libraries = Path(os.environ["TALUS_ENV"]) / "include"
    folders = ["-I", prefix / "include", "-isystem", libraries, "-isystem", libraries / "bullet"]
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
    for header in (prefix / "include").rglob("*.h"):
        command = [os.environ["CXX"], "-std=c++20", *strict, *folders, "-fsyntax-only", "-xc++"]
        run(*command, "-", input=f'#include "{header}"')


@pytest.mark.parametrize("engine", ["bullet", "jolt"])
def test_an_engines_example_runs_on_its_component(run, repository, prefix, engine, tmp_path):
    lists = f"""cmake_minimum_required(VERSION 3.25)
        project(game CXX)
        find_package(talus REQUIRED COMPONENTS {engine})
        add_executable(game {engine}.cc)
        target_link_libraries(game PRIVATE talus::{engine})"""
    shutil.copy(repository / f"examples/{engine}.cc", tmp_path)
    build(run, tmp_path, lists, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Release")
    assert "After the blast" in run(tmp_path / "build/game")


def test_a_missing_component_names_its_option(prefix, tmp_path):
    shutil.copytree(prefix / "lib/cmake", tmp_path / "lib/cmake")
    (tmp_path / "lib/cmake/talus/talus-jolt.cmake").unlink()
    for name in ("include", "lib/libtalus.a"):
        (tmp_path / name).symlink_to(prefix / name)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(game CXX)\n"
        "find_package(talus REQUIRED COMPONENTS jolt)"
    )
    command = ["cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "-DTALUS_JOLT=ON" in done.stderr


def test_fetch_content_gives_them_whatever_the_hosts_flags(
    run, repository, expected, code_blocks, tmp_path
):
    settings = """
        add_compile_options(-Werror -funsafe-math-optimizations $<$<CONFIG:Debug>:-msse4.1>)
        add_definitions(-fno-rtti)
        set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_DEBUG ON)
        include(FetchContent)"""
    lists = code_blocks("cmake.md", "cmake")[0].replace("include(FetchContent)", settings)
    lists += "set_target_properties(game PROPERTIES INTERPROCEDURAL_OPTIMIZATION_DEBUG OFF)"
    commands = build(
        run,
        tmp_path,
        lists,
        f"-DTALUS_URL={repository.as_uri()}",
        "-DCMAKE_BUILD_TYPE=Debug",
        "-DCMAKE_CXX_FLAGS=-march=native -ffast-math -ffp-contract=fast",
        # Not -g, with which the compiler cache could not reuse the other builds.
        "-DCMAKE_CXX_FLAGS_DEBUG=-O0 -DNDEBUG",
    )
    assert run(tmp_path / "build/game").split() == expected

    hosts = commands.pop("game.dir/main.cc.o").split()
    assert [flag for flag in hosts if LEAKS.match(flag)] == [
        *("-march=native", "-ffast-math", "-ffp-contract=fast"),
        *("-fno-rtti", "-Werror", "-funsafe-math-optimizations", "-msse4.1"),
    ]
    for source, command in commands.items():
        flags = command.split()
        assert {
            "-O0",
            "-march=native",
            "-msse4.1",
            "-Werror",
            "-flto=auto",
            "-fno-rtti",
        }.isdisjoint(flags)
        assert "-O2" in flags
        assert ("-mavx2" in flags) == source.startswith("talus_avx2.dir")
    # The host's own install and archive get nothing of Talus's.
    run("cmake", "--install", "build", "--prefix", "installed", cwd=tmp_path)
    assert not (tmp_path / "installed").exists()
