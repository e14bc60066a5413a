"""Physical rerolls: which die was thrown again, and whether that counts."""

from collections.abc import Sequence
from itertools import combinations, permutations

from rules.blood_and_bile import TRAIT_OF, Trait
from rules.dice import Doubt
from table.games.blood_and_bile.forms import MatchRerolls
from table.gathering.throw import RecordedDie, Throw
from table.roll import Source
from table.views import questions
from table.views.models import Action, Question
from table.views.wording import listed

Match = tuple[tuple[RecordedDie, RecordedDie], ...]
"""Dice of the check, each with the newly thrown die that it became."""


def refusal(die: RecordedDie, trait: Trait) -> str | None:
    """Why this die may not be rerolled."""
    if die.color is not trait.color:
        its = TRAIT_OF.get(die.color, "of no trait")
        return (
            f"Only {trait} ({trait.color}) dice may be rerolled here, and the {die.name} is {its}"
        )
    return f"The {die.name} has had its one reroll" if die.earlier else None


def may_throw(die: RecordedDie, trait: Trait) -> bool:
    return die.is_cocked or refusal(die, trait) is None


def rerolled(old: RecordedDie, new: RecordedDie, trait: Trait) -> tuple[RecordedDie, str | None]:
    """The die after it was thrown again, and the reason if that was refused."""
    if not may_throw(old, trait):
        kept = old.but(tray_id=new.tray_id, note=f"Still counts as {old.face}")
        return kept, f"{refusal(old, trait)}: it still counts as {old.face}."
    # It is the same die, so a fresh doubt about its color is none.
    doubts: list[Doubt] = [doubt for doubt in new.doubts if doubt is not Doubt.COLOR]
    doubts += [doubt for doubt in old.doubts if doubt is Doubt.COLOR]
    earlier = old.earlier if old.is_cocked else old
    return new.but(color=old.color, doubts=tuple(doubts), batch=old.batch, earlier=earlier), None


def matches(
    dice: Sequence[RecordedDie],
    thrown: Sequence[RecordedDie],
    trait: Trait,
    *,
    by_color: bool = True,
) -> list[Match]:
    """The ways, as far as they end differently, to pair off as many of the dice as possible."""
    for size in range(min(len(dice), len(thrown)), 0, -1):
        found = [
            tuple(zip(olds, news, strict=True))
            for olds in combinations(dice, size)
            for news in permutations(thrown, size)
        ]
        if by_color:
            found = [match for match in found if all(new.could_be(old) for old, new in match)]
        if found:
            return _distinct(found, trait)
    return []


def _distinct(found: Sequence[Match], trait: Trait) -> list[Match]:
    def ending(match: Match) -> tuple[tuple[object, ...], ...]:
        before = sorted((old.name, may_throw(old, trait), old.is_cocked) for old, _ in match)
        after = sorted(
            (die.name, die.earlier is not None, die.doubts)
            for die in (rerolled(old, new, trait)[0] for old, new in match)
        )
        return (*before, *after)

    return list({ending(match): match for match in reversed(found)}.values())[::-1]


def offers(dice: Sequence[RecordedDie], throw: Throw, trait: Trait) -> list[Match]:
    """What a player might mean by a throw that the tray could not place by itself."""
    gone = [die for die in dice if not throw.stayed(die)] or list(dice)
    if len(throw.thrown) > 2 * len(dice):
        return []
    found = matches(gone, throw.thrown, trait) or matches(gone, throw.thrown, trait, by_color=False)
    if throw.source is Source.PHOTO:
        # A photo also shows the dice that stayed where they were.
        found += [
            part
            for match in found
            for size in range(1, len(match))
            for part in combinations(match, size)
            if all(old.face is new.face for old, new in match if (old, new) not in part)
        ]
        found = sorted(_distinct(found, trait), key=len)
    return [match for match in found if any(may_throw(old, trait) for old, _ in match)] or found


def evident(dice: Sequence[RecordedDie], throw: Throw, trait: Trait) -> Match | None:
    """What was thrown again, if the throw can mean nothing else."""
    again = [die for die in dice if die.to_throw_again]
    gone = [die for die in dice if not throw.stayed(die)]
    if len(again) != len(throw.thrown) or any(throw.lifted(d) for d in dice if d not in again):
        # An emptied tray is also how the next player's turn begins.
        emptied = len(gone) == len(dice)
        all_may = len(throw.thrown) == len(gone) and all(may_throw(die, trait) for die in gone)
        if not all(map(throw.lifted, gone)) or (emptied and not all_may):
            return None
        again = gone
    if len(throw.thrown) > len(again):
        return None
    found = matches(again, throw.thrown, trait)
    return found[0] if len(found) == 1 and len(found[0]) == len(throw.thrown) else None


def about_throw(check: int, dice: Sequence[RecordedDie], throw: Throw, trait: Trait) -> Question:
    gone = [die for die in dice if not throw.stayed(die)]
    answers = [
        Action(
            label="Reroll: " + listed(f"{old.name} to {new.face}" for old, new in match),
            command=MatchRerolls(check=check, pairs=ids(match)),
        )
        for match in offers(dice, throw, trait)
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
    emptied = len(gone) == len(dice)
    text = "Was that a reroll, or the next player's throw?" if emptied else "What was thrown again?"
    return questions.about_throw("reroll", text, throw, answers)


def too_late(dice: Sequence[RecordedDie], throw: Throw, trait: Trait) -> tuple[str, ...]:
    """Why what looks like a reroll of a settled check's dice does not count."""
    lifted = [die for die in dice if throw.lifted(die)]
    if len(throw.thrown) != len(lifted) or 1 < len(lifted) == len(dice):
        return ()
    return tuple(
        f"{refusal(die, trait) or f'The check is settled on the {die.name}'}: "
        f"it still counts as {die.face}."
        for die in lifted
        if any(new.could_be(die) for new in throw.thrown)
    )


def ids(match: Match) -> tuple[tuple[str, str], ...]:
    return tuple((old.id, new.id) for old, new in match)
