"""The pieces that a tile map is made of."""

from dataclasses import KW_ONLY, dataclass
from typing import Self, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import Array, integer, integers, with_axes
from talus._enums import Solidity
from talus._native import TILE_SIZE

#: A tile as `_native` has it: rows of bits, angle, solidity and material.
Fields = tuple[list[int], int, int, int]


def mask_of(name: str, pixels: ArrayLike) -> Array:
    """Booleans indexed [y, x]. An integer is true unless it is zero."""
    array = np.asarray(pixels)
    if array.dtype.kind not in "biu":
        raise TypeError(f"{name} must be booleans or integers, not {array.dtype}")
    return with_axes(name, array, "y, x").astype(bool)


def columns_of(heights: ArrayLike, limit: int) -> Array:
    """A mask as high as the tallest of some columns, which rise from its bottom."""
    columns = with_axes("heights", integers("heights", heights, np.int32), "x")
    integer("heights", columns.min(initial=0), 0, limit)
    tallest = integer("heights", columns.max(initial=0), 0, limit)
    return np.less_equal(np.arange(tallest, 0, -1)[:, None], columns)


def solidity_of(value: SupportsIndex) -> Solidity:
    if isinstance(value, int) and type(value) not in (int, Solidity):
        raise TypeError(f"solidity must be a talus.Solidity, not {type(value).__name__}")
    return Solidity(integer("solidity", value, min(Solidity), max(Solidity)))


@dataclass(frozen=True, init=False)
class Tile:
    """16 by 16 pixels of terrain."""

    #: The pixels as bits: the top row first, with bit 0 leftmost.
    rows: tuple[int, ...]
    #: Counter-clockwise in 256ths of a turn: 0 is a floor, and 64 a wall on the right.
    angle: int
    solidity: Solidity
    material: int

    def __init__(
        self,
        pixels: ArrayLike,
        *,
        angle: int | None = None,
        solidity: Solidity = Solidity.FULL,
        material: int = 1,
    ) -> None:
        """`pixels` is a mask indexed [y, x]. Left out, the angle is found from it."""
        size = (TILE_SIZE, TILE_SIZE)
        mask = mask_of("pixels", pixels)
        if mask.shape != size:
            raise ValueError(f"pixels must have shape {size}, not {mask.shape}")
        rows = (mask @ (1 << np.arange(TILE_SIZE))).tolist()
        angle = _native.derive_angle(rows) if angle is None else integer("angle", angle, 0, 255)
        self._take((rows, angle, solidity_of(solidity), integer("material", material, 0, 255)))

    @classmethod
    def full(
        cls, *, angle: int | None = None, solidity: Solidity = Solidity.FULL, material: int = 1
    ) -> Self:
        """A block with every pixel set."""
        pixels = np.ones((TILE_SIZE, TILE_SIZE), bool)
        return cls(pixels, angle=angle, solidity=solidity, material=material)

    @classmethod
    def from_heights(
        cls,
        heights: ArrayLike,
        *,
        angle: int | None = None,
        solidity: Solidity = Solidity.FULL,
        material: int = 1,
    ) -> Self:
        """Sixteen columns from left to right, each rising from 0 to 16 pixels from the bottom."""
        columns = columns_of(heights, TILE_SIZE)
        if columns.shape[1] != TILE_SIZE:
            raise ValueError(f"heights must have shape ({TILE_SIZE},), not {columns.shape[1:]}")
        pixels = np.pad(columns, ((TILE_SIZE - len(columns), 0), (0, 0)))
        return cls(pixels, angle=angle, solidity=solidity, material=material)

    @property
    def pixels(self) -> NDArray[np.bool_]:
        """A new mask, indexed [y, x]."""
        return np.asarray(np.array(self.rows)[:, None] >> np.arange(TILE_SIZE) & 1, np.bool_)

    def flipped(
        self, *, horizontal: bool = False, vertical: bool = False, diagonal: bool = False
    ) -> Self:
        """The mirror image, in pixels and in angle. `diagonal` swaps x and y, and is first."""
        flips = map(bool, (horizontal, vertical, diagonal))
        return self._from_fields(_native.flip_tile(self._fields(), *flips))

    @classmethod
    def _from_fields(cls, fields: Fields) -> Self:
        tile = cls.__new__(cls)
        tile._take(fields)
        return tile

    def _take(self, fields: Fields) -> None:
        rows, angle, solidity, material = fields
        vars(self).update(
            rows=tuple(rows), angle=angle, solidity=Solidity(solidity), material=material
        )

    def _fields(self) -> Fields:
        return list(self.rows), self.angle, int(self.solidity), self.material


@dataclass(frozen=True)
class SwitchLine:
    """A segment in pixels. A body that crosses it takes the layer of the side it enters."""

    start: tuple[float, float]
    end: tuple[float, float]
    _: KW_ONLY
    #: The layer to the left or above, and the one to the right or below.
    before: int = 0
    after: int = 1
    #: Bodies in the air keep their layer.
    grounded_only: bool = False
