"""Tile terrain."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import (
    CellBox,
    Items,
    box_of,
    cell,
    instance,
    integer,
    integers,
    point,
    with_axes,
)
from talus._bodies import TileBodies
from talus._enums import Solidity
from talus._error import MapWarning
from talus._files import TILE_FORMATS, File, load_bytes, saved_bytes, to_read, to_write
from talus._tile import SwitchLine, Tile, columns_of, mask_of, solidity_of
from talus._tile_queries import TileQueries

_WORLD_PIXELS = 8193 * _native.TILE_SIZE


def _layers(layer: int | None) -> int | None:
    return None if layer is None else integer("layer", layer, 0, 1)


class TileMap(TileQueries):
    """2D terrain of 16-pixel tiles on two collision layers, with slopes, loops and platforms.

    Y points down. Points are (x, y), and arrays of tiles or pixels are indexed [y, x], as pictures
    are. An edit goes to both layers unless it names one. `set_cells` and `fill_box` return a box
    (low, high) around the cells they changed, or None. Any threads may share a map.
    """

    def __init__(self) -> None:
        """A map of air."""
        self._native = _native.Tiles.empty()

    @classmethod
    def _wrap(cls, native: _native.Tiles) -> Self:
        level = cls.__new__(cls)
        level._native = native
        return level

    @classmethod
    def loops(cls) -> Self:
        """The built-in level, 3,072 pixels wide: a hill, a loop, platforms and a half-pipe."""
        return cls._wrap(_native.Tiles.loops())

    @classmethod
    def load(
        cls, path: File, *, layers: str | Iterable[str] = (), opaque_pixels: bool = False
    ) -> Self:
        """A Tiled map (.tmx, .tmj or .json), a PNG mask or a .talus file.

        For Tiled, `layers` names those that collide, and with `opaque_pixels` a tile that has no
        collision shapes is its image's opaque pixels rather than a block. What is passed over,
        or a map that comes out empty, gives a `MapWarning`.
        """
        path, suffix = to_read(path, TILE_FORMATS)
        names = [layers] if isinstance(layers, str) else list(layers)
        if suffix not in (".png", ".talus"):
            native, lines = _native.Tiles.read_tiled(path, names, bool(opaque_pixels))
            for line in lines:
                warnings.warn(line.decode(errors="replace"), MapWarning, stacklevel=2)
            return cls._wrap(native)
        if names or opaque_pixels:
            raise TypeError(f"layers and opaque_pixels are for Tiled maps, not {suffix} files")
        read = _native.Tiles.read_png if suffix == ".png" else _native.Tiles.read_talus
        return cls._wrap(read(path))

    @classmethod
    def from_pixels(cls, mask: ArrayLike, origin: ArrayLike = (0, 0)) -> Self:
        """Solid wherever a mask indexed [y, x] is true. Its top left is the pixel `origin`."""
        level = cls()
        level.add_pixels(mask, origin)
        return level

    @classmethod
    def from_heights(cls, heights: ArrayLike, origin: ArrayLike = (0, 0)) -> Self:
        """A column of solid pixels for each height, rising from `origin` and going right."""
        mask = columns_of(heights, _WORLD_PIXELS)
        x, y = cell("origin", origin, 2)
        return cls.from_pixels(mask, (x, y - len(mask)))

    @classmethod
    def from_grid(
        cls, grid: ArrayLike, tiles: Sequence[Tile | None], origin: ArrayLike = (0, 0)
    ) -> Self:
        """`grid[y, x]` indexes `tiles`, where None is air. Its top left is cell `origin`."""
        indices = with_axes("grid", integers("grid", grid, np.int32), "y, x")
        for extreme in (indices.min(), indices.max()) if indices.size else ():
            integer("grid's indices into tiles", extreme, 0, len(tiles) - 1)
        level = cls()
        cells = np.moveaxis(np.indices(indices.shape)[::-1], 0, -1) + cell("origin", origin, 2)
        level._set_cells(cells, indices, tiles, None)
        return level

    def save(self, path: File) -> None:
        """Writes a .talus file. If that fails, a file already there stays whole."""
        self._native.write_talus(to_write(path, ".talus"))

    def __getstate__(self) -> dict[str, object]:
        saved = {"_native": saved_bytes(self._native.write_talus), "_frozen": self.is_snapshot}
        return vars(self) | saved

    def __setstate__(self, state: dict[str, bytes]) -> None:
        native = load_bytes(state["_native"], _native.Tiles.read_talus)
        vars(self).update(state)
        self._native = native.fork(True) if vars(self).pop("_frozen", False) else native

    def snapshot(self) -> Self:
        """The map as it is now, read-only. Its queries never wait for an edit of this one."""
        return self._wrap(self._native.fork(True))

    def fork(self) -> Self:
        """An editable copy that shares memory with this map until either changes."""
        return self._wrap(self._native.fork(False))

    def restore(self, snapshot: "TileMap") -> None:
        """Takes the tiles and switch lines of a snapshot, or of any other map."""
        self._native.restore(instance("snapshot", snapshot, TileMap)._native)

    @property
    def is_snapshot(self) -> bool:
        return self._native.is_snapshot

    def __repr__(self) -> str:
        return f"<talus.TileMap of {self.nbytes:,} bytes>"

    def set_cells(
        self, cells: ArrayLike, tile: Tile | None, *, layer: int | None = None
    ) -> CellBox | None:
        """Puts a tile in one cell (x, y), or in an array of them. None clears them."""
        return self._set_cells(cells, np.zeros((), np.int32), [tile], layer)

    def _set_cells(
        self,
        cells: ArrayLike,
        indices: NDArray[np.int32],
        tiles: Sequence[Tile | None],
        layer: int | None,
    ) -> CellBox | None:
        air = Tile._from_fields(([0] * _native.TILE_SIZE, 0, Solidity.FULL, 1))
        fields = [
            (air if each is None else instance("tile", each, Tile))._fields() for each in tiles
        ]
        items = Items({"cell": integers("cells", cells, np.int32, 2)}, {"tile": indices})
        return box_of(self._native.set_cells(items.batch(), fields, _layers(layer)))

    def fill_box(
        self, low: ArrayLike, high: ArrayLike, tile: Tile | None, *, layer: int | None = None
    ) -> CellBox | None:
        """Fills the cells from `low` up to, and not including, `high`. None clears them."""
        fields = None if tile is None else instance("tile", tile, Tile)._fields()
        corners = cell("low", low, 2), cell("high", high, 2)
        return box_of(self._native.fill_box(corners, fields, _layers(layer)))

    def add_pixels(
        self,
        mask: ArrayLike,
        origin: ArrayLike = (0, 0),
        *,
        solidity: Solidity = Solidity.FULL,
        material: int = 1,
        layer: int | None = None,
    ) -> None:
        """Adds the true pixels of a mask indexed [y, x], whose top left is the pixel `origin`.

        Each keeps its solidity and material, unless the pixel has a fuller solidity already.
        """
        self._native.add_pixels(
            mask_of("mask", mask),
            cell("origin", origin, 2),
            solidity_of(solidity),
            integer("material", material, 0, 255),
            _layers(layer),
        )

    def add_switch_line(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        before: int = 0,
        after: int = 1,
        grounded_only: bool = False,
    ) -> None:
        """Adds a horizontal or vertical `SwitchLine`."""
        layers = integer("before", before, 0, 1), integer("after", after, 0, 1)
        ends = point("start", start, 2), point("end", end, 2)
        self._native.add_switch_line((*ends, *layers, bool(grounded_only)))

    def clear_switch_lines(self) -> None:
        self._native.clear_switch_lines()

    @property
    def switch_lines(self) -> tuple[SwitchLine, ...]:
        return tuple(
            SwitchLine(
                (start[0], start[1]),
                (end[0], end[1]),
                before=before,
                after=after,
                grounded_only=grounded_only,
            )
            for start, end, before, after, grounded_only in self._native.switch_lines()
        )

    def tile_at(self, at: ArrayLike, *, layer: int = 0) -> Tile | None:
        """The tile in the cell (x, y), or None. Of several, the fullest solidity as one."""
        fields = self._native.tile_at(cell("at", at, 2), integer("layer", layer, 0, 1))
        return None if fields is None else Tile._from_fields(fields)

    def tiles_at(self, at: ArrayLike, *, layer: int = 0) -> tuple[Tile, ...]:
        """The tiles in the cell (x, y): one for each solidity, material and angle that it has."""
        tiles = self._native.tiles_at(cell("at", at, 2), integer("layer", layer, 0, 1))
        return tuple(map(Tile._from_fields, tiles))

    def pixels(self, low: ArrayLike, high: ArrayLike, *, layer: int = 0) -> NDArray[np.uint8]:
        """The pixels from `low` up to `high`, indexed [y, x]: a `Sees` flag each, or 0 for air."""
        corner = cell("low", low, 2)
        width, height = np.subtract(cell("high", high, 2), corner).clip(0).tolist()
        integer("the number of pixels", width * height, 0, 2**31)
        return self._native.read_pixels(corner, width, height, integer("layer", layer, 0, 1))

    def solid_bounds(self) -> CellBox | None:
        """The smallest box (low, high) of pixels around the solid ones; None if there are none."""
        return box_of(self._native.solid_bounds())

    def solid_count(self) -> int:
        """How many pixels are solid in any way, on either layer."""
        return self._native.solid_count()

    @property
    def nbytes(self) -> int:
        return self._native.memory_bytes()

    def render(
        self, bodies: TileBodies | None = None, *, max_width: int = 3200, max_height: int = 1800
    ) -> NDArray[np.uint8]:
        """An RGB picture of the map, with shape (height, width, 3) and a dot for each body."""
        drawn = TileBodies([]) if bodies is None else instance("bodies", bodies, TileBodies)
        size = (
            integer("max_width", max_width, 1, 16384),
            integer("max_height", max_height, 1, 16384),
        )
        return self._native.render(drawn._batch(), *size)
