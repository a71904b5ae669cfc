"""Moving platforms on tile terrain."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import Items, instance, integer, integers, reals

#: What a body's `platform` is when it stands on none.
NO_PLATFORM = -1


class TilePlatforms:
    """One frame's moving platforms, which bodies and boxes ride and are pushed by.

    Each is a box of whole pixels, whose centre goes from `start` to `end`. Make the next frame's
    with this `end` as its `start`. Results name a platform by its index.
    """

    __slots__ = ("_arguments", "_count", "_native")

    def __init__(
        self,
        half: ArrayLike,
        start: ArrayLike,
        end: ArrayLike | None = None,
        *,
        one_way: ArrayLike = False,
        material: ArrayLike = 1,
        layer: int | None = None,
    ) -> None:
        """`half` is from the centre to the edges. Arguments broadcast, and are copied."""
        vectors = {"half": half, "start": start, "end": start if end is None else end}
        numbers = {"one_way": one_way, "material": material}
        sizes = {name: reals(name, value, 2).copy() for name, value in vectors.items()}
        kinds = {name: integers(name, value, np.uint8).copy() for name, value in numbers.items()}
        items = Items(sizes, kinds)
        layers = 3 if layer is None else 1 << integer("layer", layer, 0, 1)
        self._native = _native.Platforms(items.batch(), layers)
        self._arguments: dict[str, Any] = {**sizes, **kinds, "layer": layer}
        self._count = items.count

    def __len__(self) -> int:
        return self._count

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments), ()

    def __repr__(self) -> str:
        return f"<talus.TilePlatforms of {len(self):,}>"


def native_platforms(platforms: TilePlatforms | None) -> _native.Platforms | None:
    return None if platforms is None else instance("platforms", platforms, TilePlatforms)._native
