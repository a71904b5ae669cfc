"""Snapshots, forks, sets of worlds, and edits in bulk."""

import copy
import gc
import pickle
import threading

import numpy as np
import pytest
import talus
from talus import EditStatus, HitStatus

BOX = np.s_[-40:40, -40:40, -40:40]
DOWN = (0, -20, 0)


def test_forks_edits_restores_and_drops_agree_with_arrays(rng):
    worlds = [(talus.VoxelTerrain(), np.zeros((80, 80, 80), np.uint8))]
    for _ in range(150):
        index, other = rng.integers(len(worlds), size=2)
        terrain, array = worlds[index]
        low = rng.integers(0, 70, 3)
        high = np.minimum(low + rng.integers(1, 50, 3), 80)
        part = tuple(map(slice, low, high))
        action = rng.integers(3) if terrain.is_snapshot else rng.integers(7)
        if action < 2:
            worlds.append((terrain.fork() if action else terrain.snapshot(), array.copy()))
        elif action == 2 and index:
            del worlds[index]
        elif action == 3:
            terrain.restore(worlds[other][0])
            array[...] = worlds[other][1]
        elif action == 4:
            array[part] = rng.integers(4, size=high - low)
            terrain[tuple(map(slice, low - 40, high - 40))] = array[part]
        elif action == 5:
            terrain.paste(worlds[other][0], cells=(low - 40, high - 40))
            array[part] = np.where(worlds[other][1][part], worlds[other][1][part], array[part])
        elif action == 6:
            report = talus.EditReport()
            terrain.fill_box(low - 40, high - 40, 3, only=[0, 1], report=report)
            assert report.removed() == report.removed(1) == np.sum(array[part] == 1)
            array[part][array[part] < 2] = 3
    assert len(worlds) > 5
    for terrain, array in worlds:
        assert np.array_equal(terrain[BOX], array)


def test_a_snapshot_outlives_its_terrain_steps_bodies_and_cannot_change():
    terrain = talus.VoxelTerrain.from_dense(np.ones((8, 1, 8), bool), (-4, -1, -4))
    snapshot = terrain.snapshot()
    terrain[-4:4, -1, -4:4] = 0
    del terrain
    bodies = talus.VoxelBodies(talus.Sphere(0.5), [(0, 1, 0)])
    for _ in range(60):
        snapshot.step(bodies)
    assert bodies.grounded.all()
    for each in snapshot, pickle.loads(pickle.dumps(snapshot)):
        with pytest.raises(talus.Error, match="snapshot cannot be changed"):
            each[0, 0, 0] = 1
        assert each.fork().set_cells((0, 0, 0), 1) == ((0, 0, 0), (1, 1, 1))


def test_a_snapshot_is_read_while_a_fill_function_holds_its_terrain():
    started, answered = threading.Event(), threading.Event()

    def fill(corner):
        if corner[0] >= 960:
            started.set()
            answered.wait(4)
        return corner[1] < 0

    terrain = talus.VoxelTerrain.streamed(fill)
    terrain.preload((-32, -32, -32), (32, 32, 32))
    snapshot = terrain.snapshot()
    loader = threading.Thread(target=terrain.cast_rays, args=((1000, 5, 0), DOWN))
    loader.start()
    started.wait()
    status = snapshot.cast_rays([(0, 5, 0), (1000, 5, 0)], DOWN).status
    assert loader.is_alive()
    answered.set()
    loader.join()
    assert status.tolist() == [HitStatus.HIT, HitStatus.NOT_LOADED]
    assert snapshot[0, -1, 0] == 1
    with pytest.raises(talus.Error, match="not loaded"):
        snapshot[1000, -1, 0]
    with pytest.raises(TypeError, match="fork"):
        copy.copy(snapshot)


def test_a_streamed_fork_loads_for_itself_once_its_parent_is_gone():
    terrain = talus.VoxelTerrain.streamed(lambda corner: corner[1] < 0)
    terrain[0, -1, 0] = 0
    fork = terrain.snapshot().fork()
    del terrain
    gc.collect()
    assert fork.cast_rays([(0.5, 5, 0.5), (900, 5, 0)], DOWN).point[:, 1].tolist() == [-1, 0]
    plain = talus.VoxelTerrain()
    plain.paste(fork, (-500, 0, 0), cells=((500, -2, 0), (503, 2, 1)))
    assert plain.solid_bounds() == ((0, -2, 0), (3, 0, 1))
    with pytest.raises(talus.Error, match="loaded"):
        plain.paste(fork)


def test_what_cannot_work_on_a_streamed_world_is_refused():
    with pytest.raises(talus.Error, match="store"):
        talus.VoxelTerrain.streamed(lambda _: 0, store=print).fork()
    with pytest.raises(talus.Error, match="streamed"):
        talus.VoxelWorlds(talus.VoxelTerrain.endless(), 2)
    fork = talus.VoxelTerrain.streamed(lambda _: fork[0, 0, 0]).fork()
    with pytest.raises(RuntimeError, match="own fill"):
        fork[0, 0, 0]


def test_each_item_is_answered_as_its_own_world_would(floor, rng):
    worlds = talus.VoxelWorlds(floor, 20)
    centres = rng.uniform(-2, 2, (20, 3))
    assert np.all(worlds.fill_sphere(centres, 3, talus.AIR) == EditStatus.CHANGED)
    starts = rng.uniform(-3, 3, (50, 3)) + np.array([0, 6, 0])
    shape = talus.Capsule(0.3, 0.4)
    rays = worlds[:, None].cast_rays(starts, DOWN)
    casts = worlds[:, None].cast_shapes(shape, starts, DOWN)
    moves = worlds[:, None].move_shapes(shape, starts, DOWN)
    owner = rng.integers(20, size=50)
    bodies = talus.VoxelBodies(shape, starts)
    worlds[owner].step(bodies, dt=1)
    for index, world in enumerate(worlds):
        alone = floor.fork()
        alone.fill_sphere(centres[index], 3, talus.AIR)
        assert np.array_equal(world.snapshot()[BOX], alone[BOX])
        assert np.array_equal(rays.t[index], alone.cast_rays(starts, DOWN).t)
        assert np.array_equal(casts.t[index], alone.cast_shapes(shape, starts, DOWN).t)
        assert np.array_equal(
            moves.position[index], alone.move_shapes(shape, starts, DOWN).position
        )
        own = talus.VoxelBodies(shape, starts)
        alone.step(own, dt=1)
        assert np.array_equal(bodies.position[owner == index], own.position[owner == index])


def test_a_world_out_of_range_marks_its_item_invalid(floor):
    worlds = talus.VoxelWorlds(floor, 3)
    chosen = worlds[[2, 3, -1, 2**32]]
    assert chosen.cast_rays((0, 5, 0), DOWN).status.tolist() == [1, 3, 3, 3]
    assert chosen.set_cells((0, 0, 0), 1).tolist() == [1, 2, 2, 2]
    assert chosen.reset().tolist() == [1, 2, 2, 2]
    with pytest.raises(IndexError):
        worlds[3].snapshot()


def test_resets_and_reports_name_their_worlds(floor):
    worlds = talus.VoxelWorlds(floor, 4)
    report = talus.EditReport()
    worlds[[3, 1]].fill_box((0, -2, 0), [(2, 5, 2), (3, 5, 3)], 0, report=report)
    assert report.removed(5).tolist() == [8, 18]
    assert report.chunk_world.tolist() == [1, 3]
    assert report.chunk_low.tolist() == [[0, -32, 0]] * 2
    worlds[0].reset(worlds[1].snapshot())
    worlds[np.array([False, True, False, False])].reset()
    lost = [floor.solid_count() - world.snapshot().solid_count() for world in worlds]
    assert lost == [18, 0, 0, 8]


def test_an_edit_past_the_memory_limit_changes_no_world(rng):
    terrain = talus.VoxelTerrain(memory_limit=1 << 20)
    fork = terrain.fork()
    with pytest.raises(talus.Error, match="limit"):
        fork[0:200, 0:200, 0:200] = rng.integers(3, size=(200, 200, 200))
    worlds = talus.VoxelWorlds(terrain, 2)
    status = worlds.fill_sphere((0, 0, 0), [2, 400], 1)
    assert status.tolist() == [EditStatus.CHANGED, EditStatus.REFUSED]
    assert terrain.solid_count() == fork.solid_count() == worlds[1].snapshot().solid_count() == 0


def test_a_thousand_cratered_forks_of_the_hills_are_small(rng):
    hills = talus.VoxelTerrain.hills()
    worlds = talus.VoxelWorlds(hills, 1000)
    ground = hills.cast_rays(
        rng.uniform((-250, 120, -250), (250, 120, 250), (1000, 3)), (0, -130, 0)
    )
    assert np.all(worlds.fill_sphere(ground.point, 4, 0) == EditStatus.CHANGED)
    assert worlds.nbytes - hills.nbytes < 100e6


def test_tile_maps_fork_and_roll_back(flat):
    whole = flat.solid_count()
    snapshot, fork = flat.snapshot(), flat.fork()
    flat.set_cells((0, 10), None)
    fork.set_cells([(1, 10), (2, 10)], None)
    assert [whole - each.solid_count() for each in (snapshot, flat, fork)] == [0, 256, 512]
    with pytest.raises(talus.Error, match="snapshot cannot be changed"):
        copy.copy(snapshot).set_cells((0, 10), None)
    flat.restore(snapshot)
    assert flat.solid_count() == whole
