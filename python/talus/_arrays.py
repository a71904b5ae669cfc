"""Checks arguments, and lays arrays out as the rows that `_native.Batch` takes.

A wrong type raises TypeError and a wrong shape or value ValueError, saying what was expected.
"""

import math
import operator
from collections.abc import Mapping
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from talus import _memory, _native

Array = NDArray[Any]
_T = TypeVar("_T")


def _numbers(name: str, value: object, kinds: str, expected: str, width: int | None) -> Array:
    if width is not None:
        expected += f", with shape ({width},) or (..., {width})"
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must be {expected}, not a ragged sequence") from error
    if array.shape == (0,):  # As from an empty list, whose type and width are unknown.
        return np.empty(0 if width is None else (0, width), np.uint8)
    if array.dtype.kind not in kinds:
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be {expected}, not {found}")
    if width is not None and array.shape[-1:] != (width,):
        raise ValueError(f"{name} must be {expected}, not shape {array.shape}")
    return array


def reals(name: str, value: ArrayLike, width: int | None = None) -> Array:
    """As float32 or float64, with no copy if it is either. `width` is that of the last axis."""
    array = _numbers(name, value, "fiu", "real numbers", width)
    if array.dtype in (np.float64, np.float32) and array.flags.aligned:
        return array
    return array.astype(np.float64)


def integers(name: str, value: ArrayLike, dtype: DTypeLike, width: int | None = None) -> Array:
    """As `dtype`, which must hold every value."""
    limits = np.iinfo(np.dtype(dtype))
    expected = f"integers from {limits.min} to {limits.max}"
    array = _numbers(name, value, "iub", expected, width)
    if array.size and not np.can_cast(array.dtype, dtype):
        for extreme in (int(array.min()), int(array.max())):
            if not limits.min <= extreme <= limits.max:
                raise ValueError(f"{name} must be {expected}, not {extreme}")
    return array.astype(dtype, copy=not array.flags.aligned)


def with_axes(name: str, array: Array, axes: str) -> Array:
    """The array, if it has a dimension for each of `axes`, such as "x, z"."""
    if array.ndim != len(axes.split(",")):
        raise ValueError(f"{name} must be an array indexed [{axes}], not shape {array.shape}")
    return array


def _exactly(name: str, array: Array, shape: tuple[int, ...]) -> Any:  # noqa: ANN401
    if array.shape != shape:
        expected = f"have shape {shape}" if shape else "be one number"
        raise ValueError(f"{name} must {expected}, not shape {array.shape}")
    return array.tolist()


def real(name: str, value: float) -> float:
    return value if type(value) is float else float(_exactly(name, reals(name, value), ()))


def integer(name: str, value: SupportsIndex, low: int, high: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def capacity_of(capacity: int) -> int:
    return integer("capacity", capacity, 1, 2**31 - 1)


def is_z_up(up: str) -> bool:
    if up not in ("y", "z"):
        raise ValueError(f"up must be 'y' or 'z', not {up!r}")
    return up == "z"


def point(name: str, value: ArrayLike, width: int) -> list[float]:
    return list(_exactly(name, reals(name, value, width), (width,)))


def cell(name: str, value: ArrayLike, width: int) -> list[int]:
    return list(_exactly(name, integers(name, value, np.int32, width), (width,)))


def cell_box(name: str, value: tuple[ArrayLike, ArrayLike]) -> tuple[list[int], list[int]]:
    if len(value) != 2:
        raise ValueError(f"{name} must be two cells, (low, high)")
    return cell(name, value[0], 3), cell(name, value[1], 3)


def material_list(name: str, value: ArrayLike | None) -> list[int] | None:
    """Of one material, several, or None."""
    return None if value is None else integers(name, value, np.uint8).ravel().tolist()


def instance(name: str, value: _T, kind: type) -> _T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a talus.{kind.__name__}, not {type(value).__name__}")
    return value


def fitted(name: str, array: Array, shape: tuple[int, ...]) -> Array:
    """The array, broadcast to `shape`."""
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} must fit shape {shape}, not have shape {array.shape}") from None


class Items:
    """The arguments of one batch, broadcast together, and the arrays for its answers."""

    def __init__(self, vectors: Mapping[str, Array], numbers: Mapping[str, Array] = {}) -> None:
        """Each of `vectors` has a last axis that is not broadcast."""
        shapes = {name: array.shape[:-1] for name, array in vectors.items()}
        shapes |= {name: array.shape for name, array in numbers.items()}
        different = set(shapes.values()) - {()}
        try:
            self.shape = different.pop() if len(different) == 1 else np.broadcast_shapes(*different)
        except ValueError:
            found = ", ".join(f"{name} has {shape}" for name, shape in shapes.items() if shape)
            raise ValueError(f"arguments must have the same number of items, but {found}") from None
        self.count = math.prod(self.shape)
        self._read = {
            name: self._rows(array, array.shape[len(shapes[name]) :])
            for name, array in {**vectors, **numbers}.items()
        }
        self._written: dict[str, Array] = {}

    def _rows(self, array: Array, row: tuple[int, ...]) -> Array:
        if array.size == math.prod(row):
            return array.reshape(1, *row)
        if array.shape != self.shape + row:
            array = np.broadcast_to(array, self.shape + row)
        return array.reshape(self.count, *row)

    def answer(
        self,
        name: str,
        dtype: DTypeLike,
        *,
        width: int = 0,
        capacity: int = 0,
        each: tuple[int, ...] = (),
    ) -> Array:
        """A new array with a number or a vector for each item, or a list or block of them.

        Each axis of the vectors is contiguous, so kernels write to the array itself.
        """
        shape = (*self.shape, capacity) if capacity else self.shape + each
        count = math.prod(shape)
        allocate = np.zeros if capacity else _memory.empty
        rows = allocate((width, count), dtype).T if width else allocate((count,), dtype)
        self._written[name] = rows
        return rows.reshape(shape + rows.shape[1:])

    def answer_in(
        self, name: str, array: object, dtype: DTypeLike, width: int, each: tuple[int, ...]
    ) -> None:
        """Takes the caller's array in place of a new one."""
        row = (width,) if width else ()
        shape = self.shape + each + row
        if not isinstance(array, np.ndarray) or array.dtype != dtype:
            raise TypeError(f"out's {name} must be an array of {np.dtype(dtype)}")
        if array.shape != shape:
            raise ValueError(f"out's {name} must have shape {shape}, not {array.shape}")
        rows = array.reshape(math.prod(self.shape + each), *row)
        if not array.flags.writeable or (array.size and not np.may_share_memory(rows, array)):
            raise ValueError(f"out's {name} must be writable, with its items evenly spaced")
        self._written[name] = rows

    def batch(self) -> _native.Batch:
        return _native.Batch(self.count, self._read, self._written)


#: The cells from the first up to, and not including, the second.
CellBox = tuple[tuple[int, ...], tuple[int, ...]]


def box_of(corners: tuple[list[int], list[int]] | None) -> CellBox | None:
    return corners and (tuple(corners[0]), tuple(corners[1]))
