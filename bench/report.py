"""Adds runs of `compare --json` to docs/performance.csv, and draws the table and chart from it."""

import argparse
import csv
import json
import math
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from statistics import mode
from string import ascii_lowercase

DOCS = Path(__file__).resolve().parents[1] / "docs"
GENERATED = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)

# The chart shows these workloads, on these scenes in these colours. The table has every row.
CHARTED = {
    "rays_short": "Short rays, over Embree",
    "rays_long": "Long rays, over Embree",
    "cast_box": "Box casts, over Jolt",
    "cast_capsule": "Capsule casts, over Jolt",
    "contacts": "Contacts, over Jolt",
    "walk_box": "Box walkers, over Jolt",
    "walk_capsule": "Capsule walkers, over Jolt",
    "edit": "Edits, over a mesh rebuild",
    "build": "Loading, over a mesh build",
}
COLOURS = {"hills": "#2f7d4f", "building": "#d9853b", "scanned": "#4a76b8", "chapel": "#9a5ba6"}

# How a cell of the table shows each instruction set. The chart has the first.
ISAS = {"avx512": "{}", "avx2": "({})"}

# Rows of the data file, by workload, scene and instruction set.
Results = dict[tuple[str, str, str], dict[str, str]]


def figure(value: float) -> str:
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def read_run(file: Path, machine: str | None) -> Iterator[dict[str, str]]:
    run = json.loads(file.read_text())
    for row in run["rows"]:
        scale, unit = (1e-6, "MB") if row["workload"] == "memory" else (1e9 / row["items"], "ns")
        yield {name: row[name] for name in ("workload", "scene", "peer", "setup")} | {
            "isa": run["isa"],
            "ratio": figure(row["ratio"]),
            "talus_cost": figure(row["talus_seconds"] * scale),
            "peer_cost": figure(row["peer_seconds"] * scale),
            "unit": unit,
            "machine": machine or run["cpu"],
        }


def table(results: Results) -> str:
    """A mark follows each ratio that is not from its instruction set's usual machine."""
    shown = [row for row in results.values() if row["isa"] in ISAS]
    usual = {isa: mode(row["machine"] for row in shown if row["isa"] == isa) for isa in ISAS}
    others = [*{row["machine"]: 0 for row in shown if row["machine"] != usual[row["isa"]]}]

    def ratio(workload: str, scene: str, isa: str) -> str:
        if not (row := results.get((workload, scene, isa))):
            return ""
        text = f"**{row['ratio']}**" if float(row["ratio"]) < 1 else row["ratio"]
        if row["machine"] != usual[isa]:
            text += f"<sup>{ascii_lowercase[others.index(row['machine'])]}</sup>"
        return ISAS[isa].format(text)

    scenes = [*{row["scene"]: 0 for row in shown}]
    lines = [["Workload", "Against", *(f"`{scene}`".replace("|", r"\|") for scene in scenes)]]
    lines.append(["---", "---", *["--:"] * len(scenes)])
    for workload, peer in {row["workload"]: row["peer"] for row in shown}.items():
        cells = [" ".join(ratio(workload, scene, isa) for isa in ISAS).strip() for scene in scenes]
        lines.append([f"`{workload}`", peer, *cells])
    notes = [f"- `{isa}`: {machine}" for isa, machine in usual.items()]
    notes += [
        f"- <sup>{mark}</sup> {each}" for mark, each in zip(ascii_lowercase, others, strict=False)
    ]
    return (
        "".join(f"| {' | '.join(line)} |\n" for line in lines)
        + "\nMeasured on:\n\n"
        + "\n".join(notes)
    )


def chart(results: Results, isa: str) -> str:
    """Bars on a logarithmic scale, from a ratio of 1."""
    rows = [row for row in results.values() if row["isa"] == isa and row["workload"] in CHARTED]
    ratios = {(row["workload"], row["scene"]): float(row["ratio"]) for row in rows}
    machines = ", ".join({row["machine"]: 0 for row in rows if row["scene"] in COLOURS})
    workloads = [name for name in CHARTED if any((name, scene) in ratios for scene in COLOURS)]
    width, top, pitch, origin, decade = 820, 64, 8 + 14 * len(COLOURS), 240, 220
    bottom = top + pitch * len(workloads)
    parts = [f'<rect width="{width}" height="{bottom + 32}" rx="8" fill="#fff"/>']

    def text(x: float, y: float, words: str, attributes: str = "") -> None:
        parts.append(f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>')

    def bar(x: float, y: float, length: float, colour: str) -> None:
        box = f'x="{min(x, x + length):.0f}" y="{y:.0f}" width="{abs(length):.0f}" height="13"'
        parts.append(f'<rect {box} fill="{colour}"/>')

    def x_of(ratio: float) -> float:
        return origin + decade * math.log10(ratio)

    text(
        16,
        26,
        f"Times as fast, on one thread: {isa} on {machines}",
        'font-size="15" font-weight="bold"',
    )
    for index, (scene, colour) in enumerate(COLOURS.items()):
        bar(origin + 90 * index, 39, 13, colour)
        text(origin + 90 * index + 18, 50, scene)
    for tick in (1, 3, 10, 30, 100, 300):
        parts.append(f'<path d="M{x_of(tick):.0f} {top - 4}V{bottom}" stroke="#d8dce0"/>')
        text(x_of(tick), bottom + 18, str(tick), 'text-anchor="middle"')
    for line, workload in enumerate(workloads):
        text(16, top + pitch * (line + 0.5), CHARTED[workload])
        for index, (scene, colour) in enumerate(COLOURS.items()):
            if ratio := ratios.get((workload, scene)):
                y = top + pitch * line + 14 * index
                bar(origin, y, x_of(ratio) - origin, colour)
                text(x_of(max(ratio, 1)) + 5, y + 11, figure(ratio), 'font-size="12"')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 32}" '
        'font-family="sans-serif" font-size="13" fill="#24292f">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", type=Path, help="their rows replace those recorded")
    parser.add_argument("--machine", help="where they ran; by default the CPU's own name")
    arguments = parser.parse_args()
    data, page = DOCS / "performance.csv", DOCS / "performance.md"
    rows = list(csv.DictReader(data.read_text().splitlines()))
    rows += [row for file in arguments.runs for row in read_run(file, arguments.machine)]
    results = {(row["workload"], row["scene"], row["isa"]): row for row in rows}
    page.write_text(GENERATED.sub(lambda _: f"\n{table(results)}\n\n", page.read_text()))
    (DOCS / "performance.svg").write_text(chart(results, next(iter(ISAS))))
    with data.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(results.values())


if __name__ == "__main__":
    main()
