import pickle

import numpy as np
import pytest
import talus


@pytest.fixture
def tower():
    terrain = talus.VoxelTerrain(voxel_size=0.5)
    terrain[-20:20, -1, -20:20] = 1
    terrain[0:2, 0:40, 0:2] = 2
    return terrain


def test_a_cut_tower_is_lifted_weighed_and_stamped_back(tower):
    assert tower.find_pieces((-9, 0, -9), (9, 60, 9)) == []
    assert tower.find_pieces_around(None) == []
    cut = tower.fill_box((0, 9, 0), (2, 10, 2), talus.AIR)
    (piece,) = tower.find_pieces_around(cut)
    assert (piece.voxels, piece.centre) == (120, (0.5, 12.5, 0.5))
    assert tower.find_pieces_around(cut, anchors=2) == []

    before = tower[-9:9, -9:50, -9:9]
    top, position = tower.lift(piece)
    top = pickle.loads(pickle.dumps(top))
    assert (top.solid_count(), top.voxel_size, position.tolist()) == (120, 0.5, [0, 5, 0])
    weighed = top.measure_mass(densities={2: 8})
    assert weighed.mass == 120
    assert np.allclose(weighed.inertia, np.diag([2260, 20, 2260]))
    with pytest.raises(talus.Error, match="find it again"):
        tower.lift(piece)
    assert tower.stamp(top, position) == piece.bounds
    assert np.array_equal(tower[-9:9, -9:50, -9:9], before)


def test_merged_boxes_rebuild_the_world():
    house = talus.VoxelTerrain.building()
    boxes = house.merge_boxes(*house.solid_bounds(), by_material=True)
    copy = talus.VoxelTerrain()
    copy.fill_box(boxes.low, boxes.high, boxes.material)
    assert np.array_equal(copy[-40:40, -9:40, -40:40], house[-40:40, -9:40, -40:40])
    assert len(house.merge_boxes(*house.solid_bounds()).low) < house.solid_count() / 20


def test_a_snapshot_keeps_its_pieces(tower):
    (whole,) = tower.find_pieces((-99, -9, -99), (99, 99, 99))
    with pytest.raises(talus.Error):
        tower.snapshot().lift(whole)
    with pytest.raises(TypeError, match="piece must be"):
        tower.stamp(whole, (0, 0, 0))
