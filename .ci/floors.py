"""Scores the reader on the real photos and videos, and fails where it is under floors.toml.

floors.py FOLDER, where FOLDER holds score.py, photos/check/ and videos/.
"""

import importlib
import operator
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

FLOORS = Path(__file__).with_name("floors.toml")
COMMAND = "scripts/run"
BOUNDS = {"at_least": operator.ge, "at_most": operator.le}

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


def main(folder: Path) -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    score = importlib.import_module("score")
    floors = tomllib.loads(FLOORS.read_text())
    each_set = floors.pop("each-set")

    faults: list[str] = []
    results: dict[str, Counter[str]] = {}
    for labels in sorted(folder.glob("photos/check/*/labels.jsonl")):
        name = labels.parent.name
        results[name] = score.score_photos(COMMAND, labels.parent)
        faults += breaches(name, results[name], each_set)
    results["all-photos"] = sum(results.values(), Counter[str]())
    for name, counts in results.items():
        print(f"{name}: {score.describe_photos(counts)}")

    videos = results["videos"] = score.score_videos(COMMAND, folder / "videos")
    videos["mean_delay_ms"] = videos["delay_ms"] // max(videos["reported"], 1)
    print(f"videos: {score.describe_videos(videos)}")

    for name, limits in floors.items():
        faults += breaches(name, results[name], limits)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
