"""Bodies among other bodies."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import (
    Array,
    Items,
    capacity_of,
    fitted,
    instance,
    integers,
    is_z_up,
    real,
    reals,
)
from talus._bodies import VoxelBodies
from talus._results import BodyHits, NearBodies
from talus._voxel_casts import posed_items

#: In place of a body's index.
NO_BODY = 2**32 - 1


def _ignoring(ignore: ArrayLike | None) -> dict[str, Array]:
    return {} if ignore is None else {"ignore": integers("ignore", ignore, np.uint32)}


class Neighbours:
    """A copy of where some bodies are now. Make one each step. Answers name bodies by index.

    `ignore` is a body for each item to leave out: `np.arange(len(bodies))` leaves each itself out.
    """

    def __init__(self, bodies: VoxelBodies, *, up: Literal["y", "z"] = "y") -> None:
        z_up = is_z_up(up)
        self._count = len(instance("bodies", bodies, VoxelBodies))
        # Positions are read more than once, so this is a copy that no thread can change.
        batch = bodies._batch({"id": bodies.ids}, {"position": bodies.position.copy(order="F")})
        self._native = _native.Neighbours.of(batch, z_up)

    def find_near(
        self, at: ArrayLike, distance: float, *, capacity: int = 8, ignore: ArrayLike | None = None
    ) -> NearBodies:
        """The nearest `capacity` bodies whose centres are within `distance` of each point."""
        items = posed_items(None, _ignoring(ignore), at=at)
        room = capacity_of(capacity)
        found = NearBodies(
            status=items.answer("status", np.uint8),
            count=items.answer("count", np.uint32),
            body=items.answer("body", np.uint32, capacity=room),
        )
        self._native.find_near(items.batch(), real("distance", distance))
        return found

    def cast_rays(
        self, start: ArrayLike, motion: ArrayLike, *, ignore: ArrayLike | None = None
    ) -> BodyHits:
        """The first body from each `start` to `start + motion`."""
        items = posed_items(None, _ignoring(ignore), start=start, motion=motion)
        hits = BodyHits(
            status=items.answer("status", np.uint8),
            t=items.answer("t", np.float32),
            body=items.answer("body", np.uint32),
        )
        self._native.cast_rays(items.batch())
        return hits

    def separate(
        self, velocity: ArrayLike = (0, 0, 0), dt: float = 1 / 60, *, time_gap: float = 0.5
    ) -> NDArray[np.float32]:
        """The `carry` for the next step that keeps bodies apart, given the velocity each wants.

        A body slows for another that it would reach within `time_gap` seconds and its own width.
        """
        wishes = fitted("velocity", reals("velocity", velocity, 3), (self._count, 3))
        items = Items({"velocity": wishes})
        carry = items.answer("carry", np.float32, width=3)
        self._native.separate(items.batch(), real("dt", dt), real("time_gap", time_gap))
        return carry
