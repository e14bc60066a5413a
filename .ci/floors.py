"""Scores the reader on the real photos and videos, and fails where it is under floors.toml.

floors.py FOLDER, where FOLDER holds score.py, photos/, videos/ and videos-hard/.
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
    each_set = floors.pop("each-check-set")

    faults: list[str] = []
    results: dict[str, Counter[str]] = {}
    for group in ("check", "hard"):
        results[group] = Counter()
        for labels in sorted(folder.glob(f"photos/{group}/*/labels.jsonl")):
            name = labels.parent.name
            results[name] = score.score_photos(COMMAND, labels.parent)
            results[group] += results[name]
            print(f"{name}: {score.describe_photos(results[name])}")
            if group == "check":
                faults += breaches(name, results[name], each_set)
        print(f"all of {group}: {score.describe_photos(results[group])}")
    for lesson in sorted(folder.glob("photos/symbols/*/teach")):
        name = lesson.parent.name
        results[name] = score.score_lesson(COMMAND, lesson.parent)
        print(f"{name}: {score.describe_lesson(results[name])}")
    for name in ("videos", "videos-hard"):
        videos = results[name] = score.score_videos(COMMAND, folder / name)
        videos["mean_delay_ms"] = videos["delay_ms"] // max(videos["reported"], 1)
        print(f"{name}: {score.describe_videos(videos)}")

    for name, limits in floors.items():
        faults += breaches(name, results[name], limits)
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
