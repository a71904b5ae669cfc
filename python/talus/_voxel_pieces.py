"""Voxels that have broken off."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus._arrays import (
    CellBox,
    box_of,
    cell,
    cell_box,
    instance,
    integer,
    material_list,
    point,
    real,
)
from talus._native import Voxels


@dataclass(frozen=True)
class Piece:
    """Solid voxels that are joined by their faces to each other, and to no others."""

    voxels: int
    bounds: CellBox
    #: Of its volume, in world units.
    centre: tuple[float, ...]
    #: One of its voxels.
    cell: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class PieceMass:
    """What a rigid body needs, in the piece's own world units."""

    mass: float
    centre: NDArray[np.float64]
    #: The tensor about `centre`, with shape (3, 3).
    inertia: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class MergedBoxes:
    """Box `i` is the cells from `low[i]` up to `high[i]`."""

    low: NDArray[np.int32]
    high: NDArray[np.int32]
    #: None, unless they were merged by material.
    material: NDArray[np.uint8] | None


class VoxelPieces:
    """The part of `VoxelTerrain` that works with pieces."""

    _native: Voxels

    def _lifted(self, native: Voxels) -> Self:
        raise NotImplementedError

    def _search(
        self, box: tuple[list[int], list[int]], around: bool, anchors: ArrayLike | None
    ) -> list[Piece]:
        rows = self._native.find_pieces(box, around, material_list("anchors", anchors))
        return [
            Piece(voxels, (tuple(low), tuple(high)), tuple(centre), tuple(inside))
            for voxels, low, high, centre, inside in rows
        ]

    def find_pieces(
        self, low: ArrayLike, high: ArrayLike, *, anchors: ArrayLike | None = None
    ) -> list[Piece]:
        """The pieces that lie wholly in a box of cells, largest first.

        One that touches a material among `anchors`, or a chunk that is not loaded, is held.
        """
        return self._search((cell("low", low, 3), cell("high", high, 3)), False, anchors)

    def find_pieces_around(
        self, changed: CellBox | None, *, anchors: ArrayLike | None = None
    ) -> list[Piece]:
        """What an edit has cut loose, given what it returned, largest first.

        If none of the pieces at the edit is held, the largest is the ground, and is left out.
        """
        return [] if changed is None else self._search(cell_box("changed", changed), True, anchors)

    def lift(self, piece: Piece) -> tuple[Self, NDArray[np.float64]]:
        """Moves a piece into a world of its own. Returns that, and the position that it was at.

        There its bounds start at cell (0, 0, 0). A piece that has changed raises `Error`.
        """
        bounds = cell_box("bounds", instance("piece", piece, Piece).bounds)
        voxels = integer("voxels", piece.voxels, 0, 2**63)
        native, position = self._native.lift(voxels, bounds, cell("cell", piece.cell, 3))
        return self._lifted(native), np.array(position)

    def stamp(
        self,
        piece: Self,
        position: ArrayLike,
        rotation: ArrayLike = (0, 0, 0, 1),
        *,
        only: ArrayLike | None = None,
    ) -> CellBox | None:
        """Puts the solid of `piece` in at a pose: in each voxel whose centre it holds."""
        if not isinstance(piece, VoxelPieces):
            raise TypeError(f"piece must be a talus.VoxelTerrain, not {type(piece).__name__}")
        pose = point("position", position, 3), point("rotation", rotation, 4)
        return box_of(self._native.stamp(piece._native, *pose, material_list("only", only)))

    def merge_boxes(
        self, low: ArrayLike, high: ArrayLike, *, by_material: bool = False
    ) -> MergedBoxes:
        """Few boxes that cover each solid voxel of a box of cells once."""
        box = cell("low", low, 3), cell("high", high, 3)
        rows = self._native.merge_boxes(box, bool(by_material))
        return MergedBoxes(
            rows[:, :3], rows[:, 3:6], rows[:, 6].astype(np.uint8) if by_material else None
        )

    def measure_mass(
        self, density: float = 1000.0, densities: Mapping[int, float] = {}
    ) -> PieceMass:
        """Of all the solid voxels. `densities` is by material, and the rest have `density`."""
        pairs = [
            (integer("material", material, 0, 255), real("density", each))
            for material, each in densities.items()
        ]
        mass, centre, inertia = self._native.measure_mass(real("density", density), pairs)
        return PieceMass(mass, np.array(centre), np.array(inertia))
