import copy
import json
import pickle
import struct

import numpy as np
import pytest
import talus
from numpy.testing import assert_array_equal
from talus import TileMap, VoxelTerrain


def chunk(kind, content, children=b""):
    return kind + struct.pack("<ii", len(content), len(children)) + content + children


def test_a_vox_file_gives_voxels_and_colours(tmp_path):
    model = chunk(b"SIZE", struct.pack("<3i", 2, 2, 2))
    model += chunk(b"XYZI", struct.pack("<i8B", 2, 0, 0, 0, 7, 0, 0, 1, 7))
    model += chunk(b"RGBA", bytes([10, 20, 30, 255]) * 256)
    path = tmp_path / "Tower é.VOX"
    path.write_bytes(b"VOX " + struct.pack("<i", 150) + chunk(b"MAIN", b"", model))
    terrain = talus.load(path)
    low, high = terrain.solid_bounds()
    assert np.subtract(high, low).tolist() == [1, 2, 1]
    assert terrain.material_at(low) == 7
    assert terrain.palette[7].tolist() == [10, 20, 30]
    assert VoxelTerrain.load(str(path), non_solid_materials=[7]).solid_count() == 0


def test_a_tiled_map_gives_the_layers_asked_for(tmp_path):
    size = {"width": 2, "height": 1, "tilewidth": 16, "tileheight": 16}
    layers = [
        {"type": "tilelayer", "name": name, "width": 2, "height": 1, "data": data}
        for name, data in {"left": [1, 0], "right": [0, 1]}.items()
    ]
    tileset = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tilecount": 1, "columns": 1}
    path = tmp_path / "level.tmj"
    path.write_text(
        json.dumps(size | {"orientation": "orthogonal", "layers": layers, "tilesets": [tileset]})
    )
    assert talus.load(path).solid_bounds() == ((0, 0), (32, 16))
    assert TileMap.load(path, layers="right").solid_bounds() == ((16, 0), (32, 16))


def test_a_written_png_loads_as_a_mask(rng, tmp_path):
    light = rng.random((20, 50)) < 0.5
    talus.write_png(tmp_path / "mask.png", light[..., None] * [255, 255, 255])
    assert_array_equal(talus.load(tmp_path / "mask.png").pixels((0, 0), (50, 20)) == 0, light)


def through_a_file(terrain, folder):
    terrain.save(folder / "saved.talus")
    return talus.load(folder / "saved.talus")


COPIES = {
    "file": through_a_file,
    "pickle": lambda terrain, _: pickle.loads(pickle.dumps(terrain)),
    "oldest pickle": lambda terrain, _: pickle.loads(pickle.dumps(terrain, 0)),
    "copy": lambda terrain, _: copy.copy(terrain),
    "deepcopy": lambda terrain, _: copy.deepcopy(terrain),
}


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_of_voxels_is_whole_and_apart(rng, duplicate, tmp_path):
    voxels = rng.integers(0, 4, (9, 9, 9))
    terrain = VoxelTerrain.from_dense(voxels, voxel_size=0.25, depth=7, non_solid_materials=[2])
    terrain.palette[3] = (1, 2, 3)
    other = duplicate(terrain, tmp_path)
    terrain[0:9, 0:9, 0:9] = 0
    assert_array_equal(other[0:9, 0:9, 0:9], voxels)
    assert (other.voxel_size, other.depth, other.palette[3].tolist()) == (0.25, 7, [1, 2, 3])
    assert other.solid_count() == np.count_nonzero(voxels % 2)


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_of_tiles_is_whole_and_apart(duplicate, tmp_path):
    level = TileMap.loops()
    other = duplicate(level, tmp_path)
    assert other.switch_lines == level.switch_lines != ()
    assert_array_equal(other.render(), level.render())
    level.fill_box((0, 0), (999, 999), None)
    assert other.solid_count() > level.solid_count()


@pytest.mark.parametrize("how", ["pickle", "oldest pickle", "copy"])
def test_copied_bodies_carry_on_as_the_originals_do(floor, flat, how):
    voxel_bodies = talus.VoxelBodies(
        talus.Capsule(0.3, [0.5, 0.6]), [(0, 1, 0), (3, 9, 0)], (1, 0, 2)
    )
    for terrain, bodies in [(floor, voxel_bodies), (flat, talus.TileBodies([(99, 140)], (2, 1)))]:
        terrain.step(bodies)
        other = COPIES[how](bodies, None)
        terrain.step(bodies)
        assert (other.position != bodies.position).any()
        terrain.step(other)
        assert_array_equal(other.position, bodies.position)


def test_values_pickle_under_their_public_names():
    for value in [
        talus.Tile.full(angle=3),
        talus.PhysicsOptions(jump_speed=9),
        talus.Buttons.LEFT,
        talus.Sees(6),
    ]:
        assert pickle.loads(pickle.dumps(value)) == value
        assert b"talus._" not in pickle.dumps(value)
    assert type(pickle.loads(pickle.dumps(talus.Error("why")))) is talus.Error


def test_a_bad_file_is_named_with_the_cause(floor, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.vox"):
        talus.load(tmp_path / "absent.vox")
    for suffix in (".vox", ".talus", ".png", ".tmx", ".obj"):
        (path := tmp_path / f"broken{suffix}").write_bytes(b"VOX \xff\xfe")
        with pytest.raises(talus.Error, match=path.name):
            talus.load(path)
    floor.save(tmp_path / "voxels.talus")
    with pytest.raises(talus.Error, match="voxel"):
        TileMap.load(tmp_path / "voxels.talus")
    with pytest.raises(TypeError, match="its own voxel_size"):
        VoxelTerrain.load(tmp_path / "voxels.talus", voxel_size=2)


def test_saving_does_not_replace_a_file_of_another_format(floor, tmp_path):
    (path := tmp_path / "castle.vox").write_text("art")
    with pytest.raises(talus.Error, match=r"must end in \.talus"):
        floor.save(path)
    assert path.read_text() == "art"
