"""The package as it is shipped and documented."""

import ast
import re
import runpy
from pathlib import Path

import numpy as np
import talus
from nanobind.stubgen import StubGen

ROOT = Path(__file__).resolve().parents[2]


def declarations(stub):
    """A stub's syntax, without its imports or layout."""
    statements = ast.parse(stub).body
    return [
        ast.unparse(each)
        for each in statements
        if not isinstance(each, ast.Import | ast.ImportFrom)
    ]


def test_the_stub_is_that_of_the_module():
    """docs/development.md says how to renew it."""
    generator = StubGen(talus._native, include_docstrings=False)
    generator.put(talus._native)
    shipped = Path(talus.__file__).with_name("_native.pyi").read_text()
    assert declarations(shipped) == declarations(generator.get())
    assert Path(talus.__file__).with_name("py.typed").exists()


def test_the_example_leaves_nobody_in_solid(script):
    assert script((ROOT / "examples/python/crowd.py").read_text()).endswith(" 0 in solid")


def test_each_digger_is_paid_for_the_ore_gone_from_its_own_world():
    example = runpy.run_path(ROOT / "examples/python/digging.py")
    envs = example["DiggingEnv"](8)
    envs.action_space.seed(1)

    def ore_left():
        voxels = [world.snapshot()[-32:32, -24:8, -32:32] for world in envs.worlds]
        return np.sum(np.equal(voxels, example["ORE"]), axis=(1, 2, 3))

    observations, _ = envs.reset(seed=1)
    assert observations in envs.observation_space
    at_first = ore_left()
    steps = [envs.step(envs.action_space.sample()) for _ in range(200)]
    paid = sum(step[1] for step in steps)
    assert paid.min() > 0 and np.array_equal(paid, at_first - ore_left())
    assert steps[-1][3].all() and not steps[-2][3].any()
    envs.step(envs.action_space.sample())
    assert np.array_equal(ore_left(), at_first)


def test_the_robot_drives_around_a_room_without_touching_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    solid = np.ones((120, 60, 26), bool)
    solid[1:-1, 1:-1, 1:-1] = False
    solid[40:80, 20:40] = True
    np.savetxt("room.xyz", np.argwhere(solid) / 10)
    runpy.run_path(ROOT / "examples/python/robot.py")["main"]("room.xyz", voxel_size=0.101)
    metres, nearest = map(float, re.findall(r"([\d.]+) m", capsys.readouterr().out))
    assert metres > 30 and nearest > 0.1
    assert Path("robot.png").stat().st_size > 10_000


def test_only_the_gym_module_needs_gymnasium(script):
    assert script("print('gymnasium' in sys.modules)") == "False"
