"""What each command and each roll does to the state."""

from rules.dice import Die, Reading, Roll, Source
from table import commands
from table.checks.check import Check
from table.commands import CheckCommand, Command, OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games import GAME_OF, GAMES
from table.gathering.tray_memory import TrayMemory
from table.play import corrections, plain_rolls, queue, throws
from table.play.campaign import Campaign, Dispute
from table.play.events import Done, Lined, Rolled
from table.play.turn import Turn, unfinished


def see(state: Campaign, tray: TrayMemory, roll: Roll) -> Turn:
    turn = Turn(state, tray)
    throws.see(turn, roll)
    throws.place_waiting(turn)
    queue.drop_impossible(turn)
    return turn


def play(state: Campaign, tray: TrayMemory, command: Command, roll_id: str) -> Turn:
    """The turn that a command makes. Typed dice get `roll_id`. Raises `RefusedError`."""
    if isinstance(command, commands.TypeDice):
        return see(state, tray, _typed(state, command, roll_id))
    turn = Turn(state, tray)
    turn.state = state.but(dispute=None)
    if isinstance(command, commands.RuleOnDispute):
        if state.dispute is None:
            raise RefusedError("No correction is waiting for the GM.")
        if command.go_ahead:
            _carry_out(turn, state.dispute.command)
        turn.tell(Done(command))
    else:
        _carry_out(turn, command)
        if troubles := tuple(turn.troubles):
            turn = Turn(state, tray)
            turn.state = state.but(dispute=Dispute(command=command, troubles=troubles))
    return turn


def _typed(state: Campaign, command: commands.TypeDice, roll_id: str) -> Roll:
    taught = state.vocabulary
    dice = []
    for typed in command.dice:
        corrections.require_known("face", typed.face, taught.faces_of(typed.shape))
        corrections.require_known("color", typed.color, taught.colors)
        die = taught.turned(Die(typed.face, typed.color, shape=typed.shape), typed.face)
        dice.append(Reading(**vars(die)))
    return Roll(id=roll_id, source=Source.TYPED, dice=tuple(dice))


def _carry_out(turn: Turn, command: Command) -> None:
    _perform(turn, command)
    _refresh_open_check(turn)
    throws.place_waiting(turn)
    queue.drop_impossible(turn)
    if isinstance(command, commands.CorrectDie | commands.SayThrown):
        throws.reconsider(turn)
    told = [event.throw for event, _ in turn.events if isinstance(event, Rolled)]
    logged = {die.id for throw in told for die in throw.thrown}
    for was, now in plain_rolls.changed(turn.before, turn.state, turn.tray):
        if not any(die.id in logged for die in now.thrown):
            turn.tell(Rolled(now, instead_of=was))


def _refresh_open_check(turn: Turn) -> None:
    """A check that stays open follows its character's sheet and the table's settings."""
    before, state, check = turn.before, turn.state, turn.state.open_check
    if check is None or before.open_check is None or check.id != before.open_check.id:
        return
    try:
        changed = (state.sheets, state.charms) != (before.sheets, before.charms)
        turn.update(turn.amended(check, check.form) if changed else check)
    except RefusedError as error:
        raise RefusedError("The open check depends on that: finish or cancel it first.") from error


def _perform(turn: Turn, command: Command) -> None:
    match command:
        case OpenCheck():
            _open(turn, command)
        case commands.CallGroup():
            _call_group(turn, command)
        case commands.MoveCheck():
            turn.tell(Lined(command, [queue.move(turn, command.check, command.to)]))
        case commands.TypeReroll():
            corrections.type_reroll(turn, command)
        case CheckCommand():
            _decide(turn, command)
        case commands.CancelCheck() if queued := queue.find(turn.state, command.check):
            queue.cancel(turn, queued)
        case commands.CancelCheck():
            throws.cancel(turn, turn.check(command.check))
        case commands.PlaceRoll():
            throws.answer(turn, command)
        case commands.ApplyRoll():
            _use_plain_roll(turn, command.roll, command.check)
        case commands.JoinRoll():
            throws.join_plain_roll(turn, command)
        case commands.JoinCheck():
            throws.join_check(turn, command)
        case commands.DisownThrow():
            throws.disown(turn, command)
        case commands.DismissRoll():
            turn.spend(turn.plain_roll(command.roll).id)
        case commands.CorrectDie():
            corrections.correct(turn, command)
        case commands.SayThrown():
            corrections.say_thrown(turn, command)
        case commands.PickDice():
            corrections.pick(turn, command)
        case commands.ThrowAgain():
            corrections.throw_again(turn, command)
        case commands.ChooseGame():
            _choose_game(turn, command)
        case commands.NewSession():
            _new_session(turn, command)
        case commands.RenameCampaign():
            turn.state = turn.state.but(name=command.name)
            turn.tell(Done(command))
        case commands.SetCharmOn():
            _set_charm_on(turn, command)
        case SheetCommand() | commands.AddSamples() | commands.RemoveSheet():
            _edit_sheets(turn, command)
        case _:
            raise RefusedError("That is not a move in a game, so it cannot be tried out here.")


def _require_game(command: Command, game: str) -> None:
    if GAME_OF[type(command)] != game:
        raise RefusedError(f"That check is one of {GAMES[game].title}: use that game's choices.")


def _decide(turn: Turn, command: CheckCommand) -> None:
    check = turn.check(command.check).without_refusals()
    _require_game(command, check.game)
    if turn.state.is_asking_for(check):
        raise RefusedError("This check has no such choice to make now: see what it asks for.")
    turn.update(check.play(command))


def _open(turn: Turn, command: OpenCheck) -> None:
    form, check_id = command.but(amends=None, roll=None), command.amends
    if check_id is None:
        check_id = _start(turn, command, form).id
    elif queued := queue.find(turn.state, check_id):
        queue.change(turn, command, queued)
    else:
        check = turn.check(check_id)
        _require_game(command, check.game)
        amended = turn.amended(check, form).without_refusals()
        turn.tell(Done(command, amended))
        turn.update(amended)
    if command.roll is not None:
        _use_plain_roll(turn, command.roll, check_id)


def _start(turn: Turn, command: OpenCheck, form: OpenCheck) -> Check:
    """Only characters' checks queue. Elsewhere there is one roll or showdown at a time."""
    game = _turn_to(turn, command)
    if isinstance(form, commands.CharacterCheck):
        return queue.join(turn, command, [form])[0]
    if turn.state.open_check or turn.state.waiting:
        raise unfinished()
    check = turn.open(form, game)
    turn.tell(Done(command, check))
    return check


def _call_group(turn: Turn, command: commands.CallGroup) -> None:
    if len({form.character for form in command.checks}) < len(command.checks):
        raise RefusedError("That names a character twice: each has one check in a group.")
    _turn_to(turn, command)
    queue.join(turn, command, [form.but(amends=None, roll=None) for form in command.checks])


def _turn_to(turn: Turn, command: Command) -> str:
    """A check of another game changes the game."""
    game = GAME_OF[type(command)]
    if game != turn.state.game:
        _leave_checks(turn)
        turn.state = turn.state.but(game=game)
    return game


def _use_plain_roll(turn: Turn, roll_id: str, check_id: int | None) -> None:
    if check_id is not None:
        queue.open_now(turn, check_id)
    throws.use_plain_roll(turn, roll_id)


def _leave_checks(turn: Turn) -> None:
    """For another game or session, which says nothing of what a player would have decided."""
    for check in turn.state.game_checks[:1]:
        if check.dice and (check.outcome is None or turn.state.waiting):
            raise RefusedError("The open check is not settled: finish or cancel it first.")
    throws.make_plain(turn)
    turn.close_checks()
    for queued in turn.state.queue:
        queue.cancel(turn, queued)


def _choose_game(turn: Turn, command: commands.ChooseGame) -> None:
    if command.game not in GAMES:
        raise RefusedError(f"There is no such game: choose one of {', '.join(GAMES)}.")
    if command.game != turn.state.game:
        _leave_checks(turn)
        # What was thrown for one game is not offered to the next.
        for roll in turn.state.plain_rolls(turn.tray):
            turn.spend(roll.id)
        turn.state = turn.state.but(game=command.game)
        turn.tell(Done(command))


def _new_session(turn: Turn, command: commands.NewSession) -> None:
    if command.number == turn.state.session:
        raise RefusedError(f"Game session {command.number} has already begun: just play on.")
    _leave_checks(turn)
    state = turn.state
    sheets = {game: sheets.for_new_session() for game, sheets in state.sheets.items()}
    turn.state = state.but(session=command.number or state.session + 1, sheets=sheets, checks={})
    turn.tell(Done(command))


def _set_charm_on(turn: Turn, command: commands.SetCharmOn) -> None:
    charms, on = turn.state.charms, command.charm_on
    if command.color is None:
        charms = charms.but(table=on)
    else:
        colors = {color: one for color, one in charms.colors.items() if color != command.color}
        charms = charms.but(colors=colors | {command.color: on} if on else colors)
    turn.state = turn.state.but(charms=charms)
    turn.tell(Done(command))
    # These settled without an answer, because either one gave the same outcome.
    for check in turn.state.checks.values():
        if check.outcome and not check.closed and check.has_unexplained_symbol:
            turn.update(check)


def _edit_sheets(turn: Turn, command: Command) -> None:
    before = turn.state.sheets_of(GAME_OF.get(type(command), turn.state.game))
    if isinstance(command, SheetCommand):
        sheets = before.edit(command, turn.new_id)
    elif isinstance(command, commands.RemoveSheet):
        sheets = before.without(command.id)
    elif (sheets := before.samples(turn.new_id)) == before:
        return
    throws.note_edit(turn, before, sheets)
    characters, checks = sheets.by_character(), dict(turn.state.checks)
    for key, check in checks.items():
        if character := characters.get(check.character_id or 0):
            checks[key] = check.but(character=character.name)
    turn.state = turn.state.but(checks=checks)
    turn.set_sheets(sheets)
    turn.tell(Done(command))
