"""A program written for release 0.1 still runs. tests/release has the same for C++."""

import copy
import dataclasses
import enum
import inspect
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import release_0_1
import talus
import talus.gym

DATA = Path(__file__).resolve().parents[1] / "io/data"
RELEASED = {
    name: value
    for name, value in vars(release_0_1).items()
    if name[0] != "_" and not inspect.ismodule(value)
}


def check_calls(old, new):
    """Each way to call `old` binds the same names in `new`, which has the same defaults."""
    before, after = inspect.signature(old).parameters, inspect.signature(new)
    named = {name: each for name, each in before.items() if each.kind != each.VAR_KEYWORD}
    by_place = [name for name, each in named.items() if each.kind != each.KEYWORD_ONLY]
    required = {name: name for name, each in named.items() if each.default is each.empty}

    bound = after.bind(*by_place, **{name: name for name in named if name not in by_place})
    assert bound.arguments == {name: name for name in named}, new
    bound = after.bind(**required)
    bound.apply_defaults()
    for name in named:
        assert bound.arguments[name] == required.get(name, named[name].default), (new, name)


@pytest.mark.parametrize("name", RELEASED)
def test_a_name_takes_the_same_arguments_and_has_the_same_values(name):
    module = talus.gym if name in ("ACTIONS", "RunnerEnv") else talus
    old, new = RELEASED[name], getattr(module, name)
    assert name in module.__all__
    if inspect.isfunction(old):
        check_calls(old, new)
    elif not inspect.isclass(old):
        assert new == old
    else:
        assert issubclass(new, getattr(talus, old.__base__.__name__, old.__base__))
        if issubclass(old, enum.Enum):
            assert {member: new[member] for member in old.__members__} == old.__members__
            return
        for method, value in vars(old).items():
            if callable(value):
                check_calls(getattr(old, method), getattr(new, method))


def check_arrays(owner, **expected):
    """Each attribute has one item. `expected` has its dtype, then its further axes."""
    for name, (dtype, *axes) in expected.items():
        array = getattr(owner, name)
        assert (array.dtype, array.shape) == (np.dtype(dtype), (1, *axes)), name


def test_voxel_answers(floor):
    ball, start, down = talus.Sphere(0.5), [(0.5, 2, 0.5)], (0, -4, 0)
    for hits in (floor.cast_rays(start, down), floor.cast_shapes(ball, start, down)):
        assert isinstance(hits, talus.Hits)
        check_arrays(hits, status=["u1"], hit=["?"], t=["f4"], point=["f8", 3])
        check_arrays(hits, normal=["f4", 3], cell=["i4", 3], material=["u1"])
    assert floor.line_of_sight(start, down).tolist() == [False]
    moves = floor.move_shapes(ball, start, down)
    check_arrays(moves, position=["f8", 3], flags=["u1"], ground_material=["u1"], grounded=["?"])
    assert floor.find_overlaps(ball, start).tolist() == [talus.OverlapStatus.CLEAR]
    contacts = floor.find_contacts(ball, start)
    check_arrays(contacts, status=["u1"], count=["u4"], filled=["?", 8], depth=["f4", 8])
    check_arrays(contacts, normal=["f4", 8, 3], point=["f8", 8, 3], cell=["i4", 8, 3])
    check_arrays(contacts, material=["u1", 8])

    low, high = (1, -1, 1), (2, 1, 2)
    assert floor.activate_around(low, high) is True
    assert floor.triangles_in(low, high).shape == (2, 3, 3)
    for parts in (floor.find_parts([low], high), floor.find_parts_on_rays(start, down)):
        check_arrays(parts, status=["u1"], count=["u4"], ids=["u8", 64], filled=["?", 64])
        assert floor.triangles_of(parts.ids[0, :1]).shape == (1, 3, 3)


def test_voxel_bodies(floor):
    bodies = talus.VoxelBodies(talus.Box((1, 1, 1)), [(0, 0, 0)])
    bodies.shape = talus.Capsule(0.25, 0.75)
    bodies.position, bodies.velocity = (0, 1.5, 0), (0, -60, 0)
    bodies.flags = bodies.ground_material = 0
    floor.step(bodies)
    check_arrays(bodies, position=["f8", 3], velocity=["f4", 3], flags=["u1"])
    check_arrays(bodies, ground_material=["u1"], grounded=["?"])
    assert bodies.flags & talus.MoveFlags.GROUNDED
    assert (bodies.shape.half_extents.tolist(), bodies.shape.radius) == ([0, 0.75, 0], 0.25)


def test_voxel_worlds(tmp_path):
    memory = talus.WorldOptions(memory_limit=1 << 24, cache_budget=1 << 20, memory_budget=1 << 20)
    options = talus.WorldOptions(voxel_size=0.5, depth=7, non_solid_materials=[9], **memory)
    kind = talus.VoxelTerrain
    kind(**options).save(tmp_path / "a.talus")
    for terrain in (
        kind.load(str(tmp_path / "a.talus"), **memory),
        kind.endless(**options),
        kind.streamed(lambda corner: 0, **options),
        kind.from_dense([[[1]]], **options),
        kind.from_heights([[1]], **options),
        kind.from_cells([(0, 0, 0)], **options),
    ):
        assert (terrain.voxel_size, terrain.depth) == (0.5, 7)
        terrain[0, 0, 0] = 9
        assert terrain[0, 0, 0] == 9 and terrain.line_of_sight((0.25, 0.25, 0.25), (0, 0, 0))

    terrain, box = kind(), ((1, 2, 3), (2, 3, 4))
    assert (terrain.voxel_size, terrain.depth, terrain.solid_bounds()) == (1, 18, None)
    assert terrain.set_cells(box[0], 1) == terrain.fill_box(*box, 2) == box
    assert terrain.fill_sphere((1.5, 2.5, 3.5), 0.5, 3) == terrain.solid_bounds() == box
    assert (terrain.solid_count(), terrain.exposed_area()) == (1, 6) and terrain.nbytes > 0
    terrain.palette[3] = 1, 2, 3
    assert terrain.render(width=4, height=2).shape == (2, 4, 3)
    for twin in (copy.copy(terrain), pickle.loads(pickle.dumps(terrain))):
        assert twin.material_at(box[0]) == 3 and twin.palette[3].tolist() == [1, 2, 3]


def test_streamed_worlds():
    stored = {}
    terrain = talus.VoxelTerrain.streamed(lambda corner: corner[0], store=stored.__setitem__)
    terrain[33, 2, 3] = 7
    assert terrain.edited_chunks()[32, 0, 0][1, 2, 2:4].tolist() == [32, 7]
    terrain.flush()
    assert stored[32, 0, 0][1, 2, 2:4].tolist() == [32, 7]


def test_tile_answers_and_bodies(flat):
    hits = flat.cast_rays([(8, 150)], (0, 20))
    check_arrays(hits, status=["u1"], hit=["?"], distance=["f4"], cell=["i4", 2])
    check_arrays(hits, tile_angle=["u1"], material=["u1"])
    assert flat.line_of_sight([(8, 150)], (0, 20)).tolist() == [False]
    sensors = flat.cast_sensors([(8, 150)])
    check_arrays(sensors, status=["u1"], found=["?"], distance=["f4"], tile_angle=["u1"])

    bodies = talus.TileBodies([(0, 0)])
    for name in (
        "angle",
        "stance",
        "layer",
        "control_lock",
        "buttons",
        "events",
        "ground_material",
    ):
        setattr(bodies, name, 0)
        check_arrays(bodies, **{name: ["u1"]})
    bodies.position, bodies.velocity, bodies.ground_speed = (80, 140), (0, 1), 0
    bodies.buttons |= talus.Buttons.RIGHT
    flat.step(bodies, dataclasses.replace(talus.PhysicsOptions(), air_gravity=1))
    check_arrays(
        bodies, position=["f4", 2], velocity=["f4", 2], ground_speed=["f4"], grounded=["?"]
    )
    assert bodies.grounded.all()
    for name, each in inspect.signature(release_0_1.PhysicsOptions).parameters.items():
        assert getattr(talus.PhysicsOptions(), name) == each.default


def test_tile_maps():
    level, tile = talus.TileMap(), talus.Tile.from_heights([1] + [0] * 15, angle=9, material=3)
    assert (tile.rows[15], tile.angle, tile.solidity, tile.material) == (1, 9, 2, 3)
    assert tile.pixels[15, 0] and tile in {tile.flipped()}
    assert level.set_cells((1, 2), tile) == ((1, 2), (2, 3)) and level.tile_at((1, 2)) == tile
    assert level.solid_bounds() == ((16, 47), (17, 48)) and level.solid_count() == 1
    assert level.pixels((16, 47), (18, 48)).tolist() == [[talus.Sees.FULL, 0]]
    assert level.nbytes > 0 and level.render().shape[2] == 3
    level.add_switch_line((0, 0), (0, 9))
    [line] = pickle.loads(pickle.dumps(level)).switch_lines
    assert (line.start, line.end, line.before, line.after) == ((0, 0), (0, 9), 0, 1)
    assert line == talus.SwitchLine((0, 0), (0, 9)) and not line.grounded_only
    assert level.fill_box((1, 2), (2, 3), None) == ((1, 2), (2, 3))


def test_the_environment(flat):
    envs = gymnasium.make_vec("talus.gym:talus/Runner-v0", 1, level=flat, max_episode_steps=1)
    assert envs.reset(seed=1, options={"reset_mask": np.array([True])})[0].shape == (1, 23)
    *_, terminated, truncated, info = envs.step([2])
    assert truncated and not terminated and not info["is_success"]
    assert (envs.level, envs.physics, envs.max_episode_steps) == (flat, talus.PhysicsOptions(), 1)
    assert envs.bodies.position[0, 0] < envs.goal_x == 1520 and list(envs.start) == [80, 139]
    assert envs.single_action_space.n == 8 and envs.metadata["render_modes"] == ["rgb_array"]


def test_the_version_and_the_threads():
    assert tuple(map(int, talus.__version__.split(".")[:2])) >= (0, 1)
    assert talus.get_threads() >= 1 and isinstance(talus.instruction_set(), str)


def test_version_one_files_open_whole():
    pond = talus.load(DATA / "v1-voxels.talus")
    assert (pond.voxel_size, pond[2047, 2047, -2048]) == (0.25, 200)
    assert pond.palette[9].tolist() == [10, 20, 250]
    assert len(talus.load(DATA / "v1-tiles.talus").switch_lines) == 2

    # From `streamed(lambda _: 3, bounds=((-32, 0, 0), (64, 32, 32)), voxel_size=0.5)`, edited.
    slab = talus.VoxelTerrain.load(DATA / "v1-python-streamed.talus", fill=lambda _: 3)
    assert slab[40, 5, 6:8].tolist() == [9, 3] and list(slab.edited_chunks()) == [(32, 0, 0)]
    assert (slab[-32, 0, 0], slab[-33, 0, 0], slab[63, 31, 31], slab[64, 31, 31]) == (3, 0, 3, 0)
    assert slab.voxel_size == 0.5
