"""Checks that input past a limit is refused quickly, and that input below them costs in proportion.

Run it as `tools/env python3 tools/checks/input_limits.py [PART_OF_A_NAME]`. It prints the tables of
docs/scaling.md, and exits with status 1 if a figure misses its target.
"""

import json
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import input_files as make
import input_geometry as geometry
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
TALUS = str(ROOT / "bazel-bin/cli/talus")

MOST_SECONDS_TO_REFUSE = 1.0
MOST_GROWTH = 15.0

ROUTE = (
    '{"op":"route","from":[2,4,2],"goal":[EDGE,4,EDGE],"shape":{"sphere":0.4},"step_height":1.1}'
)

# A child's peak memory starts from its parent's, so the parent is a small process of its own.
MEASURE = """
import json, os, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
seconds = usage.ru_utime + usage.ru_stime
print(json.dumps([os.waitstatus_to_exitcode(status), seconds, usage.ru_maxrss * 1024]))
"""


@dataclass
class Run:
    status: int
    seconds: float
    peak_bytes: int
    last_words: str


@dataclass
class Input:
    """A file, and the command that reads it: by default one that only loads it as a world."""

    name: str
    content: bytes
    command: str = "query {} /dev/null"
    # Its length, if zeros follow the content.
    length: int = 0
    beside: dict[str, bytes] = field(default_factory=dict)
    # A command that first turns it into saved.talus.
    saving: str = ""

    def run(self, repeats: int = 1) -> Run:
        with tempfile.TemporaryDirectory() as folder:
            for name, content in {self.name: self.content, **self.beside}.items():
                (Path(folder) / name).write_bytes(content)
            with (Path(folder) / self.name).open("ab") as file:
                file.truncate(max(self.length, len(self.content)))
            name = self.name
            if self.saving:
                run_talus(self.saving.format(name), folder)
                name = "saved.talus"
            runs = [run_talus(self.command.format(name), folder) for _ in range(repeats)]
        return min(runs, key=lambda run: run.seconds)


def run_talus(command: str, folder: str) -> Run:
    arguments = [sys.executable, "-S", "-c", MEASURE, TALUS, *command.split(), "--threads", "1"]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, check=True)
    *answers, figures = done.stdout[-2000:].decode().splitlines()
    status, seconds, peak_bytes = json.loads(figures)
    return Run(status, seconds, peak_bytes, " ".join(answers[-1:]) + done.stderr.decode())


def vox(content: bytes) -> Input:
    return Input("scene.vox", content)


def tmx(content: bytes, beside: dict[str, bytes] | None = None) -> Input:
    return Input("map.tmx", content, beside=beside or {})


def queries(content: bytes, world: str = "empty-voxels") -> Input:
    return Input("queries.jsonl", content, f"query {world} {{}}")


def saved(source: Input) -> Input:
    source.saving = "convert {} saved.talus"
    return source


def csv_map(width: int, height: int) -> Input:
    return tmx(make.tmx(make.TILESET + make.csv_layer(width, height, make.gids(width, height))))


def packed_map(width: int, height: int) -> Input:
    cells = make.gids(width, height).tobytes()
    return tmx(make.tmx(make.TILESET + make.packed_layer(width, height, cells)))


def scattered_objects(count: int) -> Input:
    use = '<object template="a.tx" x="{}" y="{}"/>'
    uses = "".join(use.format(i % 500 * 40, i // 500 * 40) for i in range(count))
    template = f"<template>{make.polygon('0,0 30,9 9,30')}</template>".encode()
    return tmx(make.objects(uses), {"a.tx": template})


def cliff(corners: int) -> Input:
    side = " ".join(f"{90 + i * i % 7},{3 * i}" for i in range(corners))
    return tmx(make.objects(make.polygon(f"0,0 {side} 0,{3 * corners}")))


def checkpoint(bodies: int) -> Input:
    saving = f"simulate building --steps 1 --bodies {bodies} --save saved.talus"
    return Input("unused", b"", "simulate --resume {} --steps 0", saving=saving)


def area(width: int, height: int, times: int) -> tuple[int, int]:
    return round(width * times**0.5), round(height * times**0.5)


def many_voxels(times: int) -> Input:
    return vox(make.vox_grid(make.vox_cube(64), 4 * times, 70, shared=False))


def ground(name: str, make_file: Callable[[int], bytes], edge: int, times: int) -> Input:
    """Its area grows, and its voxels stay the same size."""
    flags = " --height-scale 1" if name.endswith(".png") else ""
    content = make_file(area(edge, edge, times)[0])
    return Input(name, content, "query {} /dev/null --voxel-size 1" + flags)


def sheet(times: int) -> Input:
    top = [1, 1] if times == 1 else [5, 2]
    return Input("a.bt", geometry.octomap_sheet([1] * 4 + top + [4] * 9))


def on_a_slab(query: str, times: int) -> Input:
    """The slab is pitted, so that it has many bricks. `query` may use the corners of its box."""
    edge = area(256, 256, times)[0]
    box = f'"min":[0,0,0],"max":[{edge},3,{edge}]'
    places = [(x, z) for x in range(1, edge, 4) for z in range(1, edge, 4)]
    pit = '{{"op":"fill","min":[{},2,{}],"max":[{},3,{}],"material":0}}\n'
    pits = "".join(pit.format(x, z, x + 1, z + 1) for x, z in places)
    last = query.replace("BOX", box).replace("EDGE", str(edge - 2))
    return queries(f'{{"op":"fill",{box}}}\n{pits}{last}'.encode())


# Each makes an input of so many times its usual size.
GROWTH: dict[str, Callable[[int], Input]] = {
    "`.vox`, 1,048,576 voxels": many_voxels,
    "`.vox`, 5,000 uses of a model": lambda n: vox(make.vox_grid(make.vox_cube(5), 5000 * n, 9)),
    "`.tmx`, CSV, 1,024 x 256 cells": lambda n: csv_map(*area(1024, 256, n)),
    "`.tmx`, zlib, as many": lambda n: packed_map(*area(1024, 256, n)),
    "`.tmj`, as many": lambda n: Input("map.tmj", make.tmj(*area(1024, 256, n))),
    "`.tmx`, 5,000 objects from a template": lambda n: scattered_objects(5000 * n),
    "`.tmx`, a polygon of 2,000 corners": lambda n: cliff(2000 * n),
    "`.png`, 8,192 x 1,024 pixels": lambda n: Input("a.png", make.png_hills(*area(8192, 1024, n))),
    "`.talus`, 1,048,576 voxels": lambda n: saved(many_voxels(n)),
    "`.talus`, 1,024 x 256 cells": lambda n: saved(packed_map(*area(1024, 256, n))),
    "`.talus`, 100,000 bodies": lambda n: checkpoint(100_000 * n),
    "`.obj`, 180,000 triangles": lambda n: ground("a.obj", geometry.obj, 301, n),
    "`.stl`, as many": lambda n: ground("a.stl", geometry.stl, 301, n),
    "`.xyz`, 250,000 points": lambda n: ground("a.xyz", geometry.xyz, 500, n),
    "`.ply`, 1,000,000 points": lambda n: ground("a.ply", geometry.ply_points, 1000, n),
    "`.bt`, 524,288 voxels": sheet,
    "`.tif`, 1,000 x 1,000 heights": lambda n: ground("a.tif", geometry.tiff_hills, 1000, n),
    "`.png`, as many": lambda n: ground("a.png", geometry.png_hills, 1000, n),
    "Queries, 30,000 rays": lambda n: queries(make.rays(30_000 * n), "building"),
    "`islands` in 256 x 256 columns": lambda n: on_a_slab('{"op":"islands",BOX}', n),
    "`boxes` of as many": lambda n: on_a_slab('{"op":"boxes",BOX}', n),
    "`route` across as many": lambda n: on_a_slab(ROUTE, n),
}


def far_last_cell() -> Input:
    """As many cells as are allowed, of which only the last rows are too far down."""
    tileset = make.TILESET.replace("16", "8")
    layer = make.packed_layer(8192, 8192, make.integers(1) * 8192**2, "zstd")
    return tmx(make.tmx(tileset + layer.replace("<layer", '<layer offsety="32"'), 8))


def distinct_tiles() -> Input:
    cells = np.arange(1, 1 + 1025 * 1024, dtype=np.uint32).tobytes()
    return tmx(make.tmx(make.TILESET + make.packed_layer(1025, 1024, cells)))


def noise() -> Input:
    rows = np.random.default_rng(1).integers(0, 256, (16_000, 1025), np.uint8)
    rows[:, 0] = 0
    return Input("a.png", make.png(8192, 16_000, rows.tobytes()))


def text_bomb() -> Input:
    notes = make.png_chunk(b"zTXt", b"key\0\0" + zlib.compress(bytes(7_900_000))) * 999
    return Input("a.png", make.png(70_000, 1, b"", notes))


def two_images() -> Input:
    tiles = "".join(f'<tile id="{i}"><image source="{"./" * i}a.png"/></tile>' for i in range(2))
    layer = make.packed_layer(2, 1, make.integers(1, 2))
    content = make.tmx(make.TILESET.replace("/>", f">{tiles}</tileset>") + layer)
    image = make.png(16384, 16384, bytes(2049 * 16384))
    return Input("map.tmx", content, "info {} --opaque-pixels", beside={"a.png": image})


def talus(content: bytes) -> Input:
    return Input("world.talus", content)


def dense_tree() -> Input:
    """It has 16,777,216 bricks, each half full."""
    return talus(make.talus_tree(make.cube_tree([1] * 8 + [8] * 8, b"\1" + b"\1\0" * 32)))


def tile_counts(tiles: int, lines: int) -> Input:
    counts = {b"TSET": struct.pack("<Q", tiles), b"SWCH": struct.pack("<Q", lines)}
    return talus(make.talus({b"TRUN": b"", **counts}))


def too_fine(mesh: bytes, voxel_size: float) -> Input:
    return Input("a.obj", mesh, f"info {{}} --voxel-size {voxel_size}")


DOT = make.vox_cube(1)
BULK = f"<object>{'<point/>' * 10_000}</object>"
SLAB = b'{"op":"fill","min":[-12800,0,-12800],"max":[12800,32,12800]}\n'
SHEET = b'{"op":"fill","min":[-131072,1,-131072],"max":[131072,2,131072]}'
SCAN = b'{"op":"scan","from":[0,0,0],"lidar":[4000,4000,1],"range":9}'
TRIANGLES = b'{"op":"triangles","min":[-1e9,-1e9,-1e9],"max":[1e9,1e9,1e9]}'

# Only the decoded picture shows that it passes this limit, so there is no target for it.
MET_BY_DECODING = "PNG, 131,072,000 pixels of noise"

# Each has a part of the message that it must get.
REFUSALS: dict[str, list[tuple[str, Callable[[], Input]]]] = {
    "`.vox`": [
        ("limit is 1073741824", lambda: Input("a.vox", make.vox(DOT), length=5 << 30)),
        ("1048576 chunks", lambda: vox(make.vox(DOT + make.vox_group(0, []) * (1 << 20)))),
        ("cycle", lambda: vox(make.vox(DOT + make.vox_group(0, [0])))),
        ("nested", lambda: vox(make.vox_doubling(DOT, 500_000))),
        ("1048576 nodes", lambda: vox(make.vox_doubling(DOT, 250))),
        ("limit is 268435456", lambda: vox(make.vox_doubling(make.vox_cube(16), 17))),
        ("outside the world", lambda: vox(make.vox_grid(DOT, 300_000, 240))),
        ("memory limit", lambda: vox(make.vox_grid(make.vox_cube(8, 32), 10_000, 256))),
        ("8388608 bricks", lambda: vox(make.vox_grid(make.vox_cube(64, 4), 100, 256))),
        ("8388608 bricks", lambda: vox(make.vox_grid(make.vox_sheets(), 64, 256))),
    ],
    "Tiled": [
        ("limit is 134217728", lambda: Input("a.tmx", b"<map>", length=5 << 30)),
        ("128 deep", lambda: tmx(make.tmx("<group>" * 4_000_000 + "</group>" * 4_000_000))),
        ("128 deep", lambda: Input("a.tmj", b"[" * (1 << 27))),
        ("8388608 parts", lambda: tmx(b"<a>" * 40_000_000)),
        ("8388608 parts", lambda: Input("a.tmj", b"[" + b"{}," * 40_000_000 + b"{}]")),
        ("8388608 parts", lambda: tmx(make.objects(make.polygon("0,0 " * 30_000_000)))),
        (
            "8388608 parts",
            lambda: tmx(
                make.objects('<object template="a.tx"/>' * 100_000),
                {"a.tx": f"<template>{BULK}</template>".encode()},
            ),
        ),
        (
            "268435456 bytes",
            lambda: tmx(
                make.tmx('<tileset firstgid="1" source="a.tsx"/>' * 100_000),
                {"a.tsx": make.TILESET.encode().ljust(1 << 20)},
            ),
        ),
        ("longer than", lambda: tmx(make.tmx(make.packed_layer(9, 9, bytes(1 << 28))))),
        ("longer than", lambda: tmx(make.tmx(make.packed_layer(9, 9, bytes(1 << 28), "zstd")))),
        ("67108864 cells", lambda: tmx(make.tmx(make.packed_layer(4096, 4096, b"") * 1000))),
        ("65536 pixels", far_last_cell),
        ("16-pixel cells", lambda: tmx(make.objects('<object width="6e4" height="6e4"/>' * 9))),
        ("rows of pixels", lambda: tmx(make.objects(make.polygon("0,0 9,6e4 " * 500_000)))),
        ("tiles in use", distinct_tiles),
        ("images in use", two_images),
    ],
    "PNG": [
        ("limit is 536870912", lambda: Input("a.png", make.png(1, 1, b""), length=5 << 30)),
        ("the limits are", lambda: Input("a.png", make.png(60_000, 60_000, bytes(1 << 27)))),
        ("the limits are", text_bomb),
    ],
    MET_BY_DECODING: [("500000 distinct", noise)],
    "`.talus`": [
        ("1024 times", lambda: talus(make.talus_tree(bytes(1 << 28), padded=False))),
        ("memory limit", lambda: talus(make.talus_tree(make.cube_tree([8] * 7 + [1] * 9)))),
        ("memory limit", lambda: talus(make.talus_tree(make.cube_tree([1] * 6 + [8] * 7 + [1])))),
        ("memory limit", dense_tree),
        ("1024 sections", lambda: talus(make.talus({b"%04d" % i: b"" for i in range(1025)}))),
        ("limit is 500000", lambda: tile_counts(1 << 40, 0)),
        ("limit is 16777216", lambda: tile_counts(0, 1 << 40)),
    ],
    "Meshes and points": [
        ("limit is 4294967296", lambda: Input("a.obj", b"v 0 0 0\n", length=5 << 30)),
        ("4294967295 triangles", lambda: Input("a.stl", bytes(80) + b"\xff" * 4 + bytes(50))),
        ("134217728", lambda: Input("a.ply", geometry.ply(1 << 40, bytes(12)))),
        ("262144", lambda: too_fine(geometry.obj(3), 1e-6)),
        ("limits on memory", lambda: too_fine(geometry.obj(100), 1e-3)),
    ],
    "OctoMaps and rasters": [
        ("134217728 nodes", lambda: Input("a.bt", geometry.octomap(1 << 30, b"\xff" * 99))),
        ("16 levels", lambda: Input("a.bt", geometry.octomap(999, b"\xff" * 100_000_000))),
        ("536870912", lambda: Input("a.tif", geometry.tiff(30_000, bytes(4)))),
        ("not a readable", lambda: Input("a.tif", geometry.tiff(20_000, bytes(4)))),
        (
            "536870912",
            lambda: Input(
                "a.png", make.png(30_000, 30_000, b"", bits=8), "info {} --height-scale 1"
            ),
        ),
    ],
    "Queries": [
        ("1048576 bytes", lambda: queries(b"[" * 200_000_000)),
        ("has no end", lambda: Input("unused", b"", "query empty-voxels /dev/zero")),
        ("16 deep", lambda: queries(b"[" * 1_000_000)),
        ("1024 strings", lambda: queries(b"[" + b"{}," * 300_000 + b"{}]")),
        ("memory limit", lambda: queries(SHEET)),
        ("1200000 triangles", lambda: queries(SLAB + TRIANGLES)),
        ("columns", lambda: queries(SLAB + ROUTE.replace("EDGE", "12000").encode())),
        ("from 1 to 262", lambda: queries(SCAN)),
    ],
}


def check_growth(only: str) -> list[str]:
    faults = []
    print(
        "| Usual input | Time | At ten times | Peak memory | At ten times |\n|---|---|---|---|---|"
    )
    for name, make_input in GROWTH.items():
        if only not in name:
            continue
        usual, large = make_input(1).run(repeats=3), make_input(10).run()
        time, memory = large.seconds / usual.seconds, large.peak_bytes / usual.peak_bytes
        print(
            f"| {name} | {usual.seconds * 1e3:.0f} ms | {time:.1f} "
            f"| {usual.peak_bytes / 1e6:.0f} MB | {memory:.1f} |"
        )
        if usual.status != 0 or large.status != 0 or max(time, memory) > MOST_GROWTH:
            faults.append(f"{name}: {usual}, {large}")
    return faults


def check_refusals(only: str) -> list[str]:
    faults = []
    print("| Past a limit | Files | Slowest refusal | Most memory |\n|---|---|---|---|")
    for name, cases in REFUSALS.items():
        runs = [(cause, make_input().run()) for cause, make_input in cases if only in name + cause]
        for cause, run in runs:
            print(f"{name}, {cause}: {run.seconds:.2f} s", file=sys.stderr)
            slow = name != MET_BY_DECODING and run.seconds > MOST_SECONDS_TO_REFUSE
            if run.status != 1 or cause not in run.last_words or slow:
                faults.append(f"{name}, {cause}: {run}")
        if runs:
            seconds = max(run.seconds for _, run in runs)
            peak = max(run.peak_bytes for _, run in runs)
            print(f"| {name} | {len(runs)} | {seconds:.2f} s | {peak / 1e6:.0f} MB |")
    return faults


def main(only: str = "") -> int:
    subprocess.run(["./bazelw", "build", "//cli:talus"], cwd=ROOT, check=True)
    faults = check_growth(only)
    print()
    faults += check_refusals(only)
    for fault in faults:
        print(f"Missed: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
