"""What a rule would do: its odds, and its outcome on sample dice. Neither touches the game."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from rules.dice import COLORS, NUMBERS, Kind, Reading, Roll, Side, Source, Vocabulary
from rules.roll_rules import odds
from rules.roll_rules.document import RuleError
from rules.roll_rules.formula import Value
from rules.roll_rules.parser import parse
from rules.roll_rules.rule import Rule
from table.games.roll_rules.check import role_of
from table.gathering.throw import Throw
from table.model import Model
from table.views.check_view import show_die
from table.views.games.roll_rules import InputView, input_views, verdict_of
from table.views.models import Chance, DieView, Verdict


class OutcomeChance(Model):
    label: str
    success: bool
    chance: Chance


class RuleOdds(Model):
    count: int
    """How many dice they are for."""
    outcomes: tuple[OutcomeChance, ...] = ()
    note: str | None = None
    """Why there are none."""


class Trial(Model):
    """Either a mistake, or what the rule makes of the sample."""

    problem: str | None = None
    line: int | None = None
    text: str = ""
    """What was tried, since the page may have moved on."""
    inputs: tuple[InputView, ...] = ()
    any_count: bool = False
    dice: tuple[DieView, ...] = ()
    verdict: Verdict | None = None


@lru_cache(maxsize=64)
def odds_of(
    rule: Rule,
    inputs: frozenset[tuple[str, Value]],
    count: int,
    colors: tuple[str, ...],
    taught: tuple[Kind, ...],
) -> RuleOdds:
    """May take a second, so it is never called between a throw and its outcome."""
    try:
        chances = odds.first_throw(rule.terms_where_valid(dict(inputs)), count, colors, taught)
    except odds.ColorsNeededError as error:
        return RuleOdds(
            count=count, note=f"{error} Throw them once, and the odds are those of the same dice."
        )
    except odds.NoOddsError as error:
        return RuleOdds(count=count, note=str(error))
    return RuleOdds(
        count=count,
        outcomes=tuple(
            OutcomeChance(label=one.label, success=one.success, chance=Chance.of(chances[one.id]))
            for one in rule.outcomes
            if one.id in chances
        ),
    )


def try_out(
    text: str, inputs: Mapping[str, Value], sides: Sequence[int], count: int, taught: Vocabulary
) -> Trial:
    """`sides` says which side of each sample die is up. `count` holds unless the rule has one."""
    try:
        terms = parse(text).terms_where_valid(inputs)
    except RuleError as error:
        return Trial(problem=str(error), line=error.line)
    kind = _sample_kind(terms.rule, taught.kinds)
    colors = list(dict.fromkeys([*terms.colors, *COLORS]))
    dice = tuple(
        Reading(kind.sides[side % len(kind.sides)].face, colors[place % len(colors)], kind)
        for place, side in enumerate(sides[: count if count in terms.dice else terms.dice[0]])
    )
    sample = Roll(id="sample", source=Source.TYPED, dice=dice)
    return Trial(
        text=text,
        inputs=input_views(terms, tuple(taught.colors)),
        any_count=len(terms.dice) > 1,
        dice=tuple(show_die(die, role_of(terms, die.die)) for die in Throw.of(sample).dice),
        verdict=verdict_of(terms.judge(dice)),
    )


def _sample_kind(rule: Rule, taught: Sequence[Kind]) -> Kind:
    try:
        return odds.kind_for(rule, taught)
    except odds.NoOddsError:
        faces = [*sorted(rule.faces), *NUMBERS][: max(len(rule.faces), len(NUMBERS))]
        return Kind(rule.name, tuple(map(Side.usual, faces)))
