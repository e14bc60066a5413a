"""A rule's exact odds over every throw that it requires, within a limit on work."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import icepool

from rules.charm import CharmOn, with_charm_on
from rules.dice import FATE, NUMBERED, Die, Kind, Shape
from rules.roll_rules.checker import Checker
from rules.roll_rules.formula import Sort
from rules.roll_rules.limits import MAX_ODDS_STEPS, MAX_THROWS
from rules.roll_rules.parts import Outcome, Step
from rules.roll_rules.rule import EACH, FIRST, Call, Rule, Scores, States, Terms, limit_reached

NEGLIGIBLE = Fraction(1, 10**12)
"""A way to repeat a throw that is less likely than this is not followed further."""

Chances = defaultdict[Any, Fraction]


class NoOddsError(Exception):
    """Says why the odds cannot be given."""


class ColorsNeededError(NoOddsError):
    pass


@dataclass(frozen=True)
class Odds:
    outcomes: dict[Outcome, Fraction]
    """Of each that can happen, in the rule's order."""
    spread: dict[int, Fraction]
    """Of each value of the tally that was asked for, in order."""
    bound: Fraction
    """No chance is out by more than this power of ten. It is 0 where they are exact."""


def odds(
    terms: Terms,
    dice: Sequence[Die],
    taught: Sequence[Kind] = (),
    tally: str | None = None,
    *,
    colored: bool = False,
    charm_on: Callable[[str], CharmOn] = lambda _color: CharmOn.SIX,
) -> Odds:
    """For a first throw of these dice, whose faces are ignored. `colored` if colors were given.

    Rerolls and optional throws are the player's choice, and so are left out.
    """
    rule, shapes = terms.rule, [die.shape for die in dice]
    if len(dice) not in terms.dice:
        raise NoOddsError(f"{rule.name} takes {terms.dice_in_words}: give that many.")
    countable = all(rule.can_count(Die(shape.faces[0], shape=shape)) for shape in shapes)
    if not countable or not rule.throws[0].takes(shapes):
        raise NoOddsError(
            f"{rule.name} is played with {rule.throws[0].shapes_in_words}: give those."
        )
    rule = _trimmed(rule, tally)
    asked = {name for one in rule.measures.values() if one.among for name in one.among.names}
    if "kind" in asked:
        raise NoOddsError("The odds depend on the dice's kinds, which their number does not give.")
    if "color" in asked and not colored:
        raise ColorsNeededError("The odds depend on the dice's colors.")
    return _Work(replace(terms, rule=rule), dice, taught, charm_on).odds(tally)


def sides_of(die: Die, rule: Rule, taught: Sequence[Kind], on: CharmOn) -> list[Die]:
    """The die with each of its sides up. A d6 of no known kind is of the rule's."""
    if die.shape is not Shape.D6:
        return [Die(face, die.color, shape=die.shape) for face in die.shape.faces]
    if rule.kind:
        # A known kind with the faces that the rule lists says what they count as.
        known = filter(None, [die.kind, *taught])
        kind = next((one for one in known if _faces(one) == _faces(rule.kind)), rule.kind)
    else:
        kind = die.kind or _kind_for(rule, taught, on)
    return [with_charm_on(Die(side.face, die.color, kind), on) for side in kind.sides]


def _faces(kind: Kind) -> list[str]:
    return sorted(side.face.casefold() for side in kind.sides)


def _kind_for(rule: Rule, taught: Sequence[Kind], on: CharmOn) -> Kind:
    """The kind of d6 that a rule which lists no faces is written for."""
    of_other_shapes = {face for shape in Shape for face in shape.faces} - set(NUMBERED.faces)
    for kind in (NUMBERED, Kind.with_symbol(int(on)), *taught, FATE):
        faces = set(_faces(kind))
        has_all = rule.named_faces - of_other_shapes <= faces
        if has_all and (not rule.values or faces & rule.values.keys()):
            return kind
    raise NoOddsError(
        "The odds depend on the dice's faces: list all six in the rule, as in "
        'faces = ["hit", "hit", "skull", "blank", "blank", "blank"].'
    )


def first_tally(rule: Rule) -> str | None:
    """The first that is a number, and so has a spread."""
    return next((name for name, one in rule.tallies.items() if one.type.sort is Sort.WHOLE), None)


def tallying(terms: Terms, face: str) -> Terms:
    """With the count of one face, as `tally_each` gives it, as the tally `EACH`."""
    checker, rule = Checker({}), terms.rule
    formula = checker.tally(f"count(face == {face.casefold()!a})", {})
    tallies, measures = {**rule.tallies, EACH: formula}, {**rule.measures, **checker.measures}
    return replace(terms, rule=replace(rule, tallies=tallies, measures=measures))


def _needed(rule: Rule, tally: str | None, steps: Iterable[Step]) -> set[str]:
    """The names that the outcome, the tally and these throws depend on."""
    formulas = [*(one.when for one in rule.outcomes), *(one.dice for one in steps)]
    names = {name for one in formulas if one for name in one.names} | {tally or ""}
    for name, formula in reversed(list(rule.tallies.items())):
        if name in names:
            names |= formula.names
    return names


def _trimmed(rule: Rule, tally: str | None) -> Rule:
    """What nothing depends on would multiply the work."""
    names = _needed(rule, tally, rule.throws)

    def kept(parts: Mapping[str, Any]) -> dict[str, Any]:
        return {name: one for name, one in parts.items() if name in names}

    return replace(
        rule,
        tallies=kept(rule.tallies),
        measures=kept(rule.measures),
        sums=kept(rule.sums),
        tally_each=None,
    )


class _Work:
    """Follows all rolls together, throw by throw, and merges those that stand alike."""

    def __init__(
        self,
        terms: Terms,
        dice: Sequence[Die],
        taught: Sequence[Kind],
        charm_on: Callable[[str], CharmOn],
    ) -> None:
        self.terms, self.rule, self.dice = terms, terms.rule, dice
        self.taught, self.charm_on = taught, charm_on
        self.empty = terms.first_call(0).states
        self.steps_to_join = max(1, sum(fold.cost for fold in self.rule.folds))
        self.steps = 0
        self.throws: dict[tuple[Step, int], Chances] = {}

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_ODDS_STEPS:
            raise NoOddsError("That is too many to work out: try fewer dice.")

    def odds(self, tally: str | None) -> Odds:
        terms, rule, cut_short = self.terms, self.rule, Fraction(0)
        formulas = [*rule.tallies.values(), *rule.sums.values()]
        formulas += filter(None, (one.when for one in rule.outcomes))
        formulas += filter(None, (one.dice for one in rule.throws))
        steps_to_decide = sum(one.size for one in formulas) // 4 + 1
        needed = [_needed(rule, tally, rule.throws[at:]) for at in range(len(rule.throws))]
        outcomes: Chances = defaultdict(Fraction)
        spread: Chances = defaultdict(Fraction)
        going = {terms.first_call(len(self.dice)): Fraction(1)}
        for made in range(1, MAX_THROWS + 1):
            thrown, going = self._thrown(going), defaultdict(Fraction)
            for (place, states, sums), chance in thrown.items():
                self.spend(steps_to_decide)
                names, call = terms.after(place, states, sums)
                if call and not call.optional and not limit_reached(made, call.dice):
                    if not call.place.repeats or chance > NEGLIGIBLE:
                        going[self._keeping(call, needed[call.place.step])] += chance
                        continue
                    cut_short += chance
                outcomes[terms.outcome(names)] += chance
                if tally:
                    spread[names[tally]] += chance
        return Odds(
            {one: outcomes[one] for one in rule.outcomes if one in outcomes},
            dict(sorted(spread.items())),
            cut_short and Fraction(1, 10 ** (len(str(int(1 / cut_short))) - 1)),
        )

    def _thrown(self, going: Mapping[Call, Fraction]) -> Chances:
        thrown: Chances = defaultdict(Fraction)
        for call, chance in going.items():
            if (key := (call.step, call.dice)) not in self.throws:
                self.throws[key] = self._throw(call)
            # The first throw has nothing to be joined to, and icepool has charged for its states.
            self.spend(0 if call.place == FIRST else 2 * len(self.throws[key]))
            for states, share in self.throws[key].items():
                both = zip(self.rule.folds, call.states, states, strict=True)
                joined = tuple([fold.join(one, other) for fold, one, other in both])
                thrown[call.place, joined, call.sums] += chance * share
        return thrown

    def _keeping(self, call: Call, needed: set[str]) -> Call:
        """Rolls that differ only in what no later formula looks at are the same from here on."""
        states = zip(itertools.cycle(self.rule.measures), call.states, self.empty)
        kept = (state if key in needed else empty for key, state, empty in states)
        return call._replace(states=tuple(kept))

    def _throw(self, call: Call) -> Chances:
        """The chance of each of the states that one throw can have by itself."""
        dice = self.dice if call.place == FIRST else self._following(call)
        sides = {die: self._sides(die, call) for die in dict.fromkeys(dice)}
        # icepool is quickest with many dice of few sides, so the others are added one by one.
        has_few = {die: len(set(scores)) <= len(NUMBERED.sides) for die, scores in sides.items()}
        evaluator = _Evaluator(self, [sides[die] for die in dice if has_few[die]])
        ways = evaluator.ways()
        for die in itertools.filterfalse(has_few.get, dice):
            self.spend(len(ways) * len(sides[die]) * self.steps_to_join)
            before, ways = ways, Counter()
            for (states, number), side in itertools.product(before.items(), sides[die]):
                ways[self.terms.adding(states, side, 1)] += number
        total = ways.total()
        return defaultdict(Fraction, {key: Fraction(number, total) for key, number in ways.items()})

    def _sides(self, die: Die, call: Call) -> list[Scores]:
        sides = sides_of(die, self.rule, self.taught, self.charm_on(die.color))
        return [self.terms.scores(side, call.place) for side in sides]

    def _following(self, call: Call) -> list[Die]:
        """A later throw is of the shapes that it lists, or else of dice like the first."""

        def throw_like(die: Die) -> list[Die]:
            return [replace(die, shape=one) for one in call.step.shapes_of(call.dice, die.shape)]

        def looks(throw: list[Die]) -> list[Counter[Scores]]:
            return [Counter(self._sides(die, call)) for die in dict.fromkeys(throw)]

        first, *others = map(throw_like, dict.fromkeys(self.dice))
        if any(looks(other) != looks(first) for other in others):
            raise NoOddsError("The odds depend on which dice are thrown next: give dice alike.")
        return first


class _Evaluator(icepool.MultisetEvaluator):  # type: ignore[misc]
    """icepool tells it how many dice have each set of scores, and merges equal states."""

    def __init__(self, work: _Work, dice: Sequence[list[Scores]]) -> None:
        self.work, self.dice = work, dice
        self.scores = list(dict.fromkeys(side for sides in dice for side in sides))
        self.found: dict[States, int] = {}
        """The last states, numbered, since icepool wants outcomes that it can sort."""

    def ways(self) -> Counter[States]:
        pool = icepool.Pool([icepool.Die(list(map(self.scores.index, one))) for one in self.dice])
        ways = self.evaluate(pool)
        return Counter({states: ways.quantity(number) for states, number in self.found.items()})

    def initial_state(self, *_: object) -> Hashable:
        return self.work.empty

    def next_state(self, state: States, _: object, outcome: int, count: int) -> Hashable:
        self.work.spend(self.work.steps_to_join)
        return self.work.terms.adding(state, self.scores[outcome], count) if count else state

    def final_outcome(self, state: States, *_: object) -> int:
        return self.found.setdefault(state, len(self.found))
