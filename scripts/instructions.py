#!/usr/bin/env python3
"""Counts instructions with iai-callgrind and compares them with benches/instructions.json.

Needs valgrind and a CPU with AVX2. Installs iai-callgrind's runner under target/ if need be.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASELINE = ROOT / "benches" / "instructions.json"
SLACK = 0.03


def output(*command: str, env: dict[str, str] | None = None) -> str:
    return subprocess.run(command, cwd=ROOT, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def runner() -> Path:
    """The runner must have the very version of the library."""
    version = output("cargo", "pkgid", "iai-callgrind").strip().rpartition("@")[2]
    home = ROOT / "target" / f"iai-callgrind-{version}"
    path = home / "bin" / "iai-callgrind-runner"
    if not path.exists():
        output("cargo", "install", "iai-callgrind-runner", "--locked", "--debug", f"--version={version}", f"--root={home}")
    return path


def measure() -> dict[str, int]:
    """Instructions for one key or signature, by backend, set and operation."""
    source = (ROOT / "benches" / "instructions.rs").read_text()
    items = int(re.findall(r"const ITEMS: u32 = (\d+);", source)[0])
    env = os.environ | {"IAI_CALLGRIND_RUNNER": str(runner())}
    lines = output("cargo", "bench", "-p", "mldsa-simd", "--bench", "instructions", "--", "--output-format=json", env=env)
    counts = {}
    for summary in map(json.loads, lines.splitlines()):
        metrics = summary["profiles"][0]["summaries"]["total"]["summary"]["Callgrind"]["Ir"]["metrics"]
        # With an earlier run on disk the new count comes first, as one of "Both".
        new = metrics["Both"][0] if "Both" in metrics else metrics["Left"]
        counts[f"{summary['id'].replace('_', '/')}/{summary['function_name']}"] = round(new["Int"] / items)
    return dict(sorted(counts.items()))


def compare(counts: dict[str, int], baseline: dict[str, int]) -> list[str]:
    """Prints the table and returns what is wrong."""
    faults = [f"{name} is in only one of the bench and the baseline" for name in sorted(counts.keys() ^ baseline.keys())]
    print(f"{'':<38}{'Instructions':>14}{'Baseline':>12}{'Change':>9}")
    for name in sorted(counts.keys() & baseline.keys()):
        change = counts[name] / baseline[name] - 1
        print(f"{name:<38}{counts[name]:>14,}{baseline[name]:>12,}{change:>+9.1%}")
        # A gain must be recorded too, or it could be lost again unnoticed.
        if abs(change) > SLACK:
            faults.append(f"{name} moved by {change:+.1%}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help=f"fail if a count moved by more than {SLACK:.0%}%")
    mode.add_argument("--update", action="store_true", help="make these counts the baseline")
    args = parser.parse_args()
    if not shutil.which("valgrind"):
        sys.exit("valgrind is not installed")

    counts = measure()
    rustc = output("rustc", "--version").split()[1]
    baseline = json.loads(BASELINE.read_text())
    faults = compare(counts, baseline["instructions"])
    if args.update:
        BASELINE.write_text(json.dumps({"rustc": rustc, "instructions": counts}, indent=2) + "\n")
        return
    if rustc != baseline["rustc"]:
        print(f"The baseline is from rustc {baseline['rustc']}, and this is {rustc}.")
    if faults and args.check:
        sys.exit("\n".join([*faults, "If that is intended, run scripts/instructions.py --update."]))


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"failed: {' '.join(error.cmd)}")
