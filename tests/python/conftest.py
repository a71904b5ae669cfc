"""Tests of the installed package. Run them with `tools/python -m pytest tests/python`."""

import subprocess
import sys
import textwrap

import numpy as np
import pytest
import talus


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def floor():
    """Material 5 below y = 0, for 64 voxels each way."""
    terrain = talus.VoxelTerrain()
    terrain[-64:64, -4:0, -64:64] = 5
    return terrain


@pytest.fixture
def flat():
    """Material 3 below y = 160 pixels, from x = 0 to 1,600."""
    level = talus.TileMap()
    level.fill_box((0, 10), (100, 12), talus.Tile.full(material=3))
    return level


@pytest.fixture
def script(tmp_path):
    """Runs code in an interpreter of its own, which must exit cleanly, and returns its output."""

    def script(code):
        imports = "import os, sys, threading, time\nimport numpy as np\nimport talus\n"
        command = [
            sys.executable,
            "-Wignore",
            "-Xfaulthandler",
            "-c",
            imports + textwrap.dedent(code),
        ]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return script
