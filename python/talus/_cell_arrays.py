"""Where arrays of voxels and of heights reach, so that a world can warn of what it leaves out.

A box is its low and high corners as two rows, or no rows if it is empty.
"""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import Array
from talus._error import MapWarning


def occupied_box(array: Array) -> Array:
    """Around what is not zero."""
    axes = range(array.ndim)
    found = [np.flatnonzero(array.any(tuple(set(axes) - {axis}))) for axis in axes]
    corners = [(each[0], each[-1] + 1) for each in found if each.size]
    return np.array(corners, np.int64).T.reshape(-1, array.ndim)


def raised_box(heights: Array, up: str) -> Array:
    """Around the columns that rise from cell (0, 0, 0)."""
    level = occupied_box(heights)
    return np.insert(level, "xyz".index(up), [0, heights.max(initial=0)][: len(level)], axis=1)


def columns_along_z(heights: Array, origin: ArrayLike) -> tuple[Array, Array]:
    """The low and the high corner of each column."""
    if heights.min(initial=0) < 0:
        raise ValueError(f"heights must not be negative, not {heights.min()}")
    x, y = np.nonzero(heights)
    lows = np.stack([x, y, 0 * x], -1) + np.asarray(origin)
    highs = lows + np.stack(np.broadcast_arrays(1, 1, heights[x, y]), -1)
    return lows.clip(max=2**31 - 1), highs.clip(max=2**31 - 1)


def leaves_world(world: _native.Voxels, box: ArrayLike) -> bool:
    return bool(np.any(np.abs(box) > 1 << world.depth() - 1))


def warn_if_outside(world: _native.Voxels, box: ArrayLike) -> None:
    if leaves_world(world, box):
        reach = 1 << world.depth() - 1
        warnings.warn(
            f"voxels outside the world are left out: its cells are from {-reach} to {reach - 1}. "
            "To place a world far away, give it a world_origin",
            MapWarning,
            stacklevel=3,
        )
