"""The shapes that move through voxels. Give an array for a size, and each item has its own."""

import numpy as np
from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import Array, Items, integers, reals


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


class Hull:
    """The convex hull of 1 to 256 points, which are in world units from where it is placed."""

    def __init__(self, points: ArrayLike) -> None:
        self._points = np.array(reals("points", points, 3)).reshape(-1, 3)
        self._native = _native.Hull.of(Items({"vector": self._points}).batch())

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return type(self), (self._points,)

    def __repr__(self) -> str:
        return f"<talus.Hull of {len(self._points)} points>"


class Robot:
    """Many spheres or capsules, for `find_robot_overlaps`. The arguments broadcast together.

    A capsule runs from `centre - half_axis` to `centre + half_axis`. With `link`, each part is in
    the frame of the link of that index. Without it, the robot is rigid.
    """

    def __init__(
        self,
        centre: ArrayLike,
        radius: ArrayLike,
        half_axis: ArrayLike = (0, 0, 0),
        link: ArrayLike | None = None,
    ) -> None:
        self._is_rigid = link is None
        self._parts = Items(
            {
                "centre": reals("centre", centre, 3).copy(),
                "half_axis": reals("half_axis", half_axis, 3).copy(),
            },
            {
                "radius": reals("radius", radius).copy(),
                "link": integers("link", 0 if link is None else link, np.uint32).copy(),
            },
        )

    def __repr__(self) -> str:
        return f"<talus.Robot of {self._parts.count} parts>"
