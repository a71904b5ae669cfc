"""Routes over voxel terrain."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import CellBox, cell_box, instance, integer, point, real, reals
from talus._results import Headings, Route
from talus._shapes import Shape
from talus._voxel_casts import posed_items
from talus._voxel_terrain import VoxelTerrain


def _goals(goals: ArrayLike) -> list[list[float]]:
    return list(reals("goals", goals, 3).reshape(-1, 3).tolist())


class RouteField:
    """The way to the nearest of some goals, from everywhere that a body of one shape can stand.

    It climbs steps up to `step_height`, and drops as far, or `max_drop`. `costs` multiplies the
    distance on or through some materials, by 0.1 to 100, or by infinity to keep off them. `bounds`
    is a box (low, high) of cells to keep to, which a streamed world needs.

    A goal moves to standing room within twice the body's height, or else raises `Error`.
    """

    def __init__(
        self,
        terrain: VoxelTerrain,
        shape: Shape,
        goals: ArrayLike,
        *,
        step_height: float = 0.0,
        max_drop: float | None = None,
        costs: Mapping[int, float] = {},
        bounds: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> None:
        self._terrain = instance("terrain", terrain, VoxelTerrain)
        self._native = _native.Routes.of(
            terrain._native,
            _goals(goals),
            point("half_extents", instance("shape", shape, Shape).half_extents, 3),
            point("radius", shape.radius.ravel(), 1)[0],
            real("step_height", step_height),
            None if max_drop is None else real("max_drop", max_drop),
            [(integer("material", key, 0, 255), real("cost", cost)) for key, cost in costs.items()],
            None if bounds is None else cell_box("bounds", bounds),
        )

    def set_goals(self, goals: ArrayLike) -> None:
        self._native.set_goals(_goals(goals))

    def update(self, *changed: CellBox | None) -> None:
        """Takes up edits of its terrain, given the boxes that they returned."""
        boxes = [cell_box("changed", box) for box in changed if box is not None]
        self._native.update(self._terrain._native, boxes)

    def headings(self, at: ArrayLike) -> Headings:
        """The direction and distance for bodies whose centres are at some points."""
        items = posed_items(None, at=at)
        headings = Headings(
            status=items.answer("status", np.uint8),
            direction=items.answer("direction", np.float32, width=3),
            distance=items.answer("distance", np.float32),
        )
        self._native.headings(items.batch())
        return headings

    def route_from(self, at: ArrayLike) -> Route | None:
        """One body's whole way, or None."""
        found = self._native.route_from(point("at", at, 3))
        return None if found is None else Route(path=np.array(found[0]), length=found[1])
