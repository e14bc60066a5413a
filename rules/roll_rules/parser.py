"""Reads a rule from its TOML text, and refuses one that could not be played."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache

from rules.dice import Kind, Shape, Side
from rules.roll_rules.checker import Checker, FormulaError, Scope, suggestion
from rules.roll_rules.document import Section
from rules.roll_rules.formula import FUNCTIONS, WORDS, Formula, Sort, Type
from rules.roll_rules.limits import MAX_DICE, MAX_NUMBER, MAX_REROLLS, MAX_SCORE, MAX_TEXT
from rules.roll_rules.parts import Input, Outcome, RerollRule, Scoring, SettingError, Step
from rules.roll_rules.rule import DICE, EACH, REROLLS, Rule
from rules.roll_rules.saying import BLANK_TO_FILL, label_of

SETTINGS = ("name", "about", "dice", "faces", "shapes", "tally_each", "carry")
SECTIONS = ("inputs", "values", "tallies", "throws", "rerolls", "score", "outcomes")
ANY = "any"
"""In `dice`, any number of them."""
DIE_NAMES = ("value", "face", "color", "kind")
TAKEN = {*DIE_NAMES, *WORDS, *FUNCTIONS, *keyword.kwlist, DICE, ANY, EACH, REROLLS}
"""Add none: a rule that somebody has written may have that name as its own."""
MAX_ABOUT = 300


@lru_cache(maxsize=128)
def parse(text: str) -> Rule:
    """Raises `RuleError`."""
    top = Section.of(text)
    top.allow([*SETTINGS, *SECTIONS])
    name = top.text("name", "", "My rule")
    if not name:
        raise top.error("name", 'the rule has no name: start with a line such as name = "My rule"')
    kind = _kind(top, name)
    inputs = _inputs(top.section("inputs", "[inputs]"))
    before_throw = {one.name: _type_of(one) for one in inputs.values()}
    scope = before_throw | {REROLLS: Type(Sort.WHOLE, MAX_REROLLS)}
    first, later = _throws(top)
    checker = Checker(scope, kind.faces if kind else (), (first.name, *later))

    tallies = {}
    section = top.section("tallies", "[tallies]")
    for key in section.entries:
        _require_free_name(section, key, scope)
        tallies[key] = _formula(section, key, checker.tally, scope, "count(value >= 5)")
        scope[key] = tallies[key].type

    each = _one_of(top, "tally_each", ("face", "color", "kind", "shape"))
    return Rule(
        source=text,
        name=name,
        about=top.text("about", "", "What it is for", MAX_ABOUT),
        dice=_first_dice(top, before_throw),
        throws=(first, *(_step(*one, top, checker, scope) for one in later.items())),
        kind=kind,
        values=_values(top.section("values", "[values]"), kind),
        inputs=inputs,
        tallies=tallies,
        tally_each=each,
        rerolls=_rerolls(top, checker, before_throw),
        outcomes=_outcomes(top, checker, scope, [*scope, *([EACH] if each else [])]),
        score=_score(top, checker, before_throw, scope, tallies),
        carry=_one_of(top, "carry", tallies),
        measures=checker.measures,
        sums=checker.sums,
        named_faces=frozenset(checker.named["face"]),
        named_colors=frozenset(checker.named["color"]),
    )


def _formula(
    section: Section, key: str, check: Callable[[str, Scope], Formula], scope: Scope, example: str
) -> Formula:
    if isinstance(found := section.entries[key], int):
        text = str(min(max(found, -(2**63)), 2**63))
    else:
        text = section.get(key, str, "", f'"{example}"')
    try:
        return check(text, scope)
    except FormulaError as error:
        raise section.error(key, str(error)) from None


def _count(section: Section, key: str, inputs: Scope, most: int) -> Formula | None:
    """A number, or a formula of the inputs."""
    if key not in section.entries:
        return None
    found = section.entries[key]
    checker = Checker({}, words={ANY: 0} if key == "dice" else {})
    if isinstance(found, str) or (type(found) is int and 1 <= found <= most):
        formula = _formula(section, key, checker.tally, inputs, "2")
        if not checker.measures and not checker.sums:
            return formula
    raise section.error(key, f"{key} cannot be that: give 1 to {most}, or a formula of the inputs")


def _first_dice(top: Section, inputs: Scope) -> Formula | range:
    between = re.fullmatch(r"\s*([0-9]{1,9})\s+to\s+([0-9]{1,9})\s*", _name(top.entries.get(DICE)))
    if not between:
        return _count(top, DICE, inputs, MAX_DICE) or range(1, MAX_DICE + 1)
    least, most = map(int, between.groups())
    if not 1 <= least <= most <= MAX_DICE:
        raise top.error(
            DICE, f'dice cannot be that: keep within "1 to {MAX_DICE}", the least first'
        )
    return range(least, most + 1)


def _one_of(section: Section, key: str, choices: Collection[str]) -> str | None:
    found = section.text(key, "", next(iter(choices), "hits")).casefold()
    if found and found not in choices:
        raise section.error(key, f"{key} cannot be {found}: {suggestion(found, choices)}")
    return found or None


def _name(found: object) -> str:
    """A face or a choice, as formulas compare it. Empty if it cannot be one."""
    name = " ".join(unicodedata.normalize("NFKC", str(found)).casefold().split())
    return name if type(found) in (str, int) and len(name) <= MAX_TEXT else ""


def _kind(top: Section, name: str) -> Kind | None:
    if "faces" not in top.entries:
        return None
    example = '["hit", "hit", "skull", "blank", "blank", "blank"]'
    faces = [_name(face) for face in top.get("faces", list, [], example)]
    if len(faces) != 6 or not all(faces):
        raise top.error("faces", f"a die has six faces: list each one, as in {example}")
    return Kind(name, tuple(map(Side.usual, faces)))


def _values(section: Section, kind: Kind | None) -> dict[str, int]:
    for face in section.entries:
        if abs(section.get(face, int, 0, "2")) > MAX_NUMBER:
            raise section.error(face, f"a face is worth at most {MAX_NUMBER}: give less")
        if kind and _name(face) not in kind.faces:
            raise section.error(face, f"no face is {face}: {suggestion(face, kind.faces)}")
    return {_name(face): value for face, value in section.entries.items()}


def _require_free_name(section: Section, key: str, scope: Collection[str]) -> None:
    if not key.isidentifier() or key != _name(key):
        raise section.error(
            key,
            f"{key[:MAX_TEXT]} cannot be used in a formula: "
            "name it with small letters and _, as in extra_hits",
        )
    if key in TAKEN or key in scope:
        raise section.error(
            key,
            f"{key} already means something: choose another name"
            + (", or move this line above the first [heading]" if key in SETTINGS else ""),
        )


def _inputs(section: Section) -> dict[str, Input]:
    inputs = {}
    for key, found in section.entries.items():
        _require_free_name(section, key, ())
        entries = found if isinstance(found, dict) else {"default": found}
        inputs[key] = _input(key, replace(section, entries=entries, path=(*section.path, key)))
    return inputs


def _input(name: str, section: Section) -> Input:
    label = section.text("label", label_of(name), "Hits needed")
    default = section.entries.get("default", 0)
    section.allow(["default", "label", *(["min", "max"] if type(default) is int else [])])
    if isinstance(default, bool):
        return Input(name, label, "switch", default)
    if isinstance(default, int):
        least = max(section.get("min", int, -MAX_NUMBER, "1"), -MAX_NUMBER)
        most = min(section.get("max", int, MAX_NUMBER, "6"), MAX_NUMBER)
        found = Input(name, label, "number", default, least, most)
    elif isinstance(default, list) and default and all(map(_name, default)):
        choices = tuple(dict.fromkeys(map(_name, default)))
        found = Input(name, label, "choice", choices[0], choices=choices)
    elif isinstance(default, str) and _name(default) not in WORDS and not default.isdecimal():
        found = Input(name, label, "color", _name(default))
    else:
        raise section.error(
            None,
            f"{name} cannot be that: give a whole number or true or false, without quotes, "
            'a color such as "red", or choices such as ["easy", "hard"]',
        )
    try:
        found.accept(found.default)
    except SettingError as error:
        raise section.error(None, str(error)) from None
    return found


def _type_of(one: Input) -> Type:
    if one.type == "number":
        return Type(Sort.WHOLE, max(abs(one.min), abs(one.max)))
    return Type(Sort.TRUTH if one.type == "switch" else Sort.TEXT, choices=one.choices)


def _rerolls(top: Section, checker: Checker, inputs: Scope) -> RerollRule:
    section = top.section("rerolls", "[rerolls], with times = 1 on the next line")
    section.allow(["name", "times", "which", "all"])
    which = None
    if "which" in section.entries:
        which = _formula(section, "which", checker.condition, checker.die_scope, "value == 1")
    once = checker.tally("1", {}) if "rerolls" in top.entries else None
    return RerollRule(
        name=section.text("name", "Reroll", "Push"),
        times=_count(section, "times", inputs, MAX_REROLLS) or once,
        which=which,
        all=section.get("all", bool, False, "true"),
    )


def _throws(top: Section) -> tuple[Step, dict[str, Section]]:
    """The first throw, and by name the lines of those that may follow it."""
    section = top.section("throws", "[throws]")
    lines = {}
    for key in section.entries:
        if not key or key != _name(key) or not key.isprintable():
            raise section.error(key, "a throw's name has only small letters: rename it")
        lines[key] = section.section(key, f'{key} = {{ dice = "count(value == 6)" }}')
    name = next(iter(lines), None)
    if name and DICE not in lines[name].entries:
        line = lines.pop(name)
        if line.entries.keys() & {"say", "repeat", "optional"}:
            raise line.error(None, f"{name} does not say how many dice: add dice = 1, or a formula")
        line.allow(["by", DICE])
        return Step(name, _shapes(top), by=line.text("by", "", "Attacker")), lines
    if "first" in lines:
        raise section.error("first", "first is the name of the first throw: remove its dice")
    return Step("first", _shapes(top)), lines


def _step(name: str, line: Section, top: Section, checker: Checker, scope: Scope) -> Step:
    line.allow([DICE, "say", "by", "shapes", "repeat", "optional"])
    dice = line.entries.get(DICE, 0)
    if not isinstance(dice, str) and (type(dice) is not int or not 1 <= dice <= MAX_DICE):
        raise line.error(
            DICE, f"{name} needs dice: give it 1 to {MAX_DICE} or a formula, as in dice = 2"
        )
    return Step(
        name=name,
        shapes=_shapes(line) or _shapes(top),
        by=line.text("by", "", "Defender"),
        dice=_formula(line, DICE, checker.tally, scope, "count(value == 6)"),
        say=_say(line, "", "Throw {dice} to wound", [*scope, DICE]),
        repeat=line.get("repeat", bool, False, "true"),
        optional=line.get("optional", bool, False, "true"),
    )


def _shapes(section: Section) -> tuple[Shape, ...]:
    names = [_name(one) for one in section.get("shapes", list, [], '["d20"]')]
    for name in names:
        if name not in list(Shape):
            raise section.error("shapes", f"no die is a {name!r}: use one of {', '.join(Shape)}")
    return tuple(map(Shape, names))


def _score(
    top: Section, checker: Checker, inputs: Scope, scope: Scope, tallies: Collection[str]
) -> Scoring | None:
    if "score" not in top.entries:
        return None
    section = top.section("score", '[score], with tally = "points" on the next line')
    section.allow(["tally", "goal", "pass"])
    if not tallies or not (tally := _one_of(section, "tally", tallies)):
        raise section.error(
            "tally", 'a score adds up one of the [tallies]: name it, as in tally = "points"'
        )
    passes = checker.condition("true", {})
    if "pass" in section.entries:
        passes = _formula(section, "pass", checker.condition, scope, "alike() < 2")
    return Scoring(tally, _count(section, "goal", inputs, MAX_SCORE), passes)


def _say(section: Section, default: str, example: str, blanks: Collection[str]) -> str:
    say = section.text("say", default, example)
    for blank in BLANK_TO_FILL.findall(say):
        if blank not in blanks:
            cure = suggestion(blank, blanks)
            raise section.error("say", f"{blank} is neither an input nor a tally: {cure}")
    return say


def _outcomes(
    top: Section, checker: Checker, scope: Scope, blanks: Collection[str]
) -> tuple[Outcome, ...]:
    section = top.section("outcomes", "[outcomes]")
    if not section.entries:
        raise top.error(
            "outcomes", "the rule has no outcome: add [outcomes], and under it done = {}"
        )
    outcomes = []
    last = list(section.entries)[-1]
    for key in section.entries:
        if not key.strip() or not key.isprintable() or len(key) > MAX_TEXT:
            raise section.error(key, f"an outcome's name has 1 to {MAX_TEXT} letters: rename it")
        one = section.section(key, f'{key} = {{ when = "sum() >= 7", success = true }}')
        one.allow(["when", "success", "say"])
        when = None
        if "when" in one.entries:
            when = _formula(one, "when", checker.condition, scope, "sum() >= 7")
        if when and key == last:
            raise one.error(
                "when", "some throws may have no outcome: add a last one, such as failure = {}"
            )
        if not when and key != last:
            raise section.error(
                key, f"{key} always holds, and hides those below: give it a when, or put it last"
            )
        say = _say(one, label_of(key), "{hits} hit(s)", blanks)
        outcomes.append(Outcome(key, one.get("success", bool, False, "true"), say, when))
    return tuple(outcomes)
