"""Are my dice fair? Each color's face counts, tested and told in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rules.charm import CharmOn
from rules.dice import CHARM, COLORS, FACES, NUMBERS
from table.reports import chi_square
from table.views.wording import counted

FEWEST_THROWS = 5 * len(NUMBERS)
"""The test's chances hold once five of each face are expected."""

SUSPECT_LEVEL = 0.05
"""How often one look casts suspicion on any color of a set of fair dice."""

UNEVEN_LEVEL = 0.001
"""Low enough that fair dice are seldom called uneven by one who looks after every throw."""

ENOUGH_THROWS = {1: 400, 2: 450, 3: 500, 4: 500}
"""Of each color, by how many are tested. So many catch a face that comes up 1 time in 4 at least
9 times in 10, as benchmarks/fairness.py shows."""

STRAY_SHARE = 0.05
"""Printed numbers, for each symbol seen, that may be misreads rather than dice of another make."""

Finding = Literal["too_few", "undecided", "fair", "suspect", "uneven", "mixed"]

HEADLINES: dict[Finding, str] = {
    "too_few": "Too early to tell",
    "undecided": "Nothing odd so far",
    "fair": "They look fair",
    "suspect": "Worth watching",
    "uneven": "They look uneven",
    "mixed": "Cannot tell",
}


@dataclass(frozen=True)
class ColorReport:
    color: str
    counts: tuple[int, ...]
    """Of the numbers 1 to 6, with the symbols among them."""
    symbols: int
    symbol_counts_as: CharmOn
    chi_square: float | None
    chance: float | None
    """That fair dice of this one color stray as far. None while there are too few throws."""
    finding: Finding
    throws_needed: int
    """How many more it takes before they can be said to look fair."""

    @property
    def throws(self) -> int:
        return sum(self.counts)


def judge(counts: Mapping[tuple[str, str], int]) -> list[ColorReport]:
    """A report for each color that has been thrown."""
    colors = dict.fromkeys([*COLORS, *sorted(color for color, _ in counts)])
    faces = {color: {face: counts.get((color, face), 0) for face in FACES} for color in colors}
    throws = {color: sum(faces[color].values()) for color in colors}
    tested = {color for color in colors if throws[color] >= FEWEST_THROWS}
    return [
        _report(color, faces[color], len(tested | {color})) for color in colors if throws[color]
    ]


def _report(color: str, faces: Mapping[str, int], colors: int) -> ColorReport:
    ones, *middle, sixes = (faces[face] for face in NUMBERS)
    symbols = faces[CHARM]
    # The dice themselves show which number they lack. The table's setting may be another's.
    charm_on = CharmOn.ONE if ones < sixes else CharmOn.SIX
    counts = [ones, *middle, sixes]
    counts[charm_on - 1] += symbols
    needed = max(0, ENOUGH_THROWS[colors] - sum(counts))
    if sum(counts) < FEWEST_THROWS:
        return ColorReport(color, tuple(counts), symbols, charm_on, None, None, "too_few", needed)

    statistic = chi_square.statistic(counts)
    chance = chi_square.tail(statistic)
    finding: Finding
    # Bonferroni's correction: each color that is tested gets its part of the level.
    if chance * colors >= SUSPECT_LEVEL:
        finding = "undecided" if needed else "fair"
    elif _chance_as_two_makes(ones, middle, sixes, symbols) * colors >= SUSPECT_LEVEL:
        finding = "mixed"
    else:
        finding = "uneven" if chance * colors < UNEVEN_LEVEL else "suspect"
    return ColorReport(color, tuple(counts), symbols, charm_on, statistic, chance, finding, needed)


def _chance_as_two_makes(ones: int, middle: list[int], sixes: int, symbols: int) -> float:
    """The best that the dice can do if the symbol replaces the 1 on some and the 6 on others."""
    if min(ones, sixes) <= STRAY_SHARE * symbols:
        return 0.0
    as_ones = min(max((sixes + symbols - ones) / 2, 0), symbols)
    evened = [ones + as_ones, *middle, sixes + symbols - as_ones]
    return chi_square.tail(chi_square.statistic(evened))


def explain(report: ColorReport, colors: int) -> str:
    """The finding in a few sentences. `colors` is how many were tested."""
    more = counted(report.throws_needed, "more throw")
    if report.chance is None:
        first = counted(FEWEST_THROWS - report.throws, "more throw")
        return f"The first test needs {first}, and calling them fair needs {more}."
    luck = f"Fair dice stray this far from even {_how_often(report.chance)}"
    if report.finding in ("undecided", "fair") and report.chance < SUSPECT_LEVEL:
        luck += f", which is no surprise with {colors} colors tested"
    bias = "a face that comes up 1 time in 4 instead of 1 in 6"
    match report.finding:
        case "undecided":
            return f"{luck}. It takes {more} to be likely to catch {bias}."
        case "fair":
            return f"{luck}. By now {bias} would very likely have shown; a slighter bias may not."
        case "suspect":
            until = f"Look again after {more}" if report.throws_needed else "Keep throwing"
            return f"{luck}. {_oddest(report)} That can still be luck. {until}: a real bias grows."
        case "mixed":
            return (
                "The symbol may replace the 1 on some of these dice and the 6 on others, which "
                "would explain the counts. Test one make at a time, in a campaign of its own."
            )
    return f"{luck}. {_oddest(report)} First see in the history that the camera reads them right."


def _how_often(chance: float) -> str:
    if chance >= 0.95:
        return "nearly every time"
    if chance >= 0.15:
        return f"about {round(10 * chance)} times in 10"
    if chance < 1e-6:
        return "less than once in a million times"
    two_digits = float(f"{1 / chance:.2g}")
    return f"about 1 time in {two_digits:,.0f}"


def _oddest(report: ColorReport) -> str:
    expected = report.throws / len(NUMBERS)
    number, count = max(enumerate(report.counts, 1), key=lambda pair: abs(pair[1] - expected))
    is_symbol = number == report.symbol_counts_as and 2 * report.symbols > count
    face = "symbol" if is_symbol else number
    return f"The {face} came up {counted(count, 'time')}, where {expected:.0f} would be even."
