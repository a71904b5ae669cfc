"""Meshes, point clouds and elevation, for `VoxelTerrain.from_geometry` and `voxelize`.

Each keeps a copy of its arrays, which are in world units. Material 0 carves.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Array, fitted, integer, integers, point, real, reals, with_axes


def _points(name: str, points: ArrayLike) -> NDArray[np.float64]:
    return np.array(reals(name, points, 3), np.float64, order="C").reshape(-1, 3)


def _each(material: ArrayLike, items: Array) -> NDArray[np.uint8]:
    """A material for each row of `items`."""
    return fitted("material", integers("material", material, np.uint8), items.shape[:-1]).flatten()


class Geometry:
    """Something to voxelize."""

    _native: _native.Geometry


def native_geometry(geometry: Geometry) -> _native.Geometry:
    if not isinstance(geometry, Geometry):
        raise TypeError(
            "geometry must be a talus.TriangleMesh, PointCloud or HeightField, "
            f"not {type(geometry).__name__}"
        )
    return geometry._native


class TriangleMesh(Geometry):
    """It gives every voxel that a triangle passes through, so nothing leaks through it.

    `vertices` has shape (n, 3), and `triangles` three of their indices in each row. `material` is
    one for all, or one for each triangle. With `solid`, the mesh must be closed, and it gives the
    voxels whose centres are inside instead.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        material: ArrayLike = 1,
        *,
        solid: bool = False,
    ) -> None:
        indices = np.array(integers("triangles", triangles, np.uint32, 3), order="C")
        self._native = _native.Geometry.mesh(
            _points("vertices", vertices),
            indices.reshape(-1, 3),
            _each(material, indices),
            bool(solid),
        )


class PointCloud(Geometry):
    """It gives every voxel that holds a point. `material` is one for all, or one for each."""

    def __init__(self, points: ArrayLike, material: ArrayLike = 1) -> None:
        places = reals("points", points, 3)
        self._native = _native.Geometry.points(_points("points", places), _each(material, places))


class HeightField(Geometry):
    """Elevation on a grid, indexed [x, z] where Y is up and [x, y] where Z is.

    Each column of voxels is filled from `base`, or from just under the lowest, up to its height.
    None is made where a height is NaN, masked or `no_data`. `spacing` is from one sample to the
    next: one number, or one for each axis, which may be negative. `corner` is the outer corner of
    the first sample's rectangle.
    """

    def __init__(
        self,
        heights: ArrayLike,
        spacing: ArrayLike = 1.0,
        corner: ArrayLike = (0, 0),
        *,
        no_data: float | None = None,
        base: float | None = None,
        material: int = 1,
    ) -> None:
        grid = with_axes("heights", reals("heights", heights), "x, y")
        missing = np.ma.getmaskarray(heights)
        if no_data is not None:
            missing = missing | (grid == real("no_data", no_data))
        self._native = _native.Geometry.elevation(
            np.array(np.where(missing, np.nan, grid).T, np.float32, order="C"),
            fitted("spacing", reals("spacing", spacing), (2,)).tolist(),
            point("corner", corner, 2),
            None if base is None else real("base", base),
            integer("material", material, 0, 255),
        )
