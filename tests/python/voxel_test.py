import dataclasses

import numpy as np
import pytest
import talus
from numpy.testing import assert_allclose, assert_array_equal
from talus import HitStatus, ListStatus, MoveFlags, OverlapStatus, VoxelBodies, VoxelTerrain


def test_a_dense_array_reads_back_as_it_was_given(rng):
    voxels = rng.integers(0, 4, (9, 40, 7))
    terrain = VoxelTerrain.from_dense(voxels, origin=(-3, 5, 100))
    assert_array_equal(terrain[-3:6, 5:45, 100:107], voxels)
    assert terrain[-1, 6, 103] == voxels[2, 1, 3]
    assert_array_equal(terrain[-3:6, 7, 100:107], voxels[:, 2])
    assert terrain.solid_count() == np.count_nonzero(voxels)
    assert terrain.solid_bounds() == ((-3, 5, 100), (6, 45, 107))


def test_heights_are_indexed_by_x_then_z(rng):
    heights = rng.integers(1, 20, (5, 8))
    terrain = VoxelTerrain.from_heights(heights, origin=(10, -2, 0), material=9, voxel_size=0.5)
    x, z = np.indices(heights.shape)
    hits = terrain.cast_rays(np.stack([x + 10.5, 0 * x + 30, z + 0.5], -1) / 2, (0, -20, 0))
    assert_array_equal(hits.point[..., 1], (heights - 2) / 2)
    assert_array_equal(hits.material, 9)


def test_of_two_materials_for_a_cell_the_later_wins():
    cells, materials = [(1, 2, 3), (-4, 5, 6), (1, 2, 3)], [7, 8, 9]
    edited = VoxelTerrain()
    assert edited.set_cells(cells, materials) == ((-4, 2, 3), (2, 6, 7))
    for terrain in (edited, VoxelTerrain.from_cells(cells, materials)):
        assert terrain.material_at([*cells, (0, 0, 0)]).tolist() == [9, 8, 9, 0]


def test_slices_assign_as_they_do_on_an_array(rng):
    terrain, model = VoxelTerrain(), np.zeros((20, 20, 20), np.uint8)
    for _ in range(100):
        ends = np.sort(rng.integers(0, 20, (3, 2)))
        key = tuple(slice(low, high) if rng.random() < 0.8 else low for low, high in ends)
        shape = model[key].shape[rng.integers(4) :]
        terrain[key] = model[key] = rng.integers(0, 3, shape)
    assert_array_equal(terrain[0:20, 0:20, 0:20], model)
    assert terrain.solid_count() == np.count_nonzero(model)


def test_spheres_fill_in_order():
    terrain = VoxelTerrain()
    terrain.fill_sphere((0, 0, 0), [6, 3], [2, talus.AIR])
    distance = np.linalg.norm(np.indices((16, 16, 16)) - 7.5, axis=0)
    assert_array_equal(terrain[-8:8, -8:8, -8:8], 2 * ((distance > 3) & (distance <= 6)))
    assert terrain.fill_sphere((50, 0, 0), 3, talus.AIR) is None


def test_a_refused_edit_changes_nothing(floor):
    with pytest.raises(talus.Error):
        floor.fill_sphere([(0, 0, 0), (np.nan, 0, 0)], 3, talus.AIR)
    assert floor.solid_count() == 128 * 4 * 128


def test_options_reach_the_world():
    terrain = VoxelTerrain(depth=4, non_solid_materials=iter([2]))
    terrain[-99:99, 0, -99:99] = 1
    terrain[0, 1, 0] = 2
    assert (terrain.depth, terrain.solid_count(), terrain.exposed_area()) == (4, 256, 576)
    assert terrain.cast_rays((0.5, 5, 0.5), (0, -9, 0)).material == 1
    with pytest.raises(talus.Error, match="limit"):
        VoxelTerrain(memory_limit=1 << 20).fill_sphere((0, 0, 0), 500, 1)


def test_rays_report_each_column(floor):
    hits = floor.cast_rays(
        [(1.5, 2, -2.5), (0, 9, 0), (0.5, -1.5, 0.5), (np.nan, 0, 0)], (0, -8, 0)
    )
    assert hits.status.tolist() == [
        HitStatus.HIT,
        HitStatus.MISS,
        HitStatus.INSIDE,
        HitStatus.INVALID,
    ]
    assert hits.hit.tolist() == [True, False, True, False]
    assert hits.t.tolist() == [0.25, 1, 0, 1]
    assert hits.point[0].tolist() == [1.5, 0, -2.5]
    assert hits.normal[0].tolist() == [0, 1, 0]
    assert hits.cell[0].tolist() == [1, -1, -3]
    assert hits.material.tolist() == [5, 0, 5, 0]
    sight = floor.line_of_sight([(0, 2, 0), (0, 9, 0), (np.nan, 0, 0)], (0, -8, 0))
    assert sight.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("shape", "reach"),
    [
        (talus.Box((1, 2, 1)), 2),
        (talus.Sphere(0.5), 0.5),
        (talus.Capsule(radius=0.5, half_height=1), 1.5),
        (talus.Sphere([1, 2, 3]), [1, 2, 3]),
        (talus.Capsule(0.5, [1, 2, 3]), [1.5, 2.5, 3.5]),
        (talus.Shape([(1, 1, 1), (0, 0, 0), (0, 2, 0)], [0, 2, 1]), [1, 2, 3]),
    ],
    ids=repr,
)
def test_shapes_stop_on_the_floor(floor, shape, reach):
    start = np.tile((0, 8, 0), (3, 1))
    assert_allclose(8 - 10 * floor.cast_shapes(shape, start, (0, -10, 0)).t, reach, atol=1e-3)
    moves = floor.move_shapes(shape, start, (4, -10, 0))
    assert_allclose(moves.position[:, 1], reach, atol=1e-3)
    assert_allclose(moves.position[:, 0], 4, atol=1e-3)
    assert moves.grounded.all()
    assert_array_equal(moves.ground_material, 5)
    bodies = VoxelBodies(shape, start, velocity=(0, -600, 0))
    floor.step(bodies)
    assert_allclose(bodies.position[:, 1], reach, atol=1e-3)


def test_moves_report_each_flag(floor):
    floor[4:8, 0:9, -8:8] = floor[-8:0, 4:6, -8:8] = 1
    origin = [(2, 2, 0), (-4, 2, 0), (0, -2, 30), (np.inf, 0, 0)]
    motion = [(3, 0, 0), (0, 3, 0), (0, 0, 0), (0, 0, 0)]
    moves = floor.move_shapes(talus.Sphere(0.5), origin, motion, recovery_voxels=1)
    assert moves.flags.tolist() == [
        MoveFlags.WALL,
        MoveFlags.CEILING,
        MoveFlags.STUCK,
        MoveFlags.INVALID,
    ]


def test_moves_climb_and_descend_only_when_asked(floor):
    floor[2:9, 0, -8:8] = 1
    box = talus.Box((0.5, 0.5, 0.5))
    assert floor.move_shapes(box, (1, 0.5, 0), (1, 0, 0)).position[1] == 0.5
    assert floor.move_shapes(box, (1, 0.5, 0), (1, 0, 0), step_height=1.1).position[1] == 1.5
    assert floor.move_shapes(box, (2, 1.5, 0), (-1, 0, 0)).position[1] == 1.5
    assert floor.move_shapes(box, (2, 1.5, 0), (-1, 0, 0), snap_distance=1.1).position[1] == 0.5


def test_a_step_takes_its_time_and_gravity(floor):
    bodies = VoxelBodies(talus.Sphere(1), (0, 50, 0))
    floor.step(bodies, 0.5, gravity=(4, 0, -8))
    assert bodies.velocity.tolist() == [[2, 0, -4]]
    assert bodies.position.tolist() == [[1, 50, -2]]


def test_overlaps_and_contacts_agree(floor):
    box, at = talus.Box((1, 1, 1)), [(0, 0.75, 0), (0, 1.25, 0), (np.nan, 0, 0)]
    statuses = [OverlapStatus.OVERLAPPING, OverlapStatus.CLEAR, OverlapStatus.INVALID]
    assert floor.find_overlaps(box, at).tolist() == statuses
    contacts = floor.find_contacts(box, at)
    assert contacts.count.tolist() == [4, 0, 0]
    assert contacts.status.tolist() == [
        ListStatus.COMPLETE,
        ListStatus.COMPLETE,
        ListStatus.INVALID,
    ]
    corners = [[x, 0, z] for x in (-1, 1) for z in (-1, 1)]
    assert sorted(contacts.point[contacts.filled].tolist()) == corners
    assert_array_equal(contacts.normal[0, :4], [(0, 1, 0)] * 4)
    assert_array_equal(contacts.material[0], [5] * 4 + [0] * 4)
    near = floor.find_contacts(box, at[:2], margin=0.5, capacity=2)
    assert near.depth.tolist() == [[0.25, 0.25], [-0.25, -0.25]]
    assert_array_equal(near.status, ListStatus.FULL)


def test_parts_are_the_active_triangles():
    terrain = VoxelTerrain.from_cells([(0, 0, 0)])
    low, high = (-1, -1, -1), (2, 2, 2)
    assert terrain.find_parts(low, high).count == 0
    terrain.activate_around(low, high)
    parts = terrain.find_parts(low, high)
    triangles = terrain.triangles_of(parts.ids[parts.filled])
    assert triangles.shape == (12, 3, 3)
    assert sorted(triangles.tolist()) == sorted(terrain.triangles_in(low, high).tolist())
    crossed = terrain.find_parts_on_rays((0.5, 3, 0.5), (0, -2.5, 0))
    assert crossed.count == 2
    assert_array_equal(terrain.triangles_of(crossed.ids[:2])[..., 1], 1)
    assert np.isnan(terrain.triangles_of(np.array([0, 2**64 - 1, 12345], np.uint64))).all()


def test_large_batches_equal_small_ones_on_any_thread_count(rng):
    terrain = VoxelTerrain.building()
    count = 10_001
    origin, motion = rng.uniform(-20, 20, (count, 3)), rng.uniform(-9, 9, (count, 3))
    radius = rng.uniform(0.1, 1, count)
    terrain.activate_around((-40, -40, -40), (40, 40, 40))

    def answers(part):
        shape, at, by = talus.Sphere(radius[part]), origin[part], motion[part]
        results = [
            terrain.cast_rays(at, by),
            terrain.cast_shapes(shape, at, by),
            terrain.move_shapes(shape, at, by),
            terrain.find_contacts(shape, at, capacity=3),
            terrain.find_parts(at, at + 2, capacity=5),
            terrain.find_parts_on_rays(at, by, capacity=2),
        ]
        return [column for result in results for column in dataclasses.astuple(result)]

    whole = answers(slice(None))
    assert whole[-1].any()
    try:
        talus.set_threads(1)
        assert talus.get_threads() == 1
        pieces = [answers(slice(first, first + 1000)) for first in range(0, count, 1000)]
    finally:
        talus.set_threads(None)
    for column, parts in zip(whole, zip(*pieces, strict=True), strict=True):
        assert_array_equal(column, np.concatenate(parts))


def test_a_picture_shows_the_palette_and_the_bodies():
    terrain = VoxelTerrain.from_dense(np.ones((8, 1, 8), bool))
    terrain.palette[1] = (255, 0, 0)
    size = {"width": 64, "height": 48, "samples": 1}
    picture = terrain.render(**size)
    assert (picture.shape, picture.dtype) == ((48, 64, 3), np.uint8)
    red, green, _ = picture[24, 32].tolist()
    assert red > 2 * green
    assert (terrain.render(VoxelBodies(talus.Sphere(1), (4, 2, 4)), **size) != picture).any()
