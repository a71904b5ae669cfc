"""A Gymnasium vector environment in which each agent digs for ore in a world of its own.

Run it to see how many steps a second it makes: `python digging.py [AGENTS]`.
"""

import sys
import time
from typing import Any

import gymnasium
import numpy as np
import talus
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

SOIL, ORE, BEDROCK = 1, 2, 3
EPISODE_STEPS = 200

# An action is one of six ways, to walk or jump; or 6 more, to dig that way.
WAYS = np.array([(1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (0, 1, 0)], np.float32)
# An agent sees how far each of 26 rays gets, and whether it meets ore.
RAYS = np.array([way for way in np.ndindex(3, 3, 3) if way != (1, 1, 1)], np.float32) - 1
RAYS *= 8 / np.linalg.norm(RAYS, axis=1, keepdims=True)

Array = NDArray[Any]


def make_mine() -> talus.VoxelTerrain:
    voxels = np.full((64, 32, 64), BEDROCK, np.uint8)
    voxels[1:-1, 1:, 1:-1] = talus.AIR
    voxels[1:-1, 1:24, 1:-1] = np.where(
        np.random.default_rng(0).random((62, 23, 62)) < 0.03, ORE, SOIL
    )
    return talus.VoxelTerrain.from_dense(voxels, origin=(-32, -24, -32), voxel_size=0.5)


class DiggingEnv(VectorEnv[Array, Array, Array]):
    """The reward is the ore dug. An episode ends after 200 steps of a tenth of a second."""

    def __init__(self, num_envs: int) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.single_action_space = gymnasium.spaces.Discrete(2 * len(WAYS))
        self.single_observation_space = gymnasium.spaces.Box(0, 1, (2 * len(RAYS),))
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.worlds = talus.VoxelWorlds(make_mine(), num_envs)
        self.agents = talus.VoxelBodies(talus.Box((0.2, 0.4, 0.2)), np.zeros((num_envs, 3)))
        self.age = np.zeros(num_envs, np.int32)

    def _restart(self, which: Array) -> None:
        self.worlds[which].reset()
        count = np.count_nonzero(which)
        self.agents.position[which] = self.np_random.uniform(
            (-12, 0.5, -12), (12, 0.5, 12), (count, 3)
        )
        self.agents.velocity[which] = 0
        self.agents.flags[which] = 0
        self.age[which] = 0

    def _observe(self) -> Array:
        hits = self.worlds[:, None].cast_rays(self.agents.position[:, None], RAYS)
        return np.hstack([hits.t, hits.material == ORE], dtype=np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed, options=options)
        self._restart(np.ones(self.num_envs, bool))
        return self._observe(), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        ended = self.age >= EPISODE_STEPS
        way = WAYS[actions % len(WAYS)]
        digs = (actions >= len(WAYS)) & ~ended
        report = talus.EditReport()
        ahead = self.agents.position[digs] + 0.5 * way[digs]
        self.worlds[digs].fill_sphere(ahead, 0.8, talus.AIR, only=(SOIL, ORE), report=report)
        rewards = np.zeros(self.num_envs, np.float32)
        rewards[digs] = report.removed(ORE)

        way[digs] = 0
        self.agents.velocity[:, ::2] = 3 * way[:, ::2]
        self.agents.velocity[self.agents.grounded & (way[:, 1] > 0), 1] = 5
        self.worlds.step(self.agents, dt=0.1, step_height=0.55)
        self.age += 1
        self._restart(ended)
        return self._observe(), rewards, np.zeros_like(ended), self.age >= EPISODE_STEPS, {}


class SingleDiggingEnv(gymnasium.Env[Array, int]):
    """One such agent, for trainers that take no vector environment."""

    def __init__(self) -> None:
        self.agents = DiggingEnv(1)
        self.action_space = self.agents.single_action_space
        self.observation_space = self.agents.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.agents.np_random = self.np_random
        return self.agents.reset()[0][0], {}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        observations, rewards, _, truncated, _ = self.agents.step(np.array([action]))
        return observations[0], float(rewards[0]), False, bool(truncated[0]), {}


def main(agents: int, steps: int = 500) -> None:
    envs = DiggingEnv(agents)
    envs.reset(seed=1)
    actions = np.random.default_rng(1).integers(2 * len(WAYS), size=(steps, agents))
    start = time.perf_counter()
    ore = sum(envs.step(each)[1].sum() for each in actions)
    rate = steps * agents / (time.perf_counter() - start)
    print(f"{agents:,} agents dug {ore:,.0f} voxels of ore, at {rate:,.0f} steps a second.")
    print(f"Their worlds take {envs.worlds.nbytes / 1e6:,.1f} MB.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4096)
