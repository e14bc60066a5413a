"""Are my dice fair? Face counts by shape, color and kind, tested and told in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import computed_field

from rules.charm import CharmOn
from rules.dice import CHARM, Kind, Shape
from table.grammar import counted
from table.reports import chi_square
from table.reports.tallies import Counts, Tally, tallies

FEWEST_OF_A_SIDE = 5
"""The test's chances hold once so many throws of each side are expected."""

SUSPECT_LEVEL = 0.05
"""How often one look casts suspicion on any color of a set of fair dice."""

UNEVEN_LEVEL = 0.001
"""Low enough that fair dice are seldom called uneven by one who looks after every throw."""

ENOUGH_THROWS = {1: 400, 2: 450, 3: 500, 4: 500, 12: 600}
"""Of each color of d6, by the most that are tested. So many catch a face that comes up 50% too
often at least 9 times in 10, as benchmarks/fairness.py shows."""

TIMES_A_D6 = {4: 0.55, 6: 1, 8: 1.6, 10: 2.2, 12: 2.9, 20: 6}
"""By a die's sides, how many times those throws it takes to do as well."""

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


@dataclass(frozen=True, kw_only=True)
class ColorReport(Tally):
    chi_square: float | None
    chance: float | None
    """That fair dice of this one color stray as far. None while there are too few throws."""
    finding: Finding
    throws_needed: int
    """How many more it takes before they can be said to look fair."""
    colors: int
    """How many are tested, once this one is."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def told(self) -> tuple[str, str]:
        """A headline, and the finding in a few sentences."""
        return HEADLINES[self.finding], explain(self)


def judge(counts: Mapping[Shape, Counts], kinds: Sequence[Kind] = ()) -> list[ColorReport]:
    """A report for each shape, color and kind that has been thrown."""
    found = tallies(counts, kinds)
    tested = {tally for tally in found if not _until_tested(tally) and not tally.shared}
    return [_report(tally, len(tested | {tally})) for tally in found]


def _report(tally: Tally, colors: int) -> ColorReport:
    needed = max(0, _enough_throws(tally, colors) - tally.throws)
    report = partial(ColorReport, **vars(tally), throws_needed=needed, colors=colors)
    if tally.shared:
        return report(chi_square=None, chance=None, finding="mixed", throws_needed=0)
    if _until_tested(tally):
        return report(chi_square=None, chance=None, finding="too_few")

    statistic = chi_square.statistic(tally.counts, tally.repeats)
    chance = chi_square.tail(statistic, len(tally.faces) - 1)
    finding: Finding
    # Bonferroni's correction: each color that is tested gets its part of the level.
    if chance * colors >= SUSPECT_LEVEL:
        finding = "undecided" if needed else "fair"
    elif _chance_as_two_makes(tally) * colors >= SUSPECT_LEVEL:
        finding = "mixed"
    else:
        finding = "uneven" if chance * colors < UNEVEN_LEVEL else "suspect"
    return report(chi_square=statistic, chance=chance, finding=finding)


def _until_tested(tally: Tally) -> int:
    return max(0, FEWEST_OF_A_SIDE * tally.sides - tally.throws)


def _enough_throws(tally: Tally, colors: int) -> int:
    enough = next((n for most, n in ENOUGH_THROWS.items() if colors <= most), ENOUGH_THROWS[12])
    # A loaded side hides among others of the same face. By this factor it adds less to chi-square.
    alike = max(tally.repeats)
    hidden = alike * (tally.sides - 1) / (tally.sides - alike)
    return round(enough * TIMES_A_D6[tally.sides] * hidden)


def _chance_as_two_makes(tally: Tally) -> float:
    """The best that the dice can do if the symbol replaces the 1 on some and the 6 on others."""
    if not (symbols := tally.symbols):
        return 0.0
    ones, *middle, sixes = tally.counts
    ones -= symbols * (tally.symbol_counts_as is CharmOn.ONE)
    sixes -= symbols * (tally.symbol_counts_as is CharmOn.SIX)
    if min(ones, sixes) <= STRAY_SHARE * symbols:
        return 0.0
    as_ones = min(max((sixes + symbols - ones) / 2, 0), symbols)
    evened = [ones + as_ones, *middle, sixes + symbols - as_ones]
    return chi_square.tail(chi_square.statistic(evened, tally.repeats), len(evened) - 1)


def explain(report: ColorReport) -> str:
    more = counted(report.throws_needed, "more throw")
    if report.shared:
        return (
            "Another kind of die in this color has some of the same faces, so their counts are "
            "mixed. Test one kind at a time, in a campaign of its own."
        )
    if report.chance is None:
        first = counted(_until_tested(report), "more throw")
        return f"The first test needs {first}, and calling them fair needs {more}."
    luck = f"Fair dice stray this far from even {_how_often(report.chance)}"
    if report.finding in ("undecided", "fair") and report.chance < SUSPECT_LEVEL:
        luck += f", which is no surprise with {report.colors} groups tested"
    bias = f"a {'side' if report.kind else 'face'} that comes up 50% too often"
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
    due = [report.throws * sides / report.sides for sides in report.repeats]
    rows = zip(report.faces, report.counts, due, strict=True)
    face, count, expected = max(rows, key=lambda row: (row[1] - row[2]) ** 2 / row[2])
    face = "symbol" if face == CHARM else face
    return f"The {face} came up {counted(count, 'time')}, where {expected:.0f} would be even."
