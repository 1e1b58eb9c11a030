#!/usr/bin/env python3
"""Turns runs of the race into the README's chart, and prints the tables for docs/performance.md.

Usage: scripts/chart.py RUN.json... [--backend avx2] [--out docs/speed.svg]

Each run is the output of the race with --json. A bar is the median of the runs.
"""

import argparse
import json
from collections import defaultdict
from html import escape
from pathlib import Path
from statistics import median
from typing import TypedDict


class Row(TypedDict):
    backend: str
    group: str
    title: str
    set: int
    ours: float
    peers: dict[str, float]
    ratio: float
    target: float


# (group, job) -> parameter set -> that row in each run
Jobs = dict[tuple[str, str], dict[int, list[Row]]]

COLOURS: dict[int, str] = {44: "#8fb8de", 65: "#4a86c5", 87: "#1d4e89"}
NAMES: dict[str, str] = {"avx2": "AVX2", "avx512": "AVX-512"}
WIDTH, LEFT, RIGHT, BAR = 720, 270, 50, 12


def cells(rows: list[Row]) -> str:
    ours = median(row["ours"] for row in rows) / 1000
    peer = median(min(row["peers"].values()) for row in rows) / 1000
    ratios = [("{:.2f}" if row["ratio"] >= row["target"] else "**{:.2f}**").format(row["ratio"]) for row in rows]
    return f" {', '.join(ratios)} | {rows[0]['target']:g} | {ours:.0f} / {peer:.0f} |"


def tables(backends: dict[str, Jobs]) -> str:
    heading = "| Job | Set |" + "".join(f" {NAMES.get(name, name)} | Target | Ticks, ours / peer |" for name in backends)
    lines: list[str] = []
    shown = ""
    for (group, title), sets in next(iter(backends.values())).items():
        if group != shown:
            lines += ["", f"## {group}", "", heading, "|---|--:|" + "---|--:|--:|" * len(backends)]
            shown = group
        for i, number in enumerate(sets):
            columns = [jobs[group, title][number] for jobs in backends.values()]
            results = "".join(cells(rows) if rows else " | | |" for rows in columns)
            lines.append(f"| {'' if i else title} | {number} |{results}")
    return "\n".join(lines[1:])


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(content)}</text>'


def chart(jobs: Jobs, heading: str) -> str:
    ratios = {job: {n: median(row["ratio"] for row in rows) for n, rows in sets.items()} for job, sets in jobs.items()}
    scale = (WIDTH - LEFT - RIGHT) / max(ratio for sets in ratios.values() for ratio in sets.values())
    parts = [text(12, 22, heading, 'font-weight="bold"')]
    for i, (number, colour) in enumerate(COLOURS.items()):
        x = LEFT + 110 * i
        parts += [f'<rect x="{x}" y="34" width="10" height="10" fill="{colour}"/>', text(x + 15, 43, f"ML-DSA-{number}")]
    y, shown = 50, ""
    for (group, title), sets in ratios.items():
        if group != shown:
            parts.append(text(12, y + 14, group, 'font-weight="bold"'))
            y, shown = y + 20, group
        parts.append(text(LEFT - 8, y + BAR * len(sets) / 2 + 4, title, 'text-anchor="end"'))
        for number, ratio in sets.items():
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{ratio * scale:.1f}" height="{BAR - 1}" fill="{COLOURS[number]}"/>')
            parts.append(text(LEFT + ratio * scale + 4, y + BAR - 3, f"{ratio:.2f}×", 'font-size="10"'))
            y += BAR
        y += 8
    parts.append(f'<path d="M{LEFT + scale:.1f} 64V{y}" stroke="#c0392b" stroke-dasharray="4 3"/>')
    parts.append(text(LEFT + scale, y + 14, "fastest peer", 'text-anchor="middle" fill="#c0392b"'))
    size = f'width="{WIDTH}" height="{y + 24}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+", type=Path)
    parser.add_argument("--backend", default="avx2", help="the backend to chart")
    parser.add_argument("--out", type=Path, help="where to write the chart")
    args = parser.parse_args()

    backends: dict[str, Jobs] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for path in args.runs:
        try:
            run = json.loads(path.read_bytes())
            for row in run["rows"]:
                backends[row["backend"]][row["group"], row["title"]][row["set"]].append(row)
        except (OSError, ValueError, KeyError, TypeError) as error:
            parser.error(f"{path} is not a run of the race: {error}")
    if args.backend not in backends:
        parser.error(f"the runs have no rows for {args.backend}")

    print(tables(backends))
    if args.out:
        heading = f"Speed of the {NAMES.get(args.backend, args.backend)} backend against the fastest peer, on {run['cpu']}"
        args.out.write_text(chart(backends[args.backend], heading), encoding="utf-8")


if __name__ == "__main__":
    main()
