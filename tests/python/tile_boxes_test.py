import pickle

import numpy as np
import pytest
import talus
from numpy.testing import assert_array_equal
from talus import Buttons, MoveFlags, OverlapStatus, Sees, Solidity, TileBodies, TileMap


@pytest.fixture
def level():
    """Ground at y = 32, and in one cell a kerb with a one-way shelf over it."""
    level = TileMap()
    level.fill_box((-10, 2), (10, 3), talus.Tile.full())
    level.add_pixels(np.ones((5, 16), bool), (64, 27), material=6)
    level.add_pixels(np.ones((2, 16), bool), (64, 16), solidity=Solidity.TOP_ONLY, material=7)
    return level


def test_a_cell_keeps_each_solidity_and_material_through_a_pickle(level):
    for each in (level, pickle.loads(pickle.dumps(level))):
        assert [tile.material for tile in each.tiles_at((4, 1))] == [6, 7]
        assert each.pixels((64, 16), (65, 32))[[0, 5, 15], 0].tolist() == [
            Sees.TOP_ONLY,
            0,
            Sees.FULL,
        ]


def test_boxes_move_each_with_its_own_size(level):
    moves = level.move_boxes(
        [(4, 2), (6, 8), (0, 1)], [(40, 30), (70, -9), (0, 0)], [(30, 0), (0, 99), (1, 1)]
    )
    assert_array_equal(moves.position, [(60, 30), (70, 8), (0, 0)])
    assert_array_equal(moves.wall_material, [6, 0, 0])
    assert_array_equal(moves.ground_material, [1, 7, 0])
    assert moves.flags[2] == MoveFlags.INVALID
    assert level.move_boxes((4, 2), (40, 30), (30, 0), step_height=5).position.tolist() == [70, 25]
    assert_array_equal(
        level.move_boxes((6, 8), (70, 8), (0, 99), drop=[False, True]).position[:, 1], [8, 19]
    )
    with pytest.raises(talus.Error, match="step_height"):
        level.move_boxes((4, 2), (0, 0), (0, 0), step_height=-1)


def test_casts_and_rays_have_normals_and_boxes_overlap(level):
    hits = level.cast_boxes((4, 2), (40, 30), [(40, 0), (0, -9)])
    assert_array_equal(hits.t, [0.5, 1])
    assert_array_equal(hits.normal, [(-1, 0), (0, 0)])
    assert_array_equal(hits.pixel[0], (64, 28))
    assert_array_equal(level.cast_rays((0, 0), (3, 40)).normal, (0, -1))
    assert level.overlap_boxes((4, 2), (70, 16)) == OverlapStatus.CLEAR
    assert level.overlap_boxes((4, 2), (70, 16), sees=Sees.TOP_ONLY) == OverlapStatus.OVERLAPPING


def test_platforms_carry_bodies_and_boxes(level):
    bodies, box, lifts = TileBodies([(0, -20), (-99, 12)]), (0, -4), np.array([(500.0, 0), (0, 2)])
    for frame in range(31):
        moved = lifts + np.multiply((0.1, -1), frame > 0)
        platforms = talus.TilePlatforms((16, 2), lifts, moved, one_way=[False, True])
        level.step(bodies, platforms=pickle.loads(pickle.dumps(platforms)))
        moves = level.move_boxes((4, 4), box, (0, 1), platforms=platforms)
        lifts, box = moved, moves.position
    assert_array_equal(bodies.position, [(3, -50), (-99, 12)])
    assert_array_equal(bodies.platform, [1, talus.NO_PLATFORM])
    assert (box.tolist(), moves.platform) == ([3, -34], 1)
    with pytest.raises(talus.Error, match="platform 1"):
        talus.TilePlatforms([(1, 1), (1, np.nan)], (0, 0))


def test_a_launch_ends_a_jump(level):
    bodies = TileBodies([(0, 12), (-50, 12)])
    level.step(bodies)
    bodies.buttons = Buttons.JUMP
    level.step(bodies)
    bodies.buttons = Buttons.NONE
    bodies.launch([True, False], (0, -10))
    before = bodies.position[:, 1].copy()
    level.step(bodies)
    assert_array_equal(bodies.position[:, 1] - before, [-10, -4])
    assert_array_equal(bodies.stance, [0, talus.Stance.ROLLING | talus.Stance.JUMPING])


def test_an_empty_map_warns(tmp_path):
    path = tmp_path / "bare.tmx"
    path.write_text(
        "<map orientation='orthogonal' tilewidth='8' tileheight='8'><objectgroup name='a'/></map>"
    )
    with pytest.warns(talus.MapWarning, match="Its layers are 'a'"):
        assert TileMap.load(path).solid_count() == 0
