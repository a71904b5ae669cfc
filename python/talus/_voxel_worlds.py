"""Many forks of one terrain."""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from talus import _native
from talus._arrays import Array, Items, instance, integer
from talus._voxel_casts import VoxelCasts
from talus._voxel_edits import NativeReport, VoxelEdits
from talus._voxel_terrain import VoxelTerrain

_NO_WORLD = 2**32 - 1


class VoxelWorlds(VoxelCasts, VoxelEdits[NDArray[np.uint8]]):
    """An array of worlds that share every chunk which they have not changed.

    The array broadcasts with a batch's arguments, so that each item has its own world. Indexing
    selects worlds, as in NumPy: `worlds[owner].step(bodies)`, `worlds[:, None].cast_rays(...)` or
    `worlds[done].reset()`. An integer that is negative or too large marks its item invalid.

    Edits and resets return an `EditStatus` for each item. Each is made, or not, on its own.
    """

    _native: _native.Worlds

    def __init__(self, start: VoxelTerrain, count: int) -> None:
        """`count` forks of `start` as it is now, which must not be streamed."""
        self._start = instance("start", start, VoxelTerrain).snapshot()
        self._native = _native.Worlds.of(self._start._native, integer("count", count, 0, 2**31))
        self._world: NDArray[np.uint32] = np.arange(count, dtype=np.uint32)

    def __getitem__(self, key: Any) -> Self:  # noqa: ANN401
        first, *rest = key if isinstance(key, tuple) and key else (key,)
        index = np.asarray(first)
        if index.dtype.kind in "iu" and self._world.ndim == 1:
            known = (index >= 0) & (index < len(self))
            world = np.full(index.shape, _NO_WORLD, np.uint32)
            world[known] = self._world[index[known]]
            world = world[(..., *rest)]
        else:
            world = np.asarray(self._world[key])
        selected = self.__class__.__new__(self.__class__)
        vars(selected).update(vars(self), _world=world)
        return selected

    def __len__(self) -> int:
        return len(self._world)

    def __iter__(self) -> Iterator[Self]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<talus.VoxelWorlds with shape {self._world.shape}>"

    def __getstate__(self) -> NoReturn:
        raise TypeError("a set of worlds cannot be copied, but each world's snapshot() can")

    def _where(self) -> Mapping[str, Array]:
        return {"world": self._world}

    def _apply(
        self, items: Items, only: list[int] | None, report: NativeReport | None
    ) -> NDArray[np.uint8]:
        status = items.answer("status", np.uint8)
        self._native.apply(items.batch(), only, report)
        return status

    def reset(self, snapshot: VoxelTerrain | None = None) -> NDArray[np.uint8]:
        """Puts these worlds back to the start, or to another world with the same options."""
        source = None if snapshot is None else instance("snapshot", snapshot, VoxelTerrain)._native
        items = Items({}, self._where())
        status = items.answer("status", np.uint8)
        self._native.reset(items.batch(), source)
        return status

    def snapshot(self) -> VoxelTerrain:
        """One world as it is now, for any other query, a picture or a file."""
        if self._world.size != 1:
            raise ValueError("a snapshot is of one world, as in worlds[0].snapshot()")
        return self._start._relative(self._native.snapshot(self._world.item()))

    @property
    def nbytes(self) -> int:
        """The bytes that the whole set holds, counting what is shared once."""
        return self._native.memory_bytes()
