"""Measures how `talus simulate` scales: with time on an endless world, with bodies, and with ranks.

Run it as `tools/env python3 bench/scaling.py`. It prints the tables of docs/scaling.md, and
exits with status 1 if a figure misses its target.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
TALUS = str(ROOT / "bazel-bin/cli/talus")
TALUS_MPI = str(ROOT / "bazel-bin/cli/talus-mpi")

MEMORY_LIMIT = 512e6
MOST_GROWTH = 1.05
MOST_SPREAD = 1.5
LEAST_SPEED_UP = 1.6

# What the projection takes from the crowd and from the MPI adapter.
BODY_BYTES = 50
STEPS_A_MIGRATION = 32
VOXELS_A_STEP = 4.3 / 60
ENDLESS_EDGE = 4096
IMBALANCE = 1.05
TREE_PASSES_A_STEP = 4  # The roll call, and for the craters a gather and two broadcasts.
TREE_PASSES_A_MIGRATION = 6  # The roll call, three reductions and two barriers.

# What it assumes.
HOP_SECONDS = 5e-6
LINK_BYTES_A_SECOND = 1.25e9
SECONDS_A_BODY_SENT = 200e-9


@dataclass
class Run:
    seconds: float
    step_seconds: float
    body_seconds: float
    peak_bytes: int
    bytes_a_step: int
    checksum: str

    @staticmethod
    def of(output: str) -> "Run":
        report = json.loads(output)
        return Run(
            seconds=report["seconds"],
            step_seconds=report["seconds"] / report["steps"],
            body_seconds=report["seconds"] / max(report["steps"] * report["bodies"], 1),
            peak_bytes=report["peak_memory_bytes"],
            bytes_a_step=report.get("bytes_exchanged_per_step", 0),
            checksum=report["checksum"],
        )


def simulate(flags: str, ranks: int | None = None) -> Run:
    command = [TALUS]
    if ranks is not None:
        as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        local = ["--use-hwthread-cpus", "--mca", "pml", "ob1", "--mca", "btl", "self,sm"]
        command = ["mpirun", *as_root, *local, "-n", str(ranks), TALUS_MPI]
    arguments = [*command, "simulate", "--json", *flags.split()]
    return Run.of(subprocess.check_output(arguments, text=True, stdin=subprocess.DEVNULL))


def print_table(*rows: list[str]) -> None:
    print("| " + " | ".join(rows[0]) + " |\n" + "|---" * len(rows[0]) + "|")
    for row in rows[1:]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def verdict(figure: str, met: bool) -> bool:
    print(f"{figure}: {'met' if met else 'MISSED'}.\n", flush=True)
    return met


def measure_endless() -> bool:
    flags = "simulate endless --bodies 10000 --steps 6000"
    peaks = []
    with subprocess.Popen([TALUS, *flags.split(), "--json"], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            if found := re.search(r"VmHWM:\s*(\d+)", status):
                peaks.append(int(found[1]) * 1024)
            time.sleep(0.05)
        run = Run.of(process.communicate()[0].decode())
    quarters = [*(peaks[len(peaks) * quarter // 4] for quarter in (1, 2, 3)), run.peak_bytes]
    print_table(
        [f"`{flags}`, {run.seconds:.0f} s", "A quarter through", "Half", "Three quarters", "End"],
        ["Peak memory", *(f"{peak / 1e6:.0f} MB" for peak in quarters)],
    )
    growth = quarters[3] / quarters[1]
    return verdict(
        f"The second half adds {growth - 1:.1%}. The target is under {MEMORY_LIMIT / 1e6:.0f} MB, "
        f"and at most {MOST_GROWTH - 1:.0%} added",
        run.peak_bytes < MEMORY_LIMIT and growth <= MOST_GROWTH,
    )


def measure_bodies() -> bool:
    # Making `hills` takes more memory than a small crowd does, and would hide it.
    def peak(bodies: int) -> int:
        return simulate(f"building --bodies {bodies} --steps 1").peak_bytes

    def body_seconds(bodies: int, rounds: int) -> float:
        flags = f"hills --bodies {bodies} --steps 64 --threads 1"
        return median(simulate(flags).body_seconds for _ in range(rounds))

    rounds_by_size = {100_000: 5, 1_000_000: 3, 10_000_000: 1}
    empty = peak(0)
    memory = [(peak(size) - empty) / size for size in rounds_by_size]
    seconds = [body_seconds(size, rounds) for size, rounds in rounds_by_size.items()]
    spreads = [max(figures) / min(figures) for figures in (seconds, memory)]
    print_table(
        ["Bodies", *(f"{size:,}" for size in rounds_by_size), "Most over least"],
        ["Time a body a step", *(f"{each * 1e9:.1f} ns" for each in seconds), f"{spreads[0]:.2f}"],
        ["Memory a body", *(f"{each:.1f} bytes" for each in memory), f"{spreads[1]:.2f}"],
    )
    return verdict(f"The target is at most {MOST_SPREAD}", max(spreads) <= MOST_SPREAD)


def print_projection(bodies_a_rank: int, work_seconds: float) -> None:
    rows = []
    for ranks in (32, 1000):
        # Of bodies that walk d in any direction, 4 d / (pi L) leave a square of edge L.
        edge = ENDLESS_EDGE / math.sqrt(ranks)
        sent = bodies_a_rank * 4 * VOXELS_A_STEP / (math.pi * edge)
        sending = sent * (SECONDS_A_BODY_SENT + BODY_BYTES / LINK_BYTES_A_SECOND)
        passes = TREE_PASSES_A_STEP + TREE_PASSES_A_MIGRATION / STEPS_A_MIGRATION
        latency = passes * math.ceil(math.log2(ranks)) * HOP_SECONDS
        step = work_seconds * IMBALANCE + sending + latency
        rows.append(
            [
                f"{ranks:,} ranks, {ranks * bodies_a_rank:,} bodies",
                f"{sent * BODY_BYTES:,.0f}",
                f"{step * 1e3:.2f} ms",
                f"{ranks * work_seconds / step:,.1f}",
            ]
        )
    print_table(
        ["Projected, not measured", "Bytes of bodies a rank a step", "A step", "Over one rank"],
        *rows,
    )


def measure_ranks() -> bool:
    bodies = 100_000

    def measure_round(flags: str) -> list[Run]:
        whole, half = (f"{flags} --threads 1 --bodies {count}" for count in (bodies, bodies // 2))
        runs = [simulate(whole, ranks) for ranks in (1, 2)]
        if runs[0].checksum != runs[1].checksum:
            sys.exit(f"one rank and two give different checksums for `{whole}`")
        # Two processes that never talk show what the machine itself allows.
        with ThreadPoolExecutor() as pool:
            return [*runs, max(pool.map(simulate, [half, half]), key=lambda run: run.seconds)]

    rows = []
    speed_ups = []
    for flags in ("hills --steps 256", "hills --steps 256 --craters 2"):
        rounds = [measure_round(flags) for _ in range(5)]
        one, two = (median(runs[i].step_seconds for runs in rounds) for i in (0, 1))
        ratios = [median(runs[0].seconds / runs[i].seconds for runs in rounds) for i in (1, 2)]
        speed_ups.append(ratios[0])
        times = [f"{seconds * 1e3:.2f} ms" for seconds in (one, two)]
        traffic = f"{rounds[0][1].bytes_a_step:,}"
        rows.append([f"`{flags}`", *times, f"**{ratios[0]:.2f}**", f"{ratios[1]:.2f}", traffic])
    headings = ["One rank", "Two ranks", "Ratio", "With no MPI", "Bytes exchanged"]
    print_table([f"A step of {bodies:,} bodies", *headings], *rows)
    met = verdict(f"The target is at least {LEAST_SPEED_UP}", min(speed_ups) >= LEAST_SPEED_UP)
    # From two ranks with craters, so that it has the cost of finding owners and of keeping in step.
    print_projection(bodies // 2, two)
    return met


PARTS: dict[str, Callable[[], bool]] = {
    "endless": measure_endless,
    "bodies": measure_bodies,
    "ranks": measure_ranks,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="measure one part")
    only = parser.parse_args().only
    subprocess.run(["./bazelw", "build", "//cli:talus", "//cli:talus-mpi"], cwd=ROOT, check=True)
    results = [measure() for name, measure in PARTS.items() if only in (None, name)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
