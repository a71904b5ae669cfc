"""Crowds, as NumPy arrays that `step` changes in place."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Array, fitted, instance, integer, integers, reals, with_axes
from talus._enums import MoveFlags, Stance
from talus._platforms import NO_PLATFORM
from talus._shapes import Shape

_Number = TypeVar("_Number", bound=np.generic)


class _Column(Generic[_Number]):
    """An attribute that is a view of a crowd's own array. Assigning to it copies values in."""

    def __init__(self, dtype: type[_Number], doc: str) -> None:
        self.dtype = np.dtype(dtype)
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, bodies: "_Bodies", owner: type | None = None) -> NDArray[_Number]:
        if bodies is None:
            return self
        return bodies._columns[self.name][...]

    def __set__(self, bodies: "_Bodies", value: ArrayLike) -> None:
        column = bodies._columns[self.name]
        if self.dtype.kind == "f":
            values = reals(self.name, value)
        else:
            values = integers(self.name, value, self.dtype)
        column[...] = fitted(self.name, values, column.shape)


def _shared(name: str, array: object, like: Array) -> Array:
    expected = (
        f"with copy=False, {name} must be a writable {like.dtype} array of shape {like.shape}"
    )
    if not isinstance(array, np.ndarray) or array.dtype != like.dtype:
        raise TypeError(f"{expected}, not {getattr(array, 'dtype', type(array).__name__)}")
    if array.shape != like.shape:
        raise ValueError(f"{expected}, not {array.shape}")
    if not (array.flags.writeable and array.flags.aligned) or (
        len(array) > 1 and 0 in array.strides
    ):
        raise ValueError(f"{expected}; this one is read-only, unaligned or broadcast")
    return array.view(np.ndarray)


class _Bodies:
    __slots__ = ("_columns",)

    def __init__(
        self, width: int, position: ArrayLike, velocity: ArrayLike | None, copy: bool
    ) -> None:
        places = np.atleast_2d(reals("position", position, width))
        count = len(with_axes("position", places, "body, axis"))
        vectors = {"position": position} | ({} if velocity is None else {"velocity": velocity})
        self._columns: dict[str, Array] = {
            name: np.zeros(
                (width, count) if name in ("position", "velocity") else count, each.dtype
            ).T
            for kind in type(self).__mro__
            for name, each in vars(kind).items()
            if isinstance(each, _Column)
        }
        for name, value in vectors.items():
            if copy:
                setattr(self, name, places if name == "position" else value)
            else:
                self._columns[name] = _shared(name, value, self._columns[name])
        if np.shares_memory(self._columns["position"], self._columns["velocity"]):
            raise ValueError("position and velocity must not share memory")

    def __len__(self) -> int:
        return len(self._columns["position"])

    def __getstate__(self) -> object:  # Pickle's oldest protocols refuse slots without this.
        return super().__getstate__()

    def __copy__(self) -> Self:  # As with an array, a copy has state of its own.
        return deepcopy(self)

    def __repr__(self) -> str:
        return f"<talus.{type(self).__name__} of {len(self):,}>"


class VoxelBodies(_Bodies):
    """Bodies for `VoxelTerrain.step`. Each array has a row a body, and is the state itself."""

    __slots__ = ("_ids", "_ids_given", "_shape")

    position = _Column(np.float64, "Centres in world units, with shape (n, 3).")
    velocity = _Column(np.float32, "World units a second, with shape (n, 3).")
    flags = _Column(np.uint8, "The `MoveFlags` of the last step.")
    ground_material = _Column(np.uint8, "What each body stands on, or `AIR`.")

    def __init__(
        self,
        shape: Shape,
        position: ArrayLike,
        velocity: ArrayLike | None = None,
        *,
        copy: bool = True,
    ) -> None:
        """With `copy=False`, your float64 `position` and float32 `velocity` become the state."""
        super().__init__(3, position, velocity, copy)
        self.shape = shape

    @property
    def shape(self) -> Shape:
        """One shape for all the bodies, or with arrays for its sizes, one each."""
        return self._shape

    @shape.setter
    def shape(self, shape: Shape) -> None:
        fitted("half_extents", instance("shape", shape, Shape).half_extents, (len(self), 3))
        fitted("radius", shape.radius, (len(self),))
        self._shape = shape

    @property
    def grounded(self) -> NDArray[np.bool_]:
        """Which bodies ended the last step on the ground. This is a copy."""
        return (self.flags & MoveFlags.GROUNDED).astype(np.bool_)

    @property
    def ids(self) -> NDArray[np.uint32]:
        """A read-only id for each body, which lasts and is never given again. They ascend."""
        if not hasattr(self, "_ids"):
            self._ids: NDArray[np.uint32] = np.arange(len(self), dtype=np.uint32)
            self._ids_given = len(self)
        ids = self._ids[...]
        ids.flags.writeable = False
        return ids

    def index_of(self, ids: ArrayLike) -> NDArray[np.intp]:
        """The rows of some ids. It raises KeyError for one that is not here."""
        wanted = integers("ids", ids, np.uint32)
        if (absent := wanted[~np.isin(wanted, self.ids)]).size:
            raise KeyError(f"no body has the id {absent[0]}")
        return np.searchsorted(self.ids, wanted)

    def add(
        self, position: ArrayLike, velocity: ArrayLike | None = None, shape: Shape | None = None
    ) -> NDArray[np.uint32]:
        """Adds bodies at the end, and returns their ids. They need a `shape` if sizes differ.

        This and `remove` make new arrays, so views that were taken before no longer follow.
        """
        if shape is None and self._has_sizes():
            raise ValueError("bodies of different sizes need a shape for those that are added")
        more = VoxelBodies(self.shape if shape is None else shape, position, velocity)
        ids = self.ids
        first = self._ids_given
        self._ids_given = integer("the number of ids", first + len(more), 0, 2**32)
        if shape is not None:
            sizes = zip(self._sizes(), more._sizes(), strict=True)
            self._shape = Shape(*(np.concatenate(pair) for pair in sizes))
        for name, column in self._columns.items():
            self._columns[name] = np.asfortranarray(np.concatenate([column, more._columns[name]]))
        self._ids = np.concatenate([ids, np.arange(first, self._ids_given, dtype=np.uint32)])
        return self.ids[len(ids) :]

    def remove(self, ids: ArrayLike) -> None:
        """Removes bodies by id. The rest keep their order."""
        kept = np.ones(len(self), bool)
        kept[self.index_of(ids)] = False
        if self._has_sizes():
            self._shape = Shape(*(size[kept] for size in self._sizes()))
        self._ids = self.ids[kept]
        self._columns = {
            name: np.asfortranarray(each[kept]) for name, each in self._columns.items()
        }

    def _has_sizes(self) -> bool:
        return self._shape.half_extents.size != 3 or self._shape.radius.size != 1

    def _sizes(self) -> tuple[Array, Array]:
        half_extents = fitted("half_extents", self._shape.half_extents, (len(self), 3))
        return half_extents, fitted("radius", self._shape.radius, (len(self),))

    def _batch(
        self, read: Mapping[str, Array] = {}, written: Mapping[str, Array] = {}
    ) -> _native.Batch:
        """With more arrays, each with a row a body."""
        shape = self._shape
        sizes = {"half_extents": shape.half_extents.reshape(-1, 3), "radius": shape.radius.ravel()}
        return _native.Batch(len(self), {**sizes, **read}, {**self._columns, **written})


class TileBodies(_Bodies):
    """Bodies for `TileMap.step`. Each array has a row a body, and is the state itself."""

    __slots__ = ()

    position = _Column(np.float32, "Centres in pixels, with shape (n, 2). Y points down.")
    velocity = _Column(np.float32, "Pixels a frame. On the ground it follows `ground_speed`.")
    ground_speed = _Column(np.float32, "Along the ground; positive toward the body's own right.")
    angle = _Column(np.uint8, "The slope under its feet, counter-clockwise in 256ths of a turn.")
    stance = _Column(np.uint8, "`Stance` flags.")
    layer = _Column(np.uint8, "The collision layer: 0 or 1.")
    control_lock = _Column(np.uint8, "Frames for which it still ignores left and right.")
    buttons = _Column(np.uint8, "The `Buttons` that it holds, until you change them.")
    events = _Column(np.uint8, "The `TileEvents` of the last step.")
    ground_material = _Column(np.uint8, "What each body stands on, or `AIR`.")
    wall_material = _Column(np.uint8, "What pushed each body back in the last step, or `AIR`.")
    platform = _Column(np.int32, "The index of the platform that it stands on, or `NO_PLATFORM`.")

    def __init__(
        self, position: ArrayLike, velocity: ArrayLike | None = None, *, copy: bool = True
    ) -> None:
        """Bodies in the air. With `copy=False`, your two float32 arrays become the state."""
        super().__init__(2, position, velocity, copy)
        self.platform = NO_PLATFORM

    @property
    def grounded(self) -> NDArray[np.bool_]:
        """Which bodies are on the ground. This is a copy."""
        return (self.stance & Stance.ON_GROUND).astype(np.bool_)

    def respawn(self, which: Any, position: ArrayLike) -> None:  # noqa: ANN401
        """Puts the bodies at an index or under a mask at `position`, at rest and in the air."""
        places = fitted(
            "position", reals("position", position, 2), self.position[which].shape
        ).copy()
        for column in self._columns.values():
            column[which] = 0
        self.position[which] = places
        self.platform[which] = NO_PLATFORM

    def launch(self, which: Any, velocity: ArrayLike) -> None:  # noqa: ANN401
        """Throws the bodies at an index or under a mask into the air, upright, as a spring does."""
        speeds = fitted("velocity", reals("velocity", velocity, 2), self.velocity[which].shape)
        self.velocity[which] = speeds
        self.ground_speed[which] = self.angle[which] = 0
        # It ends a jump, and with that the curl of a jump. A roll goes on.
        stance = self.stance[which]
        kept = np.where(stance & Stance.JUMPING, 0, int(Stance.ROLLING)) | int(Stance.JUMP_HELD)
        self.stance[which] = stance & kept

    def _batch(self) -> _native.Batch:
        return _native.Batch(len(self), {}, self._columns)
