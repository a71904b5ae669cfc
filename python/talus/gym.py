"""Gymnasium environments of runners on a tile map. They need the `gym` extra.

env = gymnasium.make("talus.gym:talus/Runner-v0")
envs = gymnasium.make_vec("talus.gym:talus/Runner-v0", num_envs=1024)
"""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from talus._arrays import Array, instance, integer, integers, point, real
from talus._bodies import TileBodies
from talus._enums import Buttons, Sees, Stance, TileEvents
from talus._files import File
from talus._native import TILE_SIZE
from talus._physics import DEFAULT_PHYSICS, PhysicsOptions
from talus._tile_map import TileMap

__all__ = ["ACTIONS", "RunnerEnv", "SingleRunnerEnv"]

#: The buttons that each action holds.
ACTIONS = (
    Buttons.NONE,
    Buttons.LEFT,
    Buttons.RIGHT,
    Buttons.DOWN,
    Buttons.JUMP,
    Buttons.LEFT | Buttons.JUMP,
    Buttons.RIGHT | Buttons.JUMP,
    Buttons.DOWN | Buttons.JUMP,
)

_BUTTONS = np.array(ACTIONS, np.uint8)
_SOLID = Sees.FULL | Sees.TOP_ONLY | Sees.LRB_ONLY
_LOST = TileEvents.LEFT_MAP | TileEvents.STUCK | TileEvents.INVALID
_FULL_SPEED = 16
_BODY_VALUES = 7
_EPISODE_STEPS = 2000

#: Starts are spread this many pixels to either side.
_START_SPREAD = 8

_FRAME = np.array([320, 224])
_COLORS = np.full((Sees.LRB_ONLY + 1, 3), (244, 246, 250), np.uint8)
_COLORS[[Sees.NOT_SOLID, Sees.TOP_ONLY, Sees.FULL, Sees.LRB_ONLY]] = [
    (210, 214, 222),
    (62, 168, 98),
    (90, 100, 118),
    (232, 144, 52),
]
_RAY_COLOR, _BODY_COLOR, _GOAL_COLOR = (240, 150, 150), (30, 100, 220), (250, 200, 40)


def _circle(count: int) -> Array:
    """Unit vectors, counter-clockwise from the right. Rounded, so that every libm agrees."""
    turns = np.arange(count) * (2 * np.pi / count)
    return np.stack([np.cos(turns), -np.sin(turns)], -1).round(6).astype(np.float32)


_SLOPES = _circle(256)


class RunnerEnv(VectorEnv[Array, ArrayLike, Array]):
    """Runners that share one level, do not meet, and are rewarded for going right.

    An action is an index into `ACTIONS`. The reward is the tiles gained in x. An episode terminates
    at `goal_x`, or when the runner leaves the map or is stuck; `info["is_success"]` tells which.

    An observation is the share of `ray_length` that each ray gets, counter-clockwise from the
    right. Then come the velocity (x, y) and ground speed over 16, the ground's direction (x, y),
    and whether the runner is on the ground and curled up.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_fps": 60,
        "render_modes": ["rgb_array"],
    }

    def __init__(
        self,
        num_envs: int = 1,
        *,
        level: TileMap | File | None = None,
        start: ArrayLike | None = None,
        goal_x: float | None = None,
        rays: int = 16,
        ray_length: float = 128.0,
        physics: PhysicsOptions = DEFAULT_PHYSICS,
        max_episode_steps: int = _EPISODE_STEPS,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        """`level` is a map or its file, and by default the built-in one.

        Runners drop in at `start`, by default over the ground a twentieth of the way along the
        level. `goal_x` is by default as far from its right end.
        """
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode must be None or 'rgb_array', not {render_mode!r}")
        self.num_envs = integer("num_envs", num_envs, 1, 2**31 - 1)
        self.render_mode = render_mode
        self.metadata = self.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.max_episode_steps = integer("max_episode_steps", max_episode_steps, 1, 2**63 - 1)
        self.physics = instance("physics", physics, PhysicsOptions)
        if not isinstance(level, TileMap):
            level = TileMap.loops() if level is None else TileMap.load(level)
        self.level = level
        self.start, self.goal_x = self._course(start, goal_x)

        self._ray_length = real("ray_length", ray_length)
        if not 0 < self._ray_length <= 1e6:
            raise ValueError(f"ray_length must be above 0 and at most 1e6, not {ray_length}")
        self._directions = _circle(integer("rays", rays, 1, 4096))
        self.single_action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        low = np.array([0] * rays + [-1] * (_BODY_VALUES - 2) + [0, 0], np.float32)
        self.single_observation_space = gymnasium.spaces.Box(low, np.ones_like(low))
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

        #: The runners, to read or to change between steps.
        self.bodies = TileBodies(np.zeros((self.num_envs, 2)))
        self._steps = np.zeros(self.num_envs, np.int64)
        self._ended = np.zeros(self.num_envs, bool)
        self._started = False
        # Every ray of every runner, laid out as the kernel reads them.
        self._origins = np.empty((2, self.num_envs, rays), np.float32)
        self._motions = np.empty_like(self._origins)
        self._motions[...] = (self._directions.T * self._ray_length)[:, None]

    def _course(self, start: ArrayLike | None, goal_x: float | None) -> tuple[list[float], float]:
        bounds = self.level.solid_bounds()
        if bounds is None:
            raise ValueError("the level has nothing solid")
        (left, top), (right, bottom) = bounds
        inset = (right - left) / 20
        if start is None:
            # The highest floor under any part of any runner, from the first place that has one.
            reach = _START_SPREAD + self.physics.run_width
            across = np.arange(left + inset, right)[:, None] + np.arange(-reach, reach + 1)
            above = np.stack([across, np.full_like(across, top - 1)], -1)
            floors = self.level.cast_rays(
                above, (0, bottom - top + 1), sees=Sees.FULL | Sees.TOP_ONLY
            )
            first = floors.hit.all(axis=1).argmax()
            if not floors.hit[first].all():
                raise ValueError("the level has no floor to start on; pass start=(x, y)")
            floor = top - 1 + float(floors.distance[first].min())
            start = (left + inset + first, floor - self.physics.run_height - 1)
        place = point("start", start, 2)
        goal = right - inset if goal_x is None else real("goal_x", goal_x)
        if not (np.isfinite(place).all() and place[0] + _START_SPREAD < goal):
            raise ValueError(f"start, {tuple(place)}, must be left of goal_x, {goal}")
        return place, goal

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Restarts every runner, or those under `options["reset_mask"]`."""
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be booleans with shape ({self.num_envs},)")
        super().reset(seed=None if seed is None else integer("seed", seed, 0, 2**128))
        self._restart(mask if self._started else np.ones_like(mask))
        self._started = True
        return self._observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Advances every runner one frame."""
        mode = self.metadata["autoreset_mode"]
        if not self._started or (mode == AutoresetMode.DISABLED and self._ended.any()):
            raise gymnasium.error.ResetNeeded("call reset before step")
        chosen = integers("actions", actions, np.int64)
        if chosen.shape != (self.num_envs,):
            raise ValueError(f"actions must have shape ({self.num_envs},), not {chosen.shape}")
        for extreme in (chosen.min(), chosen.max()):
            integer("actions", extreme, 0, len(ACTIONS) - 1)

        x = self.bodies.position[:, 0]
        before = x.astype(np.float64)
        self.bodies.buttons = _BUTTONS[chosen]
        self.level.step(self.bodies, self.physics)
        self._steps += 1
        reward = (x - before) / TILE_SIZE
        if self._ended.any():
            reward[self._ended] = 0
            self._restart(self._ended.copy())

        arrived = x >= self.goal_x
        terminated = arrived | (self.bodies.events & _LOST != 0)
        truncated = (self._steps >= self.max_episode_steps) & ~terminated
        self._ended = terminated | truncated
        observation = self._observe()
        info: dict[str, Any] = {}
        if self._ended.any():
            ended = self._ended.copy()
            info = {"is_success": arrived, "_is_success": ended}
            if mode == AutoresetMode.SAME_STEP:
                final = np.full(self.num_envs, None, object)
                for index in np.flatnonzero(ended):
                    final[index] = observation[index].copy()
                info = {
                    "final_obs": final,
                    "_final_obs": ended,
                    "final_info": info,
                    "_final_info": ended,
                }
                self._restart(ended)
                observation = self._observe()
        return observation, reward, terminated, truncated, info

    def _restart(self, mask: NDArray[np.bool_]) -> None:
        places = np.full((int(mask.sum()), 2), self.start, np.float64)
        places[:, 0] += self.np_random.uniform(-_START_SPREAD, _START_SPREAD, len(places))
        self.bodies.respawn(mask, places)
        self._steps[mask] = 0
        self._ended[mask] = False

    def _distances(self) -> Array:
        self._origins[...] = self.bodies.position.T[..., None]
        origins, motions = self._origins.transpose(1, 2, 0), self._motions.transpose(1, 2, 0)
        layers = self.bodies.layer[:, None]
        return self.level.cast_rays(origins, motions, sees=_SOLID, layer=layers).distance

    def _observe(self) -> Array:
        bodies = self.bodies
        rays = len(self._directions)
        observation = np.empty((self.num_envs, rays + _BODY_VALUES), np.float32)
        np.divide(self._distances(), self._ray_length, out=observation[:, :rays])
        body = observation[:, rays:]
        grounded = bodies.grounded
        body[:, 0:2] = bodies.velocity / _FULL_SPEED
        body[:, 2] = bodies.ground_speed / _FULL_SPEED
        body[:, 3:5] = _SLOPES.take(bodies.angle * grounded, axis=0)
        body[:, 5] = grounded
        body[:, 6] = bodies.stance & Stance.ROLLING != 0
        return observation.clip(-1, 1, out=observation)

    def render(self) -> tuple[Any, ...] | None:
        """For each runner, an RGB frame with shape (224, 320, 3), centred on it, with its rays."""
        if self.render_mode is None:
            gymnasium.logger.warn("render needs render_mode='rgb_array'")
            return None
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset before render")
        return tuple(self._frame(*runner) for runner in enumerate(self._distances()))

    def _frame(self, index: int, distances: Array) -> NDArray[np.uint8]:
        centre = _FRAME // 2
        corner = np.floor(self.bodies.position[index]).astype(np.int64) - centre
        pixels = self.level.pixels(corner, corner + _FRAME, layer=self.bodies.layer[index])
        frame = _COLORS.take(pixels, axis=0)
        frame[:, np.abs(np.arange(_FRAME[0]) + corner[0] - self.goal_x) <= 1] = _GOAL_COLOR

        along = np.arange(_FRAME[0])[:, None]
        points = (centre + 0.5 + along[..., None] * self._directions)[along < distances]
        x, y = points[((points >= 0) & (points < _FRAME)).all(axis=1)].astype(np.int64).T
        frame[y, x] = _RAY_COLOR

        physics = self.physics
        width, height = physics.run_width, physics.run_height
        if self.bodies.stance[index] & Stance.ROLLING:
            width = height = physics.roll_height
        cos, sin = _SLOPES[self.bodies.angle[index] * self.bodies.grounded[index]]
        down, across = np.ogrid[-centre[1] : centre[1], -centre[0] : centre[0]]
        inside = np.hypot((across * cos + down * sin) / width, (down * cos - across * sin) / height)
        frame[inside <= 1] = _BODY_COLOR
        return frame


class SingleRunnerEnv(gymnasium.Env[Array, SupportsIndex]):
    """One runner of a `RunnerEnv`, whose options it takes. `gymnasium.make` adds the time limit."""

    metadata: dict[str, Any] = {"render_fps": 60, "render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(self, **options: Any) -> None:  # noqa: ANN401
        options.setdefault("max_episode_steps", 2**63 - 1)
        self._runners = RunnerEnv(1, autoreset_mode=AutoresetMode.DISABLED, **options)
        self.render_mode = self._runners.render_mode
        self.action_space = self._runners.single_action_space
        self.observation_space = self._runners.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._runners.np_random = self.np_random
        return self._runners.reset()[0][0], {}

    def step(self, action: SupportsIndex) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        chosen = integer("action", action, 0, len(ACTIONS) - 1)
        observations, rewards, terminated, truncated, infos = self._runners.step([chosen])
        info = {"is_success": bool(infos["is_success"][0])} if infos else {}
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:  # noqa: ANN401
        frames = self._runners.render()
        return frames and frames[0]


gymnasium.register(
    "talus/Runner-v0",
    entry_point="talus.gym:SingleRunnerEnv",
    vector_entry_point="talus.gym:RunnerEnv",
    max_episode_steps=_EPISODE_STEPS,
)
