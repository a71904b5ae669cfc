"""Memory for answers, reused once nothing refers to it.

The system zeroes each page that it hands out, which added a tenth to a batch of short rays.
"""

import math
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

#: The C library reuses smaller blocks itself.
_SMALLEST = 128 << 10
_MOST_KEPT = 128 << 20
_MOST_BLOCKS = 32

#: By id, oldest first. Each use is one operation, since a finalizer may run inside any other code.
_spare: dict[int, NDArray[np.uint8]] = {}


def _keep(block: NDArray[np.uint8]) -> None:
    _spare[id(block)] = block
    blocks = _spare.copy()
    kept = sum(each.size for each in blocks.values())
    for position, (key, oldest) in enumerate(blocks.items()):
        if kept > _MOST_KEPT or len(blocks) - position > _MOST_BLOCKS:
            kept -= oldest.size
            _spare.pop(key, None)


def _take(size: int) -> NDArray[np.uint8]:
    for key, block in _spare.copy().items():
        if block.size == size and _spare.pop(key, None) is block:
            return block
    return np.empty(size, np.uint8)


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """As `numpy.empty`."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if not _SMALLEST <= size <= _MOST_KEPT:
        return np.empty(shape, dtype)
    block = _take(size)
    # Through a memoryview, so that every view of the result has `lease` as its base, not `block`.
    lease = np.frombuffer(block.data, dtype)
    weakref.finalize(lease, _keep, block).atexit = False  # type: ignore[misc]
    return lease.reshape(shape)
