"""One roll by a rule, which may take several throws."""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from typing import Literal, Self

from pydantic import Field

from rules.charm import with_charm_on
from rules.dice import Die
from rules.roll_rules.rule import FIRST, Call, Place, Result, Scores, Terms
from table.checks.asks import Ask, about_doubts
from table.checks.check import Check, Outcome, Standing
from table.checks.ledger import Effects
from table.commands import CheckCommand
from table.facts import Role
from table.games.roll_rules.forms import JoinThrows, KeepDice, RollByRule, terms_of
from table.games.roll_rules.scores import NOBODY, Stake, account
from table.gathering.throw import Dice, RecordedDie

NOWHERE = Place(0, 1)
"""No rule calls for this throw, so a die that is put here does not count."""


# Most of a check's dice are alike.
@lru_cache(maxsize=1024)
def scores_of(terms: Terms, die: Die, place: Place) -> Scores:
    return terms.scores(die, place)


class RuleCheck(Check):
    game: Literal["roll-rules"] = "roll-rules"
    form: RollByRule
    places: dict[str, Place] = Field(default_factory=dict)
    """Where throws call for throws, the one that each die is of, by its ids. Dice that came as too
    many have none yet."""
    others: tuple[str, ...] = ()
    """The other players, in the order of their turns."""
    stake: Stake | None = None
    """None unless the rule keeps a score."""

    @property
    def terms(self) -> Terms:
        return terms_of(self.form.text, tuple(self.form.inputs.items()), self.pool.made)

    @property
    def result(self) -> Result:
        return self.terms.judge(self.meanings())

    @property
    def call(self) -> Call | None:
        """The throw that it waits for, or that its player may still choose to make."""
        if not self.terms.rule.has_follow_ups or len(self.dice_of(FIRST)) < self.form.dice[0]:
            return None
        call = self.result.call
        return None if call and call.optional and self.closed else call

    def place_of(self, die: RecordedDie) -> Place:
        return self.places.get(die.id, NOWHERE) if self.terms.rule.has_follow_ups else FIRST

    def dice_of(self, place: Place) -> list[RecordedDie]:
        return [die for die in self.dice if self.place_of(die) == place]

    @property
    def left_over(self) -> set[str]:
        """The ids of dice that a correction has left uncalled for. Another may bring them back."""
        if not self.places:
            return set()
        result, thrown = self.result, defaultdict(list)
        for die in self.dice:
            if die.id in self.places:
                thrown[self.places[die.id]].append(die.id)
        if result.call:
            thrown.pop(result.call.place, None)
        return {key for place, ids in thrown.items() for key in ids[result.counted[place] :]}

    def tidied(self) -> Self:
        """Puts new dice in their throw, and works out how many the roll now takes."""
        check = self._placing() if self.terms.rule.has_follow_ups else self.but(places={})
        least, most, call = self.form.dice[0], self.form.dice[-1], check.call
        first = len(check.dice_of(FIRST))
        placed = len(self.dice) - len(check._unplaced)
        if first not in self.form.dice or check._is_of_first or (first == placed and not call):
            # It is still the first throw that has dice missing, too many, or room for more.
            least, most, call = least + placed - first, most + placed - first, None
        elif call:
            most = placed + call.dice - call.thrown
            least = placed if call.optional else most
        else:
            # The roll is whole. `least` stays, to tell whether a throw is enough for a new one.
            most = placed
        return check.but(policy=self.policy.but(least=least, most=most, follow_up=bool(call)))

    @property
    def _unplaced(self) -> list[RecordedDie]:
        return [die for die in self.dice_of(NOWHERE) if die.id not in self.places]

    @property
    def _is_of_first(self) -> bool:
        """Whether the new dice were said to be part of the first throw."""
        batches = {die.batch for die in self.dice_of(FIRST)}
        return any(die.batch in batches for die in self._unplaced)

    def _placing(self) -> Self:
        steps = len(self.terms.rule.throws)
        places = {
            one: place if place.step < steps else NOWHERE
            for die in self.dice
            for place in filter(None, map(self.places.get, die.ids))
            for one in sorted(die.ids)
        }
        places = self._closing_up(places)
        check = self.but(places=places)
        new, first = check._unplaced, len(check.dice_of(FIRST))
        if first < self.form.dice[0] or check._is_of_first:
            place, room = FIRST, self.form.dice[-1] - first
        elif call := check.result.call:
            place, room = call.place, call.dice - call.thrown
        else:
            place, room = NOWHERE, len(new)
        return check if len(new) > room else check.but(places=places | {d.id: place for d in new})

    def _closing_up(self, places: dict[str, Place]) -> dict[str, Place]:
        """A throw that was the player's choice is not missed if a correction takes it away."""
        throws, made = self.terms.rule.throws, sorted(set(places.values()))
        moved = {
            place: Place(place.step, sum(one.step == place.step for one in made[:at]))
            for at, place in enumerate(made)
            if throws[place.step].optional
        }
        return {key: moved.get(place, place) for key, place in places.items()}

    @property
    def minds_color(self) -> bool:
        return re.search(r"\bcolor\b", self.form.text) is not None

    @property
    def is_contest(self) -> bool:
        return len({outcome.success for outcome in self.terms.rule.outcomes}) > 1

    def counted(self, die: Die) -> Die:
        return with_charm_on(die, self.charms.on(die.color))

    def can_count(self, die: Die) -> bool:
        return self.terms.rule.can_count(self.counted(die))

    def meaning(self, position: int, die: Die) -> Scores:
        return scores_of(self.terms, self.counted(die), self.place_of(self.dice[position]))

    def result_of(self, meanings: list[Scores]) -> Hashable:
        return self.terms.what_matters(meanings) if meanings else None

    def objection(self) -> Ask | None:
        throws = self.terms.rule.throws
        if any(step.shapes for step in throws) and len(self.dice_of(FIRST)) in self.form.dice:
            for place, count in self.result.counted.items():
                dice = self.dice_of(place)[:count]
                if not throws[place.step].takes([die.shape for die in dice]):
                    return Ask("shapes", dice)
        return None

    def may_reroll(self, die: RecordedDie) -> bool:
        latest = self._is_latest(die)
        return self.terms.may_reroll(self.counted(die.die), self.place_of(die), latest=latest)

    def role_of(self, die: RecordedDie) -> Role:
        latest = self._is_latest(die)
        counted = self.terms.is_counted(self.counted(die.die), self.place_of(die), latest=latest)
        return "plain" if counted is None else "hit" if counted else "miss"

    def _is_latest(self, die: RecordedDie) -> bool:
        return self.place_of(die) >= max(self.places.values(), default=FIRST)

    def ask_before_reroll(self, lifted: Dice) -> Ask | None:
        barred = [die for die in lifted if self.terms.rerolls_left and not self.may_reroll(die)]
        return about_doubts([(die, doubt) for die in barred for doubt in die.doubts])

    @property
    def as_it_stands(self) -> Outcome:
        result, over = self.result, self.left_over
        return Outcome(
            success=result.outcome.success,
            roles=tuple("ignored" if die.id in over else self.role_of(die) for die in self.dice),
            id=result.outcome.id,
            tallies=dict(result.tallies),
        )

    def judge(self) -> Standing:
        if self.policy.follow_up:
            return Standing("decide", outcome=self.as_it_stands)
        effects = {self._account(self.stake): self.result.points} if self.stake else {}
        return Standing("settled", outcome=self.as_it_stands, effects=effects)

    @property
    def scorer(self) -> str:
        return self.character or NOBODY

    @property
    def wins(self) -> bool:
        to_win = self.stake.to_win if self.stake else None
        return to_win is not None and not self.call and 0 < to_win <= self.result.points

    def _account(self, stake: Stake) -> str:
        return account(stake.rule, stake.game, self.scorer)

    def shifted(self, change: Effects) -> Self:
        stake = self.stake
        if stake is None or not (more := change.get(self._account(stake))):
            return self
        to_win = None if stake.to_win is None else stake.to_win - more
        return self.but(stake=stake.but(score=stake.score + more, to_win=to_win))

    @property
    def may_join_throws(self) -> bool:
        """Whether the latest dice could instead be a second handful of the first throw."""
        first, last = self.dice_of(FIRST), self.pool.last_batch
        is_second = bool(first) and [die for die in self.dice if die not in first] == last
        return is_second and not self.closed and len(self.dice) in self.form.dice

    def play(self, command: CheckCommand) -> Self:
        if isinstance(command, JoinThrows) and self.may_join_throws:
            last = self.pool.last_batch
            pool = self.pool.dropping(last).adding(last, same_batch=True)
            return self.but(pool=pool, places={})
        if isinstance(command, KeepDice) and (self.outcome or (self.call and self.call.optional)):
            return self.but(closed=True)
        return super().play(command)
