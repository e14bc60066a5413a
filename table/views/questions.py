"""The questions that any game may ask."""

from collections.abc import Iterable, Sequence

from rules.charm import CharmOn
from rules.dice import CHARM, NUMBERS, UNTAUGHT, Doubt, Source, Vocabulary
from rules.doubts import other_colors, other_faces
from table.commands import (
    ConfirmSymbol,
    CorrectDie,
    PickDice,
    Placement,
    PlaceRoll,
    RemoveDie,
    SayThrown,
    SetCharmOn,
    ThrowAgain,
)
from table.gathering.throw import Claim, RecordedDie, Throw
from table.limits import MAX_DICE
from table.views.models import Action, DiePicture, Question
from table.views.wording import dice_count, names

ASKED_FIRST = (Doubt.DIE, Doubt.COCKED, Doubt.FACE, Doubt.COLOR)
"""An answer to each can make the later ones needless."""
MOST_FACES_OFFERED = 9
"""Any other is on the keypad that a tap on the die opens."""


def about_doubts(doubts: Sequence[tuple[RecordedDie, Doubt]], vocabulary: Vocabulary) -> Question:
    """The first question to ask about these."""
    die, doubt = min(doubts, key=lambda pair: ASKED_FIRST.index(pair[1]))
    if die.is_new_symbol and doubt in (Doubt.DIE, Doubt.FACE):
        return about_symbol(die)
    if doubt is Doubt.DIE:
        text = f"Is the {die.name} really a die?"
        answers = [
            Action(label="Yes, it is a die", command=CorrectDie(die=die.id, kind="misread")),
            Action(label="Not a die", command=RemoveDie(die=die.id, kind="misread")),
        ]
    elif doubt is Doubt.COCKED:
        text = f"The {die.name} looks cocked. Throw it again, which uses no reroll, or accept it."
        accept = CorrectDie(die=die.id, kind="count_as", face=die.face)
        answers = [
            Action(label="Throw it again", command=ThrowAgain(die=die.id), primary=True),
            Action(label=f"Accept the {die.face}", command=accept, face=die.face, color=die.color),
        ]
    elif doubt is Doubt.FACE:
        text = f"What does this die show? It looks like a {die.face}."
        faces = [one.face for one in other_faces(die.reading, vocabulary)]
        if len(faces) > MOST_FACES_OFFERED:
            text += " For a face that is not here, tap the die."
        faces = faces[:MOST_FACES_OFFERED]
        answers = [_reading(die, face, face=face) for face in faces]
    else:
        text = f"What color is the {die.face}?"
        colors = other_colors(die.reading, vocabulary)
        answers = [_reading(die, color, color=color) for color in colors]
    return Question(kind=doubt.value, text=text, answers=tuple(answers), dice=(die.id,))


def about_symbol(die: RecordedDie) -> Question:
    def answer(label: str, face: str, replaces: CharmOn | None = None) -> Action:
        command = ConfirmSymbol(die=die.id, face=face, replaces=replaces)
        return Action(label=label, command=command, face=face, color=die.color)

    guesses = [die.face, die.read.runner_up_face or CHARM, *(die.kind.faces if die.kind else ())]
    faces = dict.fromkeys([*(face for face in guesses if face not in NUMBERS), *NUMBERS])
    return Question(
        kind="symbol",
        text="The tray does not recognize this face. What is it?",
        answers=(
            *(answer(f"Symbol for the {int(on)}", CHARM, on) for on in CharmOn),
            *(answer(face, face) for face in faces if face != CHARM),
            Action(label="Not a die", command=RemoveDie(die=die.id, kind="misread")),
        ),
        dice=(die.id,),
        picture=DiePicture(picture_id=die.picture_id, index=die.index) if die.picture_id else None,
    )


def about_phantoms(dice: Iterable[RecordedDie]) -> Question | None:
    """There is no sense in objecting to a die that may be none."""
    phantoms = [(die, Doubt.DIE) for die in dice if die.may_be_no_die or die.is_new_symbol]
    return about_doubts(phantoms, UNTAUGHT) if phantoms else None


def about_uncountable(die: RecordedDie) -> Question:
    return Question(
        kind="uncountable",
        text=f"This game cannot count the {die.name}. Tap the die if it was misread.",
        answers=(Action(label="Throw again", command=ThrowAgain(), primary=True), leave_out(die)),
        dice=(die.id,),
    )


def _reading(
    die: RecordedDie, label: str, face: str | None = None, color: str | None = None
) -> Action:
    return Action(
        label=label[:1].upper() + label[1:],
        command=CorrectDie(die=die.id, kind="misread", face=face, color=color),
        face=face or die.face,
        color=color or die.color,
        primary=face == die.face or color == die.color,
    )


def about_unclear(dice: Sequence[RecordedDie]) -> Question:
    def say(label: str, about: Sequence[RecordedDie], thrown: bool) -> Action:
        ids = tuple(die.id for die in about)
        return Action(label=label, command=SayThrown(dice=ids, thrown=thrown))

    answers = [say("Thrown", dice[:1], True), say("Only knocked", dice[:1], False)]
    if len(dice) > 1:
        answers += [
            say(f"All {len(dice)} were thrown", dice, True),
            say(f"None of the {len(dice)} was thrown", dice, False),
        ]
    return Question(
        kind="unclear",
        text=f"Was the {dice[0].name} thrown, or only knocked?",
        answers=tuple(answers),
        dice=(dice[0].id,),
    )


def about_too_many(dice: Sequence[RecordedDie], least: int, most: int) -> Question:
    last_batch = max(die.batch for die in dice)
    last = [die for die in dice if die.batch == last_batch]
    answers = [Action(label="Throw again", command=ThrowAgain(), primary=True)]
    if least <= len(last) <= most:
        only_last = PickDice(dice=tuple(die.id for die in last))
        answers.append(Action(label=f"Count only the last {len(last)}", command=only_last))
    answers += map(leave_out, {die.name: die for die in dice[-MAX_DICE:]}.values())
    return Question(
        kind="too_many",
        text=f"That makes {dice_count(len(dice))}, and this check takes "
        f"{'' if least == most else 'at most '}{most}. "
        "Throw again, unless the GM picks which count.",
        answers=tuple(answers),
    )


def leave_out(die: RecordedDie) -> Action:
    command = RemoveDie(die=die.id, kind="count_as")
    return Action(
        label=f"Leave out the {die.name}", command=command, face=die.face, color=die.color
    )


def without_throwing_again(question: Question) -> Question:
    answers = (one for one in question.answers if not isinstance(one.command, ThrowAgain))
    return question.but(answers=tuple(answers))


def about_added(throw: Throw, answers: Sequence[Action]) -> Question:
    text = f"{'Were' if len(throw.thrown) > 1 else 'Was'} {names(throw.thrown)} part of that throw?"
    return about_throw("added", text, throw, answers)


def placing(throw: Throw, label: str, place: Placement) -> Action:
    return Action(label=label, command=PlaceRoll(roll=throw.id, place=place))


def about_throw(kind: str, text: str, throw: Throw, answers: Sequence[Action]) -> Question:
    dice = tuple(die.id for die in throw.thrown)
    return Question(kind=kind, text=text, answers=tuple(answers), dice=dice)


def about_owner(throw: Throw, claim: Claim) -> Question:
    answers = [
        placing(throw, f"A reroll for {claim.theirs}", "last_player"),
        placing(throw, f"The throw for {claim.ours}", "same_throw"),
        placing(throw, "Ignore it", "ignore"),
    ]
    return about_throw("owner", f"Whose throw was {names(throw.thrown)}?", throw, answers)


def about_later_throw(throw: Throw, first_answers: Sequence[Action] = ()) -> Question:
    answers = [
        *first_answers,
        placing(throw, "A new throw, instead of the last", "instead"),
        placing(throw, "Nothing to do with this check", "ignore"),
    ]
    return about_throw("reroll", f"What was the throw of {names(throw.thrown)}?", throw, answers)


def about_repeats(
    throw: Throw, dice: Sequence[RecordedDie], as_well: Placement | None = "same_throw"
) -> Question:
    """For a throw that may show some of these dice again."""
    if len({die.batch for die in dice}) > 1:
        answers = [
            placing(throw, "Instead of all the dice so far", "afresh"),
            placing(throw, "Instead of only the last throw", "instead"),
        ]
    else:
        answers = [placing(throw, "Instead of the last ones", "instead")]
    if as_well:
        answers.append(placing(throw, "As well as the last ones", as_well))
    answers.append(placing(throw, "Nothing to do with this check", "ignore"))
    return about_throw("photo", how_to_count(throw), throw, answers)


def how_to_count(throw: Throw) -> str:
    whose = "this photo's" if throw.source is Source.PHOTO else "the tray's"
    return f"How should {whose} {dice_count(len(throw.arrived))} count?"


def about_charm(*, blocking: bool) -> Question:
    return Question(
        kind="charm_on",
        text="That die shows a symbol. Which number does it replace?",
        answers=tuple(
            Action(label=f"The {int(on)}", command=SetCharmOn(charm_on=on), face=str(int(on)))
            for on in CharmOn
        ),
        blocking=blocking,
    )
