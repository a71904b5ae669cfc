import math

import numpy as np
import pytest
import talus
from numpy.testing import assert_allclose, assert_array_equal
from talus import MoveFlags, VoxelBodies, VoxelTerrain

PERSON = talus.Capsule(0.3, 0.6)


@pytest.fixture
def kerb():
    """Ground at 0, and from x = 2 at 1."""
    terrain = VoxelTerrain()
    terrain[-9:9, -1:0, -9:9] = 1
    terrain[2:9, 0:1, 0:9] = 2
    return terrain


def test_each_move_may_have_its_own_step_height(kerb):
    moves = kerb.move_shapes(PERSON, (0.5, 0.9, 2.5), (3, 0, 0), step_height=[0, 1, -1])
    assert_allclose(moves.position[:, 0], [1.7, 3.5, 0.5], atol=1e-5)
    assert moves.flags[2] == MoveFlags.INVALID
    assert moves.surfaces is None
    with pytest.raises(talus.Error, match="step_height"):
        kerb.move_shapes(PERSON, (0, 1, 0), (1, 0, 0), step_height=-1)


def test_surfaces_name_the_ground_and_the_wall(kerb):
    met = kerb.move_shapes(PERSON, [(0.5, 0.9, 2.5), (0, 5, 0)], (3, 0, 0), surfaces=True).surfaces
    assert_array_equal(met.ground_cell, [(1, -1, 2), (0, 0, 0)])
    assert_array_equal(met.ground_normal, [(0, 1, 0), (0, 0, 0)])
    assert_array_equal(met.wall_cell, [(2, 0, 2), (0, 0, 0)])
    assert_array_equal(met.wall_normal, [(-1, 0, 0), (0, 0, 0)])


def test_each_body_may_have_its_own_gravity_carry_and_snap(kerb):
    bodies = VoxelBodies(PERSON, [(0, 9, 0), (2.5, 1.9, 2.5), (2.5, 1.9, 2.5)])
    met = kerb.step(
        bodies,
        1,
        gravity=[(1, -2, 0), (0, -1, 0), (0, -1, 0)],
        carry=(-2, 0, 0),
        snap_distance=np.array([0, 0, 1]),
        surfaces=True,
    )
    assert_allclose(bodies.position, [(-1, 7, 0), (0.5, 1.9, 2.5), (0.5, 0.9, 2.5)], atol=1e-5)
    assert_array_equal(bodies.velocity, [(1, -2, 0), (0, 0, 0), (0, 0, 0)])
    assert_array_equal(met.ground_cell[2], (0, -1, 2))
    assert kerb.step(bodies, carry=np.zeros((3, 3))) is None
    with pytest.raises(ValueError, match="carry must fit"):
        kerb.step(bodies, carry=np.zeros((2, 3)))


def test_side_step_and_recovery_distance_reach_the_mover(kerb):
    assert kerb.move_shapes(PERSON, (0.5, 0.9, 0.2), (3, 0, 0), side_step=0.6).position[0] > 3
    buried = kerb.move_shapes(PERSON, (-3, 0.5, 0), (0, 0, 0), recovery_distance=0.1)
    assert buried.flags == MoveFlags.STUCK


def test_max_climb_stops_a_walker_on_a_cliff_of_fine_voxels():
    heights = 1 + np.clip(np.arange(-20, 20) * 3, 0, None)[:, None].repeat(20, axis=1)
    cliff = VoxelTerrain.from_heights(heights, origin=(-20, -1, -10), voxel_size=0.1)
    walk = (PERSON, (-1, 0.9, 0), (2.5, 0, 0))
    assert cliff.move_shapes(*walk, step_height=0.35).position[1] > 5
    assert cliff.move_shapes(*walk, step_height=0.35, max_climb=math.radians(50)).position[1] < 2.2
