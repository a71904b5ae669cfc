"""The arguments `columns` and `out`: which answers a batch computes, and where it puts them."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from talus._arrays import Array, Items
from talus._results import Hits, Nearest, Scans

_Result = TypeVar("_Result", Hits, Nearest, Scans)

Columns = str | Iterable[str] | None
Out = Mapping[str, Array] | None

#: The type and the width of each.
_KINDS: dict[str, tuple[type, int]] = {
    "status": (np.uint8, 0),
    "t": (np.float32, 0),
    "range": (np.float32, 0),
    "distance": (np.float32, 0),
    "point": (np.float64, 3),
    "normal": (np.float32, 3),
    "cell": (np.int32, 3),
    "material": (np.uint8, 0),
}


def answers(
    kind: type[_Result],
    items: Items,
    columns: Columns,
    out: _Result | Out,
    each: tuple[int, ...] = (),
) -> _Result:
    """A result for `items` to fill. Its first field is always there."""
    names = [field.name for field in dataclasses.fields(kind)]
    if not (out is None or isinstance(out, kind | Mapping)):
        raise TypeError(f"out must be a talus.{kind.__name__} or a dict of arrays")
    given = (out if isinstance(out, Mapping) else vars(out)) if out is not None else {}
    arrays: dict[str, Any] = {name: array for name, array in given.items() if array is not None}
    usual = [] if arrays or kind is Scans else names
    wanted = {names[0], *arrays}
    if isinstance(columns, str):
        wanted.add(columns)
    else:
        wanted.update(usual if columns is None else columns)
    if unknown := wanted - set(names):
        raise ValueError(f"the columns are {', '.join(names)}; there is no {unknown.pop()!r}")
    for name in names:
        dtype, width = _KINDS[name]
        if name in arrays:
            items.answer_in(name, arrays[name], dtype, width, each)
        elif name in wanted:
            arrays[name] = items.answer(name, dtype, width=width, each=each)
        else:
            arrays[name] = None
    return kind(**arrays)
