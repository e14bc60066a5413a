"""Players' word on what the tray saw: answers to its questions, and corrections."""

from collections.abc import Callable, Iterable

from rules.dice import CHARM, FACES, Die, Kind, Motion, Vocabulary
from table import commands
from table.checks.check import Check
from table.commands import Command
from table.errors import RefusedError
from table.gathering.throw import RecordedDie, Throw
from table.play import ownership
from table.play.turn import Turn
from table.views.wording import names

Edit = Callable[[RecordedDie], RecordedDie | None]
"""A die as it should be, or None to take it away."""


def perform(turn: Turn, command: Command) -> None:
    match command:
        case commands.CorrectDie():
            _correct(turn, command)
        case commands.ConfirmSymbol():
            _confirm_symbol(turn, command)
        case commands.RemoveDie():
            _remove(turn, command)
        case commands.SayThrown():
            _say_thrown(turn, command)
        case commands.PlaceRoll():
            _place(turn, command)
        case commands.DisownThrow():
            ownership.disown(turn, command)
        case commands.PickDice():
            _pick(turn, command)
        case commands.ThrowAgain():
            _throw_again(turn, command)
        case _:
            raise RefusedError("That is not a move in a game, so it cannot be tried out here.")


def plain_roll(turn: Turn, roll_id: str) -> Throw:
    throw = turn.state.plain_rolls(turn.tray).get(roll_id)
    if throw is None:
        raise RefusedError("That roll has been used or is too old: throw again, or type it in.")
    return throw


def require_known(vocabulary: Vocabulary, face: str | None, color: str | None) -> None:
    for what, name, known in (
        ("face", face, vocabulary.faces),
        ("color", color, vocabulary.colors),
    ):
        if name is not None and name not in known:
            raise RefusedError(f"No die here has the {what} {name}: choose another, or teach it.")


def _find(turn: Turn, die_id: str) -> tuple[RecordedDie, Check | Throw]:
    """A die, and the check or plain roll that it belongs to."""
    owners: list[Check | Throw] = [*turn.state.checks.values()]
    owners += turn.state.plain_rolls(turn.tray).values()
    for owner in owners:
        for die in _dice_of(owner):
            if die.id == die_id:
                return die, owner
    raise RefusedError("That die is no longer in play: tap one of the dice now shown.")


def _dice_of(owner: Check | Throw) -> list[RecordedDie]:
    waiting = owner.pool.waiting if isinstance(owner, Check) else ()
    return [*owner.dice, *(die for throw in waiting for die in throw.dice)]


def _edit(turn: Turn, owner: Check | Throw, ids: Iterable[str], edit: Edit) -> None:
    chosen = set(ids)

    def edited(dice: Iterable[RecordedDie]) -> tuple[RecordedDie, ...]:
        return tuple(filter(None, (edit(die) if die.id in chosen else die for die in dice)))

    if isinstance(owner, Throw):
        turn.keep_plain(owner.but(dice=edited(owner.dice)))
        return
    waiting = tuple(throw.but(dice=edited(throw.dice)) for throw in owner.pool.waiting)
    removed = [die for die in owner.dice if die.id in chosen and edit(die) is None]
    pool = owner.pool.without(removed)
    turn.update(owner.but(pool=pool.but(dice=edited(pool.dice), waiting=waiting, notices=())))


def _correct(turn: Turn, command: commands.CorrectDie) -> None:
    die, owner = _find(turn, command.die)
    # What was read may be confirmed, though its dice have since been put away.
    face = None if command.face in (die.face, die.read.runner_up_face) else command.face
    color = None if command.color in (die.color, die.read.runner_up_color) else command.color
    if not (die.kind and face in die.kind.faces):
        require_known(turn.state.vocabulary, face, None)
    require_known(turn.state.vocabulary, None, color)
    corrected = die.corrected(command, turn.state.vocabulary)
    if corrected.die == die.die:
        text = f"The {die.name} was confirmed."
    elif command.kind == "misread":
        text = f"The {die.name} was misread: it is a {corrected.name}."
    else:
        text = f"The {die.name} counts as a {corrected.name}."
    correction = corrected.correction(command.kind, command.face, command.color)
    turn.record(turn.entry(text, _check_of(owner), "correction").but(correction=correction))
    _edit(turn, owner, [die.id], lambda _: corrected)


def _confirm_symbol(turn: Turn, command: commands.ConfirmSymbol) -> None:
    die, _ = _find(turn, command.die)
    vocabulary, face = turn.state.vocabulary, command.face
    if not die.is_new_symbol:
        raise RefusedError("The tray is not asking about that die: tap it to correct it.")
    if face not in (die.face, *(die.kind.faces if die.kind else ())):
        require_known(vocabulary, face, None)
    kind = None if face in FACES else vocabulary.turned(die.die, face).kind
    text = f"The symbol in question is a {face}."
    if face == CHARM and command.replaces:
        kind = Kind.with_symbol(int(command.replaces))
        text = f"The new symbol replaces the {int(command.replaces)}."
    turn.adopt_symbol(Die(face, die.color, kind))
    _, owner = _find(turn, command.die)
    correction = die.but(kind=kind).correction("misread", face, None)
    turn.record(turn.entry(text, _check_of(owner), "correction").but(correction=correction))

    said = commands.CorrectDie(die=die.id, kind="misread", face=face)
    kept_kind = turn.state.charms.following(kind)
    alike = [one.id for one in _dice_of(owner) if one.is_new_symbol and one.has_design_of(die)]
    _edit(turn, owner, alike, lambda one: one.corrected(said, vocabulary).but(kind=kept_kind))


def _remove(turn: Turn, command: commands.RemoveDie) -> None:
    die, owner = _find(turn, command.die)
    text = f"The {die.name} was {'no die' if command.kind == 'misread' else 'left out'}."
    correction = die.correction(command.kind, None, None, removed=True)
    turn.record(turn.entry(text, _check_of(owner), "correction").but(correction=correction))
    # What was taken for a reroll was none, so the die is back to what it was.
    _edit(turn, owner, [die.id], lambda _: die.earlier if command.kind == "misread" else None)


def _check_of(owner: Check | Throw) -> Check | None:
    return owner if isinstance(owner, Check) else None


def _say_thrown(turn: Turn, command: commands.SayThrown) -> None:
    found = [_find(turn, die_id) for die_id in command.dice]
    if any(die.motion is not Motion.UNCLEAR for die, _ in found):
        raise RefusedError("The tray is not asking about that die: tap it to correct it.")
    motion = Motion.THROWN if command.thrown else Motion.MOVED
    _edit(turn, found[0][1], command.dice, lambda die: die.but(motion=motion))


def _open_check(turn: Turn) -> Check:
    check = turn.state.open_check
    if check is None or not (check.dice or check.pool.waiting):
        raise RefusedError("No open check has dice: correct a die, or undo the throw.")
    return check.without_notices()


def _place(turn: Turn, command: commands.PlaceRoll) -> None:
    if plain := turn.state.plain_rolls(turn.tray).get(command.roll):
        _place_plain(turn, plain, command.place)
        return
    check = _open_check(turn)
    if not check.pool.waiting or check.pool.waiting[0].id != command.roll:
        raise RefusedError("The tray is not asking about that roll: see what it asks now.")
    if command.place == "last_player":
        ownership.give_back(turn, check)
        return
    throw, *later = check.pool.waiting
    if command.place == "next_player":
        check = turn.release(check, check.pool.waiting).but(closed=True)
    elif command.place == "ignore":
        check = check.but(pool=check.pool.losing_sight_by(throw).but(waiting=tuple(later)))
    else:
        check = check.but(pool=check.pool.but(waiting=(throw.but(place=command.place), *later)))
    turn.update(check)


def _place_plain(turn: Turn, throw: Throw, place: commands.Placement) -> None:
    earlier = turn.state.plain_roll_before(turn.tray, throw.id)
    if place == "same_throw" and earlier and (joined := throw.joining(earlier)):
        turn.spend(earlier.id)
        turn.log_plain(joined)
        throw = joined
    turn.keep_plain(throw.but(place="ignore"))


def _pick(turn: Turn, command: commands.PickDice) -> None:
    check = _open_check(turn)
    left_out = [die for die in check.dice if die.id not in command.dice]
    if not left_out or len(check.dice) - len(left_out) != len(set(command.dice)):
        raise RefusedError("Pick some, but not all, of the open check's dice.")
    turn.log(f"The GM left out {names(left_out)}.", check=check)
    turn.update(check.with_pool(check.pool.without(left_out)))


def _throw_again(turn: Turn, command: commands.ThrowAgain) -> None:
    if command.die is None:
        check = _open_check(turn)
        turn.log("The last throw is to be made again.", check=check)
        turn.update(check.with_pool(check.pool.without_last_batch()))
        return
    die, owner = _find(turn, command.die)
    if not isinstance(owner, Check):
        raise RefusedError("A plain roll needs no tap for that: just throw the die again.")
    turn.log(f"The {die.name} was cocked, and is to be thrown again.", check=owner)
    _edit(turn, owner, [die.id], lambda cocked: cocked.but(to_throw_again=True))
