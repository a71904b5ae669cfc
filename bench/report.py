"""Puts the results of `compare --json` into docs/performance.md, and draws their chart."""

import argparse
import json
import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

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
COLOURS = {"hills": "#2f7d4f", "building": "#d9853b"}


@dataclass
class Row:
    workload: str
    scene: str
    peer: str
    setup: str
    items: int
    talus_seconds: float
    peer_seconds: float
    ratio: float


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def cost(row: Row, seconds: float) -> str:
    if row.workload == "memory":
        return f"{figure(seconds / 1e6)} MB"
    each = seconds / row.items
    scale, unit = (1e9, "ns") if each < 1e-6 else (1e6, "µs") if each < 1e-3 else (1e3, "ms")
    return f"{figure(each * scale)} {unit}"


def table(rows: list[Row]) -> str:
    lines = ["| Workload | Scene | Talus | Peer | Ratio | Against |", "|---|---|--:|--:|--:|---|"]
    order = [row.workload for row in rows]
    for row in sorted(rows, key=lambda row: order.index(row.workload)):
        cells = [
            f"`{row.workload}`",
            re.sub(r"([^\w .-]|_)", r"\\\1", row.scene),
            cost(row, row.talus_seconds),
            cost(row, row.peer_seconds),
            f"**{figure(row.ratio)}**",
            row.peer + (f" ({row.setup})" if row.setup else ""),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def chart(rows: list[Row], title: str) -> str:
    """Bars on a logarithmic scale, from a ratio of 1."""
    ratios = {(row.workload, row.scene): row.ratio for row in rows}
    workloads = [name for name in CHARTED if any((name, scene) in ratios for scene in COLOURS)]
    width, top, pitch, origin, decade = 820, 64, 36, 240, 220
    bottom = top + pitch * len(workloads)
    parts = [f'<rect width="{width}" height="{bottom + 32}" rx="8" fill="#fff"/>']

    def text(x: float, y: float, words: str, attributes: str = "") -> None:
        parts.append(f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>')

    def bar(x: float, y: float, length: float, colour: str) -> None:
        box = f'x="{min(x, x + length):.0f}" y="{y:.0f}" width="{abs(length):.0f}" height="13"'
        parts.append(f'<rect {box} fill="{colour}"/>')

    def x_of(ratio: float) -> float:
        return origin + decade * math.log10(ratio)

    text(16, 26, title, 'font-size="15" font-weight="bold"')
    for index, (scene, colour) in enumerate(COLOURS.items()):
        bar(origin + 80 * index, 39, 13, colour)
        text(origin + 80 * index + 18, 50, scene)
    for tick in (1, 3, 10, 30, 100, 300):
        parts.append(f'<path d="M{x_of(tick):.0f} {top - 4}V{bottom}" stroke="#d8dce0"/>')
        text(x_of(tick), bottom + 18, str(tick), 'text-anchor="middle"')
    for line, workload in enumerate(workloads):
        text(16, top + pitch * line + 18, CHARTED[workload])
        for index, (scene, colour) in enumerate(COLOURS.items()):
            if ratio := ratios.get((workload, scene)):
                y = top + pitch * line + 14 * index
                bar(origin, y, x_of(ratio) - origin, colour)
                text(x_of(max(ratio, 1)) + 5, y + 11, f"{ratio:.1f}", 'font-size="12"')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 32}" '
        'font-family="sans-serif" font-size="13" fill="#24292f">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="a table each; the first is charted")
    runs = [json.loads(file.read_text()) for file in parser.parse_args().results]
    sections = []
    for run in runs:
        rows = [Row(**row) for row in run["rows"]]
        machine = f"{run['isa']} on {run['cpu']}"
        sections.append(f"### {machine}\n\n{table(rows)}\n")
        if run is runs[0]:
            title = f"Times as fast, on one thread: {machine}"
            (DOCS / "performance.svg").write_text(chart(rows, title))
    page = DOCS / "performance.md"
    page.write_text(GENERATED.sub(lambda _: "\n" + "\n".join(sections) + "\n", page.read_text()))


if __name__ == "__main__":
    main()
