"""Overlaps, contacts and triangles of voxel terrain."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Items, integer, integers, point, real
from talus._results import Contacts, Parts
from talus._shapes import Shape
from talus._voxel_casts import VoxelCasts, path_items, shaped_items


def _capacity(capacity: int) -> int:
    return integer("capacity", capacity, 1, 2**31 - 1)


def _parts(items: Items, capacity: int) -> Parts:
    return Parts(
        status=items.answer("status", np.uint8),
        count=items.answer("count", np.uint32),
        ids=items.answer("ids", np.uint64, capacity=_capacity(capacity)),
    )


class VoxelQueries(VoxelCasts):
    """The part of `VoxelTerrain` that answers questions."""

    _native: _native.Voxels

    def find_overlaps(self, shape: Shape, at: ArrayLike) -> NDArray[np.uint8]:
        """An `OverlapStatus` for a shape centred at each point. Touching is not overlapping."""
        items = shaped_items(shape, at=at)
        status = items.answer("status", np.uint8)
        self._native.find_overlaps(items.batch())
        return status

    def find_contacts(
        self, shape: Shape, at: ArrayLike, *, margin: float = 0.0, capacity: int = 8
    ) -> Contacts:
        """The deepest `capacity` contacts of a shape at each point, or within `margin` of it.

        It is much faster once `activate_around` has cached the faces around the shapes.
        """
        items = shaped_items(shape, at=at)
        room = _capacity(capacity)
        contacts = Contacts(
            status=items.answer("status", np.uint8),
            count=items.answer("count", np.uint32),
            depth=items.answer("depth", np.float32, capacity=room),
            normal=items.answer("normal", np.float32, capacity=room, width=3),
            point=items.answer("point", np.float64, capacity=room, width=3),
            cell=items.answer("cell", np.int32, capacity=room, width=3),
            material=items.answer("material", np.uint8, capacity=room),
        )
        self._native.find_contacts(items.batch(), real("margin", margin))
        return contacts

    def activate_around(self, low: ArrayLike, high: ArrayLike, *, margin: float = 0.0) -> bool:
        """Caches the faces in some boxes, which become all that `find_parts` searches.

        It returns False if they are active already. A `margin` around them makes that more likely.
        """
        return self._native.activate_around(
            path_items(low=low, high=high).batch(), real("margin", margin)
        )

    def find_parts(self, low: ArrayLike, high: ArrayLike, *, capacity: int = 64) -> Parts:
        """The active triangles whose bounds touch each box, up to `capacity` of them."""
        items = path_items(low=low, high=high)
        parts = _parts(items, capacity)
        self._native.find_parts(items.batch())
        return parts

    def find_parts_on_rays(
        self, start: ArrayLike, motion: ArrayLike, *, capacity: int = 64
    ) -> Parts:
        """The active triangles whose bounds each ray crosses, in no order of distance."""
        items = path_items(start=start, motion=motion)
        parts = _parts(items, capacity)
        self._native.find_parts_on_rays(items.batch())
        return parts

    def triangles_of(self, ids: ArrayLike) -> NDArray[np.float64]:
        """The vertices, with shape (..., 3, 3), of ids from `Parts`. A stale one may give NaNs."""
        items = Items({}, {"ids": integers("ids", ids, np.uint64)})
        return self._native.triangles_of(items.batch()).reshape(*items.shape, 3, 3)

    def triangles_in(self, low: ArrayLike, high: ArrayLike) -> NDArray[np.float64]:
        """The triangles whose bounds touch one box, active or not, with shape (n, 3, 3).

        Vertices go counter-clockwise, seen from outside.
        """
        return self._native.triangles_in(point("low", low, 3), point("high", high, 3))
