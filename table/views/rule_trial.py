"""What a rule would do: its odds, and its outcome on sample dice. Neither touches the game."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from rules.charm import CharmOn
from rules.dice import (
    COLORS,
    NUMBERS,
    UNREAD,
    Die,
    Kind,
    Reading,
    Roll,
    Shape,
    Side,
    Source,
    Vocabulary,
)
from rules.roll_rules import odds
from rules.roll_rules.document import RuleError
from rules.roll_rules.formula import Value
from rules.roll_rules.parser import parse
from rules.roll_rules.rule import EACH, Call, Rule, Scores, Terms
from rules.roll_rules.saying import label_of
from table.checks.charms import Charms
from table.games.roll_rules.check import scores_of
from table.games.roll_rules.forms import RollByRule
from table.games.roll_rules.sheets import RuleSheets
from table.gathering.pool import Pool
from table.gathering.throw import Throw
from table.model import Model
from table.views.check_view import show_die
from table.views.games.roll_rules import RuleWords
from table.views.games.rule_sheets import RuleSheetsView, sheets_view
from table.views.models import Chance, DieView, Verdict

TAIL = Fraction(1, 10_000)
"""So much of each end of a spread is left off its chart."""
MOST_BARS = 400
DRAFT = "draft"
"""The id of a rule that is being tried."""


class OutcomeChance(Model):
    label: str
    success: bool
    chance: Chance


class Bar(Model):
    value: int
    chance: float
    at_least: str
    """The chance of this or more, such as "38%"."""


class Spread(Model):
    tally: str
    """Its name among an outcome's tallies."""
    label: str
    mean: float
    bars: tuple[Bar, ...]


class RuleOdds(Model):
    count: int
    """How many dice they are for."""
    caption: str = ""
    """What they cover."""
    outcomes: tuple[OutcomeChance, ...] = ()
    spread: Spread | None = None
    faces: tuple[str, ...] = ()
    """Those whose spread can be asked for, where the rule tallies each."""
    note: str | None = None
    """Why there are none, or what they lack."""


class Trial(Model):
    """Either a mistake, or what the rule makes of the sample."""

    problem: str | None = None
    line: int | None = None
    sheets: RuleSheetsView | None = None
    """As they would be, with the sample as their last roll."""
    dice: tuple[DieView, ...] = ()
    verdict: Verdict | None = None


@lru_cache(maxsize=64)
def odds_of(
    terms: Terms,
    dice: tuple[Die, ...],
    colored: bool,
    face: str | None,
    taught: tuple[Kind, ...],
    charms: Charms,
) -> RuleOdds:
    """May take a second, so it is never called between a throw and its outcome."""
    rule, tally, notes = terms.rule, odds.first_tally(terms.rule), []
    faces: tuple[str, ...] = ()
    try:
        if tally is None and rule.tally_each == "face":
            sides = (
                side
                for die in dice
                for side in odds.sides_of(die, rule, taught, charms.on(die.color))
            )
            faces = tuple(dict.fromkeys(side.face for side in sides))
            face = face if face and face in faces else faces[0]
            terms, tally = odds.tallying(terms, face), EACH
        try:
            found = odds.odds(terms, dice, taught, tally, colored=colored, charm_on=charms.on)
        except odds.NoOddsError as error:
            notes.append(f"There is no chart. {error}")
            found = odds.odds(terms, dice, taught, colored=colored, charm_on=charms.on)
    except odds.ColorsNeededError as error:
        note = f"{error} Throw them once, and the odds are those of the same dice."
        return RuleOdds(count=len(dice), note=note)
    except odds.NoOddsError as error:
        return RuleOdds(count=len(dice), note=str(error))
    if found.bound:
        notes.append(
            f"It can go on and on, so each chance is right to 1 in {int(1 / found.bound):,}."
        )
    name = (face if tally == EACH else tally) or ""
    return RuleOdds(
        count=len(dice),
        caption=_caption(rule),
        outcomes=tuple(
            OutcomeChance(label=one.label, success=one.success, chance=Chance.of(chance))
            for one, chance in found.outcomes.items()
        ),
        spread=_spread(name, f"Showing {face}" if faces else label_of(name), found.spread),
        faces=faces,
        note=" ".join(notes) or None,
    )


def _caption(rule: Rule) -> str:
    chosen = rule.rerolls.times or any(step.optional for step in rule.throws)
    if all(step.optional for step in rule.throws[1:]):
        return "On the first throw" if chosen else "On one throw"
    return "Over the throws that must be made" if chosen else "Over the whole roll"


def _spread(tally: str, label: str, chances: Mapping[int, Fraction]) -> Spread | None:
    bars, at_least = [], Fraction(1)
    for value, chance in chances.items():
        if at_least > TAIL and at_least - chance < 1 - TAIL:
            bars.append(
                Bar(value=value, chance=float(chance), at_least=Chance.of(at_least).percent)
            )
        at_least -= chance
    if not 0 < len(bars) <= MOST_BARS:
        return None
    mean = float(sum(value * chance for value, chance in chances.items()))
    return Spread(tally=tally, label=label, mean=mean, bars=tuple(bars))


def try_out(
    text: str,
    inputs: Mapping[str, Value],
    sides: Sequence[int],
    count: int,
    taught: Vocabulary,
    charms: Charms,
) -> Trial:
    """Makes the throws that the rule requires, and shows that roll as the table would.

    `sides` says which side of each sample die is up, and is used again if it runs out. The first
    throw is as near to `count` as the rule allows.
    """
    try:
        valid = parse(text).terms_where_valid(inputs).inputs
    except RuleError as error:
        return Trial(problem=str(error), line=error.line)
    sheets, words = RuleSheets(rule=DRAFT, text=text, inputs={DRAFT: valid}), RuleWords()
    check = sheets.open(RollByRule(), charms, None)
    terms, up = check.terms, itertools.cycle(sides or [0])
    colors = itertools.cycle(dict.fromkeys([*terms.colors, *COLORS]))

    def sample(shape: Shape) -> Die:
        die = Die(UNREAD, next(colors), shape=shape)
        faces = _sample_sides(die, terms.rule, taught.kinds, charms.on(die.color))
        return faces[next(up) % len(faces)]

    dice: list[Reading] = []
    scores: list[Scores] = []
    call: Call | None = terms.first_call(min(max(count, terms.dice[0]), terms.dice[-1]))
    while call and not call.optional:
        for die in map(sample, call.step.shapes_of(call.dice)):
            dice.append(Reading(**vars(die)))
            scores.append(scores_of(terms, die, call.place))
        call = terms.judge(scores).call
    recorded = Throw.of(Roll(id="sample", source=Source.TYPED, dice=tuple(dice))).dice
    places = {die.id: one.place for die, one in zip(recorded, scores, strict=True)}
    check = check.but(pool=Pool(dice=recorded), places=places if terms.rule.has_follow_ups else {})
    steps, outcome = words.steps(check), check.as_it_stands
    shown = (show_die(die, role) for die, role in zip(recorded, outcome.roles, strict=True))
    return Trial(
        sheets=sheets_view(sheets, check, taught),
        dice=tuple(die.but(step=steps.get(die.id)) for die in shown),
        verdict=words.verdict(check, outcome),
    )


@lru_cache(maxsize=64)
def _sample_sides(die: Die, rule: Rule, taught: tuple[Kind, ...], on: CharmOn) -> list[Die]:
    """Where no known kind has the rule's faces, one is made up."""
    try:
        return odds.sides_of(die, rule, taught, on)
    except odds.NoOddsError:
        faces = [*sorted(rule.faces), *NUMBERS][: max(len(rule.faces), len(NUMBERS))]
        kind = Kind(rule.name, tuple(map(Side.usual, faces)))
        return [Die(face, die.color, kind) for face in faces]
