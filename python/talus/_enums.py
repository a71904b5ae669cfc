"""The values in arrays of statuses and flags. Each is that of the C++ enumeration of its name."""

import enum
from typing import Any

import numpy as np


class _Flags(enum.IntFlag):
    """Bits that combine with arrays of bytes, as in `bodies.buttons |= Buttons.JUMP`."""

    # NumPy would take a member for an int64, which it refuses to narrow in place.
    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:  # noqa: ANN401
        plain = [int(each) if isinstance(each, _Flags) else each for each in inputs]
        return getattr(ufunc, method)(*plain, **options)

    @classmethod
    def _missing_(cls, value: object) -> Any:  # noqa: ANN401
        return cls(int(value)) if isinstance(value, np.integer) else super()._missing_(value)


class HitStatus(enum.IntEnum):
    """How a ray or cast ended. `INSIDE` is a hit from a start in solid.

    In every status, an `INVALID` item has a NaN, an infinity or a value out of range. One that is
    `NOT_LOADED` needs more of a streamed world at once than the limit of 65,536 chunks.
    """

    MISS = 0
    HIT = 1
    INSIDE = 2
    INVALID = 3
    NOT_LOADED = 4


class OverlapStatus(enum.IntEnum):
    """Whether a shape is in solid."""

    CLEAR = 0
    OVERLAPPING = 1
    INVALID = 2
    NOT_LOADED = 3


class ListStatus(enum.IntEnum):
    """How a query that answers with a list fared. A `FULL` list had more than its capacity."""

    COMPLETE = 0
    FULL = 1
    INVALID = 2
    NOT_LOADED = 3


class EditStatus(enum.IntEnum):
    """How an edit or a reset of `VoxelWorlds` ended. A `REFUSED` one was past the memory limit."""

    UNCHANGED = 0
    CHANGED = 1
    INVALID = 2
    REFUSED = 3


class RouteStatus(enum.IntEnum):
    """How a body stands with a `RouteField`."""

    ON_THE_WAY = 0
    ARRIVED = 1
    NO_ROUTE = 2
    INVALID = 3


class MoveFlags(_Flags):
    """What happened in a move of a shape or a box. A `STUCK` or `INVALID` body has not moved."""

    NONE = 0
    GROUNDED = 1
    WALL = 2
    CEILING = 4
    STUCK = 8
    INVALID = 16
    NOT_LOADED = 32
    CRUSHED = 64


class Solidity(enum.IntEnum):
    """Which of a body's sensors a tile stops. `LRB_ONLY` is solid from left, right and bottom."""

    NOT_SOLID = 0
    TOP_ONLY = 1
    FULL = 2
    LRB_ONLY = 3


class Sees(_Flags):
    """The solidities that a sensor or a ray stops at."""

    NONE = 0
    NOT_SOLID = 1
    TOP_ONLY = 2
    FULL = 4
    LRB_ONLY = 8


class Direction(enum.IntEnum):
    """Which way a sensor points."""

    DOWN = 0
    RIGHT = 1
    UP = 2
    LEFT = 3


class SensorStatus(enum.IntEnum):
    """What a sensor found. A `BURIED` one is in solid that goes back further than it sees."""

    NOT_FOUND = 0
    FOUND = 1
    BURIED = 2
    INVALID = 3


class Buttons(_Flags):
    """The buttons that a tile body holds. Left and right together cancel."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 4
    JUMP = 8


class Stance(_Flags):
    """What a tile body is doing."""

    NONE = 0
    ON_GROUND = 1
    ROLLING = 2
    JUMPING = 4
    JUMP_HELD = 8


class TileEvents(_Flags):
    """What happened to a tile body in one call. A `STUCK` or `INVALID` body has not moved."""

    NONE = 0
    LANDED = 1
    LEFT_GROUND = 2
    WALL = 4
    CEILING = 8
    STUCK = 16
    LEFT_MAP = 32
    INVALID = 64
    CRUSHED = 128
