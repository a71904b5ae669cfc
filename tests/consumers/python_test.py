"""Installs the package from a git URL. tools/python installs a wheel, for tests/python."""

import json
import sys

import pytest

# Answers the command's queries, in its words.
ANSWER = """
import json, sys
import talus

terrain = talus.VoxelTerrain.building()
queries = [json.loads(line) for line in sys.stdin]
moves = terrain.move_shapes(
    talus.Capsule(0.3, 0.6),
    [query["from"] for query in queries],
    [query["motion"] for query in queries],
    step_height=1.1,
)
print(json.dumps([moves.position.tolist(), moves.grounded.tolist()]))
"""


@pytest.fixture(scope="module")
def python(run, repository, code_blocks, tmp_path_factory):
    """The interpreter of a new environment, after the install in docs/python.md."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
    script = f"source {folder}/bin/activate\n{code_blocks('python.md', 'sh')[0]}"
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_CACHE_DIR": "1", "PIP_REQUIRE_VIRTUALENV": "1"}
    offline["PIP_NO_BUILD_ISOLATION"] = "0"  # To pip, 0 means to use the installed build tools.
    run("bash", "-ec", script, cwd=folder, env=offline | {"TALUS_URL": repository.as_uri()})
    assert list(folder.glob("lib/*/site-packages/talus/py.typed"))
    return folder / "bin/python"


def test_the_example_runs(run, python, repository, tmp_path):
    assert "0 in solid" in run(python, repository / "examples/python/crowd.py", cwd=tmp_path)


def test_moves_have_the_bits_of_bazels_build(run, python, bazel_command, tmp_path):
    move = {"op": "move", "shape": {"capsule": [0.3, 0.6]}, "step_height": 1.1}
    lines = "\n".join(
        json.dumps(move | {"from": [x * 1.37, 40, z * 1.13], "motion": [z / 4, -45, x / 8]})
        for x in range(-20, 20)
        for z in range(-20, 20)
    )
    answers = [*map(json.loads, run(bazel_command, "query", "building", input=lines).splitlines())]
    positions, grounded = json.loads(run(python, "-c", ANSWER, input=lines, cwd=tmp_path))
    assert positions == [answer["position"] for answer in answers]
    assert grounded == [answer["grounded"] for answer in answers]
    assert any(grounded)
