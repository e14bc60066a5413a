"""A roll rule, and what it makes of dice."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from rules.dice import BLANK, NUMBERED, UNREAD, Die, Kind, Shape
from rules.roll_rules.formula import Formula, Measure, Value
from rules.roll_rules.limits import MAX_DICE, MAX_REROLLS, MAX_TEXT, MAX_THROWS
from rules.roll_rules.measures import Fold, amount
from rules.roll_rules.parts import Input, Outcome, RerollRule, Scoring, SettingError, Step
from rules.roll_rules.saying import BLANK_TO_FILL, filled, label_of

REROLLS = "rerolls"
"""In formulas, how many rerolls have been made."""
EACH = "each"
"""In what an outcome says, the counts that `tally_each` asks for."""
DICE = "dice"
"""In formulas, short for `count()`. In what a throw says, how many it calls for."""

States = tuple[Any, ...]
"""One for each of a rule's `folds`."""
Names = dict[str, Any]
"""The value of each input, measure and tally."""


class Place(NamedTuple):
    """One throw of a roll."""

    step: int = 0
    """Its position among the rule's `throws`."""
    repeats: int = 0
    """How often that one was thrown before."""


FIRST = Place()


class Scores(NamedTuple):
    """All that a rule sees of one die."""

    place: Place
    measured: tuple[Hashable, ...]
    """Its score in each of the rule's `folds`, or None where that leaves it out."""
    each: str | None
    """What `tally_each` counts it as."""


class Call(NamedTuple):
    """A throw that a roll calls for."""

    place: Place
    step: Step
    dice: int
    states: States
    """With `sums`, all that later formulas can see of the throws before it."""
    sums: tuple[int, ...]
    thrown: int = 0
    """How many of its dice it already has."""
    say: str = ""

    @property
    def optional(self) -> bool:
        return self.step.optional and not self.thrown


@dataclass(frozen=True, eq=False)
class Rule:
    source: str
    name: str
    about: str
    dice: Formula | range
    """How many its first throw takes. A result of 0 is any number."""
    throws: tuple[Step, ...]
    kind: Kind | None
    """The faces of its dice, if it lists them."""
    values: Mapping[str, int]
    inputs: Mapping[str, Input]
    measures: Mapping[str, Measure]
    sums: Mapping[str, Formula]
    """Each `added(…)`. Its formula has the sum over the earlier throws as a name."""
    tallies: Mapping[str, Formula]
    tally_each: str | None
    rerolls: RerollRule
    outcomes: tuple[Outcome, ...]
    score: Scoring | None
    carry: str | None
    """The tally that may become the next roll's number of dice."""
    named_faces: frozenset[str]
    """Those that its formulas ask about."""
    named_colors: frozenset[str]

    @property
    def has_follow_ups(self) -> bool:
        return len(self.throws) > 1

    @cached_property
    def folds(self) -> list[Fold]:
        """Each measure's for the latest throw. Where others may follow, then each again for that
        throw as an earlier one."""
        return [one.fold for one in self.measures.values()] * (1 + self.has_follow_ups)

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
        shapes that it does not take. To say what the faces are, or are worth, is to take d6s."""
        usual = [Shape.D6] if self.kind or self.values else list(Shape)
        if die.face == UNREAD or not any(die.shape in (one.shapes or usual) for one in self.throws):
            return False
        if die.side.number is not None:
            return True
        mentioned = {BLANK, *self.faces, *(self.kind.faces if self.kind else ())}
        by_value = any(
            one.fold.scores in ("value", "amount") or (one.among and "value" in one.among.names)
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
    """While there is a `call`, the roll as it stands."""

    outcome: Outcome
    tallies: Mapping[str, int]
    """A yes or no is a bool."""
    headline: str
    details: tuple[str, ...]
    """The tallies that came to something, and that the headline leaves out."""
    counted: Counter[Place]
    """How many dice count of each throw that is made. A correction may leave others over."""
    call: Call | None
    points: int
    """What it adds to its player's score."""
    passes: bool
    """Whether the turn passes when the roll ends."""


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
    def dice(self) -> range:
        """How many its first throw takes."""
        if isinstance(self.rule.dice, range):
            return self.rule.dice
        count = min(self.rule.dice.evaluate(self.given), MAX_DICE)
        return range(count, count + 1) if count > 0 else range(1, MAX_DICE + 1)

    @property
    def dice_in_words(self) -> str:
        least, most = self.dice[0], self.dice[-1]
        return f"{f'{least} to ' * (least < most)}{most} {'dice' if most > 1 else 'die'}"

    @property
    def goal(self) -> int | None:
        goal = self.rule.score and self.rule.score.goal
        return max(0, int(goal.evaluate(self.given))) or None if goal else None

    @property
    def rerolls_left(self) -> int:
        times = self.rule.rerolls.times
        allowed = min(int(times.evaluate(self.given)), MAX_REROLLS) if times else 0
        return max(0, allowed - int(self.given[REROLLS]))

    def may_reroll(self, die: Die, place: Place = FIRST, *, latest: bool = True) -> bool:
        which = self.rule.rerolls.which
        return self.rerolls_left > 0 and (
            which is None or bool(which.evaluate(self._about(die, place, latest)))
        )

    def is_counted(self, die: Die, place: Place = FIRST, *, latest: bool = True) -> bool | None:
        """Whether the first tally counts this die or, over several throws, any tally does. None
        unless there is such a tally that is just a `count(…)`."""
        tallies = list(self.rule.tallies.values())[: None if self.rule.has_follow_ups else 1]
        measures = (self.rule.measures.get(one.only_name or "") for one in tallies)
        counts = [one.among for one in measures if one and one.among and one.fold.scores == "one"]
        about = self._about(die, place, latest)
        return any(among.evaluate(about) for among in counts) if counts else None

    def _about(self, die: Die, place: Place, latest: bool) -> dict[str, Value]:
        folded = {key: name.casefold() for key, name in _names(die).items()}
        value, throw = self.rule.value(die), self.rule.throws[place.step].name
        # An input may be called shape, throw or latest, and then keeps that name.
        return {**folded, "value": value, "throw": throw, "latest": latest, **self.given}

    def scores(self, die: Die, place: Place = FIRST) -> Scores:
        """Dice with the same scores are the same to the outcome and to every tally."""
        value, number = self.rule.value(die), die.side.number
        likeness = die.face.casefold() if number is None else number
        scores = {
            "one": 1,
            "value": value,
            "amount": amount(die.shape, value),
            "likeness": likeness,
        }
        measured = []
        for latest in (True, False) if self.rule.has_follow_ups else (True,):
            about = self._about(die, place, latest)
            measured += [
                scores[one.fold.scores] if one.among is None or one.among.evaluate(about) else None
                for one in self.rule.measures.values()
            ]
        return Scores(place, tuple(measured), _names(die).get(self.rule.tally_each or ""))

    def judge(self, dice: Iterable[Scores]) -> Result:
        """Goes through the throws that the rule calls for, as far as these dice reach."""
        thrown: defaultdict[Place, list[Scores]] = defaultdict(list)
        for die in dice:
            thrown[die.place].append(die)
        counted: list[Scores] = []
        call = self.first_call(len(thrown[FIRST]))
        for made in itertools.count(1):
            these, states = thrown[call.place][: call.dice], call.states
            counted += these
            for scores, count in Counter(these).items():
                states = self.adding(states, scores, count)
            names, following = self.after(call.place, states, call.sums)
            if following is None:
                return self._result(names, counted)
            if limit := limit_reached(made, following.dice):
                return self._result(names, counted, note=f"Stopped at the limit of {limit}")
            call = following
            if len(thrown[call.place]) < call.dice:
                break
        say = filled(call.step.say, names | {DICE: call.dice})
        return self._result(names, counted, call._replace(thrown=len(thrown[call.place]), say=say))

    def first_call(self, dice: int) -> Call:
        states = tuple(fold.start for fold in self.rule.folds)
        return Call(FIRST, self.rule.throws[0], dice, states, (0,) * len(self.rule.sums))

    def adding(self, states: States, scores: Scores, count: int) -> States:
        """The states with so many more such dice."""
        return tuple(
            fold.join(state, fold.of(score, count)) if score is not None else state
            for fold, state, score in zip(self.rule.folds, states, scores.measured, strict=True)
        )

    def after(
        self, last: Place, states: States, sums: tuple[int, ...]
    ) -> tuple[Names, Call | None]:
        """The value of every name after a throw, and the next one that calls for any dice."""
        rule = self.rule
        names: Names = {**self.given, **dict(zip(rule.sums, sums, strict=True))}
        for (key, measure), state in zip(rule.measures.items(), states, strict=False):
            names[key] = measure.fold.result(state)
        for name, formula in rule.tallies.items():
            names[name] = formula.evaluate(names)
        for at in range(last.step + (not rule.throws[last.step].repeat), len(rule.throws)):
            step, place = rule.throws[at], Place(at, last.repeats + 1 if at == last.step else 0)
            if step.dice and (count := int(step.dice.evaluate(names))) > 0:
                # All the dice so far are now earlier ones, in both halves of the states.
                earlier = 2 * states[len(rule.measures) :]
                sums = tuple(formula.evaluate(names) for formula in rule.sums.values())
                return names, Call(place, step, count, earlier, sums)
        return names, None

    def outcome(self, names: Names) -> Outcome:
        return next(one for one in self.rule.outcomes if not one.when or one.when.evaluate(names))

    def what_matters(self, dice: Iterable[Scores]) -> Hashable:
        """All that hangs on the dice. A doubt is worth asking about if it could change this."""
        result = self.judge(dice)
        return result.outcome.id, tuple(result.tallies.items()), result.call, result.passes

    def _result(
        self, names: Names, dice: list[Scores], call: Call | None = None, note: str = ""
    ) -> Result:
        outcome, score = self.outcome(names), self.rule.score
        tallies = {name: names[name] for name in self.rule.tallies}
        each = dict(sorted(Counter(die.each for die in dice if die.each is not None).items()))
        counts = ", ".join(
            f"{count} \N{MULTIPLICATION SIGN} {name}" for name, count in each.items()
        )
        said = set(BLANK_TO_FILL.findall(outcome.say))
        details = [
            label_of(name) if tally is True else f"{label_of(name)} {tally}"
            for name, tally in tallies.items()
            if tally and name not in said
        ]
        if each and EACH not in said:
            details.append(counts)
        return Result(
            outcome=outcome,
            tallies=each | tallies,
            headline=filled(outcome.say, names | {EACH: counts}),
            details=(*details, note) if note else tuple(details),
            counted=Counter(die.place for die in dice),
            call=call,
            points=int(names[score.tally]) if score else 0,
            passes=bool(score and score.passes.evaluate(names)),
        )


def limit_reached(throws: int, dice: int) -> str | None:
    """The one that ends a roll of so many throws, though it calls for so many more dice."""
    if throws >= MAX_THROWS:
        return f"{MAX_THROWS} throws"
    return f"{MAX_DICE} dice in a throw" if dice > MAX_DICE else None


def _names(die: Die) -> dict[str, str]:
    kind = (die.kind or NUMBERED).name
    return {"face": die.face, "color": die.color, "kind": kind, "shape": die.shape.value}
