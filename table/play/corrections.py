"""Players' word on the dice that the tray saw."""

from collections.abc import Callable, Collection, Iterable

from rules.dice import CHARM, Kind, Motion, Reading, Roll, Source, Vocabulary
from table import commands
from table.checks.check import Check
from table.errors import RefusedError
from table.gathering.throw import RecordedDie, Throw
from table.play.events import Corrected, Done
from table.play.turn import Turn
from table.throws import rerolls

Edit = Callable[[RecordedDie], RecordedDie | None]
"""A die as it should be, or None to take it away."""

NOT_ASKED = "The tray is not asking about that die: tap it to correct it."


def require_known(what: str, name: str | None, known: Collection[str | None]) -> None:
    if name is not None and name not in known:
        raise RefusedError(f"No die here has the {what} {name}: choose another, or teach it.")


def _find(turn: Turn, die_id: str) -> tuple[RecordedDie, Check | Throw]:
    """A die, and the check, waiting throw or plain roll that it belongs to."""
    state = turn.state
    owners: list[Check | Throw] = [*state.checks.values(), *state.waiting]
    for owner in (*owners, *state.plain_rolls(turn.tray)):
        for die in owner.dice:
            if die.id == die_id:
                return die, owner
    raise RefusedError("That die is no longer in play: tap one of the dice now shown.")


def _check_of(turn: Turn, owner: Check | Throw) -> Check | None:
    if isinstance(owner, Check):
        return owner
    return next(iter(turn.state.game_checks), None) if owner in turn.state.waiting else None


def _edit(turn: Turn, owner: Check | Throw, ids: Collection[str], edit: Edit) -> None:
    def edited(dice: Iterable[RecordedDie]) -> tuple[RecordedDie, ...]:
        return tuple(filter(None, (edit(die) if die.id in ids else die for die in dice)))

    if isinstance(owner, Check):
        pool = owner.pool.ignoring([die for die in owner.dice if die.id in ids and not edit(die)])
        turn.update(owner.but(pool=pool.but(dice=edited(pool.dice), refused=())))
    elif owner in turn.state.waiting:
        waiting = tuple(throw.but(dice=edited(throw.dice)) for throw in turn.state.waiting)
        turn.state = turn.state.but(waiting=waiting)
    else:
        turn.keep_plain(owner.but(dice=edited(owner.dice)))


def correct(turn: Turn, command: commands.CorrectDie) -> None:
    die, owner = _find(turn, command.die)
    vocabulary = turn.state.vocabulary
    _require_possible(command, die, vocabulary)
    now = die if command.remove else die.corrected(command, vocabulary)
    if command.replaces:
        now = now.but(kind=Kind.with_symbol(int(command.replaces)))
    turn.tell(Corrected(die, now, now.correction(command), _check_of(turn, owner)))
    if command.remove:
        # What was taken for a reroll was none, so the die is back to what it was.
        earlier = die.earlier if command.kind == "misread" else None
        if earlier and isinstance(owner, Check):
            owner = owner.but(pool=owner.pool.refunding(die))
        _edit(turn, owner, [die.id], lambda _: earlier)
    elif die.is_new_symbol and command.face and command.kind == "misread":
        turn.adopt_symbol(now.die)
        _, owner = _find(turn, die.id)
        # One answer holds for each die of the throw that has this design.
        alike = [one.id for one in owner.dice if one.is_new_symbol and one.has_design_of(die)]
        kind = turn.state.charms.following(now.kind)
        _edit(turn, owner, alike, lambda one: one.corrected(command, vocabulary).but(kind=kind))
    else:
        _edit(turn, owner, [die.id], lambda one: now.but(motion=one.motion))


def _require_possible(command: commands.CorrectDie, die: RecordedDie, taught: Vocabulary) -> None:
    shape = command.shape or die.shape
    faces: list[str | None] = [*taught.faces_of(shape)]
    if shape is die.shape:
        # What was read may be confirmed, though its dice have since been put away.
        faces += [die.face, *(die.kind.faces if die.kind else ())]
        faces += [die.read.runner_up_face] * (shape is die.read.shape)
    require_known("face", command.face, faces)
    require_known("color", command.color, [*taught.colors, die.color, die.read.runner_up_color])
    if command.replaces and not (die.is_new_symbol and command.face == CHARM):
        raise RefusedError(NOT_ASKED)


def say_thrown(turn: Turn, command: commands.SayThrown) -> None:
    found = [_find(turn, die_id) for die_id in command.dice]
    if any(die.motion is not Motion.UNCLEAR for die, _ in found):
        raise RefusedError(NOT_ASKED)
    motion = Motion.THROWN if command.thrown else Motion.MOVED
    _edit(turn, found[0][1], command.dice, lambda die: die.but(motion=motion))


def _open_check(turn: Turn) -> Check:
    check = turn.state.open_check
    if check is None or not check.dice:
        raise RefusedError("No open check has dice: correct a die, or undo the throw.")
    return check.without_refusals()


def pick(turn: Turn, command: commands.PickDice) -> None:
    check = _open_check(turn)
    left_out = [die for die in check.dice if die.id not in command.dice]
    if not left_out or len(check.dice) - len(left_out) != len(set(command.dice)):
        raise RefusedError("Pick some, but not all, of the open check's dice.")
    turn.tell(Done(command, check, left_out))
    turn.update(check.with_pool(check.pool.without(left_out)))


def throw_again(turn: Turn, command: commands.ThrowAgain) -> None:
    if command.die is None:
        check = _open_check(turn)
        turn.tell(Done(command, check))
        turn.update(check.with_pool(check.pool.without_last_batch(check.policy.most)))
        return
    die, owner = _find(turn, command.die)
    if not isinstance(owner, Check):
        raise RefusedError("A plain roll needs no tap for that: just throw the die again.")
    turn.tell(Done(command, owner, [die]))
    _edit(turn, owner, [die.id], lambda cocked: cocked.but(to_throw_again=True))


def type_reroll(turn: Turn, command: commands.TypeReroll) -> None:
    check = turn.check(command.check).without_refusals()
    old = next((die for die in typable_rerolls(check) if die.id == command.die), None)
    if old is None:
        raise RefusedError("That die cannot be rerolled now: see what the check asks for.")
    require_known("face", command.face, turn.state.vocabulary.faces)
    die = check.vocabulary.turned(old.die, command.face)
    roll = Roll(id=f"{old.id[-80:]}/again", source=Source.TYPED, dice=(Reading(**vars(die)),))
    turn.update(rerolls.rerolled(check, [old], [RecordedDie.of(roll, 0)]))


def typable_rerolls(check: Check) -> list[RecordedDie]:
    """Where rerolls are not counted die by die, they are typed as a throw."""
    if check.outcome or not check.policy.per_die:
        return []
    return [die for die in check.free_dice if die.is_cocked or not check.closed]
