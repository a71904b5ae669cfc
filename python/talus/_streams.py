"""Between a streamed world's chunks, which are bytes, and the user's functions."""

import weakref
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus._arrays import integers
from talus._native import CHUNK_SIZE

Corner = tuple[int, int, int]
Fill = Callable[[Corner], ArrayLike]
Store = Callable[[Corner, NDArray[np.uint8]], object]

_CHUNK = (CHUNK_SIZE,) * 3


def chunk_bytes(name: str, voxels: ArrayLike) -> bytes:
    array = integers(name, voxels, np.uint8)
    # Fewer axes would line up with z, which a mask over y is not meant to.
    if array.ndim not in (0, 3) or not set(array.shape) <= {1, CHUNK_SIZE}:
        raise ValueError(f"{name} must be one material or fit shape {_CHUNK}, not {array.shape}")
    return np.broadcast_to(array, _CHUNK).tobytes(order="F")


def chunk_array(voxels: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(voxels, np.uint8).reshape(_CHUNK, order="F").copy(order="F")


class Source:
    """A terrain keeps this alive, and gives `_native` only weak references to it.

    So the collector frees a terrain whose functions refer back to it.
    """

    def __init__(self, fill: Fill | None, store: Store | None) -> None:
        for name, function in {"fill": fill, "store": store}.items():
            if function is not None and not callable(function):
                raise TypeError(f"{name} must be a function, not {type(function).__name__}")
        if fill is None and store is not None:
            raise TypeError("a store needs a fill function, to give its chunks back")
        self.fill = fill
        self.store = store

    def functions(self) -> tuple[object, object]:
        """The fill and store functions for `_native`."""
        call = weakref.proxy(self)
        return None if self.fill is None else call, None if self.store is None else call

    def __call__(self, corner: Corner, voxels: bytes | None = None) -> object:
        if voxels is None:
            assert self.fill is not None
            return chunk_bytes("the result of fill", self.fill(corner))
        assert self.store is not None
        self.store(corner, chunk_array(voxels))
        return None
