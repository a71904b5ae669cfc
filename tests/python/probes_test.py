"""Scans, distances, turned shapes, materials, and the choice of columns."""

import math
import pickle
import tracemalloc

import numpy as np
import pytest
import talus
from talus import HitStatus, OverlapStatus, ScanPattern

QUARTER_ABOUT_Y = (0, math.sqrt(0.5), 0, math.sqrt(0.5))
WATER = 7


@pytest.fixture
def yard():
    """A floor at y = 0, a wall from x = 10, and water to y = 1 where x is below -10."""
    terrain = talus.VoxelTerrain(non_solid_materials=[WATER])
    terrain[-64:64, -4:0, -64:64] = 5
    terrain[10:12, 0:40, -64:64] = 2
    terrain[-64:-10, 0:1, -64:64] = WATER
    return terrain


def test_a_beam_is_its_ray(rng):
    terrain = talus.VoxelTerrain.building()
    directions = np.vstack([np.eye(3), -np.eye(3)]).reshape(2, 3, 3)
    places = rng.uniform((-30, 2, -30), (30, 20, 30), (50, 3))
    scans = terrain.scan(
        ScanPattern(directions * 3, 64), places, columns=["status", "point", "cell"]
    )
    rays = terrain.cast_rays(places[:, None, None], directions * 64)
    assert np.array_equal(scans.range, np.where(rays.hit, rays.t * 64, np.inf))
    assert np.array_equal(scans.point, rays.point) and np.array_equal(scans.cell, rays.cell)
    assert np.array_equal(scans.status, rays.status) and scans.normal is None


def test_patterns_look_along_x_until_they_are_turned(yard):
    camera = pickle.loads(pickle.dumps(ScanPattern.camera(16, 8, range=30, field_of_view=0.5)))
    depths = yard.scan(camera, (0, 9, 0), [(0, 0, 0, 1), QUARTER_ABOUT_Y, (0, 0, 0, 3)]).range
    assert depths.shape == (3, 8, 16)
    assert (
        np.allclose(depths[0], 10) and np.isinf(depths[1, :4]).all() and np.isnan(depths[2]).all()
    )
    lidar = ScanPattern.lidar(columns=4, elevations=[0, -math.pi / 6])
    assert np.allclose(yard.scan(lidar, (0, 2, 0)).range, [[np.inf, np.inf, 10, np.inf], [4] * 4])
    assert np.allclose(yard.scan(ScanPattern.grid(3, 2), (0, 2, 0)).range, np.full((3, 2), 2))


def test_scans_see_their_own_worlds_and_streamed_ones(yard):
    worlds = talus.VoxelWorlds(yard, 2)
    worlds[1].fill_box((-1, -2, -1), (1, 0, 1), 0)
    down = ScanPattern((0, -1, 0), 128)
    assert np.array_equal(worlds[[0, 1, 2]].scan(down, (0, 2, 0)).range, [2, 4, np.nan], True)
    with pytest.raises(TypeError, match="snapshot"):
        worlds.cast_shapes(talus.Sphere(1), (0, 5, 0), (0, 1, 0), rotation=QUARTER_ABOUT_Y)
    lidar = ScanPattern.lidar(16, 128, range=60)
    streamed = talus.VoxelTerrain.endless().scan(lidar, (0, 75, 0)).range
    assert np.isfinite(streamed).any()
    assert np.array_equal(streamed, talus.VoxelTerrain.hills().scan(lidar, (0, 75, 0)).range)


def test_ranges_take_only_their_own_memory(yard):
    lidar, places = ScanPattern.lidar(), np.full((40, 3), 3.0)
    tracemalloc.start()
    scans = yard.scan(lidar, places)
    assert tracemalloc.get_traced_memory()[1] < 1.05 * scans.range.nbytes
    tracemalloc.reset_peak()
    assert yard.scan(lidar, places + 1, out=scans).range is scans.range
    assert tracemalloc.get_traced_memory()[1] < 1.05 * scans.range.nbytes
    tracemalloc.stop()
    assert scans.range[0, 31, 512] == pytest.approx(6, rel=1e-3)


def test_answers_go_to_the_arrays_given(yard):
    starts = [(0, 2, 0), (0, 4, 0)]
    points = np.zeros((2, 3))
    hits = yard.cast_rays(starts, (0, -8, 0), out={"point": points}, columns="t")
    assert hits.t.tolist() == [0.25, 0.5] and hits.cell is None and hits.point is points
    yard.cast_rays(starts, (20, 0, 0), out=hits)
    assert points.tolist() == [[10, 2, 0], [10, 4, 0]]
    for error, options in [
        (ValueError, {"columns": ["range"]}),
        (ValueError, {"out": {"t": np.zeros(3, np.float32)}}),
        (ValueError, {"out": {"t": np.broadcast_to(np.float32(0), 2)}}),
        (TypeError, {"out": {"t": np.zeros(2)}}),
        (TypeError, {"out": points}),
    ]:
        with pytest.raises(error):
            yard.cast_rays(starts, (0, -8, 0), **options)


def test_the_nearest_surface_is_signed(yard):
    found = yard.find_nearest([(8, 9, 0), (0, -1, 0), (0, 30, 0), (np.nan, 0, 0)], 5)
    assert found.status.tolist() == [1, HitStatus.INSIDE, HitStatus.MISS, HitStatus.INVALID]
    assert found.distance[:3].tolist() == [2, -1, 5]
    assert found.normal[:2].tolist() == [[-1, 0, 0], [0, 1, 0]] and found.material[0] == 2


def test_boxes_and_hulls_turn(yard):
    half = np.array([3, 0.5, 0.5])
    hull = talus.Hull([half * (np.multiply(corner, 2) - 1) for corner in np.ndindex(2, 2, 2)])
    turns = [(0, 0, 0, 1), QUARTER_ABOUT_Y, (0, 0, 0, 0)]
    for shape in talus.Box(half), pickle.loads(pickle.dumps(hull)):
        assert yard.find_overlaps(shape, (8, 2, 0), rotation=turns).tolist() == [1, 0, 2]
        hits = yard.cast_shapes(shape, (0, 2, 0), (10, 0, 0), rotation=turns[:2])
        assert np.allclose(hits.t, [0.7, 0.95])
        contacts = yard.find_contacts(shape, (0, 0.4, 0), rotation=QUARTER_ABOUT_Y)
        assert contacts.count == 4 and np.allclose(contacts.depth[:4], 0.1)
    with pytest.raises(talus.Error):
        talus.Hull([])


def test_materials_choose_what_is_met(yard):
    assert yard.cast_rays((-20, 4, 0), (0, -8, 0), materials=WATER).t == 0.375
    assert yard.line_of_sight((0, 4, 0), (20, 0, 0), materials=[5])
    ball = talus.Sphere(0.5)
    assert yard.find_overlaps(ball, (-20, 1, 0), materials=WATER) == OverlapStatus.OVERLAPPING
    found = yard.find_materials(ball, [(-20, 0.5, 0), (0, 9, 0)])
    assert np.argwhere(found.touched).tolist() == [[0, 5], [0, WATER]]


def test_a_robot_stops_at_its_first_part_that_overlaps(yard):
    rigid = talus.Robot([(0, 0, 0), (2, 0, 0)], 0.5)
    assert yard.find_robot_overlaps(rigid, [(0, 1, 0), (8, 1, 0), (8, 0, 0)]).part.tolist() == [
        -1,
        1,
        0,
    ]
    arm = talus.Robot((1, 0, 0), 0.2, half_axis=(1, 0, 0), link=[0, 1])
    turns = [[(0, 0, 0, 1)] * 2, [(0, 0, 0, 1), QUARTER_ABOUT_Y]]
    assert yard.find_robot_overlaps(arm, [(7, 1, 0), (9, 1, 0)], turns).part.tolist() == [1, -1]
    with pytest.raises(talus.Error, match="link"):
        yard.find_robot_overlaps(arm, [(7, 1, 0)])
