"""Compares two outputs of `charmtray read --json`: same_readings.py FIRST SECOND."""

import json
import sys
from pathlib import Path
from typing import Any

# Processors and OpenCV's releases resample differently, which moves a box's edges a little.
BOX_SLACK_SHARE = 0.05
MUST_MATCH = ("face", "color", "doubts")

Record = dict[str, Any]


def shift_px(first: Record, second: Record) -> int:
    return int(max(abs(a - b) for a, b in zip(first["box"], second["box"], strict=True)))


def same_die(first: Record, second: Record) -> bool:
    left, _, right, _ = first["box"]
    in_place = shift_px(first, second) <= max(1, BOX_SLACK_SHARE * (right - left))
    return bool(in_place) and all(first[key] == second[key] for key in MUST_MATCH)


def main(*outputs: Path) -> None:
    firsts, seconds = ([*map(json.loads, path.read_text().splitlines())] for path in outputs)
    gaps, shifts, differences = [], [], []
    for first, second in zip(firsts, seconds, strict=True):
        twins = [(a, b) for a in first["dice"] for b in second["dice"] if same_die(a, b)]
        gaps += [abs(a["confidence"] - b["confidence"]) for a, b in twins]
        shifts += [shift_px(a, b) for a, b in twins]
        if not len(twins) == len(first["dice"]) == len(second["dice"]):
            differences.append(f"{first}\n{second}")
    print(
        f"{len(firsts) - len(differences)} of {len(firsts)} photos read the same. In {len(gaps)} "
        f"matching dice, confidence differs by at most {max(gaps, default=0):.4f}, "
        f"and a box by at most {max(shifts, default=0)} px."
    )
    if differences:
        sys.exit("\n\n".join(differences))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
