"""`charmtray check rule` and `charmtray odds rule`: any dice game, by a roll rule."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from charmtray.commands.odds import print_chance
from charmtray.dice_options import CharmChoice, CharmOption, DiceOption, parse_dice, require_within
from charmtray.given_throw import PhotoOption, given_throw
from charmtray.output import InputError, JsonFlag, UsageError, print_json
from charmtray.reading import ProfileOption, open_vocabulary
from rules.charm import CharmOn, with_charm_on
from rules.dice import FATE, OTHER, UNREAD, Die, Doubt, Kind, Shape, Side, Vocabulary
from rules.roll_rules.document import RuleError, read_text
from rules.roll_rules.limits import MAX_DICE
from rules.roll_rules.parser import parse
from rules.roll_rules.parts import Input, SettingError, Step
from rules.roll_rules.presets import PRESETS, preset
from rules.roll_rules.rule import FIRST, REROLLS, Call, Rule, Scores, Terms
from rules.roll_rules.saying import label_of

RuleArgument = Annotated[
    str, typer.Argument(metavar="RULE", help=f"A rule's file, or one of {', '.join(PRESETS)}.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="One of the rule's inputs. May be repeated."),
]
ColorOption = Annotated[
    list[str] | None,
    typer.Option("--color", metavar="NAME=COUNT", help="So many of the dice have this color."),
]
ShapeOption = Annotated[
    list[str] | None,
    typer.Option("--shape", metavar="SHAPE=COUNT", help="So many of the dice have this shape."),
]
ThenOption = Annotated[
    list[str] | None,
    typer.Option(
        "--then", metavar="DICE", help="The next throw that it calls for. May be repeated."
    ),
]


def check_rule(
    rule: RuleArgument,
    settings: SetOption = None,
    photo: PhotoOption = None,
    dice: DiceOption = None,
    then: ThenOption = None,
    charm_on: CharmOption = CharmChoice.SIX,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Resolve a roll by a rule, from the dice of each of its throws after any rerolls."""
    terms, vocabulary = _terms(rule, settings), open_vocabulary(profile)
    typed = _with_the_rules_names(vocabulary, terms, " ".join([dice or "", *(then or ())]))
    throw = given_throw(photo, dice, profile, terms.dice[-1], vocabulary if photo else typed)
    if len(throw.dice) not in terms.dice:
        raise InputError(
            f"{terms.rule.name} takes {terms.dice_in_words}, not {len(throw.dice)}: give them all."
        )
    _require_countable(throw.dice, terms, terms.rule.throws[0], charm_on.on)
    sure_dice = sum(Doubt.DIE not in die.doubts for die in throw.dice)
    places = [FIRST] * len(throw.dice)

    def meaning(position: int, die: Die) -> Scores:
        return terms.scores(with_charm_on(die, charm_on.on), places[position])

    result = terms.judge(throw.meanings(meaning))
    for text in then or ():
        more, call = parse_dice(text, typed), result.call
        if call is None:
            raise InputError(f"The roll has ended before --then {text}: leave that out.")
        if len(more) != call.dice:
            raise InputError(
                f"{_calling(call)}, and --then {text} has {len(more)}: give that many."
            )
        _require_countable(more, terms, call.step, charm_on.on)
        throw, places = throw.then(more), [*places, *[call.place] * len(more)]
        result = terms.judge(throw.meanings(meaning))
    if result.call and not result.call.optional:
        raise InputError(f"{_calling(result.call)}: give that throw with --then.")
    throw.report(
        as_json,
        " ".join(re.sub(r"(?<![.!?])$", ".", part) for part in (result.headline, *result.details)),
        throw.is_sure(meaning, terms.what_matters) and sure_dice in terms.dice,
        outcome=result.outcome.id,
        success=result.outcome.success,
        tallies=result.tallies,
    )


def _calling(call: Call) -> str:
    dice = f"{call.dice} {'dice' if call.dice > 1 else 'die'}"
    return f"The rule now calls for {dice} ({call.step.name})"


def _require_countable(dice: Sequence[Die], terms: Terms, step: Step, on: CharmOn) -> None:
    if not step.takes([die.shape for die in dice]):
        example = ",".join(f"{shape}:{shape.faces[2]}" for shape in step.shapes_of(len(dice)))
        raise InputError(f"This throw is of {step.shapes_in_words}: give it as in {example}.")
    for die in dice:
        if die.shape is not Shape.D6 and not terms.rule.can_count(die):
            raise InputError(f"This rule is for d6s: leave the {die.name} out.")
        if not terms.rule.can_count(with_charm_on(die, on)):
            raise InputError(
                f"The {die.name} has no value in this rule: "
                "leave that die out, or give it one under [values]."
            )


def rule_odds(
    rule: RuleArgument,
    count: Annotated[int | None, typer.Option(help="How many dice the first throw has.")] = None,
    settings: SetOption = None,
    colors: ColorOption = None,
    shapes: ShapeOption = None,
    spread: Annotated[bool, typer.Option("--spread", help="Also of its first tally.")] = False,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """The chance of each of a rule's outcomes, over every throw that it requires."""
    # icepool takes a while to import, which the other commands need not wait for.
    from rules.roll_rules import odds

    terms = _terms(rule, settings)
    dice, taught = _first_throw(terms, count, colors, shapes), open_vocabulary(profile).kinds
    tally = odds.first_tally(terms.rule) if spread else None
    if spread and not tally:
        raise InputError(f"{terms.rule.name} has no tally that is a number: leave --spread out.")
    try:
        found = odds.odds(terms, dice, taught, tally, colored=bool(colors))
    except odds.ColorsNeededError as error:
        raise InputError(f"{str(error)[:-1]}: give them, as in --color red=2.") from None
    except odds.NoOddsError as error:
        raise InputError(str(error)) from None
    if as_json:
        chances = {one.id: str(chance) for one, chance in found.outcomes.items()}
        values = {str(value): str(chance) for value, chance in found.spread.items()}
        more = {"spread": values, "bound": found.bound and str(found.bound)}
        print_json({"chances": chances, **{key: one for key, one in more.items() if one}})
        return
    for outcome, chance in found.outcomes.items():
        print_chance(outcome.label, chance)
    for value, chance in found.spread.items():
        print_chance(f"{label_of(tally or '')} {value}", chance)
    if found.bound:
        print(f"This roll can go on and on, so each chance is right to within {found.bound}.")


def _first_throw(
    terms: Terms, count: int | None, colors: list[str] | None, shapes: list[str] | None
) -> list[Die]:
    """The colors and the shapes that are given are those of the first dice."""
    shaped = _repeated("--shape", shapes, "d20=2", count or MAX_DICE)
    if odd := set(shaped) - set(Shape):
        raise InputError(f"No die is a {min(odd)}: use one of {', '.join(Shape)}.")
    if count is None and not shaped and len(terms.dice) > 1:
        raise UsageError("Say how many dice are thrown, as in --count 3.")
    count = len(shaped) or terms.dice[0] if count is None else count
    require_within("--count", count, terms.dice)
    usual = terms.rule.throws[0].shapes_of(count)[len(shaped) :]
    colored = [*_repeated("--color", colors, "red=2", count), *[OTHER] * count]
    return [Die(UNREAD, colored[at], shape=Shape(one)) for at, one in enumerate([*shaped, *usual])]


def _open(name: str) -> Rule:
    if name.casefold() in PRESETS:
        return preset(name.casefold())
    try:
        return parse(read_text(Path(name)))
    except FileNotFoundError:
        raise InputError(
            f"There is no rule {name}: give a rule's file, or one of {', '.join(PRESETS)}."
        ) from None
    except RuleError as error:
        raise InputError(f"{name}, line {error.line}: {error.problem}.") from None


def _pairs(option: str, texts: list[str] | None, example: str) -> dict[str, str]:
    pairs = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"{option} cannot be {text!r}: write it as in {option} {example}.")
        pairs[name.strip().casefold()] = value
    return pairs


def _terms(name: str, settings: list[str] | None) -> Terms:
    rule = _open(name)
    given = _pairs("--set", settings, "modifier=1")
    given = {name.replace("-", "_"): value for name, value in given.items()}
    made = given.pop(REROLLS, "0")
    try:
        allowed = Input(REROLLS, "", "number", 0, 0, rule.terms(given).rerolls_left)
        return rule.terms(given, int(allowed.accept(made)))
    except SettingError as error:
        raise InputError(f"{error}.") from None


def _repeated(option: str, texts: list[str] | None, example: str, most: int) -> list[str]:
    """Each name, as often as its pair says."""
    names: list[str] = []
    for name, number in _pairs(option, texts, example).items():
        try:
            names += [name] * int(Input(name, "", "number", 0, 1, most - len(names)).accept(number))
        except SettingError as error:
            raise InputError(f"{option} {error}, to make at most {most} dice.") from None
    return names


def _with_the_rules_names(taught: Vocabulary, terms: Terms, typed: str) -> Vocabulary:
    """Typed dice may have any face or color that the rule speaks of, taught or not."""
    rule, faces, colors = terms.rule, terms.rule.faces, set(terms.colors)
    if rule.tally_each:
        d6s = re.sub(rf"\b({'|'.join(Shape)})[:=\s][^,;]*?[0-9]+", "", typed.casefold())
        for color, face in re.findall(r"(?:([^\s,;:]+):)?([^\s,;:]+)", d6s):
            colors |= {color} - {""}
            faces |= {face} - taught.colors.keys() - colors
    kinds = (*taught.kinds, *filter(None, [rule.kind]), FATE)
    known = {name.casefold() for name in (*replace(taught, kinds=kinds).faces, *taught.colors)}
    others = Kind(rule.name, tuple(map(Side.usual, sorted(faces - known))))
    all_colors = {**taught.colors, **dict.fromkeys(sorted(colors - known))}
    return replace(taught, kinds=(*kinds, others), colors=all_colors)
