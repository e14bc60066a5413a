"""A roll rule, and what it makes of dice."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from rules.charm import CharmOn, charm_number
from rules.dice import BLANK, NUMBERED, UNREAD, Die, Kind, Shape
from rules.roll_rules.formula import WORDS, Formula, Measure, Value
from rules.roll_rules.limits import MAX_DICE, MAX_NUMBER, MAX_REROLLS, MAX_TEXT

REROLLS = "rerolls"
"""In formulas, how many rerolls have been made."""
EACH = "each"
"""In what an outcome says, the counts that `tally_each` asks for."""
BLANK_TO_FILL = re.compile(r"\{\s*([^{}]*?)\s*\}")

Scores = tuple[Hashable, ...]
"""All that a rule sees of one die."""


class SettingError(Exception):
    """An input that the rule lacks, or a value that it cannot have."""


def label_of(name: str) -> str:
    words = re.sub("[-_]", " ", name)
    return words[:1].upper() + words[1:]


def with_charm_on(die: Die, on: CharmOn) -> Die:
    """A charm as one that replaces a number: the players' setting, unless its kind says which."""
    if not die.side.charm or die.side.number is not None:
        return die
    kind = Kind.with_symbol(charm_number(die, on), die.face)
    return Die(die.face, die.color, Kind(die.kind.name, kind.sides) if die.kind else kind)


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    type: Literal["number", "switch", "color", "choice"]
    default: Value
    min: int = -MAX_NUMBER
    max: int = MAX_NUMBER
    choices: tuple[str, ...] = ()

    def set_to(self, value: Value) -> str:
        """Such as "hits needed 2"."""
        label = self.label[:1].lower() + self.label[1:]
        return f"{label} {value}" if self.type != "switch" else label if value else f"{label} off"

    def accept(self, given: Value) -> Value:
        """The value, which may be given as people type it."""
        text = str(given).strip().casefold().replace("\N{MINUS SIGN}", "-")
        match self.type:
            case "number":
                if re.fullmatch(r"[+-]?[0-9]{1,9}", text) and self.min <= int(text) <= self.max:
                    return int(text)
                cure = f"a whole number from {self.min} to {self.max}"
            case "switch":
                words = WORDS | {"on": True, "1": True, "off": False, "0": False}
                if text in words:
                    return words[text]
                cure = "yes or no"
            case "choice":
                if text in self.choices:
                    return text
                cure = f"one of {', '.join(self.choices)}"
            case "color":
                if isinstance(given, str) and 0 < len(text) <= MAX_TEXT:
                    return text
                cure = "the name of a color"
        raise SettingError(f"{self.name} cannot be {str(given)[:MAX_TEXT]!r}: give {cure}")


@dataclass(frozen=True)
class Outcome:
    id: str
    success: bool
    say: str
    """With blanks such as {hits}."""
    when: Formula | None

    @property
    def label(self) -> str:
        """Its name before any dice are thrown."""
        return label_of(self.id) if BLANK_TO_FILL.search(self.say) else self.say


@dataclass(frozen=True)
class RerollRule:
    name: str
    times: Formula
    which: Formula | None
    """The dice that may be thrown again. None for any."""
    all: bool
    """Whether all of those go together, or the player picks among them."""


@dataclass(frozen=True, eq=False)
class Rule:
    source: str
    name: str
    about: str
    dice: Formula | None
    """How many it takes. None, or a result of 0, is any number."""
    kind: Kind | None
    """The faces of its dice, if it lists them."""
    values: Mapping[str, int]
    inputs: Mapping[str, Input]
    measures: Mapping[str, Measure]
    tallies: Mapping[str, Formula]
    tally_each: str | None
    rerolls: RerollRule | None
    outcomes: tuple[Outcome, ...]
    carry: str | None
    """The tally that may become the next roll's number of dice."""
    named_faces: frozenset[str]
    """Those that its formulas ask about."""
    named_colors: frozenset[str]

    @property
    def faces(self) -> set[str]:
        """Those that it asks about or gives a value."""
        return {*self.named_faces, *self.values}

    def terms(self, given: Mapping[str, Value], rerolls: int = 0) -> "Terms":
        """With these inputs, and the defaults for the rest. Raises `SettingError`."""
        if unknown := given.keys() - self.inputs.keys():
            cure = f"use {', '.join(self.inputs)}" if self.inputs else "it has none"
            raise SettingError(f"{self.name} has no input {min(unknown)[:MAX_TEXT]!r}: {cure}")
        inputs = {
            name: one.accept(given.get(name, one.default)) for name, one in self.inputs.items()
        }
        return Terms(self, inputs | {REROLLS: rerolls})

    def terms_where_valid(self, given: Mapping[str, Value], rerolls: int = 0) -> "Terms":
        """For inputs that were chosen before the rule was edited."""
        valid = {}
        for name in given.keys() & self.inputs.keys():
            with suppress(SettingError):
                valid[name] = self.inputs[name].accept(given[name])
        return self.terms(valid, rerolls)

    def can_count(self, die: Die) -> bool:
        """False for a symbol that it never mentions, if it goes by the dice's values, and for
        other shapes if it says what a d6's faces are or are worth."""
        if die.face == UNREAD or (die.shape is not Shape.D6 and (self.kind or self.values)):
            return False
        if die.side.number is not None:
            return True
        mentioned = {BLANK, *self.faces, *(self.kind.faces if self.kind else ())}
        by_value = any(
            one.fold.scores == "value" or (one.among and "value" in one.among.names)
            for one in self.measures.values()
        )
        return not by_value or die.face.casefold() in mentioned

    def value(self, die: Die) -> int:
        number = die.side.number
        # Dice that count from -1, as Fate's do, have no number that a symbol replaces.
        replaces = all((side.number or 0) >= 0 for side in (die.kind or NUMBERED).sides)
        by_number = self.values.get(str(number)) if replaces else None
        return self.values.get(
            die.face.casefold(), (number or 0) if by_number is None else by_number
        )


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    tallies: Mapping[str, int]
    """A yes or no is a bool."""
    headline: str
    details: tuple[str, ...]
    """The tallies that came to something, and that the headline leaves out."""


@dataclass(frozen=True, eq=False)
class Terms:
    """A rule with all that is known before the throw."""

    rule: Rule
    given: Mapping[str, Value]

    @property
    def inputs(self) -> dict[str, Value]:
        return {name: self.given[name] for name in self.rule.inputs}

    @property
    def colors(self) -> list[str]:
        """Those that it speaks of, its inputs' first."""
        chosen = (self.given[name] for name, one in self.rule.inputs.items() if one.type == "color")
        return list(dict.fromkeys([*map(str, chosen), *sorted(self.rule.named_colors)]))

    @property
    def title(self) -> str:
        """The rule's name, and the inputs that are not as usual."""
        given = ((one, self.given[name]) for name, one in self.rule.inputs.items())
        changed = (one.set_to(value) for one, value in given if value != one.default)
        return ", ".join([self.rule.name, *changed])

    @property
    def dice(self) -> range:
        """How many it takes."""
        count = min(self.rule.dice.evaluate(self.given), MAX_DICE) if self.rule.dice else 0
        return range(count, count + 1) if count > 0 else range(1, MAX_DICE + 1)

    @property
    def dice_in_words(self) -> str:
        least, most = self.dice[0], self.dice[-1]
        return f"1 to {most} dice" if least < most else f"{most} {'dice' if most > 1 else 'die'}"

    @property
    def rerolls_left(self) -> int:
        times = self.rule.rerolls.times.evaluate(self.given) if self.rule.rerolls else 0
        return max(0, min(int(times), MAX_REROLLS) - int(self.given[REROLLS]))

    def may_reroll(self, die: Die) -> bool:
        rerolls = self.rule.rerolls
        if not rerolls or not self.rerolls_left:
            return False
        return rerolls.which is None or bool(rerolls.which.evaluate(self._about(die)))

    def is_counted(self, die: Die) -> bool | None:
        """Whether the first tally counts this die. None unless that tally is a `count(…)`."""
        first = next(iter(self.rule.tallies.values()), None)
        measure = self.rule.measures.get(first.only_name or "") if first else None
        if measure is None or measure.among is None or measure.fold.scores != "one":
            return None
        return bool(measure.among.evaluate(self._about(die)))

    def _about(self, die: Die) -> dict[str, Value]:
        folded = {key: name.casefold() for key, name in _names(die).items()}
        return {**self.given, **folded, "value": self.rule.value(die)}

    def measure(self, die: Die, measures: Iterable[Measure]) -> Scores:
        """The die's score in each measure, or None where the measure leaves it out."""
        about, number = self._about(die), die.side.number
        likeness = about["face"] if number is None else number
        scores = {"one": 1, "value": about["value"], "likeness": likeness}
        return tuple(
            scores[one.fold.scores] if one.among is None or one.among.evaluate(about) else None
            for one in measures
        )

    def scores(self, die: Die) -> Scores:
        """Dice with the same scores are the same to the outcome and to every tally."""
        each = _names(die).get(self.rule.tally_each or "")
        return (*self.measure(die, self.rule.measures.values()), each)

    def judge(self, dice: Iterable[Die]) -> Result:
        return self.judge_scores(map(self.scores, dice))

    def judge_scores(self, dice: Iterable[Scores]) -> Result:
        counted = Counter(dice)
        measured = {}
        for place, (key, measure) in enumerate(self.rule.measures.items()):
            state = measure.fold.start
            for scores, count in counted.items():
                if scores[place] is not None:
                    state = measure.fold.add(state, scores[place], count)
            measured[key] = measure.fold.result(state)
        outcome, names = self.decide(measured, self.rule.tallies)
        tallies = {name: names[name] for name in self.rule.tallies}
        each = Counter(str(scores[-1]) for scores in counted.elements() if scores[-1] is not None)
        return _result(outcome, names, tallies, dict(sorted(each.items())))

    def decide(
        self, measured: Mapping[str, int], tallies: Mapping[str, Formula]
    ) -> tuple[Outcome, dict[str, Value]]:
        """The first outcome that holds, and the value of every name."""
        names = {**self.given, **measured}
        for name, formula in tallies.items():
            names[name] = formula.evaluate(names)
        holding = (one for one in self.rule.outcomes if not one.when or one.when.evaluate(names))
        return next(holding), names

    def what_matters(self, dice: Iterable[Scores]) -> Hashable:
        """All that hangs on the dice. A doubt is worth asking about if it could change this."""
        result = self.judge_scores(dice)
        return result.outcome.id, tuple(result.tallies.items())


def _names(die: Die) -> dict[str, str]:
    return {"face": die.face, "color": die.color, "kind": (die.kind or NUMBERED).name}


def _result(
    outcome: Outcome, names: Mapping[str, Value], tallies: Mapping[str, Value], each: dict[str, int]
) -> Result:
    counts = ", ".join(f"{count} \N{MULTIPLICATION SIGN} {name}" for name, count in each.items())
    said = set(BLANK_TO_FILL.findall(outcome.say))
    filled = {**names, EACH: counts}
    headline = BLANK_TO_FILL.sub(lambda blank: _text(filled[blank[1]]), outcome.say)
    details = [
        label_of(name) if tally is True else f"{label_of(name)} {tally}"
        for name, tally in tallies.items()
        if tally and name not in said
    ]
    if each and EACH not in said:
        details.append(counts)
    numbers = {name: tally for name, tally in tallies.items() if isinstance(tally, int)}
    return Result(outcome, each | numbers, _with_plurals(headline), tuple(details))


def _text(value: Value) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _with_plurals(text: str) -> str:
    """An (s) or (es) is kept unless the number before it is 1."""
    plural = r"(\d+)(\D*?)\((e?s)\)"
    return re.sub(plural, lambda m: m[1] + m[2] + ("" if m[1] == "1" else m[3]), text)
