"""Handfuls: a pool whose dice may be thrown again several at a time, a number of times.

Its outcome stands after each throw, so a later throw is either a reroll or a new roll.
"""

from collections.abc import Sequence
from typing import Literal, Self

from rules.dice import OTHER, Doubt, Source
from table.commands import PoolCommand
from table.errors import RefusedError
from table.gathering.pool import CheckLike, Pool
from table.gathering.throw import RecordedDie, Throw
from table.model import DieId
from table.views import questions
from table.views.models import Action, Question
from table.views.wording import dice_count, names

Dice = Sequence[RecordedDie]


class PointOut(PoolCommand):
    """Names a die that was rerolled, or one that was kept, whichever the check is asking for."""

    type: Literal["point_out"] = "point_out"
    die: DieId


class Handfuls(Pool):
    times: int = 0
    """How many rerolls there may be."""
    together: bool = False
    """Whether a reroll is of all the dice that may be rerolled, and not the player's pick."""
    word: str = "reroll"
    """What the game calls one."""
    made: int = 0
    pointed_out: tuple[str, ...] = ()
    """Answers so far to which dice the waiting throw replaces."""
    moved_on: bool = False
    """The next roll has been prepared, so a throw is likelier to be that."""

    def rerollable(self, check: CheckLike) -> list[RecordedDie]:
        if self.made >= self.times:
            return []
        return [die for die in self.dice if check.reroll_refusal(die) is None]

    def take(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        # Nothing need be asked about these dice if the throw is plainly a new roll.
        if self.dice and throw.thrown and throw.place is None and not self._may_be_ours(throw):
            return None
        return super().take(throw, check)

    def _may_be_ours(self, throw: Throw) -> bool:
        unfinished = self.is_short or self.has_too_many or self._mends_cocked(throw)
        return unfinished or self.made < self.times or self._is_part_of_a_set(throw)

    def _mends_cocked(self, throw: Throw) -> bool:
        cocked = [die for die in self.dice if die.is_cocked and not throw.stayed(die)]
        alone = len(throw.thrown) == len(cocked) and not any(
            throw.lifted(die) for die in self.dice if die not in cocked
        )
        return alone or any(die.to_throw_again for die in self.dice)

    def _is_part_of_a_set(self, throw: Throw) -> bool:
        """Some of its dice were thrown again beside the rest, and are too few for a new roll."""
        lifted = [die for die in self.dice if throw.lifted(die)]
        lying = any(map(throw.stayed, self.dice))
        return lying and len(lifted) == len(throw.thrown) < self.least

    def _take_more(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        if self.is_short or self._mends_cocked(throw):
            return super()._take_more(throw, check)
        if question := questions.about_phantoms(throw.thrown):
            return question
        allowed = self.rerollable(check)
        new = self._new_dice(throw, allowed)
        lifted = [die for die in self.dice if throw.lifted(die)]
        gone = [die for die in allowed if not throw.stayed(die)]
        lying = any(map(throw.stayed, self.dice))
        if not new or len(gone) < len(new):
            return self._refusing(throw, lifted, gone, check) if lying else None

        alike = [die for die in gone if any(one.could_be(die) for one in new)]
        same_colors = _colors_fit(alike, new)
        whole = not self.together or len(new) == len(allowed)
        if throw.place is None:
            if lying and lifted == gone and len(gone) == len(new) and same_colors and whole:
                if not self.moved_on:
                    return self._rerolling(gone, new)
            elif not lying and len(throw.thrown) >= self.least:
                prepared = self.moved_on and len(new) > 1
                if prepared or not (same_colors and whole):
                    return None
        return self._matching(throw, alike if same_colors else gone, new, check)

    def _new_dice(self, throw: Throw, allowed: Dice) -> list[RecordedDie]:
        """A photo, or a typed list, may also hold the dice that had to stay."""
        new = list(throw.thrown)
        if throw.source not in (Source.PHOTO, Source.TYPED) or len(new) != len(self.dice):
            return new
        for die in (die for die in self.dice if die not in allowed):
            same = next((one for one in new if one.face == die.face and one.could_be(die)), None)
            if same is None:
                return list(throw.thrown)
            new.remove(same)
        return new

    def _refusing(
        self, throw: Throw, lifted: Dice, gone: Dice, check: CheckLike
    ) -> Self | Question | None:
        """Some dice still lie there, and the throw has more dice than could be rerolled."""
        if len(lifted) != len(throw.thrown):
            return None
        barred = [die for die in lifted if die not in gone]
        if self.made < self.times and (doubted := [(d, x) for d in barred for x in d.doubts]):
            return questions.about_doubts(doubted, check.vocabulary)
        if self.made >= self.times:
            why = f"No {self.word} is left" if self.times else "This rule has no rerolls"
        else:
            why = check.reroll_refusal(barred[0]) or ""
        if self._is_part_of_a_set(throw):
            moved = {old.id: new.tray_id for old, new in _paired(lifted, throw.thrown)}
            dice = (die.but(tray_id=moved.get(die.id, die.tray_id)) for die in self.dice)
            still = "it still counts" if len(lifted) == 1 else "they still count"
            return self.but(dice=tuple(dice), notices=(f"{why}: {still} as {names(lifted)}.",))
        if not gone:
            return None
        return self._asking(f"{why}. What was that throw?", throw, [])

    def _matching(self, throw: Throw, gone: Dice, new: Dice, check: CheckLike) -> Self | Question:
        """Asks whether it was a reroll and, if several dice could have been thrown, of which."""
        kept = len(gone) - len(new)
        if not kept:
            if throw.place == "again":
                return self._rerolling(gone, new)
            yes = questions.placing(throw, f"The {self.word} of {dice_count(len(new))}", "again")
            return self._asking(f"Was that the {self.word}, or a new roll?", throw, [yes])
        asks_for_kept = kept < len(new)
        named = [die for die in gone if die.id in self.pointed_out]
        rest = [die for die in gone if die not in named]
        if (missing := min(kept, len(new)) - len(named)) <= 0:
            return self._rerolling(rest if asks_for_kept else named, new)
        answers = [
            Action(
                label=name.capitalize(),
                command=PointOut(check=check.id, die=die.id),
                face=die.face,
                color=die.color,
            )
            for name, die in sorted({die.name: die for die in rest}.items())
        ]
        other = "other " if named else ""
        which = f"{missing} {other}dice were" if missing > 1 else f"{other}die was"
        text = f"If that was a {self.word}, which {which} {'kept' if asks_for_kept else 'thrown'}?"
        return self._asking(text, throw, answers)

    def _asking(self, text: str, throw: Throw, answers: Sequence[Action]) -> Question:
        others = [
            questions.placing(throw, "A new roll", "next_player"),
            questions.placing(throw, "Ignore it", "ignore"),
        ]
        return questions.about_throw("reroll", text, throw, [*answers, *others])

    def play(self, command: PoolCommand, check: CheckLike) -> Self:
        asked = self.take(self.waiting[0], check) if self.waiting else None
        offered = [one.command for one in asked.answers] if isinstance(asked, Question) else []
        if not isinstance(command, PointOut) or command not in offered:
            raise RefusedError("That die is not being asked about: see what the check asks for.")
        return self.but(pointed_out=(*self.pointed_out, command.die))

    def tidied(self, check: CheckLike) -> Self:
        return self if self.waiting else self.but(pointed_out=())

    def disowning(self) -> Self:
        was_reroll = any(die.earlier for die in self.last_throw())
        return super().disowning().but(made=self.made - was_reroll)

    def _rerolling(self, old: Dice, new: Dice) -> Self:
        pool = self.but(made=self.made + 1, pointed_out=())
        pairs = _paired(old, new)
        unnamed = {before.color for before, after in pairs if _color_is_unknown(after)}
        for before, after in pairs:
            if _color_is_unknown(after):
                # It has the color of a die that it replaces, if only one is left for it.
                doubts = [doubt for doubt in after.doubts if doubt is not Doubt.COLOR]
                after = after.but(color=before.color, doubts=tuple(doubts))
                if len(unnamed) > 1 or Doubt.COLOR in before.doubts:
                    after = after.doubting(Doubt.COLOR)
            after = after.but(batch=before.batch, earlier=before.but(earlier=None))
            pool = pool.replacing(before, after)
        return pool


def _color_is_unknown(die: RecordedDie) -> bool:
    return Doubt.COLOR in die.doubts or (die.source is Source.TYPED and die.color == OTHER)


def _paired(old: Dice, new: Dice) -> list[tuple[RecordedDie, RecordedDie]]:
    """Each new die with an old one, of its color as far as those go."""
    left, pairs = sorted(old, key=_color_is_unknown), []
    for die in sorted(new, key=_color_is_unknown)[: len(old)]:
        before = next((one for one in left if die.could_be(one)), left[0])
        left.remove(before)
        pairs.append((before, die))
    return pairs


def _colors_fit(old: Dice, new: Dice) -> bool:
    return len(old) >= len(new) and all(after.could_be(die) for die, after in _paired(old, new))
