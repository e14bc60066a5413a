"""The question of what a throw was, with an answer for each meaning that it may have."""

from collections.abc import Sequence

from rules.dice import Source
from table.checks.check import Check
from table.commands import PlaceRoll
from table.gathering.throw import Throw
from table.grammar import called, dice_count, listed, names
from table.throws.meanings import Meaning
from table.views.games import WORDS, describe
from table.views.models import Action, Question


def about_throw(throw: Throw, meanings: Sequence[Meaning], check: Check) -> Question:
    """`check` is the one in hand."""
    kind, text = _asking(throw, meanings, check)
    answers = []
    for way, meaning in enumerate(meanings):
        command = PlaceRoll(roll=throw.id, place=meaning.place, way=way)
        answer = Action(label=_label(meaning, kind, meanings, check), command=command)
        if meaning.missing:
            (die,) = meaning.old
            answer = answer.but(face=die.face, color=die.color, shape=die.shape)
        answers.append(answer)
    dice = tuple(die.id for die in throw.thrown)
    return Question(kind=kind, text=text, answers=tuple(answers), dice=dice)


def added_text(throw: Throw, check: Check | None = None) -> str:
    was = "Were" if len(throw.thrown) > 1 else "Was"
    return f"{was} {names(throw.thrown, check)} part of that throw?"


def _asking(throw: Throw, meanings: Sequence[Meaning], check: Check) -> tuple[str, str]:
    """The question's kind and its text."""
    first, places = meanings[0], {meaning.place for meaning in meanings}
    word, policy = WORDS[check.game].reroll_name(check), check.policy
    if "first" in places:
        return "owner", f"Whose throw was {names(throw.thrown, check)}?"
    if first.place == "count_lying":
        count = len(first.old)
        name = called(first.old[0], check)
        which = f"{count} dice that were" if count > 1 else f"{name} that was"
        return "lying", f"Count the {which} already lying in the tray?"
    if first.missing:
        other = "other " if throw.named else ""
        which = f"{first.missing} {other}dice were" if first.missing > 1 else f"{other}die was"
        return "reroll", f"If that was a {word}, which {which} {first.place}?"
    if "afresh" in places or (policy.per_die and any(map(throw.may_repeat, check.dice))):
        whose = "this photo's" if throw.source is Source.PHOTO else "the tray's"
        return "photo", f"How should {whose} {dice_count(len(throw.arrived))} count?"
    if policy.whole_tray:
        return (
            "cleared",
            f"{dice_count(len(first.old))} left the tray. Keep counting {_them(first)}?",
        )
    if policy.per_die and not check.has_too_many:
        if all(map(throw.stayed, check.dice)):
            return "added", added_text(throw, check)
        return "reroll", "Was that a reroll, or the next player's throw?"
    if not first.lawful:
        why = WORDS[check.game].why_no_reroll(check, first.old)
        return "reroll", f"{why}. What was that throw?"
    if first.place == "reroll":
        return "reroll", f"Was that the {word}, or a new roll?"
    return "reroll", f"What was the throw of {names(throw.thrown, check)}?"


def _them(meaning: Meaning) -> str:
    return "them" if len(meaning.old) > 1 else "it"


def _label(meaning: Meaning, kind: str, meanings: Sequence[Meaning], check: Check) -> str:
    places, per_die = [one.place for one in meanings], check.policy.per_die
    match meaning.place, kind:
        case "first", _:
            return f"The throw for {describe(check)}"
        case "reroll", _:
            return _reroll_label(meaning, check, one_of_several=places.count("reroll") > 1)
        case "thrown" | "kept", _:
            return called(meaning.old[0], check).capitalize()
        case "count_lying", _:
            return f"Count {_them(meaning)}"
        case "leave_lying", _:
            return f"Leave {_them(meaning)} out"
        case "more", "cleared":
            return f"Yes, bank {_them(meaning)}"
        case "instead", "cleared":
            return "No, count only the tray"
        case "more" | "again", "photo":
            return "As well as the last ones"
        case "afresh", _ if per_die:
            return "The same throw, seen again"
        case "afresh", _:
            several = "instead" in places
            return "Instead of all the dice so far" if several else "Instead of the last ones"
        case "instead", "photo" if "afresh" in places:
            return "Instead of only the last throw"
        case "instead", _:
            return "A new throw, instead of the last"
        case "again", _:
            return "The cocked die, thrown again"
        case "more", _ if per_die:
            return "Part of that throw"
        case "more", _:
            cocked = any(die.is_cocked for die in check.dice)
            return (
                "More dice; the cocked one stays" if cocked else f"More dice for {describe(check)}"
            )
        case "new", _ if meaning.cancels:
            return f"A new roll, and cancel {describe(check)}"
        case "new", _:
            return "The next player's throw" if per_die else "A new roll"
    about_rerolls = {"reroll", "thrown", "kept"} & {*places} or (per_die and "new" in places)
    return "Ignore it" if about_rerolls else "Nothing to do with this check"


def _reroll_label(meaning: Meaning, check: Check, *, one_of_several: bool) -> str:
    owner, unlawful = meaning.check or check, " (not allowed)"
    if not owner.policy.per_die:
        label = f"The {WORDS[check.game].reroll_name(check)} of {dice_count(len(meaning.new))}"
        return label if meaning.lawful else label + unlawful
    changes = listed(
        f"{old.name} to {new.face}{unlawful * (old.id in owner.pool.refused)}"
        for old, new in zip(meaning.old, meaning.new, strict=True)
    )
    if owner.id == check.id:
        return f"Reroll: {changes}"
    whose = f"A reroll for {describe(owner)}"
    return whose if meaning.lawful and not one_of_several else f"{whose}: {changes}"
