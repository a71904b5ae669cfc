"""The shapes that move through voxels. Give an array for a size, and each item has its own."""

import numpy as np
from numpy.typing import ArrayLike

from talus._arrays import Array, reals


def _size(name: str, value: ArrayLike, width: int | None = None) -> Array:
    size = reals(name, value, width)
    for_all_items = size.ndim == (width is not None)
    if for_all_items and not np.all((size >= 0) & np.isfinite(size)):
        raise ValueError(f"{name} must be finite and not negative, not {size}")
    return size


def _show(size: Array) -> str:
    return repr(size.tolist() if size.size <= 3 else size)


class Shape:
    """An axis-aligned box grown by a radius, in world units, and positioned by its centre.

    Use this class itself to mix boxes, spheres and capsules in one batch.
    """

    def __init__(self, half_extents: ArrayLike, radius: ArrayLike) -> None:
        self._half_extents = _size("half_extents", half_extents, 3)
        self._radius = _size("radius", radius)

    @property
    def half_extents(self) -> Array:
        return self._half_extents[...]

    @property
    def radius(self) -> Array:
        return self._radius[...]

    def __repr__(self) -> str:
        return f"Shape(half_extents={_show(self.half_extents)}, radius={_show(self.radius)})"


class Box(Shape):
    """An axis-aligned box."""

    def __init__(self, half_extents: ArrayLike) -> None:
        super().__init__(half_extents, 0)

    def __repr__(self) -> str:
        return f"Box({_show(self.half_extents)})"


class Sphere(Shape):
    """A ball."""

    def __init__(self, radius: ArrayLike) -> None:
        super().__init__((0, 0, 0), radius)

    def __repr__(self) -> str:
        return f"Sphere({_show(self.radius)})"


class Capsule(Shape):
    """An upright capsule. `half_height` is half the distance between the centres of its ends."""

    def __init__(self, radius: ArrayLike, half_height: ArrayLike) -> None:
        height = _size("half_height", half_height)
        super().__init__(
            np.stack([np.zeros_like(height), height, np.zeros_like(height)], -1), radius
        )

    def __repr__(self) -> str:
        return (
            f"Capsule(radius={_show(self.radius)}, half_height={_show(self.half_extents[..., 1])})"
        )
