"""Films fresh throws with a physics engine, and scores the watcher on them or counts their clues.

Run from the repository's root: python -m benchmarks.throws TOOLS FILMS --seeds 200 201 ...
TOOLS holds throws.py and score.py. Each seed is one scene, in turn. Films that FILMS already has
are used again. 15 and 10 frames a second are had by dropping frames.
"""

import argparse
import importlib
import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from hardware.video import VideoFile
from rules.dice import Reading, Roll
from vision.evaluation.videos import SLACK_S
from vision.reader import Reader
from vision.watcher import Watcher
from vision.watching import tracker
from vision.watching.weighing import Arrival, Departure, lies, weigh
from vision.watching.weights import CLUE_COUNTS, Lies

SCENES = ("plain", "quick", "reroll", "leftover", "cup", "shaken", "tidy")
FILMED_FPS = 30
RATES = (30, 15, 10)

Label = dict[str, Any]
Counts = defaultdict[str, Counter[str]]


def film(tools: Path, films: Path, seeds: Sequence[int], python: str) -> list[Label]:
    for seed in seeds:
        # A seed's floor also comes round every seven, so the scenes shift by one each time.
        scene = SCENES[(seed + seed // len(SCENES)) % len(SCENES)]
        if not (films / f"{scene}-{seed}.mp4").exists():
            options = ["--scene", scene, "--seed", str(seed)]
            subprocess.run([python, tools / "throws.py", films, *options], check=True)
    return [json.loads(line) for line in (films / "labels.jsonl").read_text().splitlines()]


def watch(video: Path, reader: Reader) -> Iterator[tuple[int, float, Roll]]:
    """At each rate, every change to the tray and when it was decided."""
    watchers = {fps: Watcher(reader.read) for fps in RATES}
    with VideoFile(video) as source:
        for number, frame in enumerate(iter(source.read, None)):
            for fps, watcher in watchers.items():
                if number % (FILMED_FPS // fps) == 0:
                    watcher.follow(frame.image, frame.time)
                    yield from ((fps, frame.time, roll) for roll, _ in watcher.rolls())


def score(tools: Path, films: Path, labels: Sequence[Label], reader: Reader) -> None:
    sys.dont_write_bytecode = True
    sys.path.append(str(tools))
    scorer = importlib.import_module("score")
    lines: dict[tuple[int, Path], list[Label]] = defaultdict(list)
    for video in (films / label["video"] for label in labels):
        for fps, time, roll in watch(video, reader):
            dice, unclear = ([die.to_json() for die in it] for it in (roll.thrown, roll.unclear))
            line = {"time": time, "rested": roll.time, "dice": dice, "unclear": unclear}
            lines[fps, video].append(line)
    for fps in RATES:
        with patch.object(scorer, "ask", lambda _, __, video, fps=fps: lines[fps, video]):
            print(f"{fps} a second:", scorer.describe_videos(scorer.score_videos("", films, True)))


def count_clues(films: Path, labels: Sequence[Label], reader: Reader) -> Counts:
    counts: Counts = defaultdict(Counter)
    for label in labels:
        scene = label["video"].partition("-")[0]
        rests = {fps: list(label["rests"]) for fps in RATES}
        with patch.object(tracker, "weigh", wraps=weigh) as weighed:
            for fps, _, roll in watch(films / label["video"], reader):
                arrived = {die.square for die in roll.dice}
                old, new = weighed.call_args.args if weighed.called else ([], [])
                if not new or any(die.reading.square not in arrived for die in new):
                    continue
                during = (r for r in rests[fps] if r["start"] - SLACK_S <= roll.time <= r["end"])
                if rest := next(during, None):
                    rests[fps].remove(rest)
                _count(counts, scene, rest, old, new)
                weighed.reset_mock()
    return counts


def _count(
    counts: Counts, scene: str, rest: Label | None, old: list[Departure], new: list[Arrival]
) -> None:
    """Tell each die's fate from the label. A die is left out where two could be it."""
    brought = {"cup": "poured", "shaken": "shaken"}.get(scene, "thrown")
    taken = set(range(len(old)))
    for die in new:
        alike = [i for i, it in enumerate(old) if it.reading.color == die.reading.color]
        if die.as_lay is not None:
            fate, alike = "covered", [die.as_lay]
        elif rest is None:
            fate, alike = "slid", [i for i in alike if old[i].reading.face == die.reading.face]
        elif not rest["knocked"] or _is_among(die.reading, rest):
            fate = brought
        else:
            fate = "knocked"
        if fate == "slid" and scene != "tidy":
            continue
        counts[fate][die.came] += 1
        if fate in ("thrown", "poured"):
            # How near to an old die's place a new one lands by chance.
            counts[fate].update(lies(it.reading, die.reading) for it in old)
            continue
        taken -= set(alike)
        if len(alike) == 1:
            was = old[alike[0]]
            place = Lies.AS_IT_LAY if fate == "covered" else lies(was.reading, die.reading)
            counts[fate].update([was.went, place])
    if rest and not rest["knocked"]:
        counts["taken"].update(old[i].went for i in taken)


def _is_among(die: Reading, rest: Label) -> bool:
    return die.face in rest["faces"] and die.color in rest["colors"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path)
    parser.add_argument("films", type=Path)
    parser.add_argument("--seeds", type=int, nargs="*", default=[])
    parser.add_argument("--python", default=sys.executable, help="one that has MuJoCo")
    parser.add_argument("--fit", action="store_true", help=f"write {CLUE_COUNTS.name}")
    options = parser.parse_args()
    labels = film(options.tools, options.films, options.seeds, options.python)
    reader = Reader(threads=1)
    if options.fit:
        counts = count_clues(options.films, labels, reader)
        CLUE_COUNTS.write_text(json.dumps(counts, indent=2, sort_keys=True) + "\n")
    else:
        score(options.tools, options.films, labels, reader)


if __name__ == "__main__":
    main()
