"""What a rule would do: its odds, and its outcome on sample dice. Neither touches the game."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from rules.dice import COLORS, NUMBERS, Die, Kind, Reading, Roll, Shape, Side, Source, Vocabulary
from rules.roll_rules import odds
from rules.roll_rules.document import RuleError
from rules.roll_rules.formula import Value
from rules.roll_rules.parser import parse
from rules.roll_rules.rule import EACH, FIRST, Place, Rule, Terms
from rules.roll_rules.saying import label_of
from table.games.roll_rules.check import role_of
from table.gathering.throw import Throw
from table.model import Model
from table.views.check_view import show_die
from table.views.games.roll_rules import verdict_of
from table.views.games.rule_sheets import InputView, input_views, unknown_names
from table.views.models import Chance, DieView, Verdict

TAIL = Fraction(1, 10_000)
"""So much of each end of a spread is left off its chart."""
MOST_BARS = 400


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
    warning: str | None = None
    text: str = ""
    """What was tried, since the page may have moved on."""
    inputs: tuple[InputView, ...] = ()
    least_dice: int = 1
    most_dice: int = 1
    count: int = 0
    """How many of the dice are the first throw."""
    dice: tuple[DieView, ...] = ()
    verdict: Verdict | None = None


@lru_cache(maxsize=64)
def odds_of(
    rule: Rule,
    inputs: frozenset[tuple[str, Value]],
    dice: tuple[Die, ...],
    colored: bool,
    face: str | None,
    taught: tuple[Kind, ...],
) -> RuleOdds:
    """May take a second, so it is never called between a throw and its outcome."""
    terms, tally = rule.terms_where_valid(dict(inputs)), odds.first_tally(rule)
    faces: tuple[str, ...] = ()
    try:
        thrown = odds.dice_for(terms, dice, taught, colored=colored)
        if tally is None and rule.tally_each == "face":
            sides = (die.kind.faces if die.kind else die.shape.faces for die in thrown)
            faces = tuple(dict.fromkeys(itertools.chain(*sides)))
            face = face if face and face in faces else faces[0]
            terms, tally = odds.tallying(terms, face), EACH
        found, notes = _with_spread_if_possible(terms, thrown, tally, colored)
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
            for one in rule.outcomes
            if (chance := found.outcomes.get(one.id))
        ),
        spread=_spread(name, f"Showing {face}" if faces else label_of(name), found.spread),
        faces=faces,
        note=" ".join(notes) or None,
    )


def _with_spread_if_possible(
    terms: Terms, dice: Sequence[Die], tally: str | None, colored: bool
) -> tuple[odds.Odds, list[str]]:
    try:
        return odds.odds(terms, odds.dice_for(terms, dice, (), tally, colored=colored), tally), []
    except odds.NoOddsError as error:
        return odds.odds(terms, dice), [f"There is no chart. {error}"]


def _caption(rule: Rule) -> str:
    chosen = rule.rerolls or any(step.optional for step in rule.throws)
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
    text: str, inputs: Mapping[str, Value], sides: Sequence[int], count: int, taught: Vocabulary
) -> Trial:
    """`sides` says which side of each sample die is up, and is used again if it runs out. The
    first throw is as near to `count` as the rule allows, and the others are those it requires."""
    try:
        terms = parse(text).terms_where_valid(inputs)
    except RuleError as error:
        return Trial(problem=str(error), line=error.line)
    rule, count = terms.rule, min(max(count, terms.dice[0]), terms.dice[-1])
    kind, up = _sample_kind(rule, taught.kinds), itertools.cycle(sides or [0])
    colors = itertools.cycle(dict.fromkeys([*terms.colors, *COLORS]))

    def sample(shape: Shape) -> Reading:
        is_d6 = shape is Shape.D6
        faces = [side.face for side in kind.sides] if is_d6 else shape.faces
        return Reading(faces[next(up) % len(faces)], next(colors), kind if is_d6 else None, shape)

    dice: list[Reading] = []
    places: list[Place] = []
    scores = []
    place, wanted = FIRST, count
    while wanted:
        thrown = [sample(shape) for shape in rule.throws[place.step].shapes_of(wanted)]
        dice, places = [*dice, *thrown], [*places, *[place] * wanted]
        scores += [terms.scores(die, place) for die in thrown]
        call = (result := terms.judge_scores(scores)).call
        place, wanted = (call.place, call.dice) if call and not call.optional else (place, 0)
    recorded = Throw.of(Roll(id="sample", source=Source.TYPED, dice=tuple(dice))).dice
    return Trial(
        text=text,
        warning=unknown_names(terms, taught),
        inputs=input_views(terms, tuple(taught.colors)),
        least_dice=terms.dice[0],
        most_dice=terms.dice[-1],
        count=count,
        dice=tuple(
            show_die(die, role_of(terms, die.die, at, at == place)).but(
                step=rule.throws[at.step].label if rule.has_follow_ups else None
            )
            for die, at in zip(recorded, places, strict=True)
        ),
        verdict=verdict_of(result),
    )


def _sample_kind(rule: Rule, taught: Sequence[Kind]) -> Kind:
    try:
        return odds.kind_for(rule, taught)
    except odds.NoOddsError:
        faces = [*sorted(rule.faces), *NUMBERS][: max(len(rule.faces), len(NUMBERS))]
        return Kind(rule.name, tuple(map(Side.usual, faces)))
