"""How often the fairness test accuses fair dice, and how often it catches loaded ones.

Run from the repository's root: python -m benchmarks.fairness
"""

import random
from collections import Counter
from collections.abc import Sequence

from rules.dice import COLORS, NUMBERS, Shape
from table.reports.fairness import ENOUGH_THROWS, TIMES_A_D6, ColorReport, Finding, judge

SEED = 7
TRIALS = 10_000
WATCHED_TRIALS = 1000
WATCHED_THROWS = 1000
FAIR = 1 / 6

Tally = Counter[tuple[str, str]]


def throw(chance: random.Random, color: str, times: int, share_of_sixes: float = FAIR) -> Tally:
    weights = [(1 - share_of_sixes) / 5] * 5 + [share_of_sixes]
    return Counter((color, face) for face in chance.choices(NUMBERS, weights, k=times))


def false_alarms(colors: int, throws: int, trials: int) -> tuple[float, float]:
    """Fair dice, looked at once: how often any color is at least suspect, and is uneven."""
    chance = random.Random(SEED)
    return _rates(
        [
            {report.finding for report in _judged(_throw_all(chance, colors, throws))}
            for _ in range(trials)
        ]
    )


def false_alarms_when_watched(colors: int, throws: int, trials: int) -> tuple[float, float]:
    """The same for one who looks after every throw, and counts an alarm at any time."""
    chance = random.Random(SEED)
    seen = []
    for _ in range(trials):
        tally: Tally = Counter()
        findings: set[Finding] = set()
        for _ in range(throws):
            tally.update((color, chance.choice(NUMBERS)) for color in list(COLORS)[:colors])
            findings.update(report.finding for report in _judged(tally))
        seen.append(findings)
    return _rates(seen)


def catches(colors: int, throws: int, share: float, trials: int) -> tuple[float, float]:
    """One color's six takes `share` of its throws: how often that color is flagged."""
    chance = random.Random(SEED)
    return _rates(
        [{_judged(_throw_all(chance, colors, throws, share))[0].finding} for _ in range(trials)]
    )


def catches_on(shape: Shape, throws: int, trials: int) -> tuple[float, float]:
    """One face of a die of this shape comes up 50% too often: how often it is flagged."""
    chance, faces = random.Random(SEED), [("red", face) for face in shape.faces]
    weights = [1.5, *[(len(faces) - 1.5) / (len(faces) - 1)] * (len(faces) - 1)]
    thrown = (Counter(chance.choices(faces, weights, k=throws)) for _ in range(trials))
    return _rates([{judge({shape: counts})[0].finding} for counts in thrown])


def _judged(d6s: Tally) -> list[ColorReport]:
    return judge({Shape.D6: d6s})


def _throw_all(chance: random.Random, colors: int, throws: int, share: float = FAIR) -> Tally:
    first, *others = [*COLORS, *(f"taught {number}" for number in range(colors))][:colors]
    return sum(
        (throw(chance, color, throws) for color in others), throw(chance, first, throws, share)
    )


def _rates(trials: Sequence[set[Finding]]) -> tuple[float, float]:
    flagged = sum(bool(findings & {"suspect", "uneven"}) for findings in trials)
    return flagged / len(trials), sum("uneven" in findings for findings in trials) / len(trials)


def main() -> None:
    def row(dice: str, colors: int, throws: object, rates: tuple[float, float]) -> None:
        print(f"| {dice} | {colors} | {throws} | {rates[0]:.1%} | {rates[1]:.1%} |", flush=True)

    print("| Dice | Groups | Throws of each | Worth watching, or worse | Uneven |")
    print("|---|--:|--:|--:|--:|")
    for colors in (1, 4):
        for throws in (30, ENOUGH_THROWS[colors]):
            row("Fair", colors, throws, false_alarms(colors, throws, TRIALS))
    for colors in (1, 4):
        rates = false_alarms_when_watched(colors, WATCHED_THROWS, WATCHED_TRIALS)
        row("Fair, looked at after every throw", colors, f"up to {WATCHED_THROWS}", rates)
    for one_in, colors, throws in (
        (4, 1, ENOUGH_THROWS[1]),
        (4, 4, ENOUGH_THROWS[4]),
        (4, 4, 1000),
        (3, 1, 100),
        (5, 1, ENOUGH_THROWS[1]),
        (5, 1, 2000),
    ):
        rates = catches(colors, throws, 1 / one_in, TRIALS)
        row(f"A face 1 time in {one_in}", colors, throws, rates)
    for shape in (Shape.D4, Shape.D8, Shape.D10, Shape.D12, Shape.D20):
        throws = round(ENOUGH_THROWS[1] * TIMES_A_D6[len(shape.faces)])
        row(f"A {shape}'s face 50% too often", 1, throws, catches_on(shape, throws, TRIALS))


if __name__ == "__main__":
    main()
