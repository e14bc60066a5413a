"""A rule's exact odds on the first throw, worked out by icepool within a limit on work."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import icepool

from rules.dice import FATE, NUMBERED, OTHER, SYMBOL_ON_SIX, Die, Kind
from rules.roll_rules.formula import Formula, Measure
from rules.roll_rules.limits import MAX_ODDS_STEPS
from rules.roll_rules.rule import Rule, Scores, Terms


class NoOddsError(Exception):
    """Says why the odds cannot be given."""


class ColorsNeededError(NoOddsError):
    pass


def chances(terms: Terms, dice: Sequence[tuple[str, Kind]]) -> dict[str, Fraction]:
    """Of each outcome that dice of these colors and kinds can have, in the rule's order."""
    tallies, measures = _needed(terms.rule)
    sides = {
        (color, kind): [
            terms.measure(Die(side.face, color, kind), measures.values()) for side in kind.sides
        ]
        for color, kind in dict.fromkeys(dice)
    }
    evaluator = _Evaluator(terms, tallies, measures, sides.values())
    pool = icepool.Pool(
        [icepool.Die(list(map(evaluator.scores.index, sides[die]))) for die in dice]
    )
    found = evaluator.evaluate(pool)
    return {one.id: found.probability(one.id) for one in terms.rule.outcomes if one.id in found}


def first_throw(
    terms: Terms, count: int, colors: Sequence[str] = (), taught: Iterable[Kind] = ()
) -> dict[str, Fraction]:
    """The chances of so many dice of the rule's own kind. `colors` are those of the first ones."""
    if count not in terms.dice:
        raise NoOddsError(f"{terms.rule.name} takes {terms.dice_in_words}: give that many.")
    _, measures = _needed(terms.rule)
    asked = {name for one in measures.values() if one.among for name in one.among.names}
    if "kind" in asked:
        raise NoOddsError("The odds depend on the dice's kinds, which their number does not give.")
    if "color" in asked and not colors:
        raise ColorsNeededError("The odds depend on the dice's colors.")
    kind = kind_for(terms.rule, taught)
    return chances(terms, [(color, kind) for color in [*colors, *[OTHER] * count][:count]])


def kind_for(rule: Rule, taught: Iterable[Kind] = ()) -> Kind:
    """The kind of die that the rule is written for."""
    if rule.kind:
        return rule.kind
    for kind in (NUMBERED, SYMBOL_ON_SIX, *taught, FATE):
        faces = {face.casefold() for face in kind.faces}
        if rule.named_faces <= faces and (not rule.values or faces & rule.values.keys()):
            return kind
    raise NoOddsError(
        "The odds depend on the dice's faces: list all six in the rule, as in "
        'faces = ["hit", "hit", "skull", "blank", "blank", "blank"].'
    )


def _needed(rule: Rule) -> tuple[dict[str, Formula], dict[str, Measure]]:
    """Only what the outcome depends on. The rest would multiply the work."""
    names = {name for one in rule.outcomes if one.when for name in one.when.names}
    for name, formula in reversed(list(rule.tallies.items())):
        if name in names:
            names |= formula.names
    return (
        {name: one for name, one in rule.tallies.items() if name in names},
        {name: one for name, one in rule.measures.items() if name in names},
    )


class _Evaluator(icepool.MultisetEvaluator):  # type: ignore[misc]
    """icepool tells it how many dice have each set of scores, and merges equal states."""

    def __init__(
        self,
        terms: Terms,
        tallies: Mapping[str, Formula],
        measures: Mapping[str, Measure],
        dice: Iterable[list[Scores]],
    ) -> None:
        self.terms, self.tallies, self.measures = terms, tallies, measures
        self.scores = list(dict.fromkeys(side for sides in dice for side in sides))
        self.folds = [measure.fold for measure in measures.values()]
        conditions = [one.when for one in terms.rule.outcomes if one.when]
        self.steps_to_decide = sum(one.size for one in [*tallies.values(), *conditions]) // 4 + 1
        self.steps_to_add = max(1, sum(fold.cost for fold in self.folds))
        self.steps = 0

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_ODDS_STEPS:
            raise NoOddsError("That is too many to work out: try fewer dice.")

    def initial_state(self, *_: object) -> Hashable:
        return tuple(fold.start for fold in self.folds)

    def next_state(self, state: tuple[Any, ...], _: object, outcome: int, count: int) -> Hashable:
        self._spend(self.steps_to_add)
        return tuple(
            fold.add(part, score, count) if count and score is not None else part
            for fold, part, score in zip(self.folds, state, self.scores[outcome], strict=True)
        )

    def final_outcome(self, state: tuple[Any, ...], *_: object) -> str:
        self._spend(self.steps_to_decide)
        results = (fold.result(part) for fold, part in zip(self.folds, state, strict=True))
        outcome, _names = self.terms.decide(
            dict(zip(self.measures, results, strict=True)), self.tallies
        )
        return outcome.id
