"""The beams of a sensor."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import Items, integer, real, reals


def _count(name: str, value: int) -> int:
    return integer(name, value, 1, 2**24)


class ScanPattern:
    """The beams for `scan`. Make it once: it sorts them into bundles of neighbours.

    Unless its pose turns it, a lidar, camera or grid looks along +X and stands along the terrain's
    up axis. Angles are in radians.
    """

    #: What each pose's answers have: (rows, columns), or the shape of a list of directions.
    shape: tuple[int, ...]

    def __init__(self, directions: ArrayLike, range: float) -> None:
        """Directions of any length, along the world's axes. One that is zero is invalid."""
        vectors = np.array(reals("directions", directions, 3))
        self.__setstate__(("of", (vectors, real("range", range))))

    @classmethod
    def _make(cls, kind: str, *arguments: object) -> Self:
        pattern = cls.__new__(cls)
        pattern.__setstate__((kind, arguments))
        return pattern

    def __getstate__(self) -> object:
        return self._recipe

    def __setstate__(self, recipe: tuple[str, tuple[Any, ...]]) -> None:
        self._recipe = kind, arguments = recipe
        if kind == "of":
            items = Items({"vector": arguments[0]})
            self._native = _native.ScanPattern.of(items.batch(), arguments[1])
            self.shape = items.shape
        else:
            self._native = getattr(_native.ScanPattern, kind)(*arguments)
            self.shape = self._native.rows, self._native.columns

    @classmethod
    def lidar(
        cls,
        rings: int = 64,
        columns: int = 1024,
        *,
        range: float = 100.0,
        highest: float = math.pi / 8,
        lowest: float = -math.pi / 8,
        sweep: float = 2 * math.pi,
        elevations: ArrayLike = (),
    ) -> Self:
        """A row for each ring, from the `highest` elevation to the `lowest`, or at `elevations`.

        Columns go counter-clockwise, seen from above, over a `sweep` centred on straight ahead.
        """
        return cls._make(
            "lidar",
            reals("elevations", elevations).ravel().tolist(),
            _count("rings", rings),
            _count("columns", columns),
            real("range", range),
            real("highest", highest),
            real("lowest", lowest),
            real("sweep", sweep),
        )

    @classmethod
    def camera(
        cls,
        width: int = 128,
        height: int = 128,
        *,
        range: float = 100.0,
        field_of_view: float = math.pi / 2,
        depth: bool = True,
    ) -> Self:
        """A pinhole camera, with `field_of_view` across its width. Rows go from the top.

        With `depth`, ranges are along its axis, and not along each beam.
        """
        size = _count("width", width), _count("height", height)
        angle = real("field_of_view", field_of_view)
        return cls._make("camera", *size, real("range", range), angle, bool(depth))

    @classmethod
    def grid(
        cls, rows: int = 16, columns: int = 16, *, range: float = 100.0, spacing: float = 0.1
    ) -> Self:
        """Downward rays from a level grid. Rows go from the front, and columns from the left."""
        size = _count("rows", rows), _count("columns", columns)
        return cls._make("grid", *size, real("range", range), real("spacing", spacing))

    @property
    def range(self) -> float:
        return self._native.range

    def __repr__(self) -> str:
        return f"<talus.ScanPattern with shape {self.shape} and range {self.range:g}>"
