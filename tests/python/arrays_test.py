"""Any layout of an array gives the same answer, and a wrong one says what was expected."""

import dataclasses
import gc

import numpy as np
import pytest
import talus
from numpy.testing import assert_array_equal
from talus import Sphere, Tile, TileBodies, TileMap, VoxelBodies, VoxelTerrain


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def packed(array):
    """A field of a record, at an odd address."""
    records = np.zeros(len(array), [("tag", "u1"), ("value", array.dtype, array.shape[1])])
    records["value"] = array
    return records["value"]


WRITABLE_LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": lambda array: array.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "reversed": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
}
LAYOUTS = WRITABLE_LAYOUTS | {
    "read-only": read_only,
    "packed": packed,
    "big-endian": lambda array: array.astype(">f8"),
    "float32": lambda array: array.astype(np.float32),
    "float16": lambda array: array.astype(np.float16),
    "int": lambda array: array.astype(np.int16),
    "list": lambda array: array.tolist(),
    "memoryview": memoryview,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("make", "width", "reach"), [(VoxelTerrain.building, 3, 30), (TileMap.loops, 2, 900)]
)
def test_rays_of_any_layout_give_the_same_hits(rng, layout, make, width, reach):
    origin, motion = rng.integers(-reach, reach, (2, 9001, width)).astype(float)
    terrain = make()
    expected = terrain.cast_rays(np.asfortranarray(origin), np.asfortranarray(motion, np.float32))
    assert 0 < expected.hit.sum() < 9001
    hits = terrain.cast_rays(layout(origin), layout(motion))
    np.testing.assert_equal(dataclasses.asdict(hits), dataclasses.asdict(expected))


def test_arguments_broadcast(floor):
    heights = np.arange(1, 5)[:, None, None] * [0, 1, 0]
    hits = floor.cast_rays(heights, [(0, -8, 0), (0, -16, 0)])
    assert_array_equal(hits.t, np.arange(1, 5)[:, None] / [8, 16])
    assert hits.point.shape == (4, 2, 3)
    assert floor.find_contacts(Sphere(9), heights, capacity=5).normal.shape == (4, 1, 5, 3)
    assert floor.cast_rays((0, 1, 0), (0, -2, 0)).point.shape == (3,)


@pytest.mark.parametrize("nothing", [[], np.empty((0, 3)), np.empty((2, 0, 3), int)], ids=repr)
def test_an_empty_batch_has_empty_answers(floor, nothing):
    assert floor.cast_rays(nothing, (0, 1, 0)).t.size == 0
    assert floor.move_shapes(Sphere(1), nothing, nothing).position.size == 0
    assert floor.find_contacts(Sphere(1), nothing).filled.size == 0
    assert floor.fill_sphere(nothing, 1, 1) is None
    floor.step(VoxelBodies(Sphere(1), []))
    TileMap().step(TileBodies([]))


def test_an_answer_can_be_the_next_question(floor):
    moves = floor.move_shapes(Sphere(1), [(0, 3, 0)], (1, 0, 0))
    assert floor.move_shapes(Sphere(1), moves.position, moves.position).position.tolist() == [
        [2, 6, 0]
    ]
    assert moves.position.tolist() == [[1, 3, 0]]


def test_an_answers_memory_is_reused_only_once_no_view_is_left(floor):
    def cast(height):
        return floor.cast_rays(np.tile((0.0, height, 0), (50_003, 1)), (0, -8, 0)).t

    view = cast(2)[::2]
    address = view.ctypes.data
    assert_array_equal(cast(4), 0.5)
    assert_array_equal(view, 0.25)
    del view
    assert address in [each.ctypes.data for each in [cast(1), cast(1), cast(1)]]


def test_a_view_is_the_state_and_outlives_its_owner(floor):
    bodies = VoxelBodies(Sphere(1), np.tile((0, 9, 0), (100_000, 1)))
    height = bodies.position[:, 1]
    bodies.velocity += (0, -2, 0)
    floor.step(bodies, 1, gravity=(0, 0, 0))
    del bodies
    gc.collect()
    assert_array_equal(height, 7)


def test_reshaping_a_view_leaves_the_crowd_alone(floor):
    bodies = VoxelBodies(Sphere(1), [(0, 1, 0)] * 4)
    bodies.flags.flags.writeable = False
    with pytest.raises(ValueError, match="own its data"):
        bodies.flags.resize(1, refcheck=False)
    floor.step(bodies)
    assert bodies.grounded.all()


@pytest.mark.parametrize("layout", WRITABLE_LAYOUTS.values(), ids=WRITABLE_LAYOUTS)
def test_a_step_changes_the_users_own_arrays(rng, layout):
    for terrain, width, dtype, make in [
        (VoxelTerrain.building(), 3, np.float64, lambda *a, **k: VoxelBodies(Sphere(0.4), *a, **k)),
        (TileMap.loops(), 2, np.float32, TileBodies),
    ]:
        position = layout(rng.uniform(0, 20 ** (4 - width), (9001, width)).astype(dtype))
        velocity = layout(rng.uniform(-9, 9, (9001, width)).astype(np.float32))
        copied, shared = make(position, velocity), make(position, velocity, copy=False)
        terrain.step(copied)
        assert (position != copied.position).any()
        terrain.step(shared)
        assert_array_equal(position, copied.position)
        assert_array_equal(velocity, copied.velocity)


ROWS = np.zeros((4, 3))
PAIRS = np.zeros((4, 2), np.float32)
AIR = VoxelTerrain()
MISTAKES = {
    TypeError: [
        (lambda: AIR.cast_rays("up", ROWS), r"start must be real numbers.*\(\.\.\., 3\), not str"),
        (lambda: AIR.cast_rays(ROWS, None), "motion must be real numbers.*not NoneType"),
        (lambda: AIR.cast_rays(ROWS + 1j, ROWS), "real numbers.*not complex128"),
        (lambda: AIR.cast_shapes(0.5, ROWS, ROWS), "shape must be a talus.Shape, not float"),
        (lambda: AIR.set_cells(ROWS, 1), "cells must be integers.*not float64"),
        (lambda: AIR.step(TileBodies(PAIRS)), "must be a talus.VoxelBodies, not TileBodies"),
        (
            lambda: AIR.move_shapes(Sphere(1), ROWS, ROWS, step_height="1"),
            "step_height must be real",
        ),
        (lambda: list(AIR), r"indexed \[x, y, z\]"),
        (lambda: AIR[0.5, 0, 0], "x must be an integer, not float"),
        (lambda: VoxelTerrain(size=3), "'size'; a world takes voxel_size"),
        (lambda: VoxelTerrain.from_heights(ROWS), "heights must be integers"),
        (
            lambda: TileBodies(PAIRS.astype(float), copy=False),
            "writable float32 array.*not float64",
        ),
        (lambda: TileMap().set_cells((0, 0), 1), "tile must be a talus.Tile, not int"),
        (lambda: TileMap().cast_rays(PAIRS, PAIRS, sees=talus.Solidity.FULL), "Sees.FULL"),
        (lambda: Tile.full(solidity=talus.Sees.TOP_ONLY), "must be a talus.Solidity, not Sees"),
    ],
    ValueError: [
        (lambda: AIR.cast_rays(ROWS.T, ROWS), r"\(\.\.\., 3\), not shape \(3, 4\)"),
        (lambda: AIR.cast_rays(ROWS, ROWS[:3]), r"start has \(4,\), motion has \(3,\)"),
        (lambda: AIR.cast_rays([(0, 0, 0), (0, 0)], ROWS), "not a ragged sequence"),
        (lambda: AIR.set_cells((0, 0, 0), 256), "from 0 to 255, not 256"),
        (lambda: AIR.set_cells((2**31, 0, 0), 1), "to 2147483647, not 2147483648"),
        (lambda: AIR.find_contacts(Sphere(1), ROWS, capacity=0), "capacity must be from 1"),
        (lambda: AIR.step(VoxelBodies(Sphere(1), ROWS), np.nan), "dt"),
        (lambda: Sphere(-1), "radius must be finite and not negative"),
        (lambda: VoxelBodies(Sphere([1, 2]), ROWS), r"radius must fit shape \(4,\)"),
        (lambda: VoxelBodies(Sphere(1), ROWS, ROWS[:2]), r"velocity must fit shape \(4, 3\)"),
        (lambda: VoxelTerrain(voxel_size=0), "voxel_size must be from"),
        (lambda: VoxelTerrain.from_dense([[1]]), r"indexed \[x, y, z\], not shape \(1, 1\)"),
        (lambda: TileBodies(read_only(PAIRS), copy=False), "read-only"),
        (lambda: TileBodies(PAIRS, PAIRS[::-1], copy=False), "must not share memory"),
        (lambda: TileMap().cast_rays(ROWS, ROWS), r"\(\.\.\., 2\), not shape \(4, 3\)"),
        (lambda: TileMap.from_grid([[1]], [None]), "from 0 to 0, not 1"),
        (lambda: Tile.from_heights([17] * 16), "from 0 to 16, not 17"),
        (lambda: Tile.from_heights([1] * 8), r"shape \(16,\), not \(8,\)"),
    ],
    IndexError: [
        (lambda: AIR[:, 0, 0], "must have a start and a stop"),
    ],
}


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [(error, *mistake) for error, mistakes in MISTAKES.items() for mistake in mistakes],
)
def test_a_mistake_says_what_was_expected(error, call, message):
    with pytest.raises(error, match=message):
        call()
