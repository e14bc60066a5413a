"""A Blood & Bile check."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple, Self

from rules import blood_and_bile as rules
from rules.charm import number
from rules.dice import Color, Die, Face
from table.checks.check import Check, Effects, Outcome, Standing
from table.commands import CheckCommand
from table.errors import RefusedError
from table.games.blood_and_bile import advice, forms, rerolls
from table.games.blood_and_bile.colors import about_colors, about_doubted_colors
from table.games.blood_and_bile.words import in_order
from table.gathering.throw import RecordedDie, Throw, names
from table.roll import Roll, RolledDie, Source
from table.views.models import Action, DieView, Question, Role, Verdict
from table.views.wording import counted

Losses = dict[tuple[Color, ...], tuple[int, ...]]
"""For each set of colors that the player may give up, the positions of those dice."""


def blood_account(character: int, color: Color) -> str:
    return f"blood/{character}/{color}"


def asset_account(character: int, asset: str) -> str:
    return f"asset/{character}/{asset}"


def progress_account(challenge: int) -> str:
    return f"progress/{challenge}"


class Meaning(NamedTuple):
    value: int
    """With the asset's +1, if it is on this die."""
    color: Color
    can_reroll: bool


class BloodCheck(Check):
    game: Literal["blood-and-bile"] = "blood-and-bile"
    form: forms.Open
    blood: forms.Colors
    assets: tuple[str, ...]
    """Those not yet used."""
    kept: forms.Keep | None = None
    chosen_loss: forms.Colors | None = None

    @property
    def stakes(self) -> rules.Stakes:
        form = self.form
        return rules.Stakes(form.difficulty, form.dangerous, form.challenge is not None)

    def meaning(self, position: int, die: Die) -> Meaning:
        recorded = self.dice[position]
        color = Color(die.color) if die.color in self.blood else recorded.color
        boosted = self.kept is not None and self.kept.die == recorded.id
        can_reroll = color is self.form.trait.color and recorded.earlier is None
        return Meaning(number(die.face, self.charms.on(color)) + boosted, color, can_reroll)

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
        return about_colors(self.character or "", self.blood, self.dice)

    def before_throw(self) -> Standing:
        color = self.form.trait.color
        return Standing(
            "throw",
            prompt=f"Throw 1 to {self.most} dice" if self.most > 1 else "Throw your last die",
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
        if self.kept and self.kept.asset:
            details.append(f"Used {self.kept.asset}")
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

    def _effects(self, result: rules.Outcome, lost: Sequence[Color]) -> Effects:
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
        if isinstance(command, forms.MatchRerolls):
            return self._matched(command)
        standing = self.standing()
        if isinstance(command, forms.Reconsider) and standing.actions:
            return self.but(kept=None, chosen_loss=None)
        if isinstance(command, forms.ChooseLoss) and standing.stage != "decide":
            if (
                not standing.outcome
                or in_order(command.dice) not in self._result(self.meanings())[1]
            ):
                raise RefusedError("Those dice do not pay this loss: choose among the equal ones.")
            return self.but(chosen_loss=in_order(command.dice))
        if isinstance(command, forms.TypeReroll) and standing.stage != "settled":
            return self._typed_reroll(command)
        if isinstance(command, forms.Keep) and standing.stage == "decide":
            if (command.asset or command.die) and not self._may_use(command):
                raise RefusedError("Choose an unused asset, and one of the dice to put it on.")
            return self.but(kept=command)
        raise RefusedError("This check has no such choice to make now: see what it asks for.")

    def _may_use(self, keep: forms.Keep) -> bool:
        return keep.asset in self.assets and any(die.id == keep.die for die in self.dice)

    def _typed_reroll(self, command: forms.TypeReroll) -> Self:
        old = next((die for die in self.dice if die.id == command.die), None)
        if old is None or not self._may_throw(old):
            reason = old and rerolls.refusal(old, self.form.trait)
            raise RefusedError(f"{reason or 'That die cannot be rerolled now'}.")
        typed = RolledDie(face=command.face, color=old.color)
        roll = Roll(id=f"{old.id[-80:]}/again", source=Source.TYPED, dice=(typed,))
        return self._rerolling(((old, RecordedDie.of(roll, 0)),))

    def _may_throw(self, die: RecordedDie) -> bool:
        decided = self.kept and not die.is_cocked
        return not decided and rerolls.may_throw(die, self.form.trait)

    def _matched(self, command: forms.MatchRerolls) -> Self:
        for match in (
            rerolls.offers(self.dice, self.waiting[0], self.form.trait) if self.waiting else ()
        ):
            if rerolls.ids(match) == command.pairs:
                return self._rerolling(match).but(waiting=self.waiting[1:])
        raise RefusedError("Those dice are not waiting to be matched: see what the check asks for.")

    def _rerolling(self, match: rerolls.Match) -> Self:
        check = self
        for old, new in match:
            die, refused = rerolls.rerolled(old, new, self.form.trait)
            check = check.replacing(old, die)
            check = check.but(notices=(*check.notices, refused)) if refused else check
        return check

    def take_more(self, throw: Throw) -> Self | Question | None:
        if not self._may_take_more():
            return None
        gone = [die for die in self.dice if not throw.stayed(die)]
        if question := self.objection() or about_doubted_colors(self.blood, gone):
            return question
        if match := rerolls.evident(self.dice, throw, self.form.trait):
            return self._rerolling(match)
        return rerolls.about_throw(self.id, self.dice, throw, self.form.trait)

    def _may_take_more(self) -> bool:
        if self.kept or self.closed:
            return any(die.is_cocked for die in self.dice)
        unsure = any(die.doubts or die.to_throw_again for die in self.dice)
        return unsure or self.objection() is not None or self._can_improve(self.meanings())

    def adding(self, dice: Iterable[RecordedDie], *, same_batch: bool = False) -> Self:
        return super().adding(dice, same_batch=same_batch).but(kept=None, chosen_loss=None)

    def tidied(self) -> Self:
        check = self
        for die in self.dice:
            if die.earlier and die.color is not self.form.trait.color:
                note = f"Its reroll does not count: it is not a {self.form.trait} die"
                check = check._turning(die, die.earlier.but(note=note, later=die.but(earlier=None)))
            elif die.later and die.color is self.form.trait.color:
                check = check._turning(die, die.later.but(earlier=die.but(note=None, later=None)))
        if check.kept and check.kept.asset and not check._may_use(check.kept):
            # Its player decided with that asset, and must now decide again.
            check = check.but(kept=None, closed=False)
        return check

    def renaming(self, assets: Mapping[str, str]) -> Self:
        account = partial(asset_account, self.form.character)
        accounts = {account(old): account(new) for old, new in assets.items()}
        kept = self.kept
        if kept and kept.asset:
            kept = kept.but(asset=assets.get(kept.asset, kept.asset))
        return self.but(
            assets=tuple(assets.get(asset, asset) for asset in self.assets),
            kept=kept,
            applied={accounts.get(key, key): change for key, change in self.applied.items()},
            waived={accounts.get(key, key): change for key, change in self.waived.items()},
        )

    def _turning(self, die: RecordedDie, other_throw: RecordedDie) -> Self:
        """The die as it was at its other throw. An asset stays on it."""
        check = self.replacing(die, other_throw.but(color=die.color, tray_id=die.tray_id))
        if self.kept and self.kept.die == die.id:
            return check.but(kept=self.kept.but(die=other_throw.id))
        return check

    def late_notices(self, throw: Throw) -> tuple[str, ...]:
        return rerolls.too_late(self.dice, throw, self.form.trait)

    def explain(self, die: RecordedDie, shown: DieView) -> DieView:
        value = number(die.face, self.charms.on(die.color))
        conversion = f"charm counts as {value}" if die.face is Face.CHARM else None
        if self.kept and self.kept.die == die.id:
            conversion = f"{die.face} counts as {value + 1} with {self.kept.asset}"
        actions: tuple[Action, ...] = ()
        if self.outcome is None and self._may_throw(die):
            actions = tuple(
                Action(
                    label=f"Rerolled to {face}",
                    command=forms.TypeReroll(check=self.id, die=die.id, face=face),
                    face=face,
                    color=die.color,
                )
                for face in Face
            )
        trait = rules.TRAIT_OF.get(die.color)
        label = f"{shown.label}, {trait}" if trait else shown.label
        return shown.but(label=label, trait=trait, conversion=conversion, actions=actions)


def _hand(meanings: Sequence[Meaning]) -> rules.Hand:
    return tuple(rules.Held(die.value, die.can_reroll) for die in meanings)
