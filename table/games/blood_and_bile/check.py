"""A Blood & Bile check."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple, Self

from rules import blood_and_bile as rules
from rules.charm import number
from rules.dice import NUMBERS, Die
from table.checks.check import Check, Outcome, Standing
from table.checks.items import Item, find_item
from table.checks.judging import standing_of
from table.checks.ledger import Effects
from table.commands import CheckCommand
from table.errors import RefusedError
from table.games.blood_and_bile import advice, forms
from table.games.blood_and_bile.colors import (
    about_colors,
    about_doubted_colors,
    real_color,
    sheet_color,
)
from table.games.blood_and_bile.words import in_order
from table.gathering.rerolls import Rerolls
from table.gathering.throw import RecordedDie
from table.views.models import Action, DieView, Question, Role, Verdict
from table.views.wording import counted, names

Losses = dict[tuple[str, ...], tuple[int, ...]]
"""For each set of colors that the player may give up, the positions of those dice."""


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
    pool: Rerolls
    blood: forms.Colors
    assets: tuple[Item, ...]
    """Those not yet used."""
    challenge_name: str | None = None
    kept: forms.Keep | None = None
    chosen_loss: forms.Colors | None = None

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

    def meaning(self, position: int, die: Die) -> Meaning:
        recorded = self.dice[position]
        in_blood = sheet_color(die.color, self.vocabulary) in self.blood
        seen = die.color if in_blood else recorded.color
        color = sheet_color(seen, self.vocabulary)
        boosted = self.kept is not None and self.kept.die in recorded.ids
        can_reroll = color == rules.COLOR_OF[self.form.trait] and recorded.earlier is None
        return Meaning(number(die, self.charms.on(seen)) + boosted, color, can_reroll)

    def result_of(self, meanings: list[Meaning]) -> Hashable:
        if not meanings:
            return None
        if self._undecided(meanings):
            return tuple(sorted(_hand(meanings)))
        result, losses = self._result(meanings)
        return result.successes if self.stakes.extended else result.success, frozenset(losses)

    def _undecided(self, meanings: Sequence[Meaning]) -> bool:
        return not (self.kept or self.closed) and self._can_improve(meanings)

    def _can_improve(self, meanings: Sequence[Meaning]) -> bool:
        return rules.can_improve(_hand(meanings), self.stakes, asset=bool(self.assets))

    def _result(self, meanings: Sequence[Meaning]) -> tuple[rules.Outcome, Losses]:
        values = [die.value for die in meanings]
        result = rules.resolve(values, self.stakes)
        ways = rules.ways_to_lose(values, result)
        return result, {in_order(meanings[i].color for i in way): way for way in ways}

    def objection(self) -> Question | None:
        return about_colors(self.character or "", self.blood, self.dice, self.vocabulary)

    def before_throw(self) -> Standing:
        color = rules.COLOR_OF[self.form.trait]
        return Standing(
            "throw",
            prompt=f"Throw 1 to {self.pool.most} dice"
            if self.pool.most > 1
            else "Throw your last die",
            advice=advice.on_choosing(self.blood, color, self.stakes, asset=bool(self.assets)),
        )

    def judge(self) -> Standing:
        meanings = self.meanings()
        result, losses = self._result(meanings)
        if self._undecided(meanings):
            rerollable = any(die.can_reroll for die in meanings)
            return Standing(
                "decide",
                prompt="Keep, or pick up a die and throw it again"
                if rerollable
                else "Keep, or use an asset",
                outcome=self._outcome(result, None),
                advice=advice.on_deciding(
                    self.id, self.dice, _hand(meanings), self.stakes, self.assets
                ),
            )
        unchosen = len(losses) > 1 and self.chosen_loss not in losses
        if unchosen and not self.closed:
            asked = (self._about_loss(losses),)
            return Standing("ask", outcome=self._outcome(result, None), questions=asked)
        lost = self.chosen_loss if self.chosen_loss in losses else None
        lost = lost or max(losses, key=lambda colors: sum(map(self.blood.count, colors)))
        reconsider = Action(label="Reconsider", command=forms.Reconsider(check=self.id))
        may_reconsider = self.kept and not self.closed
        return Standing(
            "settled",
            outcome=self._outcome(result, losses[lost]),
            effects=self._effects(result, lost),
            questions=(self._about_loss(losses),) if unchosen else (),
            actions=(reconsider,) if may_reconsider else (),
        )

    def _outcome(self, result: rules.Outcome, lost: tuple[int, ...] | None) -> Outcome:
        details = []
        if self.stakes.extended and result.success:
            details.append(counted(result.successes, "success", "successes"))
        if self.asset_used:
            details.append(f"Used {self.asset_used.name}")
        if lost:
            details.append(f"Set aside {names(self.dice[position] for position in lost)}")
            if len(lost) == len(self.blood):
                details.append(f"{self.character} has no blood left, and must feed")
        elif result.lost:
            details.append(f"Costs {len(result.lost)} blood")
        else:
            details.append("No blood lost")
        roles: list[Role] = [
            "hit" if die.value >= self.form.difficulty else "miss" for die in self.meanings()
        ]
        for position in lost or ():
            roles[position] = "lost"
        verdict = Verdict(
            headline="Success" if result.success else "Failure",
            tone="success" if result.success else "failure",
            details=tuple(details),
        )
        return Outcome(success=result.success, verdict=verdict, roles=tuple(roles))

    def _effects(self, result: rules.Outcome, lost: Sequence[str]) -> Effects:
        character = self.form.character
        effects = {blood_account(character, color): -n for color, n in Counter(lost).items()}
        if self.kept and self.kept.asset:
            effects[asset_account(character, self.kept.asset)] = -1
        if self.form.challenge is not None:
            effects[progress_account(self.form.challenge)] = result.successes
        return effects

    def _about_loss(self, losses: Losses) -> Question:
        answers = tuple(
            Action(
                label=f"Lose {names(self.dice[position] for position in way)}",
                command=forms.ChooseLoss(check=self.id, dice=colors),
            )
            for colors, way in losses.items()
        )
        text = f"Which of the equal dice does {self.character} lose?"
        return Question(kind="loss", text=text, answers=answers, blocking=not self.closed)

    def play(self, command: CheckCommand) -> Self:
        standing = standing_of(self)
        if isinstance(command, forms.Reconsider) and standing.actions:
            return self.with_new_dice()
        if isinstance(command, forms.ChooseLoss) and standing.stage != "decide":
            if (
                not standing.outcome
                or in_order(command.dice) not in self._result(self.meanings())[1]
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

    def takes_rerolls(self) -> bool:
        if self.kept or self.closed:
            return False
        unsure = any(die.doubts or die.to_throw_again for die in self.dice)
        return unsure or self.objection() is not None or self._can_improve(self.meanings())

    def reroll_refusal(self, die: RecordedDie) -> str | None:
        trait, its = self.form.trait, self.vocabulary.colors.get(die.color)
        if its is trait:
            return None
        return (
            f"Only {trait} ({real_color(trait, self.vocabulary)}) dice may be rerolled here, "
            f"and the {die.name} is {its or 'of no trait'}"
        )

    def question_before_reroll(self, lifted: Sequence[RecordedDie]) -> Question | None:
        return self.objection() or about_doubted_colors(self.blood, lifted, self.vocabulary)

    def with_new_dice(self) -> Self:
        return self.but(kept=None, chosen_loss=None)

    def tidied(self) -> Self:
        if self.kept and self.kept.asset and not self._may_use(self.kept):
            # Its player decided with that asset, and must now decide again.
            return self.but(kept=None, closed=False)
        return self

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        value = number(die.die, self.charms.on(die.color))
        conversion = None if die.face in NUMBERS else f"{die.face} counts as {value}"
        if self.kept and self.asset_used and self.kept.die in die.ids:
            conversion = f"{die.face} counts as {value + 1} with {self.asset_used.name}"
        trait = self.vocabulary.colors.get(die.color)
        label = f"{shown.label}, {trait}" if trait else shown.label
        return shown.but(label=label, trait=trait, conversion=conversion)


def _hand(meanings: Sequence[Meaning]) -> rules.Hand:
    return tuple(rules.Held(die.value, die.can_reroll) for die in meanings)
