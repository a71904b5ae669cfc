"""Walks a crowd over the hills, blows craters under it, and says how it fared."""

import time

import numpy as np
import talus

COUNT, STEPS = 20_000, 300

rng = np.random.default_rng(1)
terrain = talus.VoxelTerrain.hills()

# Stand each body on the ground, which a ray from the sky finds.
sky = rng.uniform((-200, 130, -200), (200, 130, 200), (COUNT, 3))
ground = terrain.cast_rays(sky, (0, -130, 0)).point
crowd = talus.VoxelBodies(talus.Capsule(radius=0.3, half_height=0.6), ground + np.array([0, 2, 0]))
heading = rng.uniform(0, 2 * np.pi, COUNT)
walk = 4 * np.stack([np.cos(heading), np.sin(heading)], axis=1)

started = time.perf_counter()
for _ in range(STEPS):
    crowd.velocity[:, ::2] = walk  # The arrays are the state itself.
    terrain.step(crowd, dt=1 / 60, step_height=1.1, snap_distance=1.1)
    walk[crowd.flags & talus.MoveFlags.WALL != 0] *= -1
    terrain.fill_sphere(crowd.position[rng.integers(COUNT)], radius=4, material=talus.AIR)
seconds = time.perf_counter() - started

buried = terrain.find_overlaps(crowd.shape, crowd.position) == talus.OverlapStatus.OVERLAPPING
print(f"{COUNT * STEPS / seconds / 1e6:.1f} million body steps a second")
print(f"{crowd.grounded.sum():,} of {COUNT:,} on the ground, and {buried.sum()} in solid")
