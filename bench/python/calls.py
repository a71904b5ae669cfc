"""Times a million rays from Python against the same call in C++, and the Gymnasium environment.

tools/python bench/python/calls.py
"""

import ctypes
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import talus
from talus.gym import RunnerEnv

ROOT = Path(__file__).resolve().parents[2]
RAYS = 1_000_000
ROUNDS = 9


def median_seconds(calls: list[Callable[[], object]], threads: int) -> list[float]:
    """The calls take turns, after a round to warm up. On one thread the clock is CPU time."""
    clock = time.thread_time if threads == 1 else time.perf_counter
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(ROUNDS + 1):
        for call, taken in zip(calls, times, strict=True):
            started = clock()
            call()
            taken.append(clock() - started)
    return [statistics.median(taken[1:]) for taken in times]


def keeping_answers(call: Callable[[], object]) -> Callable[[], None]:
    answers = []
    return lambda: answers.append(call())


def print_rays(thread_counts: list[int]) -> None:
    subprocess.run(["./bazelw", "build", "//bench/python:librays.so"], cwd=ROOT, check=True)
    native = ctypes.CDLL(ROOT / "bazel-bin/bench/python/librays.so")
    pointer = ctypes.c_void_p
    native.cast_rays.argtypes = [pointer, pointer, ctypes.c_size_t, ctypes.c_int, ctypes.c_bool]
    native.last_fractions.restype = ctypes.POINTER(ctypes.c_float)

    terrain = talus.VoxelTerrain.hills()
    rng = np.random.default_rng(1)
    sky = rng.uniform((-256, 128, -256), (256, 128, 256), (RAYS, 3))
    origin = terrain.cast_rays(sky, (0, -128, 0)).point + np.array([0, 0.5, 0])
    origin = origin.astype(np.float32).astype(np.float64, order="F")  # The same in every layout.
    direction = rng.normal(size=(RAYS, 3))
    direction /= np.linalg.norm(direction, axis=1, keepdims=True)

    print("| Length | Threads | C++ | C, `float64` | C, `float32` | Fortran | C++, kept | Kept |")
    print("|--:" * 8 + "|")
    for length in (4, 128):
        motion = np.asfortranarray(direction * length, np.float32)
        layouts = [
            [np.ascontiguousarray(array, dtype) for array in (origin, motion)]
            for dtype in (np.float64, np.float32)
        ]
        from_python = [partial(terrain.cast_rays, *each) for each in [*layouts, [origin, motion]]]
        for threads in thread_counts:
            talus.set_threads(threads)
            in_cpp = partial(
                native.cast_rays, origin.ctypes.data, motion.ctypes.data, RAYS, threads
            )
            base, *others = median_seconds([partial(in_cpp, False), *from_python], threads)
            expected = np.ctypeslib.as_array(native.last_fractions(), (RAYS,))
            for call in from_python:
                np.testing.assert_array_equal(call().t, expected)
            fresh, kept = median_seconds(
                [partial(in_cpp, True), keeping_answers(from_python[0])], threads
            )
            ratios = " | ".join(f"{seconds / base:.2f}" for seconds in others)
            print(f"| {length} | {threads} | {base * 1e3:.0f} ms | {ratios} |", end=" ")
            print(f"{fresh * 1e3:.0f} ms | {kept / fresh:.2f} |")


def steps_a_second(runners: int, threads: int) -> float:
    talus.set_threads(threads)
    envs = RunnerEnv(runners, max_episode_steps=200)
    envs.reset(seed=1)
    actions = np.random.default_rng(1).integers(8, size=(30, runners))
    [seconds] = median_seconds([lambda: [envs.step(each)[1] for each in actions]], threads)
    return actions.size / seconds


def print_gym(thread_counts: list[int]) -> None:
    print("| Runners | Threads | Steps a second |\n|--:|--:|--:|")
    for runners in (64, 1024, 16384):
        for threads in thread_counts:
            print(
                f"| {runners:,} | {threads} | {round(steps_a_second(runners, threads), -3):,.0f} |"
            )


if __name__ == "__main__":
    counts = sorted({1, talus.get_threads()})
    print_rays(counts)
    print()
    print_gym(counts)
