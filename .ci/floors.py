"""Scores the reader on the real photos and videos, and fails where it is under floors.toml.

floors.py FOLDER, where FOLDER holds score.py and the folders that floors.toml names.
"""

import importlib
import operator
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

FLOORS = Path(__file__).with_name("floors.toml")
COMMAND = "scripts/run"
BOUNDS = {"at_least": operator.ge, "at_most": operator.le}
AT_ONCE = 2

Floors = dict[str, dict[str, float]]


def figure(counts: Counter[str], name: str) -> float:
    part, _, whole = name.partition("/")
    return 100 * counts[part] / counts[whole] if whole else counts[part]


def breaches(subject: str, counts: Counter[str], floors: Floors) -> Iterator[str]:
    for bound, limits in floors.items():
        for name, limit in limits.items():
            value = figure(counts, name)
            if not BOUNDS[bound](value, limit):
                yield f"{subject}: {name} is {value:.4g}, and must be {bound} {limit}"


def measure(score: ModuleType, folder: Path) -> Counter[str]:
    if folder.name.startswith("videos"):
        counts = score.score_videos(COMMAND, folder)
        counts["mean_delay_ms"] = counts["delay_ms"] // max(counts["reported"], 1)
        words = score.describe_videos(counts)
    elif (folder / "teach").is_dir():
        counts = score.score_lesson(COMMAND, folder)
        words = score.describe_lesson(counts)
    else:
        counts = score.score_photos(COMMAND, folder)
        words = score.describe_photos(counts)
    print(f"{folder.parent.name}/{folder.name}: {words}", flush=True)
    return Counter(counts)


def main(root: Path) -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(root))
    score = importlib.import_module("score")
    floors = tomllib.loads(FLOORS.read_text())
    sets = [each for each in sorted(root.glob("photos/*/*/")) if each.parent.name != "train"]
    sets += [root / name for name in floors if name.startswith("videos")]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = dict(zip(sets, pool.map(lambda it: measure(score, it), sets), strict=True))

    faults: list[str] = []
    for name, limits in floors.items():
        within = [counts for each, counts in results.items() if each.is_relative_to(root / name)]
        total = sum(within, Counter())
        if len(within) > 1:
            print(f"all of {name}: {score.describe_photos(total)}")
        faults += breaches(name, total, limits) if within else [f"{name} is not in {root}"]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
