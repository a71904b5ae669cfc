"""What batches answer with. Each array starts with the shape of the query's items."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from talus._enums import HitStatus, MoveFlags, SensorStatus


def _either(status: NDArray[np.uint8], first: int, second: int) -> NDArray[np.bool_]:
    return np.equal(status, int(first)) | np.equal(status, int(second))


@dataclass(frozen=True, eq=False, kw_only=True)
class _Casts:
    #: A `HitStatus` for each item.
    status: NDArray[np.uint8]

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Which items met solid, those that started in it included."""
        return _either(self.status, HitStatus.HIT, HitStatus.INSIDE)


@dataclass(frozen=True, eq=False, kw_only=True)
class Hits(_Casts):
    """Where rays or shapes met voxels. An item with no hit has `t` 1, and zeros in the rest.

    A column that was left out of `columns` is None.
    """

    #: How far along the motion, from 0 to 1.
    t: NDArray[np.float32]
    #: Where the terrain is touched.
    point: NDArray[np.float64]
    #: A unit vector out of the terrain, or zero from a start in solid.
    normal: NDArray[np.float32]
    cell: NDArray[np.int32]
    material: NDArray[np.uint8]


@dataclass(frozen=True, eq=False, kw_only=True)
class Scans:
    """What each pose's beams met, in the pattern's shape. A column not asked for is None."""

    #: A distance, or a camera's depth. It is infinite for a miss, and NaN if invalid or not loaded.
    range: NDArray[np.float32]
    #: The rest are as in `Hits`.
    status: NDArray[np.uint8]
    point: NDArray[np.float64]
    normal: NDArray[np.float32]
    cell: NDArray[np.int32]
    material: NDArray[np.uint8]


@dataclass(frozen=True, eq=False, kw_only=True)
class Nearest(_Casts):
    """The nearest surface. An item with none has `max_distance`, and zeros in the rest."""

    #: Negative in solid.
    distance: NDArray[np.float32]
    point: NDArray[np.float64]
    #: The way in which `distance` grows.
    normal: NDArray[np.float32]
    cell: NDArray[np.int32]
    material: NDArray[np.uint8]


@dataclass(frozen=True, eq=False, kw_only=True)
class MaterialsFound:
    """The materials that shapes touch."""

    #: An `OverlapStatus` for each item.
    status: NDArray[np.uint8]
    #: A flag for each of the 256 materials, along the last axis.
    touched: NDArray[np.bool_]


@dataclass(frozen=True, eq=False, kw_only=True)
class RobotOverlaps:
    """Whether a robot is in the terrain, in each of its configurations."""

    #: An `OverlapStatus` for each.
    status: NDArray[np.uint8]
    #: The index of the first part that overlaps, or -1.
    part: NDArray[np.int32]


@dataclass(frozen=True, eq=False, kw_only=True)
class MoveSurfaces:
    """What bodies met in a move. Each pair is zeros unless the flags have `GROUNDED`, or `WALL`."""

    ground_cell: NDArray[np.int32]
    #: The slope of the ground over the body's width: on a ramp of fine voxels, the ramp's normal.
    ground_normal: NDArray[np.float32]
    #: Of the walls that it met, the one that most opposed its motion.
    wall_cell: NDArray[np.int32]
    wall_normal: NDArray[np.float32]


@dataclass(frozen=True, eq=False, kw_only=True)
class Moves:
    """Where shapes ended up."""

    position: NDArray[np.float64]
    #: `MoveFlags` for each item.
    flags: NDArray[np.uint8]
    #: `AIR` unless grounded.
    ground_material: NDArray[np.uint8]

    @property
    def surfaces(self) -> MoveSurfaces | None:
        """None unless they were asked for."""
        return None

    @property
    def grounded(self) -> NDArray[np.bool_]:
        return (self.flags & MoveFlags.GROUNDED).astype(np.bool_)


@dataclass(frozen=True, eq=False, kw_only=True)
class MovesWithSurfaces(Moves):
    """A class of its own, since programs may unpack the three fields of `Moves`."""

    met: MoveSurfaces

    @property
    def surfaces(self) -> MoveSurfaces:
        return self.met


@dataclass(frozen=True, eq=False, kw_only=True)
class _Lists:
    #: A `ListStatus` for each item.
    status: NDArray[np.uint8]
    #: How much of its list each item has filled.
    count: NDArray[np.uint32]

    def _in_use(self, capacity: int) -> NDArray[np.bool_]:
        return np.less(np.arange(capacity), self.count[..., None])


@dataclass(frozen=True, eq=False, kw_only=True)
class Contacts(_Lists):
    """A list of contacts for each shape, deepest first, along the axis after the items'."""

    #: How far the shape must move along `normal` to only touch; negative for a near miss.
    depth: NDArray[np.float32]
    #: A unit vector out of the terrain.
    normal: NDArray[np.float32]
    #: On the terrain.
    point: NDArray[np.float64]
    cell: NDArray[np.int32]
    material: NDArray[np.uint8]

    @property
    def filled(self) -> NDArray[np.bool_]:
        """A mask of the places in use: `contacts.point[contacts.filled]` is every point."""
        return self._in_use(self.depth.shape[-1])


@dataclass(frozen=True, eq=False, kw_only=True)
class Parts(_Lists):
    """A list of triangles for each box or ray, along the axis after the items'."""

    #: For `VoxelTerrain.triangles_of`. They last until the next edit or activation.
    ids: NDArray[np.uint64]

    @property
    def filled(self) -> NDArray[np.bool_]:
        """A mask of the places in use: `parts.ids[parts.filled]` is every id."""
        return self._in_use(self.ids.shape[-1])


@dataclass(frozen=True, eq=False, kw_only=True)
class TileHits(_Casts):
    """Where rays met tiles. A miss has the ray's length as its distance, and zeros in the rest."""

    #: Pixels from the ray's start.
    distance: NDArray[np.float32]
    cell: NDArray[np.int32]
    tile_angle: NDArray[np.uint8]
    material: NDArray[np.uint8]
    #: A unit vector out of the surface, or zero from a start in solid.
    normal: NDArray[np.float32] = field(default_factory=lambda: np.empty((0, 2), np.float32))


@dataclass(frozen=True, eq=False, kw_only=True)
class TileBoxHits(_Casts):
    """Where boxes met tiles. An item with no hit has `t` 1, and zeros in the rest."""

    #: How far along the motion, from 0 to 1.
    t: NDArray[np.float32]
    #: A unit vector out of the surface, or zero from a start in solid.
    normal: NDArray[np.float32]
    #: The pixel that is touched.
    pixel: NDArray[np.int32]
    material: NDArray[np.uint8]


@dataclass(frozen=True, eq=False, kw_only=True)
class TileBoxMoves:
    """Where boxes ended up on tiles."""

    position: NDArray[np.float32]
    #: `MoveFlags` for each item.
    flags: NDArray[np.uint8]
    #: The collision layer, after any switch line.
    layer: NDArray[np.uint8]
    #: `AIR` unless grounded, and unless a wall stopped it.
    ground_material: NDArray[np.uint8]
    wall_material: NDArray[np.uint8]
    #: The index of the platform that it stands on, or `NO_PLATFORM`.
    platform: NDArray[np.int32]

    @property
    def grounded(self) -> NDArray[np.bool_]:
        return (self.flags & MoveFlags.GROUNDED).astype(np.bool_)


@dataclass(frozen=True, eq=False, kw_only=True)
class SensorResults:
    """What sensors found. One that found nothing has zeros."""

    #: A `SensorStatus` for each item.
    status: NDArray[np.uint8]
    #: Pixels to the surface; negative from inside.
    distance: NDArray[np.float32]
    tile_angle: NDArray[np.uint8]

    @property
    def found(self) -> NDArray[np.bool_]:
        """Which sensors found a surface, buried ones included."""
        return _either(self.status, SensorStatus.FOUND, SensorStatus.BURIED)


@dataclass(frozen=True, eq=False, kw_only=True)
class NearBodies(_Lists):
    """A list of bodies for each point, nearest first, along the axis after the items'."""

    #: Indices of bodies.
    body: NDArray[np.uint32]

    @property
    def filled(self) -> NDArray[np.bool_]:
        """A mask of the places in use."""
        return self._in_use(self.body.shape[-1])


@dataclass(frozen=True, eq=False, kw_only=True)
class BodyHits(_Casts):
    """Where rays met bodies. A miss has `t` 1, and the body `NO_BODY`."""

    t: NDArray[np.float32]
    body: NDArray[np.uint32]


@dataclass(frozen=True, eq=False, kw_only=True)
class Headings:
    """Which way bodies should go."""

    #: A `RouteStatus` for each.
    status: NDArray[np.uint8]
    #: A level unit vector while it is on the way, and otherwise zero.
    direction: NDArray[np.float32]
    #: The level distance that is left, times its costs. It is infinite with no route.
    distance: NDArray[np.float32]


@dataclass(frozen=True, eq=False, kw_only=True)
class Route:
    """One body's way to a goal."""

    #: Places for its centre, with shape (n, 3).
    path: NDArray[np.float64]
    #: Of the path, seen from above.
    length: float
