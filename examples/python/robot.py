"""Drives a robot through a map by its lidar, and draws what it sees: `python robot.py MAP`.

The map is in metres, with Z up: an OctoMap, a mesh or a point cloud. robot.png has the lidar's
returns and the robot's track from above, then some pictures from its depth camera.
"""

import sys
from typing import Any

import numpy as np
import talus
from numpy.typing import NDArray

Array = NDArray[Any]

BODY = talus.Box((0.25, 0.18, 0.1))
LIDAR = talus.ScanPattern.lidar(17, 360, range=20, highest=0.26, lowest=-0.26)
CAMERA = talus.ScanPattern.camera(240, 180, range=12)
BEARINGS = np.linspace(-np.pi, np.pi, 360, endpoint=False)
STRIDE = 0.1
MAP_PIXELS = 4 * 240


def turned(heading: Array | float) -> Array:
    half = np.asarray(heading) / 2
    return np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], -1)


def forward(heading: Array | float) -> Array:
    return np.stack([np.cos(heading), np.sin(heading), 0 * np.asarray(heading)], -1)


def find_start(world: talus.VoxelTerrain, low: Array, high: Array) -> Array:
    """A place in the lower half of the map that is clear, and has ground and walls around it."""
    tries = np.random.default_rng(0).uniform(low, (*high[:2], (low[2] + high[2]) / 2), (2000, 3))
    tries = tries[world.find_nearest(tries, 1).distance > 0.6]
    seen = np.isfinite(world.scan(LIDAR, tries[:500]).range).sum(axis=(1, 2))
    return np.array(tries[seen.argmax()])


def steer(
    world: talus.VoxelTerrain, at: Array, heading: float, ranges: Array
) -> tuple[float, Array]:
    """The most open way ahead along which the body fits, and the motion that it may make."""
    ways = heading + BEARINGS
    free = world.cast_shapes(BODY, at, 3 * forward(ways), rotation=turned(ways), columns="t").t
    # A beam with no return leaves the map, and so does a way with no floor.
    room = np.nan_to_num(ranges, posinf=0).clip(0, 6)
    has_floor = ~world.line_of_sight(at + forward(ways), (0, 0, -3))
    best = np.argmax(free * (0.1 + room * has_floor) * (1.1 + np.cos(BEARINGS)))
    return ways[best], forward(ways[best]) * min(STRIDE, 3 * free[best] / 2)


def main(path: str, voxel_size: float = 0.08) -> None:
    world = talus.VoxelTerrain.load(path, up="z", voxel_size=voxel_size)
    low, high = np.array(world.solid_bounds()) * world.voxel_size + world.world_origin
    at, heading = find_start(world, low, high), 0.0
    track, returns, frames = [], [], []
    for step in range(600):
        scan = world.scan(LIDAR, at, turned(heading), columns="point")
        returns.append(
            scan.point[np.isfinite(scan.range) & (abs(scan.point[..., 2] - at[2]) < 0.4)]
        )
        track.append(at)
        if step % 150 == 30:
            view = world.scan(CAMERA, at, turned(heading), columns="normal")
            shade = (1 - view.range / CAMERA.range).clip(0) * (0.8 + view.normal @ (0.1, 0.05, 0.2))
            frames.append(shade[..., None] * (255, 240, 210))
        heading, motion = steer(world, at, heading, scan.range[8])
        at = at + motion

    scale = (MAP_PIXELS - 1) / (high - low)[:2].max()
    plan = np.full((int((high - low)[1] * scale) + 1, MAP_PIXELS, 3), 255)
    for points, colour in (np.vstack(returns), (40, 60, 90)), (np.array(track), (230, 60, 40)):
        x, y, _ = ((points - low) * scale).astype(int).T
        plan[y.clip(0, len(plan) - 1), x.clip(0, MAP_PIXELS - 1)] = colour
    talus.write_png("robot.png", np.vstack([plan[::-1], np.hstack(frames)]).astype(np.uint8))
    metres = np.linalg.norm(np.diff(track, axis=0), axis=1).sum()
    nearest = world.find_nearest(track, 5).distance.min()
    print(f"Drove {metres:.1f} m, never nearer than {nearest:.2f} m to anything. Drew robot.png.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
