"""`charmtray check rule` and `charmtray odds rule`: any d6 game, by a roll rule."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from charmtray.dice_options import CharmChoice, CharmOption, CountOption, DiceOption, require_within
from charmtray.given_throw import PhotoOption, given_throw
from charmtray.output import InputError, JsonFlag, print_json
from charmtray.reading import ProfileOption, open_vocabulary
from rules.dice import FATE, Die, Doubt, Kind, Shape, Side, Vocabulary
from rules.roll_rules.document import RuleError, read_text
from rules.roll_rules.parser import parse
from rules.roll_rules.presets import PRESETS, preset
from rules.roll_rules.rule import REROLLS, Input, Rule, Scores, SettingError, Terms, with_charm_on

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


def check_rule(
    rule: RuleArgument,
    settings: SetOption = None,
    photo: PhotoOption = None,
    dice: DiceOption = None,
    charm_on: CharmOption = CharmChoice.SIX,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Resolve a roll by a rule, from its final dice."""
    terms = _terms(rule, settings)
    vocabulary = open_vocabulary(profile)
    if dice is not None:
        vocabulary = _with_the_rules_names(vocabulary, terms, dice)
    throw = given_throw(photo, dice, profile, terms.dice[-1], vocabulary)
    if len(throw.dice) not in terms.dice:
        raise InputError(
            f"{terms.rule.name} takes {terms.dice_in_words}, not {len(throw.dice)}: give them all."
        )

    def meaning(_: int, die: Die) -> Scores:
        return terms.scores(with_charm_on(die, charm_on.on))

    for die in throw.dice:
        if die.shape is not Shape.D6 and not terms.rule.can_count(die):
            raise InputError(f"This rule is for d6s: leave the {die.name} out.")
        if not terms.rule.can_count(with_charm_on(die, charm_on.on)):
            raise InputError(
                f"The {die.name} has no value in this rule: "
                "leave that die out, or give it one under [values]."
            )
    result = terms.judge_scores(throw.meanings(meaning))
    sure_dice = sum(Doubt.DIE not in die.doubts for die in throw.dice)
    throw.report(
        as_json,
        " ".join(re.sub(r"(?<![.!?])$", ".", part) for part in (result.headline, *result.details)),
        throw.is_sure(meaning, terms.what_matters) and sure_dice in terms.dice,
        outcome=result.outcome.id,
        success=result.outcome.success,
        tallies=result.tallies,
    )


def rule_odds(
    rule: RuleArgument,
    count: CountOption,
    settings: SetOption = None,
    colors: ColorOption = None,
    profile: ProfileOption = None,
    as_json: JsonFlag = False,
) -> None:
    """The chance of each of a rule's outcomes, on the first throw."""
    # icepool takes a while to import, which the other commands need not wait for.
    from rules.roll_rules import odds

    terms = _terms(rule, settings)
    require_within("--count", count, terms.dice)
    try:
        chances = odds.first_throw(
            terms, count, _colors(colors, count), open_vocabulary(profile).kinds
        )
    except odds.ColorsNeededError as error:
        raise InputError(f"{str(error)[:-1]}: give them, as in --color red=2.") from None
    except odds.NoOddsError as error:
        raise InputError(str(error)) from None
    if as_json:
        print_json({"chances": {outcome: str(chance) for outcome, chance in chances.items()}})
        return
    for outcome in terms.rule.outcomes:
        if chance := chances.get(outcome.id):
            print(f"{outcome.label}: {chance} ({float(chance):.2%})")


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


def _colors(texts: list[str] | None, count: int) -> list[str]:
    colors: list[str] = []
    for color, number in _pairs("--color", texts, "red=2").items():
        try:
            colors += [color] * int(
                Input(color, "", "number", 0, 1, count - len(colors)).accept(number)
            )
        except SettingError as error:
            raise InputError(f"--color {error}, since --count is {count}.") from None
    return colors


def _with_the_rules_names(taught: Vocabulary, terms: Terms, typed: str) -> Vocabulary:
    """Typed dice may have any face or color that the rule speaks of, taught or not."""
    rule, faces, colors = terms.rule, terms.rule.faces, set(terms.colors)
    if rule.tally_each:
        d6s = re.sub(rf"\b({'|'.join(Shape)}):[^\s,;]+", "", typed.casefold())
        for color, face in re.findall(r"(?:([^\s,;:]+):)?([^\s,;:]+)", d6s):
            colors |= {color} - {""}
            faces |= {face} - taught.colors.keys() - colors
    kinds = (*taught.kinds, *filter(None, [rule.kind]), FATE)
    known = {name.casefold() for name in (*replace(taught, kinds=kinds).faces, *taught.colors)}
    others = Kind(rule.name, tuple(map(Side.usual, sorted(faces - known))))
    all_colors = {**taught.colors, **dict.fromkeys(sorted(colors - known))}
    return replace(taught, kinds=(*kinds, others), colors=all_colors)
