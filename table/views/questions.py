"""The questions about dice that any game may ask."""

from collections.abc import Iterable

from rules.charm import CharmOn
from rules.dice import CHARM, NUMBERS, UNREAD, Doubt, Shape, Vocabulary
from rules.doubts import other_colors, other_faces
from table.checks.asks import Ask
from table.checks.check import Check
from table.commands import CorrectDie, PickDice, SayThrown, SetCharmOn, ThrowAgain
from table.gathering.throw import Dice, RecordedDie
from table.grammar import a, called, dice_count
from table.limits import MAX_DICE
from table.views.models import Action, DiePicture, Question

MOST_FACES_OFFERED = 9
"""Of a d6. Any other is on the keypad that a tap on the die opens."""

THROW_AGAIN = Action(label="Throw again", command=ThrowAgain(), primary=True)


def question(ask: Ask, vocabulary: Vocabulary, check: Check | None) -> Question:
    """`check` is the one that holds the dice, if any does."""
    if ask.kind == "charm_on":
        return about_charm()
    if ask.kind == "too_many" and check:
        return _about_too_many(check)
    die = ask.dice[0]
    name = called(die, check)
    can_throw_again = check is not None and die in check.dice
    match ask.kind:
        case "unclear":
            text, answers = f"Was the {name} thrown, or only knocked?", _motions(ask.dice)
        case "symbol":
            text, answers = "The tray does not recognize this face. What is it?", _symbols(die)
        case "uncountable" if die.shape is not Shape.D6:
            text = f"This game is played with d6s, and this looks like a {die.shape}."
            answers = [*_leaving_out(ask.dice, check), *_as_a_d6(die)]
        case "uncountable":
            text = f"This game cannot count the {name}. Tap the die if it was misread."
            answers = [THROW_AGAIN, leave_out(die, check)]
        case Doubt.DIE:
            text = f"Is the {name} really a die?"
            yes = Action(label="Yes, it is a die", command=CorrectDie(die=die.id, kind="misread"))
            answers = [yes, _not_a_die(die)]
        case Doubt.COCKED:
            text = f"The {name} looks cocked. Throw it again, which uses no reroll, or accept it."
            accept = _saying(die, f"Accept the {die.face}", face=die.face)
            command = CorrectDie(die=die.id, kind="count_as", face=die.face)
            answers = [accept.but(command=command, primary=False)]
        case Doubt.FACE:
            text, answers = _about_face(die, vocabulary, check)
        case _:
            text = f"What color is the {die.face}?"
            colors = other_colors(die.reading, vocabulary)
            answers = [_saying(die, color, color=color) for color in colors]
    is_cocked = ask.kind == Doubt.COCKED or (die.face == UNREAD and die.is_cocked)
    if is_cocked and can_throw_again and ask.kind != "uncountable":
        again = Action(label="Throw it again", command=ThrowAgain(die=die.id), primary=True)
        answers.insert(0, again)
    picture = None
    if die.picture_id and (ask.kind == "symbol" or die.face == UNREAD):
        picture = DiePicture(picture_id=die.picture_id, index=die.index)
    return Question(
        kind=ask.kind, text=text, answers=tuple(answers), dice=(die.id,), picture=picture
    )


def _about_face(
    die: RecordedDie, vocabulary: Vocabulary, check: Check | None
) -> tuple[str, list[Action]]:
    faces = [one.face for one in other_faces(die.reading, vocabulary)]
    text = f"What does this {'die' if die.shape is Shape.D6 else die.shape} show?"
    if die.face != UNREAD:
        text += f" It looks like {a(die.face)}."
    if die.shape is Shape.D6 and len(faces) > MOST_FACES_OFFERED:
        text += " For a face that is not here, tap the die."
        faces = faces[:MOST_FACES_OFFERED]
    answers = [_saying(die, face, face=face) for face in faces]
    if die.may_be_no_die:
        answers.append(_not_a_die(die))
    if die.face == UNREAD or die.shape is not Shape.D6:
        answers.append(leave_out(die).but(label="Leave it out", face=None, color=None))
        answers += [
            Action(
                label=f"It is a {shape}",
                command=CorrectDie(die=die.id, kind="misread", shape=shape),
            )
            for shape in Shape
            if shape is not die.shape and (check is None or check.takes(shape))
        ]
    return text, answers


def _saying(
    die: RecordedDie, label: str, face: str | None = None, color: str | None = None
) -> Action:
    return Action(
        label=label[:1].upper() + label[1:],
        command=CorrectDie(die=die.id, kind="misread", face=face, color=color),
        face=face or die.face,
        color=color or die.color,
        shape=die.shape,
        primary=face == die.face or color == die.color,
    )


def _symbols(die: RecordedDie) -> list[Action]:
    def answer(label: str, face: str, replaces: CharmOn | None = None) -> Action:
        command = CorrectDie(die=die.id, kind="misread", face=face, replaces=replaces)
        return Action(label=label, command=command, face=face, color=die.color)

    guesses = [die.face, die.read.runner_up_face or CHARM, *(die.kind.faces if die.kind else ())]
    faces = dict.fromkeys([*(face for face in guesses if face not in NUMBERS), *NUMBERS])
    return [
        *(answer(f"Symbol for the {int(on)}", CHARM, on) for on in CharmOn),
        *(answer(face, face) for face in faces if face != CHARM),
        _not_a_die(die),
    ]


def _as_a_d6(die: RecordedDie) -> Iterable[Action]:
    for face in (*NUMBERS, CHARM):
        command = CorrectDie(die=die.id, kind="misread", face=face, shape=Shape.D6)
        yield Action(label=f"A d6 showing {face}", command=command, face=face, color=die.color)


def _motions(dice: Dice) -> list[Action]:
    def say(label: str, about: Dice, thrown: bool) -> Action:
        ids = tuple(die.id for die in about)
        return Action(label=label, command=SayThrown(dice=ids, thrown=thrown))

    answers = [say("Thrown", dice[:1], True), say("Only knocked", dice[:1], False)]
    if len(dice) > 1:
        answers += [
            say(f"All {len(dice)} were thrown", dice, True),
            say(f"None of the {len(dice)} was thrown", dice, False),
        ]
    return answers


def _not_a_die(die: RecordedDie) -> Action:
    return Action(label="Not a die", command=CorrectDie(die=die.id, kind="misread", remove=True))


def leave_out(die: RecordedDie, check: Check | None = None) -> Action:
    return Action(
        label=f"Leave out the {called(die, check)}",
        command=CorrectDie(die=die.id, kind="count_as", remove=True),
        face=die.face,
        color=die.color,
        shape=die.shape,
    )


def _leaving_out(dice: Dice, check: Check | None) -> Iterable[Action]:
    yield leave_out(dice[0], check).but(primary=True)
    others = [die.id for die in check.dice if die not in dice] if check else []
    all_are_its_own = check and len(others) + len(dice) == len(check.dice)
    if len(dice) > 1 and all_are_its_own and 0 < len(others) <= MAX_DICE:
        label = f"Leave out all {len(dice)} that are not d6s"
        yield Action(label=label, command=PickDice(dice=tuple(others)))


def _about_too_many(check: Check) -> Question:
    least, most = check.policy.least, check.policy.most
    return Question(
        kind="too_many",
        text=f"That makes {dice_count(len(check.dice))}, and this check takes "
        f"{'' if least == most else 'at most '}{most}. "
        "Throw again, unless the GM picks which count.",
        answers=(THROW_AGAIN, *ways_to_fewer(check)),
    )


def ways_to_fewer(check: Check) -> list[Action]:
    last, answers = check.pool.last_batch, []
    if check.policy.least <= len(last) <= check.policy.most:
        only_last = PickDice(dice=tuple(die.id for die in last))
        answers.append(Action(label=f"Count only the last {len(last)}", command=only_last))
    distinct = {called(die, check): die for die in check.dice[-MAX_DICE:]}
    return [*answers, *(leave_out(die, check) for die in distinct.values())]


def about_charm() -> Question:
    return Question(
        kind="charm_on",
        text="That die shows a symbol. Which number does it replace?",
        answers=tuple(
            Action(label=f"The {int(on)}", command=SetCharmOn(charm_on=on), face=str(int(on)))
            for on in CharmOn
        ),
    )
