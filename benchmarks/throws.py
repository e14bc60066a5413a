"""Films fresh throws with a physics engine, and scores the watcher on them.

Run from the repository's root: python -m benchmarks.throws TOOLS FILMS [--seeds FIRST LAST]
TOOLS holds throws.py and score.py. Each seed is ten throws, of one scene at one frame rate. FILMS
gets a folder for each rate, and the films that it already has are used again.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

SCENES = ("plain", "quick", "reroll", "leftover", "cup", "shaken", "tidy")
RATES = (10, 15, 30)


def film(tools: Path, films: Path, seed: int, python: str) -> None:
    # A seed's floor also comes round every seven, so the scenes shift by one each time.
    lap = seed // len(SCENES)
    scene, fps = SCENES[(seed + lap) % len(SCENES)], str(RATES[lap % len(RATES)])
    if not (films / fps / f"{scene}-{seed}.mp4").exists():
        options = ["--scene", scene, "--seed", str(seed), "--fps", fps]
        subprocess.run([python, tools / "throws.py", films / fps, *options], check=True)


def score(tools: Path, films: Path) -> None:
    """Prints a line for each rate, after its faults."""
    folders = sorted(labels.parent for labels in films.glob("*/labels.jsonl"))
    options = ["--misses", "--command", shlex.join([sys.executable, "-m", "charmtray"])]
    subprocess.run([sys.executable, tools / "score.py", *options, *folders], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path)
    parser.add_argument("films", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=(315, 384), metavar=("FIRST", "LAST"))
    parser.add_argument("--python", default=sys.executable, help="one that has MuJoCo")
    options = parser.parse_args()
    first, last = options.seeds
    for seed in range(first, last + 1):
        film(options.tools, options.films, seed, options.python)
    score(options.tools, options.films)


if __name__ == "__main__":
    main()
