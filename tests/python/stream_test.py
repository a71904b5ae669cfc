import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
import talus
from numpy.testing import assert_array_equal
from talus import VoxelTerrain

SMALL = 200_000


def height_at(x, z):
    return (3 * x + 7 * z) % 23


def fill(corner):
    x, y, z = np.ix_(*(np.arange(32) + start for start in corner))
    return y < height_at(x, z)


def heights_seen(terrain, columns):
    above = np.insert(columns + 0.5, 1, 30, axis=1)
    return terrain.cast_rays(above, (0, -31, 0)).point[:, 1]


def test_queries_load_what_they_need_within_any_budget(rng):
    columns = rng.integers(-100_000, 100_000, (60, 2))
    terrain = VoxelTerrain.streamed(fill, memory_budget=SMALL)
    assert_array_equal(heights_seen(terrain, columns), height_at(*columns.T))
    cells = np.insert(columns, 1, 11, axis=1)
    assert_array_equal(terrain.material_at(cells), height_at(*columns.T) > 11)


def test_every_batch_answers_as_on_a_whole_world(rng):
    whole = VoxelTerrain.from_heights(height_at(*np.indices((64, 64))) + 32, origin=(0, -32, 0))
    at, motion = rng.uniform((9, 0, 9), (55, 30, 55), (5000, 3)), rng.uniform(-4, 4, (5000, 3))
    shape = talus.Capsule(0.3, 0.6)

    def stepped(terrain):
        bodies = talus.VoxelBodies(shape, at, motion)
        terrain.step(bodies, 0.5)
        return bodies.position

    for ask in [
        lambda terrain: terrain.cast_shapes(shape, at, motion).t,
        lambda terrain: terrain.move_shapes(shape, at, motion).position,
        lambda terrain: terrain.find_overlaps(shape, at),
        lambda terrain: terrain.find_contacts(shape, at).depth,
        lambda terrain: terrain.triangles_in((20, 0, 20), (24, 30, 24)).shape,
        stepped,
    ]:
        assert_array_equal(
            ask(VoxelTerrain.streamed(fill, bounds=whole.solid_bounds())), ask(whole)
        )


def test_the_endless_hills_reach_far():
    terrain = VoxelTerrain.endless()
    assert terrain.solid_count() == 0
    assert terrain.cast_rays((100_000, 130, -100_000), (0, -130, 0)).hit
    loaded = terrain.solid_count()
    terrain.preload((0, 0, 0), (64, 64, 64))
    assert terrain.solid_count() > loaded


def test_nothing_outside_the_bounds_is_filled():
    corners = []
    terrain = VoxelTerrain.streamed(
        lambda at: corners.append(at) or 2, bounds=((0, 0, 0), (32, 8, 32))
    )
    assert terrain.cast_rays((5, 9000, 5), (0, -18000, 0)).point.tolist() == [5, 8, 5]
    assert corners == [(0, 0, 0)]


def test_a_store_takes_evicted_edits_and_fill_gives_them_back():
    stored = {}
    terrain = VoxelTerrain.streamed(
        lambda corner: stored[corner] if corner in stored else fill(corner),
        store=stored.__setitem__,
        memory_budget=SMALL,
    )
    terrain[1, 30, 3] = 9
    for x in range(64, 3000, 32):
        terrain.preload((x, 0, 0), (x + 1, 1, 1))
    assert list(stored) == [(0, 0, 0)]
    assert stored[0, 0, 0][1, 30, 3] == 9
    assert terrain[1, 30, 3] == 9
    terrain[33, 30, 3] = 7
    terrain.flush()
    assert stored[32, 0, 0][1, 30, 3] == 7
    assert not terrain.edited_chunks()
    with pytest.raises(TypeError, match="with a store cannot be copied"):
        copy.deepcopy(terrain)


@pytest.mark.parametrize("make", [VoxelTerrain.endless, lambda: VoxelTerrain.streamed(fill)])
def test_a_pickle_has_the_source_and_the_edits(make):
    terrain = make()
    terrain[-1, 30, 3] = 9
    assert list(terrain.edited_chunks()) == [(-32, 0, 0)]
    other = pickle.loads(pickle.dumps(terrain))
    assert_array_equal(other[-9:9, 0:40, 0:9], terrain[-9:9, 0:40, 0:9])


def test_a_file_has_the_edits_and_bounds_and_needs_the_fill_again(tmp_path):
    path = tmp_path / "streamed.talus"
    terrain = VoxelTerrain.streamed(fill, bounds=((-5, 0, 0), (5, 20, 5)), voxel_size=2)
    terrain[-1, 3, 3] = 9
    terrain.save(path)
    other = VoxelTerrain.load(path, fill=fill)
    assert_array_equal(other[-40:40, -9:40, 0:9], terrain[-40:40, -9:40, 0:9])
    assert other.voxel_size == 2
    with pytest.raises(talus.Error, match="needs its fill function"):
        talus.load(path)


def test_edited_chunks_can_be_restored():
    terrain, other = VoxelTerrain.endless(), VoxelTerrain.endless()
    terrain.fill_sphere((0, 20, 0), 9, 200)
    for corner, voxels in terrain.edited_chunks().items():
        other.restore_chunk(corner, voxels)
    assert_array_equal(other[-12:12, 0:40, -12:12], terrain[-12:12, 0:40, -12:12])


@pytest.mark.parametrize(
    ("broken", "error", "message"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: None, TypeError, "result of fill must be integers.*not NoneType"),
        (lambda _: np.ones(32, int), ValueError, r"fit shape \(32, 32, 32\), not \(32,\)"),
    ],
)
def test_a_failed_fill_reaches_the_caller_and_can_be_tried_again(rng, broken, error, message):
    function = broken
    terrain = VoxelTerrain.streamed(lambda corner: function(corner))
    columns = rng.integers(-999, 999, (20, 2))
    with pytest.raises(error, match=message):
        heights_seen(terrain, columns)
    function = fill
    assert_array_equal(heights_seen(terrain, columns), height_at(*columns.T))


def test_a_fill_may_query_other_terrain(rng):
    source = VoxelTerrain.streamed(fill)
    mirror = VoxelTerrain.streamed(lambda at: source[tuple(slice(each, each + 32) for each in at)])
    columns = rng.integers(-999, 999, (12, 2))
    assert_array_equal(heights_seen(mirror, columns), height_at(*columns.T))


def test_terrain_is_freed_although_its_fill_refers_to_it():
    class World:
        def __init__(self):
            self.terrain = VoxelTerrain.streamed(self.fill)

        def fill(self, corner):
            return 1

    terrain = weakref.ref(World().terrain)
    gc.collect()
    assert terrain() is None
