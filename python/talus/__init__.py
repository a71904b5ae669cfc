"""Terrain collision for large simulations: 3D voxels and 2D tiles, queried on NumPy arrays.

Start from `VoxelTerrain`, `TileMap` or `load`. `talus.gym` has a Gymnasium environment.
"""

from importlib import metadata as _metadata

from talus._bodies import TileBodies, VoxelBodies
from talus._enums import (
    Buttons,
    Direction,
    EditStatus,
    HitStatus,
    ListStatus,
    MoveFlags,
    OverlapStatus,
    RouteStatus,
    Sees,
    SensorStatus,
    Solidity,
    Stance,
    TileEvents,
)
from talus._error import Error, MapWarning
from talus._functions import get_threads, instruction_set, load, set_threads, write_png
from talus._geometry import HeightField, PointCloud, TriangleMesh
from talus._native import CHUNK_SIZE, TILE_SIZE
from talus._neighbours import NO_BODY, Neighbours
from talus._physics import PhysicsOptions
from talus._platforms import NO_PLATFORM, TilePlatforms
from talus._results import (
    BodyHits,
    Contacts,
    Headings,
    Hits,
    MaterialsFound,
    Moves,
    MoveSurfaces,
    NearBodies,
    Nearest,
    Parts,
    RobotOverlaps,
    Route,
    Scans,
    SensorResults,
    TileBoxHits,
    TileBoxMoves,
    TileHits,
)
from talus._routes import RouteField
from talus._scan_pattern import ScanPattern
from talus._shapes import Box, Capsule, Hull, Robot, Shape, Sphere
from talus._tile import SwitchLine, Tile
from talus._tile_map import TileMap
from talus._voxel_edits import EditReport
from talus._voxel_pieces import MergedBoxes, Piece, PieceMass
from talus._voxel_terrain import VoxelTerrain
from talus._voxel_worlds import VoxelWorlds
from talus._world_options import WorldOptions

__version__ = _metadata.version("talus-terrain")

#: The material of empty space.
AIR = 0

__all__ = [
    "AIR",
    "CHUNK_SIZE",
    "NO_BODY",
    "NO_PLATFORM",
    "TILE_SIZE",
    "BodyHits",
    "Box",
    "Buttons",
    "Capsule",
    "Contacts",
    "Direction",
    "EditReport",
    "EditStatus",
    "Error",
    "Headings",
    "HeightField",
    "HitStatus",
    "Hits",
    "Hull",
    "ListStatus",
    "MapWarning",
    "MaterialsFound",
    "MergedBoxes",
    "MoveFlags",
    "MoveSurfaces",
    "Moves",
    "NearBodies",
    "Nearest",
    "Neighbours",
    "OverlapStatus",
    "Parts",
    "PhysicsOptions",
    "Piece",
    "PieceMass",
    "PointCloud",
    "Robot",
    "RobotOverlaps",
    "Route",
    "RouteField",
    "RouteStatus",
    "ScanPattern",
    "Scans",
    "Sees",
    "SensorResults",
    "SensorStatus",
    "Shape",
    "Solidity",
    "Sphere",
    "Stance",
    "SwitchLine",
    "Tile",
    "TileBodies",
    "TileBoxHits",
    "TileBoxMoves",
    "TileEvents",
    "TileHits",
    "TileMap",
    "TilePlatforms",
    "TriangleMesh",
    "VoxelBodies",
    "VoxelTerrain",
    "VoxelWorlds",
    "WorldOptions",
    "get_threads",
    "instruction_set",
    "load",
    "set_threads",
    "write_png",
]

# Pickles, tracebacks and help() name the package, so that its private modules are free to move.
for _name in __all__:
    if callable(_public := globals()[_name]):
        _public.__module__ = __name__
