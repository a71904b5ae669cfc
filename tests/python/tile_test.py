import dataclasses

import numpy as np
import pytest
import talus
from numpy.testing import assert_array_equal
from talus import (
    Buttons,
    Direction,
    HitStatus,
    Sees,
    SensorStatus,
    Solidity,
    Stance,
    Tile,
    TileBodies,
    TileEvents,
    TileMap,
)

RAMP = Tile.from_heights(range(1, 17))


def test_a_ramp_has_its_pixels_and_angle():
    assert_array_equal(RAMP.pixels, np.tri(16, dtype=bool)[:, ::-1])
    assert RAMP.angle == 32
    assert Tile(RAMP.pixels) == RAMP
    assert RAMP.flipped(horizontal=True) == Tile.from_heights(range(16, 0, -1))
    assert_array_equal(RAMP.flipped(vertical=True).pixels, RAMP.pixels[::-1])
    ledge = Tile.from_heights([4] * 16)
    assert_array_equal(ledge.flipped(diagonal=True).pixels, ledge.pixels.T)


def test_a_mask_reads_back_as_it_was_given(rng):
    mask = rng.random((37, 70)) < 0.5
    level = TileMap.from_pixels(mask, origin=(-21, -5))
    assert_array_equal(level.pixels((-21, -5), (49, 32)), mask * int(Sees.FULL))
    assert level.solid_count() == mask.sum()
    assert level.solid_bounds() == ((-21, -5), (49, 32))


def test_heights_rise_from_the_origin(rng):
    heights = rng.integers(1, 90, 200)
    level = TileMap.from_heights(heights, origin=(-7, 100))
    above = np.stack([np.arange(200) - 6.5, np.zeros(200)], -1)
    assert_array_equal(level.cast_rays(above, (0, 200)).distance, 100 - heights)


def test_a_grid_is_indexed_by_row_then_column():
    level = TileMap.from_grid([[0, 0, 2], [1, 1, 1]], [None, Tile.full(), RAMP], origin=(10, -1))
    assert [level.tile_at((x, -1)) for x in (10, 11, 12)] == [None, None, RAMP]
    assert level.tile_at((10, 0)) == Tile.full()


def test_edits_keep_to_their_layer(flat):
    flat.set_cells([(1, 10), (2, 10)], None, layer=1)
    flat.fill_box((2, 10), (4, 11), RAMP, layer=0)
    block = Tile.full(material=3)
    assert [flat.tile_at((x, 10)) for x in (1, 2, 3)] == [block, RAMP, RAMP]
    assert [flat.tile_at((x, 10), layer=1) for x in (1, 2, 3)] == [None, None, block]
    assert flat.cast_rays((24, 0), (0, 300), layer=[0, 1]).distance.tolist() == [160, 176]
    flat.fill_box((-(10**9), -(10**9)), (10**9, 10**9), None)
    assert flat.solid_bounds() is None


def test_an_edit_that_leaves_the_world_changes_nothing():
    level = TileMap()
    with pytest.raises(talus.Error, match="outside the world"):
        level.set_cells([(0, 0), (5000, 0)], Tile.full())
    for origin in [(65_500, 0), (2**31 - 1, 0), (0, -(2**31))]:
        with pytest.raises(talus.Error, match="within 4096"):
            level.add_pixels(np.ones((4, 100), bool), origin)
    assert level.solid_count() == 0


def test_rays_report_each_column(flat):
    flat.set_cells((2, 9), Tile.full(angle=7, material=4))
    hits = flat.cast_rays([(40, 100), (40, 0), (5, 170), (np.nan, 0)], (0, 50))
    assert hits.status.tolist() == [
        HitStatus.HIT,
        HitStatus.MISS,
        HitStatus.INSIDE,
        HitStatus.INVALID,
    ]
    assert hits.distance.tolist() == [44, 50, 0, 0]
    assert (hits.cell[0].tolist(), hits.tile_angle[0], hits.material[0]) == ([2, 9], 7, 4)


@pytest.mark.parametrize("solidity", Solidity)
def test_queries_stop_only_at_what_they_see(solidity):
    level = TileMap()
    level.add_pixels(np.ones((16, 16), bool), solidity=solidity)
    seen = Sees[solidity.name]
    assert level.pixels((0, 0), (1, 1)) == seen
    for sees, found in [(seen, True), (~seen, False)]:
        assert level.cast_rays((8, -4), (0, 9), sees=sees).hit == found
        assert level.cast_sensors((8, -4), sees=sees).found == found


def test_sensors_point_each_way(flat):
    level = TileMap.from_grid([[0]], [Tile.full(angle=9)])
    directions = [Direction.DOWN, Direction.RIGHT, Direction.UP, Direction.LEFT]
    results = level.cast_sensors([(8, -1), (-2, 8), (8, 19), (20, 8)], directions)
    assert results.distance.tolist() == [1, 2, 3, 4]
    assert_array_equal(results.tile_angle, 9)
    status = flat.cast_sensors([(8, 0), (8, 150), (8, 190), (np.nan, 0)]).status
    assert status.tolist() == list(SensorStatus)


def test_bodies_land_and_obey_their_buttons(flat):
    bodies = TileBodies([(800, 139)] * 4, velocity=(0, 2))
    flat.step(bodies)
    assert_array_equal(bodies.events, TileEvents.LANDED)
    assert_array_equal(bodies.ground_material, 3)
    bodies.ground_speed[2] = 3
    bodies.buttons = [Buttons.LEFT, Buttons.RIGHT, Buttons.DOWN, Buttons.NONE]
    bodies.buttons[3:] |= Buttons.JUMP
    flat.step(bodies)
    assert np.sign(bodies.velocity[:, 0]).tolist() == [-1, 1, 1, 0]
    assert bodies.grounded.tolist() == [True, True, True, False]
    assert Stance(bodies.stance[2]) == Stance.ON_GROUND | Stance.ROLLING
    assert Stance(bodies.stance[3]) == Stance.ROLLING | Stance.JUMPING | Stance.JUMP_HELD
    assert bodies.events[3] == TileEvents.LEFT_GROUND


def test_resolving_reports_each_event(flat):
    flat.fill_box((20, -10), (40, 5), Tile.full())
    places = [(315, 0), (400, 95), (480, -40), (0, 900), (np.nan, 0)]
    bodies = TileBodies(places, velocity=[(1, 0), (0, -1), (0, 0), (0, 0), (0, 0)])
    flat.resolve_collisions(bodies)
    names = [TileEvents(each).name for each in bodies.events]
    assert names == ["WALL", "CEILING", "STUCK", "LEFT_MAP", "INVALID"]
    assert bodies.position[1].tolist() == [400, 100]


def test_a_switch_line_changes_the_layer(flat):
    flat.add_switch_line((100, 0), (100, 160))
    assert flat.switch_lines == (talus.SwitchLine((100, 0), (100, 160), before=0, after=1),)
    bodies = TileBodies((98, 100), velocity=(4, 0))
    flat.step(bodies)
    assert bodies.layer == 1
    flat.clear_switch_lines()
    assert flat.switch_lines == ()


def test_respawning_clears_all_state(flat):
    bodies = TileBodies([(100, 140)] * 2, velocity=(3, 1))
    flat.step(bodies)
    bodies.respawn(np.array([False, True]), (7, 8))
    assert bodies.position[1].tolist() == [7, 8]
    assert bodies.grounded.tolist() == [True, False]
    assert bodies.ground_speed.tolist() == [3, 0]


def test_physics_changes_the_motion(flat):
    bodies = TileBodies((100, 0))
    flat.step(bodies, talus.PhysicsOptions(air_gravity=1))
    assert bodies.velocity.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "field", [field.name for field in dataclasses.fields(talus.PhysicsOptions)]
)
def test_each_field_of_physics_is_the_option_of_that_name(field):
    group, name = field.split("_", 1)
    with pytest.raises(ValueError, match=rf"{group}[._](radii\.)?{name} must be from"):
        talus.PhysicsOptions(**{field: -1})


def test_a_picture_shows_the_bodies(flat):
    picture = flat.render(max_width=400)
    assert picture.shape[1] <= 400
    assert (flat.render(TileBodies((800, 170)), max_width=400) != picture).any()


def test_an_edit_returns_a_box_around_the_cells_that_it_changed():
    level = TileMap()
    assert level.fill_box((0, 0), (3, 2), Tile.full()) == ((0, 0), (3, 2))
    assert level.set_cells([(1, 1), (5, 1), (4, 0)], Tile.full()) == ((4, 0), (6, 2))
    assert level.fill_box((9, 9), (12, 12), None) is None


def test_line_of_sight_is_clear_where_a_ray_misses(flat):
    sight = flat.line_of_sight((40, 100), [(0, 100), (0, 10), (np.nan, 0)])
    assert sight.tolist() == [False, True, False]
