"""The questions that tile terrain answers, and the things that move on it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Items, instance, integer, integers, real, reals
from talus._bodies import TileBodies
from talus._enums import Direction, HitStatus, Sees, Solidity
from talus._physics import DEFAULT_PHYSICS, PhysicsOptions, native_physics
from talus._platforms import TilePlatforms, native_platforms
from talus._results import SensorResults, TileBoxHits, TileBoxMoves, TileHits


def _sees(sees: Sees) -> int:
    if isinstance(sees, Solidity):  # Its numbers are those of other solidities' flags.
        raise TypeError(f"sees must be talus.Sees flags, such as Sees.{sees.name}, not a Solidity")
    return integer("sees", sees, 0, ~Sees.NONE)


def _rays(start: ArrayLike, motion: ArrayLike, layer: ArrayLike) -> Items:
    return Items(
        {"start": reals("start", start, 2), "motion": reals("motion", motion, 2)},
        {"layer": integers("layer", layer, np.uint8)},
    )


def _boxes(drop: ArrayLike, layer: ArrayLike, **vectors: ArrayLike) -> Items:
    return Items(
        {name: reals(name, value, 2) for name, value in vectors.items()},
        {"drop": integers("drop", drop, np.uint8), "layer": integers("layer", layer, np.uint8)},
    )


def _frame(
    bodies: TileBodies, physics: PhysicsOptions, platforms: TilePlatforms | None
) -> tuple[_native.Batch, _native.PhysicsOptions, _native.Platforms | None]:
    return (
        instance("bodies", bodies, TileBodies)._batch(),
        native_physics(instance("physics", physics, PhysicsOptions)),
        native_platforms(platforms),
    )


class TileQueries:
    """The queries of a `TileMap`."""

    _native: _native.Tiles

    def cast_rays(
        self, start: ArrayLike, motion: ArrayLike, *, sees: Sees = Sees.FULL, layer: ArrayLike = 0
    ) -> TileHits:
        """The first solid pixel from each `start` to `start + motion`. Arguments broadcast."""
        items = _rays(start, motion, layer)
        hits = TileHits(
            status=items.answer("status", np.uint8),
            distance=items.answer("distance", np.float32),
            cell=items.answer("cell", np.int32, width=2),
            tile_angle=items.answer("tile_angle", np.uint8),
            material=items.answer("material", np.uint8),
            normal=items.answer("normal", np.float32, width=2),
        )
        self._native.cast_rays(items.batch(), _sees(sees))
        return hits

    def line_of_sight(
        self, start: ArrayLike, motion: ArrayLike, *, sees: Sees = Sees.FULL, layer: ArrayLike = 0
    ) -> NDArray[np.bool_]:
        """Which rays `cast_rays` would find to miss. An invalid ray gives False."""
        items = _rays(start, motion, layer)
        status = items.answer("status", np.uint8)
        self._native.cast_rays(items.batch(), _sees(sees))
        return np.equal(status, int(HitStatus.MISS))

    def cast_sensors(
        self,
        at: ArrayLike,
        direction: ArrayLike = Direction.DOWN,
        *,
        sees: Sees = Sees.FULL,
        layer: ArrayLike = 0,
    ) -> SensorResults:
        """The surface along a `Direction` from each point, within two tiles."""
        items = Items(
            {"at": reals("at", at, 2)},
            {
                "direction": integers("direction", direction, np.uint8),
                "layer": integers("layer", layer, np.uint8),
            },
        )
        results = SensorResults(
            status=items.answer("status", np.uint8),
            distance=items.answer("distance", np.float32),
            tile_angle=items.answer("tile_angle", np.uint8),
        )
        self._native.cast_sensors(items.batch(), _sees(sees))
        return results

    def step(
        self,
        bodies: TileBodies,
        physics: PhysicsOptions = DEFAULT_PHYSICS,
        *,
        platforms: TilePlatforms | None = None,
    ) -> None:
        """Advances bodies one frame, by the buttons that they hold."""
        self._native.step(*_frame(bodies, physics, platforms))

    def resolve_collisions(
        self,
        bodies: TileBodies,
        physics: PhysicsOptions = DEFAULT_PHYSICS,
        *,
        platforms: TilePlatforms | None = None,
    ) -> None:
        """Settles bodies that you have moved, by up to 16 pixels, against the terrain."""
        self._native.resolve_collisions(*_frame(bodies, physics, platforms))

    def move_boxes(
        self,
        half: ArrayLike,
        start: ArrayLike,
        motion: ArrayLike,
        *,
        step_height: float = 0.0,
        snap_distance: float = 0.0,
        recovery_pixels: float = 16.0,
        drop: ArrayLike = False,
        layer: ArrayLike = 0,
        platforms: TilePlatforms | None = None,
    ) -> TileBoxMoves:
        """Moves boxes by their centres, sliding along what they meet. Arguments broadcast.

        `half` is from the centre to the edges: 0.5 to 512. A grounded box climbs steps up to
        `step_height`, and ends on any floor within `snap_distance` below. One that starts buried
        looks `recovery_pixels` far for a way out. With `drop` it passes down through one-way tiles.
        """
        items = _boxes(drop, layer, half=half, start=start, motion=motion)
        moves = TileBoxMoves(
            position=items.answer("position", np.float32, width=2),
            flags=items.answer("flags", np.uint8),
            layer=items.answer("new_layer", np.uint8),
            ground_material=items.answer("ground_material", np.uint8),
            wall_material=items.answer("wall_material", np.uint8),
            platform=items.answer("platform", np.int32),
        )
        self._native.move_boxes(
            items.batch(),
            real("step_height", step_height),
            real("snap_distance", snap_distance),
            real("recovery_pixels", recovery_pixels),
            native_platforms(platforms),
        )
        return moves

    def cast_boxes(
        self,
        half: ArrayLike,
        start: ArrayLike,
        motion: ArrayLike,
        *,
        drop: ArrayLike = False,
        layer: ArrayLike = 0,
    ) -> TileBoxHits:
        """The first thing that would stop each box, on its way to `start + motion`."""
        items = _boxes(drop, layer, half=half, start=start, motion=motion)
        hits = TileBoxHits(
            status=items.answer("status", np.uint8),
            t=items.answer("t", np.float32),
            normal=items.answer("normal", np.float32, width=2),
            pixel=items.answer("pixel", np.int32, width=2),
            material=items.answer("material", np.uint8),
        )
        self._native.cast_boxes(items.batch())
        return hits

    def overlap_boxes(
        self, half: ArrayLike, at: ArrayLike, *, sees: Sees = Sees.FULL, layer: ArrayLike = 0
    ) -> NDArray[np.uint8]:
        """An `OverlapStatus` for each box: whether it covers any pixel that `sees` names."""
        items = _boxes(False, layer, half=half, start=reals("at", at, 2))
        status = items.answer("status", np.uint8)
        self._native.overlap_boxes(items.batch(), _sees(sees))
        return status
