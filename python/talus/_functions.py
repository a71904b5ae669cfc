"""The package's own functions."""

import numpy as np
from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import integer, integers, with_axes
from talus._files import TILE_FORMATS, VOXEL_FORMATS, File, to_read, to_write
from talus._tile_map import TileMap
from talus._voxel_terrain import VoxelTerrain


def load(path: File) -> VoxelTerrain | TileMap:
    """The terrain in any file that Talus reads. A .png is taken for a tile mask.

    `VoxelTerrain.load` and `TileMap.load` take options, and insist on their kind.
    """
    path, suffix = to_read(path, VOXEL_FORMATS + TILE_FORMATS)
    tiles = _native.holds_tiles(path) if suffix == ".talus" else suffix in TILE_FORMATS
    return TileMap.load(path) if tiles else VoxelTerrain.load(path)


def write_png(path: File, picture: ArrayLike) -> None:
    """Saves RGB bytes with shape (height, width, 3), as `render` returns them."""
    pixels = with_axes("picture", integers("picture", picture, np.uint8, 3), "y, x, channel")
    _native.write_png(to_write(path, ".png"), pixels)


def set_threads(count: int | None) -> None:
    """Limits the threads that each call uses. None gives every core. No result depends on it."""
    _native.set_thread_count(0 if count is None else integer("count", count, 1, 2**31 - 1))


def get_threads() -> int:
    """The most threads that a call uses. It is 1 in a fork of a process that had used more."""
    return _native.thread_count()


def instruction_set() -> str:
    """The one that kernels use on this CPU, such as "avx2". No result depends on it."""
    return _native.instruction_set()
