"""Worlds with Z up and a far origin."""

import pickle

import numpy as np
import pytest
import talus

ORIGIN = (476_800, 4_206_250, 90)


def site():
    terrain = talus.VoxelTerrain(voxel_size=0.1, up="z", world_origin=ORIGIN)
    terrain[-50:50, -50:50, -1] = 2
    return terrain


def test_a_capsule_lands_upright_under_the_default_gravity():
    terrain = site()
    bodies = talus.VoxelBodies(talus.Capsule(0.3, 0.6), [np.add(ORIGIN, (1, 2, 2))])
    for _ in range(60):
        terrain.step(bodies)
    np.testing.assert_allclose(bodies.position[0] - ORIGIN, (1, 2, 0.9), atol=1e-5)
    assert bodies.flags[0] & talus.MoveFlags.GROUNDED


def test_the_frame_is_saved_and_pickled(tmp_path):
    site().save(tmp_path / "site.talus")
    for terrain in talus.load(tmp_path / "site.talus"), pickle.loads(pickle.dumps(site())):
        assert (terrain.up, tuple(terrain.world_origin)) == ("z", ORIGIN)
    with pytest.raises(TypeError, match="its own up"):
        talus.VoxelTerrain.load(tmp_path / "site.talus", up="y")


@pytest.mark.parametrize(
    "options", [{"up": "x"}, {"world_origin": (1e10, 0, 0)}, {"world_origin": [ORIGIN] * 2}]
)
def test_an_impossible_frame_is_refused(options):
    with pytest.raises(ValueError, match=r"(up|origin) must be"):
        talus.VoxelTerrain(**options)
