"""Reading and writing the voxels of one terrain."""

from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import CellBox, Items, box_of, cell, fitted, integer, integers
from talus._streams import Corner, chunk_array, chunk_bytes
from talus._voxel_edits import NativeReport, VoxelEdits, materials_of

Key = tuple[SupportsIndex | slice, SupportsIndex | slice, SupportsIndex | slice]


def _sliced(key: Key) -> tuple[list[int], list[int], tuple[int, ...]]:
    """The low corner and the size of what a key selects, and its shape without the single cells."""
    if not isinstance(key, tuple) or len(key) != 3:
        raise TypeError("terrain is indexed [x, y, z], by integers or slices")
    low, size = [], []
    for name, index in zip("xyz", key, strict=True):
        if not isinstance(index, slice):
            first = integer(name, index, -(2**31), 2**31 - 2)
            index = slice(first, first + 1)
        elif None in (index.start, index.stop) or index.step not in (None, 1):
            raise IndexError(f"a slice of {name} must have a start and a stop, and no step")
        start, stop = (integer(name, end, -(2**31), 2**31 - 1) for end in (index.start, index.stop))
        low.append(start)
        size.append(max(stop - start, 0))
    return (
        low,
        size,
        tuple(n for n, index in zip(size, key, strict=True) if isinstance(index, slice)),
    )


class VoxelCells(VoxelEdits[CellBox | None]):
    """The part of `VoxelTerrain` that works in cells."""

    _native: _native.Voxels

    def _apply(
        self, items: Items, only: list[int] | None, report: NativeReport | None
    ) -> CellBox | None:
        return box_of(self._native.apply(items.batch(), only, report))

    def material_at(self, cells: ArrayLike) -> NDArray[np.uint8]:
        """The material of one cell, or an array of them. Outside the world is air."""
        items = Items({"cell": integers("cells", cells, np.int32, 3)})
        materials = items.answer("material", np.uint8)
        self._native.read_materials(items.batch())
        return materials

    def __getitem__(self, key: Key) -> NDArray[np.uint8]:
        """A copy of some voxels. A negative index is a cell like any other."""
        low, size, shape = _sliced(key)
        if self._native.streamed_world:  # A chunk at a time, which keeps it within its budget.
            cells = np.moveaxis(np.indices(size, np.int32), 0, -1)
            cells += np.array(low, np.int32)
            return self.material_at(cells).reshape(shape)[()]
        voxels = np.empty(size[::-1], np.uint8)
        batch = _native.Batch(voxels.size, {}, {"material": voxels.reshape(-1)})
        self._native.read_dense((low, np.add(low, size).tolist()), batch)
        return np.ascontiguousarray(voxels.T).reshape(shape)[()]

    def __setitem__(self, key: Key, material: ArrayLike) -> None:
        low, size, shape = _sliced(key)
        high = np.add(low, size).tolist()
        materials = materials_of(material)
        if materials.ndim == 0:
            self.fill_box(low, high, materials)
            return
        # It is read more than once, so this is a copy that no thread can change.
        voxels = fitted("material", materials, shape).flatten(order="F")
        self._native.load_dense((low, high), Items({}, {"material": voxels}).batch())

    def preload(self, low: ArrayLike, high: ArrayLike) -> None:
        """Loads a box of cells of a streamed world now. Queries load what they need without it."""
        self._native.load((cell("low", low, 3), cell("high", high, 3)))

    def flush(self) -> None:
        """Hands a streamed world's `store` every edited chunk that it has not taken yet."""
        self._native.flush()

    def edited_chunks(self) -> dict[Corner, NDArray[np.uint8]]:
        """Copies of a streamed world's edited chunks, by corner, but for those that `store` has."""
        chunks = self._native.edited_chunks()
        return {(x, y, z): chunk_array(voxels) for (x, y, z), voxels in chunks}

    def restore_chunk(self, corner: ArrayLike, voxels: ArrayLike) -> None:
        """Replaces a whole chunk of a streamed world: the inverse of `edited_chunks`."""
        low = cell("corner", corner, 3)
        high = cell("the far corner", np.add(low, _native.CHUNK_SIZE), 3)
        self._native.restore_chunk((low, high), chunk_bytes("voxels", voxels))

    def solid_bounds(self) -> CellBox | None:
        """The smallest box (low, high) around the solid voxels that are loaded, or None."""
        return box_of(self._native.solid_bounds())

    def solid_count(self) -> int:
        """How many solid voxels are loaded."""
        return self._native.solid_count()

    def exposed_area(self) -> int:
        """How many of their faces meet air."""
        return self._native.exposed_area()
