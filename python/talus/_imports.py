"""Reading meshes, points, OctoMaps and elevation."""

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talus import _native
from talus._arrays import real
from talus._error import MapWarning
from talus._world_options import WorldOptions, native_options


class ImportOptions(WorldOptions, total=False):
    """The keyword arguments of `VoxelTerrain.load`."""

    #: For a closed mesh: fills its inside.
    solid: bool
    #: For an OctoMap: unknown space within its bounds is material 2.
    keep_unknown: bool
    #: For a raster: multiplies its values. A PNG must be given one.
    height_scale: float
    #: For a raster that does not give the edge of a pixel; 1 by default.
    pixel_size: float
    #: For a .vox file: materials are the numbers that MagicaVoxel's palette shows.
    shown_indices: bool


def import_file(
    path: Path, options: ImportOptions
) -> tuple[_native.Voxels, NDArray[np.uint8], tuple[str, ...]]:
    """The world, its palette and its materials' names. Only a world's options are left."""
    solid, keep_unknown = options.pop("solid", False), options.pop("keep_unknown", False)
    height_scale, pixel_size = options.pop("height_scale", None), options.pop("pixel_size", None)
    native, palette, names, lines = _native.Voxels.import_file(
        path,
        native_options(options),
        "voxel_size" in options,
        "up" in options,
        bool(solid),
        bool(keep_unknown),
        None if height_scale is None else real("height_scale", height_scale),
        None if pixel_size is None else real("pixel_size", pixel_size),
    )
    for line in lines:
        warnings.warn(line.decode(errors="replace"), MapWarning, stacklevel=3)
    return native, palette, tuple(name.decode(errors="replace") for name in names)
