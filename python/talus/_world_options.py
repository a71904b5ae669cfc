"""How a voxel world is set up."""

from collections.abc import Iterable
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from talus import _native
from talus._arrays import integer, is_z_up, real, reals


class WorldOptions(TypedDict, total=False):
    """The keyword arguments that make a `VoxelTerrain`."""

    #: The edge of a voxel in world units; 1 by default.
    voxel_size: float
    #: The axis that ground faces and capsules stand along; "y" by default. It turns no voxel.
    up: Literal["y", "z"]
    #: Where cell (0, 0, 0) starts, in world units; zero by default.
    world_origin: ArrayLike
    #: The world has 2**depth voxels an edge, centred on the origin. From 1 to the default, 18.
    depth: int
    #: Materials that are stored, but count as air for collision: water, say.
    non_solid_materials: Iterable[int]
    #: An edit or load that could take the voxels past this many bytes is refused; 2 GiB by default.
    memory_limit: int
    #: The bytes of cached faces that are kept once inactive; 64 MiB by default.
    cache_budget: int
    #: The bytes of a streamed world that stay loaded; 256 MiB by default. Others ignore it.
    memory_budget: int


def _bytes(name: str, count: int | None) -> int | None:
    return None if count is None else integer(name, count, 0, 2**63)


def native_options(options: WorldOptions) -> _native.WorldOptions:
    """It also makes a list of `non_solid_materials`, so that the options can be kept."""
    if unknown := options.keys() - WorldOptions.__optional_keys__:
        known = ", ".join(WorldOptions.__annotations__)
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}; a world takes {known}")
    options["non_solid_materials"] = [
        integer("non_solid_materials", m, 0, 255) for m in options.get("non_solid_materials", ())
    ]
    z_up = is_z_up(options.get("up", "y"))
    origin = reals("world_origin", options.get("world_origin", (0, 0, 0)), 3)
    if origin.ndim != 1:
        raise ValueError(f"world_origin must be one point, not shape {origin.shape}")
    return _native.world_options(
        integer("depth", options.get("depth", _native.MAX_DEPTH), 1, _native.MAX_DEPTH),
        real("voxel_size", options.get("voxel_size", 1.0)),
        list(options["non_solid_materials"]),
        _bytes("memory_limit", options.get("memory_limit")),
        _bytes("cache_budget", options.get("cache_budget")),
        _bytes("memory_budget", options.get("memory_budget")),
        z_up,
        origin.tolist(),
    )
