import pickle
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import talus
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers
from numpy.testing import assert_allclose, assert_array_equal
from talus.gym import ACTIONS, RunnerEnv, SingleRunnerEnv

WAIT, LEFT, RIGHT = (ACTIONS.index(talus.Buttons[name]) for name in ("NONE", "LEFT", "RIGHT"))


def play(envs, seed, steps):
    envs.action_space.seed(0)
    record = [envs.reset(seed=seed)[0]]
    for _ in range(steps):
        record += envs.step(envs.action_space.sample())[:4]
    return record


def test_gymnasium_makes_it_and_every_step_fits_its_spaces():
    envs = gymnasium.make_vec("talus.gym:talus/Runner-v0", num_envs=8, rays=5, max_episode_steps=50)
    assert envs.single_observation_space.shape == (12,)
    first, *steps = play(envs, 1, 120)
    assert all(each in envs.observation_space for each in [first, *steps[::4]])
    assert [(each.shape, each.dtype.kind) for each in steps[1:4]] == [
        ((8,), kind) for kind in "fbb"
    ]
    assert np.flatnonzero(np.all(steps[3::4], axis=1)).tolist() == [49, 100]
    envs.close()


@pytest.mark.filterwarnings("error")
def test_each_single_form_passes_gymnasiums_checker():
    check_env(gymnasium.make("talus.gym:talus/Runner-v0", render_mode="rgb_array").unwrapped)
    digging = runpy.run_path(Path(__file__).parents[2] / "examples/python/digging.py")
    check_env(digging["SingleDiggingEnv"](), skip_render_check=True)


def test_gymnasiums_time_limit_ends_a_single_runners_episode():
    env = gymnasium.make("talus.gym:talus/Runner-v0", max_episode_steps=2100, rays=2)
    env.reset(seed=0)
    assert [env.step(WAIT)[3] for _ in range(2100)].index(True) == 2099


def test_a_seed_decides_everything():
    envs = RunnerEnv(4, max_episode_steps=30)
    first = play(envs, 5, 100)
    np.testing.assert_equal(play(envs, 5, 100), first)
    np.testing.assert_equal(play(pickle.loads(pickle.dumps(envs)), 5, 100), first)
    assert (play(envs, 6, 0)[0] != first[0]).any()


def test_rays_measure_the_terrain(flat):
    flat.fill_box((10, 0), (11, 10), talus.Tile.full())
    envs = RunnerEnv(3, level=flat, start=(100, 100), rays=4, ray_length=100)
    observation, _ = envs.reset(seed=0)
    to_wall = 160 - envs.bodies.position[:, 0]
    assert_allclose(observation[:, :4] * 100, [(each, 100, 100, 60) for each in to_wall], atol=1e-3)


def test_episodes_end_at_the_goal_or_off_the_map_with_progress_as_the_return(flat):
    envs = wrappers.RecordEpisodeStatistics(
        RunnerEnv(3, level=flat, goal_x=400, max_episode_steps=200)
    )
    envs.reset(seed=0)
    bodies = envs.unwrapped.bodies
    start, ends = bodies.position[:, 0].copy(), {}
    for _ in range(200):
        _, _, terminated, truncated, info = envs.step([RIGHT, LEFT, WAIT])
        for runner in set(np.flatnonzero(terminated | truncated)) - ends.keys():
            ends[runner] = terminated[runner], info["is_success"][runner]
            assert_allclose(
                info["episode"]["r"][runner] * 16,
                bodies.position[runner, 0] - start[runner],
                atol=1e-3,
            )
    assert ends == {0: (True, True), 1: (True, False), 2: (False, False)}


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_resets_as_gymnasiums_own_vector_environment_does(flat, mode):
    options = {"level": flat, "start": (60, 139), "goal_x": 80, "max_episode_steps": 40}

    ours = RunnerEnv(1, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: SingleRunnerEnv(**options)], autoreset_mode=mode
    )
    assert_array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    endings = set()
    for step in range(300):
        actions = np.array([RIGHT if step < 150 else WAIT])
        result, expected = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(result[:4], expected[:4])
        np.testing.assert_equal(
            *(list(each[4].get("final_obs", [])) for each in (result, expected))
        )
        endings.add((result[2][0], result[3][0]))
        if mode == AutoresetMode.DISABLED and (ended := result[2] | result[3]).any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            assert_array_equal(
                *(each.reset(options={"reset_mask": ended})[0] for each in (ours, theirs))
            )
    assert endings == {(False, False), (True, False), (False, True)}


def test_a_masked_reset_leaves_the_others_running():
    envs = RunnerEnv(2)
    envs.reset(seed=0)
    for _ in range(30):
        before = envs.step([RIGHT, RIGHT])[0]
    after, _ = envs.reset(options={"reset_mask": np.array([True, False])})
    assert (after == before).all(axis=1).tolist() == [False, True]


def test_the_built_in_level_can_be_finished(rng):
    envs = RunnerEnv(32)
    envs.reset(seed=0)
    jump = ACTIONS.index(talus.Buttons.RIGHT | talus.Buttons.JUMP)
    for step in range(2000):
        if step % 20 == 0:
            actions = rng.choice([RIGHT, RIGHT, jump], 32)
        if np.any(envs.step(actions)[4].get("is_success", False)):
            return
    pytest.fail("no runner arrived")


def test_a_frame_shows_the_runner_between_sky_and_ground(flat):
    envs = RunnerEnv(2, level=flat, start=(800, 139), render_mode="rgb_array")
    envs.reset(seed=0)
    frames = envs.render()
    assert [(frame.shape, frame.dtype) for frame in frames] == [((224, 320, 3), np.uint8)] * 2
    sky, runner, ray, ground = (
        tuple(frames[0][y, x]) for y, x in [(5, 5), (112, 160), (112, 200), (140, 5)]
    )
    assert len({sky, runner, ray, ground}) == 4
    assert (tuple(frames[0][132, 5]), tuple(frames[0][133, 5])) == (sky, ground)


def test_mistakes_are_refused():
    envs = RunnerEnv(2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset()
    for actions, message in [([0], r"shape \(2,\)"), ([0, -1], "from 0 to 7"), ([8, 0], "not 8")]:
        with pytest.raises(ValueError, match=message):
            envs.step(actions)
    with pytest.raises(ValueError, match="nothing solid"):
        RunnerEnv(level=talus.TileMap())
