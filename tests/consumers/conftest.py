"""Fixtures for tests that use Talus from outside its checkout.

Run them with `tools/with_ccache pytest tests/consumers`, so that they share one compilation.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def run():
    """Runs a command and returns its standard output, or fails the test with all its output."""

    def run(*command, cwd=None, env=None, **options):
        # A git hook's variables would aim every git command at the checkout.
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        done = subprocess.run(
            [str(word) for word in command],
            cwd=cwd,
            env=inherited | (env or {}),
            capture_output=True,
            text=True,
            timeout=1500,
            **options,
        )
        assert done.returncode == 0, f"{done.args}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    return run


@pytest.fixture(scope="session")
def repository(run, tmp_path_factory):
    """A new git repository whose branch `main` has the working tree as it is now.

    The checkout itself may be detached or shallow, or have files that are not committed.
    """
    folder = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Talus tests", "-c", "user.email=", "-C", folder]
    no_settings = {"GIT_CONFIG_GLOBAL": os.devnull}
    for step in (["init", "--initial-branch=main"], ["add", "--all"], ["commit", "-m", "Snapshot"]):
        run(*git, *step, env=no_settings)
    return folder


@pytest.fixture(scope="session")
def bazel_command(run):
    """The `talus` command as Bazel builds it, whose results every other build must give."""
    run("./bazelw", "build", "//cli:talus", cwd=ROOT)
    return (ROOT / "bazel-bin/cli/talus").resolve()


@pytest.fixture(scope="session")
def code_blocks():
    """Lists the fenced blocks of one language in a page of docs/."""

    def code_blocks(page, language):
        text = (ROOT / "docs" / page).read_text()
        return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)

    return code_blocks
