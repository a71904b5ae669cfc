"""Rays, casts and moves: the batches that a terrain and a set of worlds both answer."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Array, Items, fitted, instance, material_list, point, real, reals
from talus._bodies import VoxelBodies
from talus._columns import Columns, Out, answers
from talus._enums import HitStatus
from talus._native import Voxels
from talus._results import Hits, Moves, MoveSurfaces, MovesWithSurfaces, Scans
from talus._scan_pattern import ScanPattern
from talus._shapes import Hull, Shape

_MAX_SLOPE = math.radians(50)


def posed_items(
    rotation: ArrayLike | None, numbers: Mapping[str, Array] = {}, /, **vectors: ArrayLike
) -> Items:
    turned = {} if rotation is None else {"rotation": reals("rotation", rotation, 4)}
    return Items({name: reals(name, value, 3) for name, value in vectors.items()} | turned, numbers)


def shaped_items(
    shape: Shape | Hull,
    numbers: Mapping[str, Array] = {},
    rotation: ArrayLike | None = None,
    /,
    **vectors: ArrayLike,
) -> Items:
    if isinstance(shape, Hull):
        return posed_items(rotation, numbers, **vectors)
    sizes = instance("shape", shape, Shape).half_extents
    return posed_items(rotation, {"radius": shape.radius, **numbers}, **vectors, half_extents=sizes)


def hull_of(shape: Shape | Hull) -> _native.Hull | None:
    return shape._native if isinstance(shape, Hull) else None


class _Options:
    """Sorts a move's options into those that all bodies share, and arrays with a value each."""

    def __init__(self) -> None:
        self.each: dict[str, Array] = {}

    def number(self, name: str, value: ArrayLike) -> float:
        """The value that all share, or zero."""
        array = reals(name, value)
        if array.ndim == 0:
            return float(array)
        self.each[name] = array
        return 0.0

    def vector(self, name: str, value: ArrayLike) -> list[float]:
        array = reals(name, value, 3)
        if array.ndim == 1:
            return point(name, array, 3)
        self.each[name] = array
        return [0.0] * 3

    def limits(
        self, step_height: ArrayLike, snap_distance: ArrayLike, **shared: float
    ) -> list[float]:
        """The fields of the library's `MoveOptions`, in order."""
        steps = self.number("step_height", step_height), self.number("snap_distance", snap_distance)
        return [*steps, *(real(name, value) for name, value in shared.items())]


def _surfaces(items: Items) -> MoveSurfaces:
    return MoveSurfaces(
        ground_cell=items.answer("ground_cell", np.int32, width=3),
        ground_normal=items.answer("ground_normal", np.float32, width=3),
        wall_cell=items.answer("wall_cell", np.int32, width=3),
        wall_normal=items.answer("wall_normal", np.float32, width=3),
    )


class VoxelCasts:
    """Vectors are in world units, along the last axis of an array. Arguments broadcast together.

    An item with a NaN, an infinity or a value out of range is marked invalid, and the rest go on.

    A `rotation` is a quaternion (x, y, z, w). With `materials`, a query meets only those, solid or
    not. `columns` names the answers to compute. `out` takes them in arrays of your own: an earlier
    result, or a dict by column.
    """

    _native: _native.Voxels | _native.Worlds

    def _where(self) -> Mapping[str, Array]:
        """The arrays that tell each item its world, if there is a choice."""
        return {}

    def _one_world(self, what: str) -> Voxels:
        if not isinstance(self._native, Voxels):
            raise TypeError(f"a set of worlds takes no {what}: ask worlds[i].snapshot()")
        return self._native

    def cast_rays(
        self,
        start: ArrayLike,
        motion: ArrayLike,
        *,
        materials: ArrayLike | None = None,
        columns: Columns = None,
        out: Hits | Out = None,
    ) -> Hits:
        """The first solid voxel from each `start` to `start + motion`."""
        items = posed_items(None, self._where(), start=start, motion=motion)
        hits = answers(Hits, items, columns, out)
        if (met := material_list("materials", materials)) is None:
            self._native.cast_rays(items.batch())
        else:
            self._one_world("materials in rays").cast_rays_among(items.batch(), met)
        return hits

    def line_of_sight(
        self, start: ArrayLike, motion: ArrayLike, *, materials: ArrayLike | None = None
    ) -> NDArray[np.bool_]:
        """Which rays `cast_rays` would find to miss, at less cost. An invalid ray gives False."""
        hits = VoxelCasts.cast_rays(self, start, motion, materials=materials, columns=())
        return np.equal(hits.status, int(HitStatus.MISS))

    def scan(
        self,
        pattern: ScanPattern,
        position: ArrayLike,
        rotation: ArrayLike | None = None,
        *,
        materials: ArrayLike | None = None,
        columns: Columns = None,
        out: Scans | Out = None,
    ) -> Scans:
        """Casts a pattern from each pose. It gives only ranges, unless `columns` names more."""
        items = posed_items(rotation, self._where(), position=position)
        scans = answers(Scans, items, columns, out, instance("pattern", pattern, ScanPattern).shape)
        self._native.scan(pattern._native, items.batch(), material_list("materials", materials))
        return scans

    def cast_shapes(
        self,
        shape: Shape | Hull,
        start: ArrayLike,
        motion: ArrayLike,
        *,
        rotation: ArrayLike | None = None,
        materials: ArrayLike | None = None,
        columns: Columns = None,
        out: Hits | Out = None,
    ) -> Hits:
        """The first impact of a shape whose centre goes from each `start` to `start + motion`."""
        items = shaped_items(shape, self._where(), rotation, start=start, motion=motion)
        hits = answers(Hits, items, columns, out)
        if rotation is None and materials is None and not isinstance(shape, Hull):
            self._native.cast_shapes(items.batch())
        else:
            self._one_world("rotation, hull or materials in casts").cast_convexes(
                items.batch(), hull_of(shape), material_list("materials", materials)
            )
        return hits

    def move_shapes(
        self,
        shape: Shape,
        start: ArrayLike,
        motion: ArrayLike,
        *,
        step_height: ArrayLike = 0.0,
        snap_distance: ArrayLike = 0.0,
        max_slope: float = _MAX_SLOPE,
        recovery_voxels: float = 2.0,
        recovery_distance: float = 0.0,
        max_climb: float = math.pi / 2,
        side_step: float = 0.0,
        surfaces: bool = False,
    ) -> Moves:
        """Moves shapes, sliding along what they meet and never ending in solid.

        A grounded shape climbs steps up to `step_height`, and follows the ground down those up to
        `snap_distance`; either may be an array, with a value for each item. Ground is no steeper
        than `max_slope`, and a run of steps no steeper than `max_climb`, both in radians. A shape
        slips round a ledge of wall no deeper than `side_step`. One that starts buried looks
        `recovery_voxels` far for a way out, or `recovery_distance` in world units if that is not
        zero. With `surfaces`, the result also names the ground and the wall that each has met.
        """
        options = _Options()
        limits = options.limits(
            step_height,
            snap_distance,
            max_slope=max_slope,
            recovery_voxels=recovery_voxels,
            recovery_distance=recovery_distance,
            max_climb=max_climb,
            side_step=side_step,
        )
        start = reals("start", start, 3)
        instance("shape", shape, Shape)
        items = shaped_items(shape, {**options.each, **self._where()}, start=start, motion=motion)
        moves = Moves(
            position=items.answer("position", np.float64, width=3),
            flags=items.answer("flags", np.uint8),
            ground_material=items.answer("ground_material", np.uint8),
        )
        if surfaces:
            moves = MovesWithSurfaces(**vars(moves), met=_surfaces(items))
        moves.position[...] = start
        self._native.move_shapes(items.batch(), limits)
        return moves

    def step(
        self,
        bodies: VoxelBodies,
        dt: float = 1 / 60,
        *,
        gravity: ArrayLike = (0, -9.81, 0),
        step_height: ArrayLike = 0.0,
        snap_distance: ArrayLike = 0.0,
        max_slope: float = _MAX_SLOPE,
        recovery_voxels: float = 2.0,
        recovery_distance: float = 0.0,
        max_climb: float = math.pi / 2,
        side_step: float = 0.0,
        carry: ArrayLike = (0, 0, 0),
        surfaces: bool = False,
    ) -> MoveSurfaces | None:
        """Adds gravity, moves bodies for `dt` seconds, and removes velocity into what they meet.

        The default `gravity` is down, whichever axis is up.
        `carry` is a displacement that is added to the motion and not to the velocity, as a
        conveyor's is. It and `gravity` may have a row for each body. The other options are those of
        `move_shapes`. With `surfaces`, it returns the ground and the wall that each body has met.
        """
        count = len(instance("bodies", bodies, VoxelBodies))
        options = _Options()
        limits = options.limits(
            step_height,
            snap_distance,
            max_slope=max_slope,
            recovery_voxels=recovery_voxels,
            recovery_distance=recovery_distance,
            max_climb=max_climb,
            side_step=side_step,
        )
        numbers = {**options.each, **self._where()}
        each = {name: fitted(name, array, (count,)) for name, array in numbers.items()}
        options = _Options()
        shared = options.vector("gravity", gravity), options.vector("carry", carry)
        each |= {name: fitted(name, array, (count, 3)) for name, array in options.each.items()}
        met = _surfaces(Items({"position": bodies.position})) if surfaces else None
        batch = bodies._batch(each, vars(met) if met else {})
        self._native.step(batch, real("dt", dt), *shared, limits)
        return met
