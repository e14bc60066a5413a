"""Rerolls: a pool whose dice may each be thrown once more, as far as the check allows."""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Self

from rules.dice import FACES, Doubt, Reading, Roll, Source
from table.commands import MatchRerolls, PoolCommand, TypeReroll
from table.errors import RefusedError
from table.gathering.pool import CheckLike, Pool
from table.gathering.throw import RecordedDie, Throw
from table.views import questions
from table.views.models import Action, DieView, Question
from table.views.wording import listed

Match = tuple[tuple[RecordedDie, RecordedDie], ...]
"""Dice of the check, each with the newly thrown die that it became."""


class Rerolls(Pool):
    def _take_more(self, throw: Throw, check: CheckLike) -> Self | Question | None:
        if throw.place == "again" and len(found := _lawful(self.dice, throw, check)) == 1:
            return self._rerolling(found[0], check)
        if not check.takes_rerolls() and not any(die.is_cocked for die in self.dice):
            return None
        gone = [die for die in self.dice if not throw.stayed(die)]
        if question := check.question_before_reroll(gone):
            return question
        if match := evident(self.dice, throw, check):
            return self._rerolling(match, check)
        return about_throw(self.dice, throw, check)

    def may_be_reroll(self, throw: Throw, check: CheckLike) -> bool:
        return check.takes_rerolls() and bool(_lawful(self.dice, throw, check))

    def may_be_disowned(self) -> bool:
        # Even a first throw may have been the last player's reroll.
        last = self.last_throw()
        can_be_undone = len(last) == len(self.dice) or all(die.earlier for die in last)
        return bool(last) and last[0].source is not Source.TYPED and can_be_undone

    def play(self, command: PoolCommand, check: CheckLike) -> Self:
        if isinstance(command, TypeReroll):
            return self._typed_reroll(command, check)
        for match in offers(self.dice, self.waiting[0], check) if self.waiting else ():
            if command == MatchRerolls(check=check.id, pairs=ids(match)):
                return self._rerolling(match, check).but(waiting=self.waiting[1:])
        raise RefusedError("Those dice are not waiting to be matched: see what the check asks for.")

    def _typed_reroll(self, command: TypeReroll, check: CheckLike) -> Self:
        old = next((die for die in self.dice if die.id == command.die), None)
        if old is None or not _may_type(old, check):
            raise RefusedError(
                f"{(old and refusal(old, check)) or 'That die cannot be rerolled now'}."
            )
        die = check.vocabulary.turned(old.die, command.face)
        typed = Reading(die.face, die.color, die.kind)
        roll = Roll(id=f"{old.id[-80:]}/again", source=Source.TYPED, dice=(typed,))
        return self._rerolling(((old, RecordedDie.of(roll, 0)),), check)

    def _rerolling(self, match: Match, check: CheckLike) -> Self:
        pool = self
        for old, new in match:
            die, refused = rerolled(old, new, check)
            pool = pool.replacing(old, die)
            pool = pool.but(notices=(*pool.notices, refused)) if refused else pool
        return pool

    def tidied(self, check: CheckLike) -> Self:
        pool = self
        for die in self.dice:
            refused = check.reroll_refusal(die)
            if die.earlier and refused:
                other = die.earlier.but(
                    note="Its reroll does not count", later=die.but(earlier=None)
                )
            elif die.later and not refused:
                other = die.later.but(earlier=die.but(note=None, later=None))
            else:
                continue
            pool = pool.replacing(die, other.but(color=die.color, tray_id=die.tray_id))
        return pool

    def explain(
        self, die: RecordedDie, shown: DieView, check: CheckLike, *, is_open: bool
    ) -> DieView:
        if not (is_open and _may_type(die, check)):
            return shown
        actions = (
            Action(
                label=f"Rerolled to {face}",
                command=TypeReroll(check=check.id, die=die.id, face=face),
                face=face,
                color=die.color,
            )
            for face in (die.kind.faces if die.kind else FACES)
        )
        return shown.but(actions=tuple(actions))

    def late_notices(self, throw: Throw, check: CheckLike) -> tuple[str, ...]:
        lifted = [die for die in self.dice if throw.lifted(die)]
        if len(throw.thrown) != len(lifted) or 1 < len(lifted) == len(self.dice):
            return ()
        return tuple(
            f"{refusal(die, check) or f'The check is settled on the {die.name}'}: "
            f"it still counts as {die.face}."
            for die in lifted
            if any(new.could_be(die) for new in throw.thrown)
        )


def refusal(die: RecordedDie, check: CheckLike) -> str | None:
    """Why this die may not be rerolled."""
    used_up = f"The {die.name} has had its one reroll" if die.earlier else None
    return check.reroll_refusal(die) or used_up


def _may_type(die: RecordedDie, check: CheckLike) -> bool:
    return die.is_cocked or (check.takes_rerolls() and may_throw(die, check))


def may_throw(die: RecordedDie, check: CheckLike) -> bool:
    return die.is_cocked or refusal(die, check) is None


def rerolled(
    old: RecordedDie, new: RecordedDie, check: CheckLike
) -> tuple[RecordedDie, str | None]:
    """The die after it was thrown again, and the reason if that was refused."""
    if not may_throw(old, check):
        kept = old.but(tray_id=new.tray_id, note=f"Still counts as {old.face}")
        return kept, f"{refusal(old, check)}: it still counts as {old.face}."
    # It is the same die, so a fresh doubt about its color is none.
    doubts: list[Doubt] = [doubt for doubt in new.doubts if doubt is not Doubt.COLOR]
    doubts += [doubt for doubt in old.doubts if doubt is Doubt.COLOR]
    earlier = old.earlier if old.is_cocked else old
    return new.but(color=old.color, doubts=tuple(doubts), batch=old.batch, earlier=earlier), None


def matches(
    dice: Sequence[RecordedDie],
    thrown: Sequence[RecordedDie],
    *,
    by_color: bool = True,
) -> list[Match]:
    """The ways to pair off as many of the dice as possible."""
    for size in range(min(len(dice), len(thrown)), 0, -1):
        found = [
            tuple(zip(olds, news, strict=True))
            for olds in combinations(dice, size)
            for news in permutations(thrown, size)
        ]
        if by_color:
            found = [match for match in found if all(new.could_be(old) for old, new in match)]
        if found:
            return found
    return []


def _distinct(found: Sequence[Match], check: CheckLike) -> list[Match]:
    """One of each that ends differently."""

    def ending(match: Match) -> tuple[tuple[object, ...], ...]:
        before = sorted((old.name, may_throw(old, check), old.is_cocked) for old, _ in match)
        after = sorted(
            (die.name, die.earlier is not None, die.doubts)
            for die in (rerolled(old, new, check)[0] for old, new in match)
        )
        return (*before, *after)

    return list({ending(match): match for match in reversed(found)}.values())[::-1]


def offers(dice: Sequence[RecordedDie], throw: Throw, check: CheckLike) -> list[Match]:
    """What a player might mean by a throw that the tray could not place by itself."""
    gone = [die for die in dice if not throw.stayed(die)] or list(dice)
    if len(throw.thrown) > 2 * len(dice):
        return []
    found = matches(gone, throw.thrown) or matches(gone, throw.thrown, by_color=False)
    if throw.source is Source.PHOTO:
        # A photo also shows the dice that stayed where they were.
        found += [
            part
            for match in found
            for size in range(1, len(match))
            for part in combinations(match, size)
            if all(old.face == new.face for old, new in match if (old, new) not in part)
        ]
    found = sorted(_distinct(found, check), key=len)
    return [match for match in found if any(may_throw(old, check) for old, _ in match)] or found


def _lawful(dice: Sequence[RecordedDie], throw: Throw, check: CheckLike) -> list[Match]:
    """The ways in which every thrown die is one that has left its place and may be thrown again."""
    free = [die for die in dice if may_throw(die, check) and not throw.stayed(die)]
    if len(throw.arrived) > len(free):
        return []
    found = _distinct(matches(free, throw.arrived), check)
    return [match for match in found if len(match) == len(throw.arrived)]


def evident(dice: Sequence[RecordedDie], throw: Throw, check: CheckLike) -> Match | None:
    """What was thrown again, if the throw can mean nothing else."""
    again = [die for die in dice if die.to_throw_again]
    if len(again) != len(throw.thrown) or any(throw.lifted(d) for d in dice if d not in again):
        again = [die for die in dice if not throw.stayed(die)]
        # The next player's turn begins with lifting dice too: all of them, or any at all.
        emptied = 1 < len(again) == len(dice)
        if emptied or not all(throw.lifted(die) and may_throw(die, check) for die in again):
            return None
    found = _lawful(again, throw, check)
    return found[0] if len(found) == 1 else None


def about_throw(dice: Sequence[RecordedDie], throw: Throw, check: CheckLike) -> Question:
    gone = [die for die in dice if not throw.stayed(die)]
    answers = [
        Action(label=_label(match, check), command=MatchRerolls(check=check.id, pairs=ids(match)))
        for match in offers(dice, throw, check)
    ]
    repeats = any(map(throw.may_repeat, dice))
    if not any(map(throw.lifted, gone)):
        label = "More dice of that throw" if repeats else "Part of that throw"
        answers.insert(0, questions.placing(throw, label, "same_throw"))
    if repeats and not any(die.earlier for die in dice):
        retaken = questions.placing(throw, "The same throw, seen again", "afresh")
        answers.insert(0 if len(throw.thrown) > len(dice) else len(answers), retaken)
    elif any(die.is_cocked for die in gone):
        answers.append(questions.placing(throw, "A new throw, instead of the last", "instead"))
    answers += [
        questions.placing(throw, "The next player's throw", "next_player"),
        questions.placing(throw, "Ignore it", "ignore"),
    ]
    if repeats:
        return questions.about_throw("photo", questions.how_to_count(throw), throw, answers)
    if not gone:
        return questions.about_added(throw, answers)
    text = "Was that a reroll, or the next player's throw?"
    return questions.about_throw("reroll", text, throw, answers)


def _label(match: Match, check: CheckLike) -> str:
    return "Reroll: " + listed(
        f"{old.name} to {new.face}{'' if may_throw(old, check) else ' (not allowed)'}"
        for old, new in match
    )


def ids(match: Match) -> tuple[tuple[str, str], ...]:
    return tuple((old.id, new.id) for old, new in match)
