"""Meshes, points and elevation, from arrays and from files."""

import pickle
import warnings

import numpy as np
import pytest
import talus

CORNERS = np.array([(x, y, z) for x in (1, 3) for y in (0, 1) for z in (2, 6)], np.float32)
QUADS = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
TRIANGLES = np.concatenate([QUADS[:, :3], QUADS[:, [0, 2, 3]]])


def test_a_mesh_gives_its_surface_or_its_inside_and_carves():
    solid = talus.TriangleMesh(CORNERS, TRIANGLES, solid=True)
    terrain = talus.VoxelTerrain.from_geometry(solid, voxel_size=0.25)
    assert (terrain.solid_count(), terrain.solid_bounds()) == (512, ((4, 0, 8), (12, 4, 24)))
    assert terrain.voxelize(talus.TriangleMesh(CORNERS, TRIANGLES, 0)) == block_cells(0)
    assert terrain.solid_bounds() == block_cells(1)

    painted = talus.TriangleMesh(CORNERS, TRIANGLES, np.arange(12) % 6 + 1)
    terrain = talus.VoxelTerrain.from_geometry(painted)
    assert terrain.voxel_size == 4 / 512
    assert terrain.cast_rays((2, 5, 4), (0, -9, 0)).material == 4


def block_cells(inset):
    return (4 + inset, inset, 8 + inset), (12 - inset, 4 - inset, 24 - inset)


def test_points_far_away_keep_their_coordinates():
    points = np.add([(0.01, 0.01, 0.01), (1.01, 2.01, 3.01)], (476_800, 4_206_250, 0))
    terrain = talus.VoxelTerrain.from_geometry(
        talus.PointCloud(points, [3, 4]), voxel_size=0.05, up="z"
    )
    hits = terrain.cast_rays(np.add(points, (0, 0, 9)), (0, 0, -20))
    np.testing.assert_allclose(hits.point[:, 2], (0.05, 3.05))
    assert hits.material.tolist() == [3, 4]


def test_elevation_has_negative_heights_and_no_data():
    heights = np.ma.masked_equal([[-3.2, 7.9, 5], [np.nan, -9999, 1.1]], 5)
    field = talus.HeightField(heights, (2, -2), (100, 200), no_data=-9999)
    terrain = talus.VoxelTerrain.from_geometry(field, up="z")
    starts = [[(101 + 2 * x, 199 - 2 * y, 50) for y in range(3)] for x in range(2)]
    hits = terrain.cast_rays(starts, (0, 0, -100))
    assert (hits.status == talus.HitStatus.HIT).tolist() == [
        [True, True, False],
        [False, False, True],
    ]
    assert hits.point[..., 2].tolist() == [[-4, 8, 0], [0, 0, 2]]


def test_whole_heights_rise_along_the_up_axis():
    terrain = talus.VoxelTerrain.from_heights([[1, 0, 4]], (5, 6, 7), up="z")
    assert (terrain.solid_count(), terrain.solid_bounds()) == (5, ((5, 6, 7), (6, 9, 11)))


def test_bad_geometry_is_refused():
    with pytest.raises(talus.Error, match="not closed"):
        talus.VoxelTerrain.from_geometry(talus.TriangleMesh(CORNERS, TRIANGLES[1:], solid=True))
    with pytest.raises(talus.Error, match="would fit"):
        talus.VoxelTerrain.from_geometry(talus.PointCloud(CORNERS), voxel_size=1e-5)
    with pytest.raises(ValueError, match="material must fit"):
        talus.PointCloud(CORNERS, [1, 2])
    with pytest.raises(TypeError, match="TriangleMesh"):
        talus.VoxelTerrain().voxelize(CORNERS)


@pytest.mark.parametrize(
    "make",
    [
        lambda far: talus.VoxelTerrain.from_dense(np.ones((2, 2, 2), bool), (0, far, 0)),
        lambda far: talus.VoxelTerrain.from_heights([[1, 2]], (0, far, 0)),
        lambda far: talus.VoxelTerrain.from_cells([(0, far + 1, 0)]),
    ],
)
def test_constructors_warn_of_voxels_outside_the_world(make):
    with pytest.warns(talus.MapWarning, match="world_origin"):
        make(131_071)
    with warnings.catch_warnings(action="error"):
        make(131_070)


def test_files_load_with_their_options_names_and_warnings(tmp_path):
    path = tmp_path / "block.obj"
    lines = [f"v {x} {y} {z}" for x, y, z in CORNERS] + ["usemtl brick"]
    path.write_text("\n".join(lines + ["f " + " ".join(map(str, quad + 1)) for quad in QUADS]))
    terrain = talus.VoxelTerrain.load(path, voxel_size=0.25, solid=True, up="z")
    copy = pickle.loads(pickle.dumps(terrain))
    assert (copy.solid_count(), copy.up, copy.material_names) == (512, "z", ("", "brick"))
    assert talus.load(path).up == "y"
    with pytest.warns(talus.MapWarning, match="empty"):
        talus.VoxelTerrain.load(path, voxel_size=50, solid=True)
    with pytest.raises(talus.Error, match=r"block\.obj: only a raster"):
        talus.VoxelTerrain.load(path, height_scale=2)
