"""Making, changing and saving voxel terrain."""

from typing import Any, Literal, Self, SupportsIndex, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import (
    CellBox,
    Items,
    box_of,
    cell,
    fitted,
    instance,
    integer,
    integers,
    real,
    reals,
    with_axes,
)
from talus._bodies import VoxelBodies
from talus._files import VOXEL_FORMATS, File, load_bytes, saved_bytes, to_read, to_write
from talus._shapes import Sphere
from talus._streams import Corner, Fill, Source, Store, chunk_array, chunk_bytes
from talus._voxel_queries import VoxelQueries
from talus._world_options import WorldOptions, native_options

Key = tuple[SupportsIndex | slice, SupportsIndex | slice, SupportsIndex | slice]


def _materials(material: ArrayLike) -> NDArray[np.uint8]:
    return integers("material", material, np.uint8)


def _sliced(key: Key) -> tuple[list[int], list[int], tuple[int, ...]]:
    """The low corner and the size of what a key selects, and its shape without the single cells."""
    if not isinstance(key, tuple) or len(key) != 3:
        raise TypeError("terrain is indexed [x, y, z], by integers or slices")
    low, size = [], []
    for name, index in zip("xyz", key, strict=True):
        if not isinstance(index, slice):
            first = integer(name, index, -(2**31), 2**31 - 2)
            index = slice(first, first + 1)
        elif None in (index.start, index.stop) or index.step not in (None, 1):
            raise IndexError(f"a slice of {name} must have a start and a stop, and no step")
        start, stop = (integer(name, end, -(2**31), 2**31 - 1) for end in (index.start, index.stop))
        low.append(start)
        size.append(max(stop - start, 0))
    return (
        low,
        size,
        tuple(n for n, index in zip(size, key, strict=True) if isinstance(index, slice)),
    )


class VoxelTerrain(VoxelQueries):
    """Editable 3D terrain. A voxel's material is a byte, and 0 is air.

    Cells are signed: with unit voxels, cell (i, j, k) covers [i, i + 1) on each axis, counted from
    `world_origin`. Arrays of voxels are indexed [x, y, z], and so is the terrain:
    `terrain[-8:8, 0, -8:8] = 1`.

    An edit returns a box (low, high) around the cells that it changed, or None, and the next query
    sees it. One that is refused raises `Error` and changes nothing. Threads may share a terrain.
    """

    #: The RGB colour of each material in `render`, with shape (256, 3).
    palette: NDArray[np.uint8]
    _options: WorldOptions
    _source: Source

    def __init__(self, **options: Unpack[WorldOptions]) -> None:
        """A world of air."""
        native = _native.Voxels.from_cells(native_options(options), _native.Batch(0, {}, {}))
        vars(self).update(vars(self._wrap(native, options)))

    @classmethod
    def _wrap(
        cls,
        native: _native.Voxels,
        options: WorldOptions,
        source: Source | None = None,
        palette: NDArray[np.uint8] | None = None,
    ) -> Self:
        terrain = cls.__new__(cls)
        terrain._native = native
        terrain._options = options
        terrain._source = source or Source(None, None)
        terrain.palette = _native.scene_palette() if palette is None else palette
        return terrain

    @classmethod
    def hills(cls) -> Self:
        """Rolling hills over caves: 512 by 512 columns around the origin, from y = 0 up to 128."""
        return cls._wrap(_native.Voxels.hills(), {})

    @classmethod
    def building(cls) -> Self:
        """A house of three storeys in a walled yard, 64 voxels wide."""
        return cls._wrap(_native.Voxels.building(), {})

    @classmethod
    def endless(cls, **options: Unpack[WorldOptions]) -> Self:
        """The hills over the whole world, streamed."""
        if options.get("up") == "z":
            raise ValueError("the endless hills have Y up")
        native = _native.Voxels.streamed("endless", native_options(options), None, None)
        return cls._wrap(native, options)

    @classmethod
    def streamed(
        cls,
        fill: Fill,
        *,
        store: Store | None = None,
        bounds: tuple[ArrayLike, ArrayLike] | None = None,
        **options: Unpack[WorldOptions],
    ) -> Self:
        """A world larger than memory, whose chunks of 32**3 voxels are made as queries reach them.

        `fill(corner)` returns a chunk's materials: an array indexed [x, y, z], or one number. It
        must give the same again for a chunk that was evicted, past `memory_budget`.
        Edited chunks are kept, compressed, unless `store(corner, voxels)` takes them, after which
        `fill` must give them back. Both run on any thread, and must not use this terrain.

        Outside `bounds`, a box (low, high) of cells, the world starts as air.
        """
        if fill is None:
            raise TypeError("fill must be a function, not None")
        source = Source(fill, store)
        if bounds is not None and len(bounds) != 2:
            raise ValueError("bounds must be two cells, (low, high)")
        corners = [] if bounds is None else [cell("bounds", corner, 3) for corner in bounds]
        name = " ".join(["python", *(str(number) for corner in corners for number in corner)])
        native = _native.Voxels.streamed(name, native_options(options), *source.functions())
        return cls._wrap(native, options, source)

    # The builders read their arrays more than once, so they get copies that no thread can change.

    @classmethod
    def from_dense(
        cls, voxels: ArrayLike, origin: ArrayLike = (0, 0, 0), **options: Unpack[WorldOptions]
    ) -> Self:
        """From materials or booleans indexed [x, y, z], whose first is the cell `origin`."""
        array = with_axes("voxels", integers("voxels", voxels, np.uint8), "x, y, z")
        low = cell("origin", origin, 3)
        box = low, cell("the far corner", np.add(low, array.shape), 3)
        items = Items({}, {"material": array.flatten(order="F")})
        return cls._wrap(
            _native.Voxels.from_dense(native_options(options), box, items.batch()), options
        )

    @classmethod
    def from_heights(
        cls,
        heights: ArrayLike,
        origin: ArrayLike = (0, 0, 0),
        material: int = 1,
        **options: Unpack[WorldOptions],
    ) -> Self:
        """Columns that rise from `origin`, by a whole number of voxels each, indexed [x, z]."""
        array = with_axes("heights", integers("heights", heights, np.int32), "x, z")
        native = _native.Voxels.from_heights(
            native_options(options),
            cell("origin", origin, 3),
            max(len(array), 1),
            integer("material", material, 0, 255),
            Items({}, {"height": array.flatten(order="F")}).batch(),
        )
        return cls._wrap(native, options)

    @classmethod
    def from_cells(
        cls, cells: ArrayLike, material: ArrayLike = 1, **options: Unpack[WorldOptions]
    ) -> Self:
        """From cells with shape (n, 3), and a material for all or for each."""
        places = integers("cells", cells, np.int32, 3)
        items = Items({"cell": places}, {"material": _materials(material).copy()})
        return cls._wrap(_native.Voxels.from_cells(native_options(options), items.batch()), options)

    @classmethod
    def load(
        cls,
        path: File,
        *,
        fill: Fill | None = None,
        store: Store | None = None,
        **options: Unpack[WorldOptions],
    ) -> Self:
        """A MagicaVoxel scene (.vox), or a .talus file, whose only options are those for memory.

        A world that was made by `streamed` needs its functions again.
        """
        path, suffix = to_read(path, VOXEL_FORMATS)
        source = Source(fill, store)
        if suffix == ".vox":
            native, palette = _native.Voxels.read_vox(path, native_options(options))
        elif fixed := options.keys() & {
            "depth",
            "non_solid_materials",
            "up",
            "voxel_size",
            "world_origin",
        }:
            raise TypeError(f"a .talus file has its own {min(fixed)}")
        else:
            functions = source.functions()
            native, palette = _native.Voxels.read_talus(path, native_options(options), *functions)
        if fill is not None and not native.streamed_world:
            raise TypeError(f"{path} is not a streamed world, so it takes no fill function")
        return cls._wrap(native, options, source, palette)

    def save(self, path: File) -> None:
        """Writes a .talus file, with the palette. If that fails, an old file stays whole.

        Of a streamed world it has the chunks that `edited_chunks` gives.
        """
        self._native.write_talus(to_write(path, ".talus"), self._colors())

    def __getstate__(self) -> dict[str, object]:
        if self._source.store is not None:
            raise TypeError("terrain with a store cannot be copied, since both would write to it")
        return vars(self) | {"_native": saved_bytes(self.save), "_source": self._source.fill}

    def __setstate__(self, state: dict[str, Any]) -> None:
        source = Source(state["_source"], None)
        arguments = native_options(state["_options"]), *source.functions()
        native, palette = load_bytes(
            state["_native"], lambda path: _native.Voxels.read_talus(path, *arguments)
        )
        vars(self).update(state, _native=native, _source=source, palette=palette)

    def __repr__(self) -> str:
        kind = "streamed " if self._native.streamed_world else ""
        return f"<{kind}talus.VoxelTerrain with voxel_size={self.voxel_size:g}>"

    def set_cells(self, cells: ArrayLike, material: ArrayLike) -> CellBox | None:
        """Sets one cell, or an array of them. Of two for one cell, the later wins."""
        items = Items(
            {"cell": integers("cells", cells, np.int32, 3)}, {"material": _materials(material)}
        )
        return box_of(self._native.apply(items.batch()))

    def fill_box(self, low: ArrayLike, high: ArrayLike, material: ArrayLike) -> CellBox | None:
        """Fills the cells from `low` up to, and not including, `high`. Arrays fill many."""
        corners = {
            "low": integers("low", low, np.int32, 3),
            "high": integers("high", high, np.int32, 3),
        }
        return box_of(
            self._native.apply(Items(corners, {"material": _materials(material)}).batch())
        )

    def fill_sphere(
        self, centre: ArrayLike, radius: ArrayLike, material: ArrayLike
    ) -> CellBox | None:
        """Fills the voxels whose centres are in a sphere, in world units. Arrays fill many."""
        numbers = {"radius": reals("radius", radius), "material": _materials(material)}
        return box_of(
            self._native.apply(Items({"centre": reals("centre", centre, 3)}, numbers).batch())
        )

    def material_at(self, cells: ArrayLike) -> NDArray[np.uint8]:
        """The material of one cell, or an array of them. Outside the world is air."""
        items = Items({"cell": integers("cells", cells, np.int32, 3)})
        materials = items.answer("material", np.uint8)
        self._native.read_materials(items.batch())
        return materials

    def __getitem__(self, key: Key) -> NDArray[np.uint8]:
        """A copy of some voxels. A negative index is a cell like any other."""
        low, size, shape = _sliced(key)
        cells = np.moveaxis(np.indices(size, np.int32), 0, -1)
        cells += np.array(low, np.int32)
        return self.material_at(cells).reshape(shape)[()]

    def __setitem__(self, key: Key, material: ArrayLike) -> None:
        low, size, shape = _sliced(key)
        materials = _materials(material)
        if materials.ndim == 0:
            self.fill_box(low, np.add(low, size), materials)
            return
        # Each run of one material along z becomes a box.
        voxels = fitted("material", materials, shape).reshape(size)
        starts_run = np.ones(size, bool)
        starts_run[..., 1:] = voxels[..., 1:] != voxels[..., :-1]
        lengths = np.diff(np.flatnonzero(starts_run), append=voxels.size)
        firsts = np.argwhere(starts_run) + low
        sizes = np.stack(np.broadcast_arrays(1, 1, lengths), -1)
        self.fill_box(firsts, firsts + sizes, voxels[starts_run])

    def preload(self, low: ArrayLike, high: ArrayLike) -> None:
        """Loads a box of cells of a streamed world now. Queries load what they need without it."""
        self._native.load((cell("low", low, 3), cell("high", high, 3)))

    def flush(self) -> None:
        """Hands a streamed world's `store` every edited chunk that it has not taken yet."""
        self._native.flush()

    def edited_chunks(self) -> dict[Corner, NDArray[np.uint8]]:
        """Copies of a streamed world's edited chunks, by corner, but for those that `store` has."""
        chunks = self._native.edited_chunks()
        return {(x, y, z): chunk_array(voxels) for (x, y, z), voxels in chunks}

    def restore_chunk(self, corner: ArrayLike, voxels: ArrayLike) -> None:
        """Replaces a whole chunk of a streamed world: the inverse of `edited_chunks`."""
        low = cell("corner", corner, 3)
        high = cell("the far corner", np.add(low, _native.CHUNK_SIZE), 3)
        self._native.restore_chunk((low, high), chunk_bytes("voxels", voxels))

    def solid_bounds(self) -> CellBox | None:
        """The smallest box (low, high) around the solid voxels that are loaded, or None."""
        return box_of(self._native.solid_bounds())

    def solid_count(self) -> int:
        """How many solid voxels are loaded."""
        return self._native.solid_count()

    def exposed_area(self) -> int:
        """How many of their faces meet air."""
        return self._native.exposed_area()

    @property
    def voxel_size(self) -> float:
        return self._native.voxel_size

    @property
    def up(self) -> Literal["y", "z"]:
        return "z" if self._native.z_up else "y"

    @property
    def world_origin(self) -> NDArray[np.float64]:
        """Where cell (0, 0, 0) starts, in world units."""
        return np.array(self._native.origin)

    @property
    def depth(self) -> int:
        """The world has 2**depth voxels an edge. What an edit puts outside it is dropped."""
        return self._native.depth()

    @property
    def nbytes(self) -> int:
        """The bytes held, caches included."""
        return self._native.memory_bytes()

    def render(
        self,
        bodies: VoxelBodies | None = None,
        *,
        width: int = 1280,
        height: int = 720,
        samples: int = 16,
        yaw: float = 35.0,
        pitch: float = 27.0,
        zoom: float = 1.0,
    ) -> NDArray[np.uint8]:
        """A ray-cast RGB picture of the loaded voxels, with shape (height, width, 3).

        The camera stands `yaw` degrees toward +X from +Z, or from -Y where Z is up, and `pitch`
        above level. A `zoom` of 1 frames everything. Bodies are drawn in the shape of the first.
        """
        drawn = (
            VoxelBodies(Sphere(0), [])
            if bodies is None
            else instance("bodies", bodies, VoxelBodies)
        )
        return self._native.render(
            self._colors(),
            drawn._batch(),
            integer("width", width, 1, 16384),
            integer("height", height, 1, 16384),
            integer("samples", samples, 1, 1024),
            real("yaw", yaw),
            real("pitch", pitch),
            real("zoom", zoom),
        )

    def _colors(self) -> NDArray[np.uint8]:
        return fitted("palette", integers("palette", self.palette, np.uint8, 3), (256, 3))
