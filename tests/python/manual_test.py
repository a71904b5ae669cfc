"""Runs the Python code of each page of the manual."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = [page for page in sorted(DOCS.glob("*.md")) if "```python" in page.read_text()]


def write_office(path):
    """A rough floor, with a wall across it that leaves a gap at one side."""
    x, y = (axis.ravel() for axis in np.mgrid[-2:10:0.04, -3:3:0.04])
    floor = np.column_stack([x, y, np.random.default_rng(1).normal(0, 0.015, x.size)])
    y, z = (axis.ravel() for axis in np.mgrid[-3:1.5:0.04, 0:2:0.04])
    np.savetxt(path, np.vstack([floor, np.column_stack([np.full(y.size, 4), y, z])]), "%.3f")


def write_hall(path):
    """A room of 10 by 10 m in a yard, with a door of 1.2 m in the wall at x = 10."""
    quads = [[(-5, 0, -5), (-5, 0, 15), (15, 0, 15), (15, 0, -5)]]
    corners = [(10, 5.6), (10, 10), (0, 10), (0, 0), (10, 0), (10, 4.4)]
    for (x, z), (next_x, next_z) in itertools.pairwise(corners):
        quads.append([(x, 0, z), (next_x, 0, next_z), (next_x, 3, next_z), (x, 3, z)])
    vertices = ["".join(f"v {x} {y} {z}\n" for x, y, z in quad) for quad in quads]
    path.write_text("".join(f"{lines}f -4 -3 -2 -1\n" for lines in vertices))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_code_of_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_office(tmp_path / "office.xyz")
    write_hall(tmp_path / "hall.obj")
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    assert blocks
    exec("".join(blocks), {})
