"""Making, changing and saving voxel terrain."""

import warnings
from typing import Any, Literal, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talus import _native
from talus._arrays import (
    CellBox,
    Items,
    box_of,
    cell,
    cell_box,
    fitted,
    instance,
    integer,
    integers,
    point,
    real,
    with_axes,
)
from talus._bodies import VoxelBodies
from talus._cell_arrays import (
    columns_along_z,
    leaves_world,
    occupied_box,
    raised_box,
    warn_if_outside,
)
from talus._error import MapWarning
from talus._files import VOXEL_FORMATS, File, load_bytes, saved_bytes, to_read, to_write
from talus._geometry import Geometry, native_geometry
from talus._imports import ImportOptions, import_file
from talus._shapes import Sphere
from talus._streams import Fill, Source, Store
from talus._voxel_cells import VoxelCells
from talus._voxel_edits import materials_of
from talus._voxel_pieces import VoxelPieces
from talus._voxel_queries import VoxelQueries
from talus._world_options import WorldOptions, native_options


class VoxelTerrain(VoxelQueries, VoxelCells, VoxelPieces):
    """Editable 3D terrain. A voxel's material is a byte, and 0 is air.

    Cells are signed: with unit voxels, cell (i, j, k) covers [i, i + 1) on each axis, counted from
    `world_origin`. Arrays of voxels are indexed [x, y, z], and so is the terrain:
    `terrain[-8:8, 0, -8:8] = 1`.

    An edit returns a box (low, high) around the cells that it changed, or None, and the next query
    sees it. One that is refused raises `Error` and changes nothing. Threads may share a terrain.
    """

    #: The RGB colour of each material in `render`, with shape (256, 3).
    palette: NDArray[np.uint8]
    #: What the mesh that it was loaded from calls each material, by number; or empty.
    material_names: tuple[str, ...] = ()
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
    def scanned(cls) -> Self:
        """A floor of offices as a robot would map it, about 200 voxels long."""
        return cls._wrap(_native.Voxels.scanned(), {})

    @classmethod
    def chapel(cls) -> Self:
        """A building that is voxelized from a mesh, about 150 voxels long."""
        return cls._wrap(_native.Voxels.chapel(), {})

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
        corners = () if bounds is None else cell_box("bounds", bounds)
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
        native = _native.Voxels.from_dense(native_options(options), box, items.batch())
        if leaves_world(native, box):
            warn_if_outside(native, occupied_box(array) + low)
        return cls._wrap(native, options)

    @classmethod
    def from_heights(
        cls,
        heights: ArrayLike,
        origin: ArrayLike = (0, 0, 0),
        material: int = 1,
        **options: Unpack[WorldOptions],
    ) -> Self:
        """Columns that rise from the cell `origin`, by a whole number of voxels each.

        They are indexed [x, z], or [x, y] where Z is up. A `HeightField` takes real heights.
        """
        array = with_axes("heights", integers("heights", heights, np.int32), "x, z")
        low = cell("origin", origin, 3)
        paint = integer("material", material, 0, 255)
        if options.get("up") == "z":
            terrain = cls(**options)
            terrain.fill_box(*columns_along_z(array, low), paint)
        else:
            rows = Items({}, {"height": array.flatten(order="F")}).batch()
            width = max(len(array), 1)
            native = _native.Voxels.from_heights(native_options(options), low, width, paint, rows)
            terrain = cls._wrap(native, options)
        warn_if_outside(terrain._native, raised_box(array, terrain.up) + low)
        return terrain

    @classmethod
    def from_cells(
        cls, cells: ArrayLike, material: ArrayLike = 1, **options: Unpack[WorldOptions]
    ) -> Self:
        """From cells with shape (n, 3), and a material for all or for each."""
        places = integers("cells", cells, np.int32, 3)
        items = Items({"cell": places}, {"material": materials_of(material).copy()})
        native = _native.Voxels.from_cells(native_options(options), items.batch())
        if places.size:
            warn_if_outside(native, (int(places.min()), int(places.max()) + 1))
        return cls._wrap(native, options)

    @classmethod
    def from_geometry(cls, geometry: Geometry, **options: Unpack[WorldOptions]) -> Self:
        """From a `TriangleMesh`, a `PointCloud` or a `HeightField`, in its own coordinates.

        By default a voxel is a height field's sample wide, or else 1/512 of the longest side; and
        `world_origin` moves near the geometry if that is too far from zero to fit.
        """
        native = _native.Voxels.fitted_to(
            native_geometry(geometry), native_options(options), "voxel_size" in options
        )
        terrain = cls._wrap(native, options)
        if terrain.voxelize(geometry) is None:
            warnings.warn("the world is empty: the geometry gives no voxel", MapWarning, 2)
        return terrain

    @classmethod
    def load(
        cls,
        path: File,
        *,
        fill: Fill | None = None,
        store: Store | None = None,
        **options: Unpack[ImportOptions],
    ) -> Self:
        """A .talus file, a MagicaVoxel scene, a mesh, points, an OctoMap or elevation.

        A .talus file takes only the options for memory, and one of a world that was made by
        `streamed` needs its functions again. What is passed over gives a `MapWarning`.
        """
        path, suffix = to_read(path, VOXEL_FORMATS)
        source = Source(fill, store)
        names: tuple[str, ...] = ()
        if suffix == ".vox":
            shown = bool(options.pop("shown_indices", False))
            native, palette = _native.Voxels.read_vox(path, native_options(options), shown)
        elif suffix != ".talus":
            native, palette, names = import_file(path, options)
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
        terrain = cls._wrap(native, options, source, palette)
        terrain.material_names = names
        return terrain

    def save(self, path: File) -> None:
        """Writes a .talus file, with the palette. If that fails, an old file stays whole.

        Of a streamed world it has the chunks that `edited_chunks` gives.
        """
        self._native.write_talus(to_write(path, ".talus"), self._colors())

    def __getstate__(self) -> dict[str, object]:
        if self._source.store is not None:
            raise TypeError("terrain with a store cannot be copied, since both would write to it")
        if self.is_snapshot and self._native.streamed_world:
            raise TypeError("a streamed world's snapshot cannot be copied, but its fork() can")
        saved = {"_native": saved_bytes(self.save), "_frozen": self.is_snapshot}
        return vars(self) | saved | {"_source": self._source.fill}

    def __setstate__(self, state: dict[str, Any]) -> None:
        source = Source(state["_source"], None)
        arguments = native_options(state["_options"]), *source.functions()
        native, palette = load_bytes(
            state["_native"], lambda path: _native.Voxels.read_talus(path, *arguments)
        )
        vars(self).update(state, _source=source, palette=palette)
        self._native = native.snapshot() if vars(self).pop("_frozen", False) else native

    def __repr__(self) -> str:
        kind = "streamed " if self._native.streamed_world else ""
        kind = f"snapshot of {kind}" if self.is_snapshot else kind
        return f"<{kind}talus.VoxelTerrain with voxel_size={self.voxel_size:g}>"

    def _relative(self, native: _native.Voxels) -> Self:
        relative = self.__class__.__new__(self.__class__)
        vars(relative).update(vars(self), _native=native, palette=np.array(self.palette))
        return relative

    def _lifted(self, native: _native.Voxels) -> Self:
        piece = self._wrap(native, {}, palette=np.array(self.palette))
        piece.material_names = self.material_names
        return piece

    def snapshot(self) -> Self:
        """The world as it is now, read-only. Its queries never wait for an edit of this one.

        What a streamed world has not loaded stays so: a query that reaches it is `NOT_LOADED`.
        """
        return self._relative(self._native.snapshot())

    def fork(self) -> Self:
        """An editable world that shares each chunk with this one until either changes it.

        A streamed fork loads for itself, through the same `fill`. With a `store`, it is refused.
        """
        return self._relative(self._native.fork())

    def restore(self, snapshot: "VoxelTerrain") -> CellBox | None:
        """Takes the voxels of a snapshot, or of any world with the same options, and copies none.

        It returns a box around the chunks that may have changed.
        """
        return box_of(self._native.restore(instance("snapshot", snapshot, VoxelTerrain)._native))

    def paste(
        self,
        source: "VoxelTerrain",
        offset: ArrayLike = (0, 0, 0),
        *,
        cells: tuple[ArrayLike, ArrayLike] | None = None,
        with_air: bool = False,
    ) -> CellBox | None:
        """Copies each cell of `source`, or a box (low, high) of them, to that cell plus `offset`.

        With `with_air`, the source's air clears what it lands on. A streamed source needs `cells`.
        """
        origin = instance("source", source, VoxelTerrain)._native
        box = None if cells is None else cell_box("cells", cells)
        return box_of(self._native.paste(origin, cell("offset", offset, 3), box, bool(with_air)))

    def voxelize(self, geometry: Geometry) -> CellBox | None:
        """Adds a `TriangleMesh`, a `PointCloud` or a `HeightField`; or carves, with material 0."""
        return box_of(self._native.voxelize(native_geometry(geometry)))

    @property
    def is_snapshot(self) -> bool:
        return self._native.is_snapshot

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
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        cut: float | None = None,
    ) -> NDArray[np.uint8]:
        """A ray-cast RGB picture of the loaded voxels, with shape (height, width, 3).

        The camera stands `yaw` degrees toward +X from +Z, or from -Y where Z is up, and `pitch`
        above level. A `zoom` of 1 frames everything. Bodies are drawn in the shape of the first.

        With `eye` it stands there. It looks at `target`, and leaves out all above the height `cut`.
        """
        drawn = (
            VoxelBodies(Sphere(0), [])
            if bodies is None
            else instance("bodies", bodies, VoxelBodies)
        )
        return self._native.render(
            self._colors(),
            drawn._batch({"id": drawn.ids}),
            integer("width", width, 1, 16384),
            integer("height", height, 1, 16384),
            integer("samples", samples, 1, 1024),
            real("yaw", yaw),
            real("pitch", pitch),
            real("zoom", zoom),
            None if eye is None else point("eye", eye, 3),
            None if target is None else point("target", target, 3),
            None if cut is None else real("cut", cut),
        )

    def _colors(self) -> NDArray[np.uint8]:
        return fitted("palette", integers("palette", self.palette, np.uint8, 3), (256, 3))
