"""The thrown dice declare the player's choice, so they must be dice that the character has."""

from collections import Counter
from collections.abc import Sequence

from rules.blood_and_bile import COLOR_OF, TRAIT_OF
from rules.dice import OTHER, Doubt, Trait, Vocabulary
from table.commands import CorrectDie, ThrowAgain
from table.games.blood_and_bile.words import colors_text
from table.gathering.throw import RecordedDie
from table.views.models import Action, Question
from table.views.questions import about_doubts, leave_out


def sheet_color(color: str, vocabulary: Vocabulary) -> str:
    """The color on a character's sheet that a real die's color stands for."""
    trait = vocabulary.colors.get(color)
    return COLOR_OF[trait] if trait else OTHER


def real_color(trait: Trait, vocabulary: Vocabulary) -> str:
    """A color that stands for the trait at this table."""
    colors = (color for color, its in vocabulary.colors.items() if its is trait)
    return next(colors, COLOR_OF[trait])


def about_colors(
    name: str, blood: Sequence[str], dice: Sequence[RecordedDie], vocabulary: Vocabulary
) -> Question | None:
    thrown = Counter(sheet_color(die.color, vocabulary) for die in dice)
    lacking = thrown - Counter(blood)
    if not lacking:
        return None
    color = next(iter(lacking))
    suspects = [die for die in dice if sheet_color(die.color, vocabulary) == color]
    if color == OTHER:
        suspects = suspects[:1]
        text = f"Which of {name}'s dice is the {suspects[0].face}?"
    else:
        text = (
            f"{name} has {colors_text(blood)} left, "
            f"and this throw has {colors_text([color] * thrown[color])}."
        )
    answers = [
        _recolor(die, TRAIT_OF[spare], vocabulary, named=len(suspects) > 1)
        for die in suspects
        for spare in Counter(blood) - thrown
    ]
    if color != OTHER:
        answers += [*map(leave_out, suspects), Action(label="Throw again", command=ThrowAgain())]
    ids = tuple(die.id for die in suspects)
    return Question(kind="color", text=text, answers=tuple(answers), dice=ids)


def about_doubted_colors(
    blood: Sequence[str], lifted: Sequence[RecordedDie], vocabulary: Vocabulary
) -> Question | None:
    """Whether a reroll counts hangs on the die's color, so that is settled first."""
    doubts = [(die, Doubt.COLOR) for die in lifted if Doubt.COLOR in die.doubts]
    return about_doubts(doubts, vocabulary) if doubts and len(set(blood)) > 1 else None


def _recolor(die: RecordedDie, trait: Trait, vocabulary: Vocabulary, *, named: bool) -> Action:
    color = real_color(trait, vocabulary)
    # A die that surely is white or red was not misread, and must not teach the reader otherwise.
    misread = Doubt.COLOR in die.doubts
    label = f"{trait.capitalize()} ({color})"
    return Action(
        label=f"The {die.face}: {label.lower()}" if named else label,
        command=CorrectDie(die=die.id, kind="misread" if misread else "count_as", color=color),
        face=die.face,
        color=color,
    )
