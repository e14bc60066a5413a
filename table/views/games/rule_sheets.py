"""The chosen rule, its inputs and its scores, as the page draws them."""

from dataclasses import dataclass, replace

from rules.dice import BLANK, Die, Shape, Vocabulary
from rules.roll_rules.formula import Value
from rules.roll_rules.parts import Input
from rules.roll_rules.rule import FIRST, Terms
from table.games.roll_rules.check import RuleCheck
from table.games.roll_rules.sheets import RuleSheets
from table.grammar import listed
from table.model import Model
from table.views.models import GameSheets


@dataclass(frozen=True, kw_only=True)
class InputView(Input):
    """A color has `choices` too."""

    value: Value


class ScoreView(Model):
    name: str
    score: int


class ScoreboardView(Model):
    seats: tuple[ScoreView, ...]
    """In the order of the turns. While no players are named, the table has one."""
    goal: int | None
    winner: str | None


class LastRoll(Model):
    """By the chosen rule, for its odds."""

    dice: tuple[Die, ...]
    """Those of its first throw."""
    tallies: dict[str, bool | int] | None
    """None until it has an outcome, and once an input has changed."""


class RuleSheetsView(GameSheets):
    rule: str
    name: str
    about: str
    text: str
    least_dice: int
    most_dice: int
    """With `least_dice`, how many its first throw takes."""
    shapes: tuple[Shape, ...]
    """Those that its first throw takes, in turn. Empty for any."""
    awaited: tuple[Shape, ...]
    """The dice that the roll in hand calls for now, whether or not they must be thrown."""
    inputs: tuple[InputView, ...]
    players: tuple[str, ...]
    roller: str | None
    scoreboard: ScoreboardView | None
    last_roll: LastRoll | None
    warning: str | None
    """That the rule counts something that cannot be thrown."""


def sheets_view(sheets: RuleSheets, roll: RuleCheck | None, taught: Vocabulary) -> RuleSheetsView:
    """`roll` is the latest that has dice."""
    terms = sheets.terms
    return RuleSheetsView(
        rule=sheets.rule,
        name=terms.rule.name,
        about=terms.rule.about,
        text=sheets.text,
        least_dice=terms.dice[0],
        most_dice=terms.dice[-1],
        shapes=terms.rule.throws[0].shapes,
        awaited=_awaited(roll) if roll else (),
        scoreboard=_scoreboard(sheets),
        warning=unknown_names(terms, taught),
        last_roll=_last_roll(roll, sheets) if roll and roll.form.text == sheets.text else None,
        inputs=tuple(_input(one, terms, taught) for one in terms.rule.inputs.values()),
        players=sheets.players,
        roller=sheets.roller,
    )


def _awaited(check: RuleCheck) -> tuple[Shape, ...]:
    """A throw that lists no shapes is taken to be of dice like the first."""
    call = check.call
    return tuple(call.step.shapes_of(call.dice, check.dice[0].shape)[call.thrown :] if call else ())


def _scoreboard(sheets: RuleSheets) -> ScoreboardView | None:
    if (board := sheets.board) is None:
        return None
    seats = tuple(ScoreView(name=name, score=board.scores.get(name, 0)) for name in sheets.scorers)
    return ScoreboardView(seats=seats, goal=sheets.terms.goal, winner=board.winner)


def _last_roll(check: RuleCheck, sheets: RuleSheets) -> LastRoll:
    outcome = check.outcome if check.form.inputs == sheets.terms.inputs else None
    dice = tuple(check.counted(die.die) for die in check.dice_of(FIRST))
    return LastRoll(dice=dice, tallies=outcome.tallies if outcome else None)


def _input(one: Input, terms: Terms, taught: Vocabulary) -> InputView:
    view = InputView(**vars(one), value=terms.given[one.name])
    colors = dict.fromkeys([*map(str.casefold, taught.colors), str(view.value)])
    return replace(view, choices=tuple(colors)) if one.type == "color" else view


def unknown_names(terms: Terms, taught: Vocabulary) -> str | None:
    """A warning, if the rule asks about a face or color that no die can be read as."""
    faces = {face.casefold() for shape in Shape for face in taught.faces_of(shape)}
    colors = set(map(str.casefold, taught.colors))
    unknown = [f"the face {face}" for face in sorted(terms.rule.named_faces - faces - {BLANK})]
    unknown += [f"the color {color}" for color in terms.colors if color not in colors]
    if not unknown:
        return None
    return (
        f"{terms.rule.name} counts {listed(unknown)}, which none of the dice in use has. "
        "Correct the name in the rule, or teach it."
    )
