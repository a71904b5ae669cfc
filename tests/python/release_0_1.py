"""The package as release 0.1 declared it, for release_test.py. Only add to this file."""

import enum
import math

import gymnasium
import talus

_SLOPE = math.radians(50)
_PHYSICS = talus.PhysicsOptions()

AIR = 0
CHUNK_SIZE = 32
TILE_SIZE = 16


def load(path): ...
def write_png(path, picture): ...
def set_threads(count): ...
def get_threads(): ...
def instruction_set(): ...


class Error(ValueError): ...


# Voxels.


class HitStatus(enum.IntEnum):
    MISS, HIT, INSIDE, INVALID, NOT_LOADED = 0, 1, 2, 3, 4


class OverlapStatus(enum.IntEnum):
    CLEAR, OVERLAPPING, INVALID, NOT_LOADED = 0, 1, 2, 3


class ListStatus(enum.IntEnum):
    COMPLETE, FULL, INVALID, NOT_LOADED = 0, 1, 2, 3


class MoveFlags(enum.IntFlag):
    NONE, GROUNDED, WALL, CEILING, STUCK, INVALID, NOT_LOADED = 0, 1, 2, 4, 8, 16, 32


class Shape:
    def __init__(self, half_extents, radius): ...


class Box(Shape):
    def __init__(self, half_extents): ...


class Sphere(Shape):
    def __init__(self, radius): ...


class Capsule(Shape):
    def __init__(self, radius, half_height): ...


class VoxelBodies:
    def __init__(self, shape, position, velocity=None, *, copy=True): ...
    def __len__(self): ...


class Hits:
    def __init__(self, *, status, t, point, normal, cell, material): ...


class Moves:
    def __init__(self, *, position, flags, ground_material): ...


class Contacts:
    def __init__(self, *, status, count, depth, normal, point, cell, material): ...


class Parts:
    def __init__(self, *, status, count, ids): ...


class WorldOptions(dict): ...


class VoxelTerrain:
    def __init__(self, **options): ...
    @staticmethod
    def hills(): ...
    @staticmethod
    def building(): ...
    @staticmethod
    def endless(**options): ...
    @staticmethod
    def streamed(fill, *, store=None, bounds=None, **options): ...
    @staticmethod
    def from_dense(voxels, origin=(0, 0, 0), **options): ...
    @staticmethod
    def from_heights(heights, origin=(0, 0, 0), material=1, **options): ...
    @staticmethod
    def from_cells(cells, material=1, **options): ...
    @staticmethod
    def load(path, *, fill=None, store=None, **options): ...
    def save(self, path): ...
    def set_cells(self, cells, material): ...
    def fill_box(self, low, high, material): ...
    def fill_sphere(self, centre, radius, material): ...
    def material_at(self, cells): ...
    def __getitem__(self, key): ...
    def __setitem__(self, key, material): ...
    def preload(self, low, high): ...
    def flush(self): ...
    def edited_chunks(self): ...
    def restore_chunk(self, corner, voxels): ...
    def solid_bounds(self): ...
    def solid_count(self): ...
    def exposed_area(self): ...
    def render(
        self, bodies=None, *, width=1280, height=720, samples=16, yaw=35, pitch=27, zoom=1
    ): ...
    def cast_rays(self, start, motion): ...
    def line_of_sight(self, start, motion): ...
    def cast_shapes(self, shape, start, motion): ...
    def move_shapes(
        self,
        shape,
        start,
        motion,
        *,
        step_height=0,
        snap_distance=0,
        max_slope=_SLOPE,
        recovery_voxels=2,
    ): ...
    def step(
        self,
        bodies,
        dt=1 / 60,
        *,
        gravity=(0, -9.81, 0),
        step_height=0,
        snap_distance=0,
        max_slope=_SLOPE,
        recovery_voxels=2,
    ): ...
    def find_overlaps(self, shape, at): ...
    def find_contacts(self, shape, at, *, margin=0, capacity=8): ...
    def activate_around(self, low, high, *, margin=0): ...
    def find_parts(self, low, high, *, capacity=64): ...
    def find_parts_on_rays(self, start, motion, *, capacity=64): ...
    def triangles_of(self, ids): ...
    def triangles_in(self, low, high): ...


# Tiles.


class Solidity(enum.IntEnum):
    NOT_SOLID, TOP_ONLY, FULL, LRB_ONLY = 0, 1, 2, 3


class Sees(enum.IntFlag):
    NONE, NOT_SOLID, TOP_ONLY, FULL, LRB_ONLY = 0, 1, 2, 4, 8


class Direction(enum.IntEnum):
    DOWN, RIGHT, UP, LEFT = 0, 1, 2, 3


class SensorStatus(enum.IntEnum):
    NOT_FOUND, FOUND, BURIED, INVALID = 0, 1, 2, 3


class Buttons(enum.IntFlag):
    NONE, LEFT, RIGHT, DOWN, JUMP = 0, 1, 2, 4, 8


class Stance(enum.IntFlag):
    NONE, ON_GROUND, ROLLING, JUMPING, JUMP_HELD = 0, 1, 2, 4, 8


class TileEvents(enum.IntFlag):
    NONE, LANDED, LEFT_GROUND, WALL, CEILING, STUCK, LEFT_MAP, INVALID = 0, 1, 2, 4, 8, 16, 32, 64


class Tile:
    def __init__(self, pixels, *, angle=None, solidity=Solidity.FULL, material=1): ...
    @staticmethod
    def full(*, angle=None, solidity=Solidity.FULL, material=1): ...
    @staticmethod
    def from_heights(heights, *, angle=None, solidity=Solidity.FULL, material=1): ...
    def flipped(self, *, horizontal=False, vertical=False, diagonal=False): ...


class SwitchLine:
    def __init__(self, start, end, *, before=0, after=1, grounded_only=False): ...


class PhysicsOptions:
    def __init__(
        self,
        *,
        run_width=9,
        run_height=20,
        run_acceleration=0.046875,
        run_friction=0.046875,
        run_braking=0.5,
        run_top_speed=6,
        run_speed_cap=16,
        run_slope=0.125,
        roll_width=7,
        roll_height=14,
        roll_friction=0.0234375,
        roll_braking=0.125,
        roll_start_speed=0.5,
        roll_stop_speed=0.5,
        roll_slope_up=0.078125,
        roll_slope_down=0.3125,
        air_gravity=0.21875,
        air_acceleration=0.09375,
        air_top_speed=6,
        air_drag=0.03125,
        air_drag_below=4,
        jump_speed=6.5,
        jump_release_speed=4,
        jump_headroom=6,
        slip_speed=2.5,
        slip_lock_frames=30,
    ): ...


class TileBodies:
    def __init__(self, position, velocity=None, *, copy=True): ...
    def __len__(self): ...
    def respawn(self, which, position): ...


class TileHits:
    def __init__(self, *, status, distance, cell, tile_angle, material): ...


class SensorResults:
    def __init__(self, *, status, distance, tile_angle): ...


class TileMap:
    def __init__(self): ...
    @staticmethod
    def loops(): ...
    @staticmethod
    def load(path, *, layers=(), opaque_pixels=False): ...
    @staticmethod
    def from_pixels(mask, origin=(0, 0)): ...
    @staticmethod
    def from_heights(heights, origin=(0, 0)): ...
    @staticmethod
    def from_grid(grid, tiles, origin=(0, 0)): ...
    def save(self, path): ...
    def set_cells(self, cells, tile, *, layer=None): ...
    def fill_box(self, low, high, tile, *, layer=None): ...
    def add_pixels(
        self, mask, origin=(0, 0), *, solidity=Solidity.FULL, material=1, layer=None
    ): ...
    def add_switch_line(self, start, end, *, before=0, after=1, grounded_only=False): ...
    def clear_switch_lines(self): ...
    def tile_at(self, at, *, layer=0): ...
    def pixels(self, low, high, *, layer=0): ...
    def solid_bounds(self): ...
    def solid_count(self): ...
    def cast_rays(self, start, motion, *, sees=Sees.FULL, layer=0): ...
    def line_of_sight(self, start, motion, *, sees=Sees.FULL, layer=0): ...
    def cast_sensors(self, at, direction=Direction.DOWN, *, sees=Sees.FULL, layer=0): ...
    def step(self, bodies, physics=_PHYSICS): ...
    def resolve_collisions(self, bodies, physics=_PHYSICS): ...
    def render(self, bodies=None, *, max_width=3200, max_height=1800): ...


# talus.gym.

ACTIONS = (0, 1, 2, 4, 8, 9, 10, 12)


class RunnerEnv(gymnasium.vector.VectorEnv):
    def __init__(
        self,
        num_envs=1,
        *,
        level=None,
        start=None,
        goal_x=None,
        rays=16,
        ray_length=128,
        physics=_PHYSICS,
        max_episode_steps=2000,
        autoreset_mode=gymnasium.vector.AutoresetMode.NEXT_STEP,
        render_mode=None,
    ): ...
    def reset(self, *, seed=None, options=None): ...
    def step(self, actions): ...
    def render(self): ...
