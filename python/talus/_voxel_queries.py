"""Distances, overlaps, contacts and triangles of voxel terrain."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import (
    Items,
    capacity_of,
    instance,
    integers,
    material_list,
    point,
    real,
)
from talus._columns import Columns, Out, answers
from talus._results import Contacts, MaterialsFound, Nearest, Parts, RobotOverlaps
from talus._shapes import Hull, Robot, Shape
from talus._voxel_casts import VoxelCasts, hull_of, posed_items, shaped_items


def _parts(items: Items, capacity: int) -> Parts:
    return Parts(
        status=items.answer("status", np.uint8),
        count=items.answer("count", np.uint32),
        ids=items.answer("ids", np.uint64, capacity=capacity_of(capacity)),
    )


class VoxelQueries(VoxelCasts):
    """The part of `VoxelTerrain` that answers questions."""

    _native: _native.Voxels

    def find_nearest(
        self,
        at: ArrayLike,
        max_distance: float,
        *,
        columns: Columns = None,
        out: Nearest | Out = None,
    ) -> Nearest:
        """The nearest point of the surface to each point, within `max_distance`."""
        items = posed_items(None, at=at)
        nearest = answers(Nearest, items, columns, out)
        self._native.find_nearest(items.batch(), real("max_distance", max_distance))
        return nearest

    def find_overlaps(
        self,
        shape: Shape | Hull,
        at: ArrayLike,
        *,
        rotation: ArrayLike | None = None,
        materials: ArrayLike | None = None,
    ) -> NDArray[np.uint8]:
        """An `OverlapStatus` for a shape centred at each point. Touching is not overlapping."""
        items = shaped_items(shape, {}, rotation, at=at)
        status = items.answer("status", np.uint8)
        if rotation is None and materials is None and not isinstance(shape, Hull):
            self._native.find_overlaps(items.batch())
        else:
            met = material_list("materials", materials)
            self._native.find_convex_overlaps(items.batch(), hull_of(shape), met)
        return status

    def find_materials(
        self, shape: Shape | Hull, at: ArrayLike, *, rotation: ArrayLike | None = None
    ) -> MaterialsFound:
        """The materials, solid or not, that a shape overlaps or touches. Air is left out."""
        items = shaped_items(shape, {}, rotation, at=at)
        found = MaterialsFound(
            status=items.answer("status", np.uint8),
            touched=items.answer("touched", np.uint8, each=(256,)).view(np.bool_),
        )
        self._native.find_materials(items.batch(), hull_of(shape))
        return found

    def find_robot_overlaps(
        self,
        robot: Robot,
        position: ArrayLike,
        rotation: ArrayLike | None = None,
        *,
        materials: ArrayLike | None = None,
    ) -> RobotOverlaps:
        """Tests a robot in many configurations, and stops at each one's first hit.

        A robot with links takes a pose for each, so `position` has shape (..., links, 3).
        """
        links = posed_items(rotation, position=position)
        if not (instance("robot", robot, Robot)._is_rigid or links.shape):
            raise ValueError("position must have a row for each of the robot's links")
        items = Items({}, {})
        items.shape = links.shape if robot._is_rigid else links.shape[:-1]
        items.count = math.prod(items.shape)
        found = RobotOverlaps(
            status=items.answer("status", np.uint8), part=items.answer("part", np.int32)
        )
        met = material_list("materials", materials)
        self._native.find_robot_overlaps(robot._parts.batch(), links.batch(), items.batch(), met)
        return found

    def find_contacts(
        self,
        shape: Shape | Hull,
        at: ArrayLike,
        *,
        rotation: ArrayLike | None = None,
        margin: float = 0.0,
        capacity: int = 8,
    ) -> Contacts:
        """The deepest `capacity` contacts of a shape at each point, or within `margin` of it."""
        items = shaped_items(shape, {}, rotation, at=at)
        room = capacity_of(capacity)
        contacts = Contacts(
            status=items.answer("status", np.uint8),
            count=items.answer("count", np.uint32),
            depth=items.answer("depth", np.float32, capacity=room),
            normal=items.answer("normal", np.float32, capacity=room, width=3),
            point=items.answer("point", np.float64, capacity=room, width=3),
            cell=items.answer("cell", np.int32, capacity=room, width=3),
            material=items.answer("material", np.uint8, capacity=room),
        )
        if rotation is None and not isinstance(shape, Hull):
            self._native.find_contacts(items.batch(), real("margin", margin))
        else:
            self._native.find_convex_contacts(items.batch(), hull_of(shape), real("margin", margin))
        return contacts

    def activate_around(self, low: ArrayLike, high: ArrayLike, *, margin: float = 0.0) -> bool:
        """Caches the faces in some boxes, which become all that `find_parts` searches.

        It returns False if they are active already. A `margin` around them makes that more likely.
        """
        return self._native.activate_around(
            posed_items(None, low=low, high=high).batch(), real("margin", margin)
        )

    def find_parts(self, low: ArrayLike, high: ArrayLike, *, capacity: int = 64) -> Parts:
        """The active triangles whose bounds touch each box, up to `capacity` of them."""
        items = posed_items(None, low=low, high=high)
        parts = _parts(items, capacity)
        self._native.find_parts(items.batch())
        return parts

    def find_parts_on_rays(
        self, start: ArrayLike, motion: ArrayLike, *, capacity: int = 64
    ) -> Parts:
        """The active triangles whose bounds each ray crosses, in no order of distance."""
        items = posed_items(None, start=start, motion=motion)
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
