"""A Blood & Bile check."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Literal, NamedTuple, Self

from rules import blood_and_bile as rules
from rules.charm import number
from rules.dice import OTHER, Die, Doubt
from table.checks.asks import Ask, about_doubts
from table.checks.check import Check, Outcome, Standing
from table.checks.items import Item, find_item
from table.checks.judging import standing_of
from table.checks.ledger import Effects
from table.commands import CheckCommand
from table.errors import RefusedError
from table.facts import Role
from table.games.blood_and_bile import forms
from table.gathering.throw import Dice, RecordedDie

Losses = dict[tuple[str, ...], tuple[int, ...]]
"""For each set of colors that the player may give up, the positions of those dice."""


def in_order(colors: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(colors, key=lambda color: (color not in rules.TRAIT_OF, color)))


def blood_account(character: int, color: str) -> str:
    return f"blood/{character}/{color}"


def asset_account(character: int, asset: str | None) -> str:
    return f"asset/{character}/{asset}"


def progress_account(challenge: int) -> str:
    return f"progress/{challenge}"


class Meaning(NamedTuple):
    value: int
    """With the asset's +1, if it is on this die."""
    color: str
    can_reroll: bool


class BloodCheck(Check):
    game: Literal["blood-and-bile"] = "blood-and-bile"
    form: forms.Open
    blood: forms.Colors
    assets: tuple[Item, ...]
    """Those not yet used."""
    challenge_name: str | None = None
    kept: forms.Keep | None = None
    chosen_loss: forms.Colors | None = None

    @property
    def minds_color(self) -> bool:
        return True

    @property
    def character_id(self) -> int:
        return self.form.character

    @property
    def asset_used(self) -> Item | None:
        return find_item(self.assets, self.kept.asset) if self.kept else None

    @property
    def stakes(self) -> rules.Stakes:
        form = self.form
        return rules.Stakes(form.difficulty, form.dangerous, form.challenge is not None)

    @property
    def hand(self) -> rules.Hand:
        return _hand(self.meanings())

    @property
    def thrown_colors(self) -> Counter[str]:
        return Counter(self.sheet_color(die.color) for die in self.dice)

    def sheet_color(self, color: str) -> str:
        """The color on a character's sheet that a real die's color stands for."""
        trait = self.vocabulary.colors.get(color)
        return rules.COLOR_OF[trait] if trait else OTHER

    def meaning(self, position: int, die: Die) -> Meaning:
        recorded = self.dice[position]
        in_blood = self.sheet_color(die.color) in self.blood
        seen = die.color if in_blood else recorded.color
        color = self.sheet_color(seen)
        boosted = self.kept is not None and self.kept.die in recorded.ids
        can_reroll = color == rules.COLOR_OF[self.form.trait] and recorded.earlier is None
        return Meaning(number(die, self.charms.on(seen)) + boosted, color, can_reroll)

    def result_of(self, meanings: list[Meaning]) -> Hashable:
        if not meanings:
            return None
        if self._undecided(meanings):
            return tuple(sorted(_hand(meanings)))
        result, losses = self.result(meanings)
        return result.successes if self.stakes.extended else result.success, frozenset(losses)

    def _undecided(self, meanings: Sequence[Meaning]) -> bool:
        return not (self.kept or self.closed) and self._can_improve(meanings)

    def _can_improve(self, meanings: Sequence[Meaning]) -> bool:
        return rules.can_improve(_hand(meanings), self.stakes, asset=bool(self.assets))

    def result(self, meanings: Sequence[Meaning]) -> tuple[rules.Outcome, Losses]:
        values = [die.value for die in meanings]
        result = rules.resolve(values, self.stakes)
        ways = rules.ways_to_lose(values, result)
        return result, {in_order(meanings[i].color for i in way): way for way in ways}

    def objection(self) -> Ask | None:
        """The thrown dice declare the player's choice, so the character must have them."""
        lacking = next(iter(self.thrown_colors - Counter(self.blood)), None)
        suspects = [die for die in self.dice if self.sheet_color(die.color) == lacking]
        return Ask("blood", suspects[:1] if lacking == OTHER else suspects) if suspects else None

    def judge(self) -> Standing:
        meanings = self.meanings()
        result, losses = self.result(meanings)
        roles: list[Role] = [
            "hit" if die.value >= self.form.difficulty else "miss" for die in meanings
        ]
        as_it_stands = Outcome(success=result.success, roles=tuple(roles))
        if self._undecided(meanings):
            return Standing("decide", outcome=as_it_stands)
        ask = Ask("loss") if len(losses) > 1 and self.chosen_loss not in losses else None
        if ask and not self.closed:
            return Standing("ask", outcome=as_it_stands, ask=ask)
        lost = self.chosen_loss if self.chosen_loss in losses else None
        lost = lost or max(losses, key=lambda colors: sum(map(self.blood.count, colors)))
        for position in losses[lost]:
            roles[position] = "lost"
        outcome = as_it_stands.but(roles=tuple(roles))
        return Standing("settled", outcome=outcome, effects=self._effects(result, lost), ask=ask)

    def _effects(self, result: rules.Outcome, lost: Sequence[str]) -> Effects:
        character = self.form.character
        effects = {blood_account(character, color): -n for color, n in Counter(lost).items()}
        if self.kept and self.kept.asset:
            effects[asset_account(character, self.kept.asset)] = -1
        if self.form.challenge is not None:
            effects[progress_account(self.form.challenge)] = result.successes
        return effects

    @property
    def may_reconsider(self) -> bool:
        return bool(self.outcome and self.kept and not self.closed)

    def play(self, command: CheckCommand) -> Self:
        standing = standing_of(self)
        if isinstance(command, forms.Reconsider) and self.may_reconsider:
            return self.with_new_dice()
        if isinstance(command, forms.ChooseLoss) and standing.stage != "decide":
            if (
                not standing.outcome
                or in_order(command.dice) not in self.result(self.meanings())[1]
            ):
                raise RefusedError("Those dice do not pay this loss: choose among the equal ones.")
            return self.but(chosen_loss=in_order(command.dice))
        if isinstance(command, forms.Keep) and standing.stage == "decide":
            if (command.asset or command.die) and not self._may_use(command):
                raise RefusedError("Choose an unused asset, and one of the dice to put it on.")
            return self.but(kept=command)
        return super().play(command)

    def _may_use(self, keep: forms.Keep) -> bool:
        is_unused = find_item(self.assets, keep.asset) is not None
        return is_unused and any(keep.die in die.ids for die in self.dice)

    def may_reroll(self, die: RecordedDie) -> bool:
        return self.vocabulary.colors.get(die.color) is self.form.trait

    def has_use_for_rerolls(self) -> bool:
        if self.kept:
            return False
        unsure = any(die.doubts or die.to_throw_again for die in self.dice)
        return unsure or self.objection() is not None or self._can_improve(self.meanings())

    def ask_before_reroll(self, lifted: Dice) -> Ask | None:
        doubts = [(die, Doubt.COLOR) for die in lifted if Doubt.COLOR in die.doubts]
        return self.objection() or (about_doubts(doubts) if len(set(self.blood)) > 1 else None)

    def with_new_dice(self) -> Self:
        return self.but(kept=None, chosen_loss=None)

    def tidied(self) -> Self:
        if self.kept and self.kept.asset and not self._may_use(self.kept):
            # Its player decided with that asset, and must now decide again.
            return self.but(kept=None, closed=False)
        return self


def _hand(meanings: Sequence[Meaning]) -> rules.Hand:
    return tuple(rules.Held(die.value, die.can_reroll) for die in meanings)
