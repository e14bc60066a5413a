"""Checks that each part of hardware/mount.scad is one closed solid that fits a printer's bed."""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

MOUNT = Path(__file__).parents[1] / "hardware" / "mount.scad"
BED_MM = 200

Point = tuple[float, ...]


def part_names() -> list[str]:
    """Those that OpenSCAD's customizer offers."""
    (choices,) = re.findall(r"^part = .*// \[assembly, (.*)\]$", MOUNT.read_text(), re.MULTILINE)
    return list(choices.split(", "))


def triangles_of(part: str, folder: Path) -> list[list[Point]]:
    stl = folder / f"{part}.stl"
    options = ["--quiet", "--hardwarnings", "--export-format", "asciistl", "-D", f'part="{part}"']
    subprocess.run(["openscad", *options, "-o", stl, MOUNT], check=True)
    points = [
        tuple(map(float, each.split())) for each in re.findall("vertex (.*)", stl.read_text())
    ]
    return [points[first : first + 3] for first in range(0, len(points), 3)]


def faults_of(triangles: list[list[Point]]) -> list[str]:
    edges = Counter((each[corner - 1], each[corner]) for each in triangles for corner in range(3))
    points = {start for start, _ in edges}
    axes = list(zip(*points, strict=True))
    checks = {
        "is not closed": all(count == 1 == edges[b, a] for (a, b), count in edges.items()),
        "is in pieces": _joined_to(min(points), edges) == points,
        "does not stand on the bed": min(axes[2]) == 0,
        f"is larger than {BED_MM} mm": all(max(axis) - min(axis) <= BED_MM for axis in axes),
    }
    return [fault for fault, sound in checks.items() if not sound]


def _joined_to(point: Point, edges: Counter[tuple[Point, Point]]) -> set[Point]:
    joined = {point}
    while more := {end for start, end in edges if start in joined} - joined:
        joined |= more
    return joined


def main() -> int:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for part in part_names():
            faults = faults_of(triangles_of(part, Path(folder)))
            print(f"{part}: {', '.join(faults) or 'one closed solid that fits the bed'}")
            failed |= bool(faults)
    return failed


if __name__ == "__main__":
    sys.exit(main())
