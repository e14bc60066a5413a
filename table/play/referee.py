"""What each command does to the state."""

from rules.dice import Reading, Roll, Source
from table import commands
from table.checks.judging import standing_of
from table.commands import CheckCommand, Command, OpenCheck, SheetCommand
from table.errors import RefusedError
from table.games import GAMES
from table.gathering.tray_memory import TrayMemory
from table.play import corrections, selected_check
from table.play.campaign import Campaign, Dispute
from table.play.turn import Turn
from table.views import sentences
from table.views.sentences import describe

GAME_OF = {command: game.id for game in GAMES.values() for command in game.commands}


def play(state: Campaign, tray: TrayMemory, command: Command, roll_id: str) -> Turn:
    """The turn that a command makes. Typed dice get `roll_id`. Raises `RefusedError`."""
    _refuse_unknown_names(state, command)
    turn = _play(state, tray, command, roll_id)
    _log_lapsed_questions(turn, state, command)
    return turn


def _log_lapsed_questions(turn: Turn, before: Campaign, command: Command) -> None:
    ruled = isinstance(command, commands.RuleOnDispute)
    lapsed = []
    if before.dispute and before.dispute != turn.state.dispute and not ruled:
        text, displaces = before.dispute.text, before.dispute.displaces
        lapsed.append(sentences.LAPSED_CHECK if displaces else sentences.lapsed_dispute(text))
    cancelled = {new.entry.check for new in turn.new_entries if new.replaces_outcome}
    for check in before.checks.values():
        gone = check.outcome and check.id not in turn.state.checks.keys() | cancelled
        if gone and standing_of(check).questions:
            lapsed.append(sentences.lapsed_question(check))
    for text in lapsed:
        turn.record(turn.entry(text).but(warning=True))


def _play(state: Campaign, tray: TrayMemory, command: Command, roll_id: str) -> Turn:
    turn = Turn(state, tray)
    if isinstance(command, commands.TypeDice):
        kind_with = state.vocabulary.kind_with
        dice = tuple(Reading(die.face, die.color, kind_with(die.face)) for die in command.dice)
        return see(state, tray, Roll(id=roll_id, source=Source.TYPED, dice=dice))
    turn.state = turn.state.but(dispute=None)
    if isinstance(command, commands.RuleOnDispute):
        if state.dispute is None:
            raise RefusedError("No correction is waiting for the GM.")
        if command.go_ahead:
            _perform(turn, state.dispute.command)
            turn.refresh_open_check(state)
            if not state.dispute.displaces:
                turn.log(f"The GM let it pass: {state.dispute.text}")
        return turn
    _perform(turn, command)
    turn.refresh_open_check(state)
    if turn.troubles:
        dispute = Dispute(text=" ".join(turn.troubles), command=command)
        return Turn(state.but(dispute=dispute), tray)
    if isinstance(command, OpenCheck) and (text := _displacing(state, turn.state)):
        return Turn(state.but(dispute=Dispute(text=text, command=command, displaces=True)), tray)
    turn.log_changed_rolls(state)
    return turn


def _displacing(before: Campaign, after: Campaign) -> str | None:
    """What to ask if a new check would cancel one that another player has yet to throw."""
    waiting = before.open_check
    if waiting is None or waiting.id in after.checks:
        return None
    new = after.checks[max(after.checks)]
    if new.character == waiting.character:
        return None
    return f"{describe(waiting)} is still waiting for dice. Cancel it, and start {describe(new)}?"


def see(state: Campaign, tray: TrayMemory, roll: Roll) -> Turn:
    turn = Turn(state, tray)
    turn.see(roll)
    return turn


def _perform(turn: Turn, command: Command) -> None:
    state = turn.state
    match command:
        case OpenCheck():
            _open(turn, command)
        case commands.PoolCommand():
            check = turn.check(command.check).without_notices()
            if check.outcome:
                raise RefusedError("That check is settled: correct one of its dice, or undo.")
            turn.update(check.with_pool(check.pool.play(command, check)))
        case CheckCommand():
            check = turn.check(command.check)
            _require_game(command, check.game)
            turn.update(check.without_notices().play(command))
        case commands.CancelCheck():
            turn.cancel(turn.check(command.check))
        case commands.JoinCheck():
            selected_check.join(turn, command)
        case commands.ApplyRoll():
            _apply_roll(turn, command)
        case commands.DismissRoll():
            turn.spend(corrections.plain_roll(turn, command.roll).id)
        case commands.ChooseGame():
            if command.game not in GAMES:
                raise RefusedError(f"There is no such game: choose one of {', '.join(GAMES)}.")
            if command.game != state.game:
                turn.leave_checks()
                # What was thrown for one game is not offered to the next.
                for roll in turn.state.plain_rolls(turn.tray):
                    turn.spend(roll)
                turn.state = turn.state.but(game=command.game)
                turn.log(f"Now playing {GAMES[command.game].title}.")
        case commands.NewSession():
            _new_session(turn, command.number or state.session + 1)
        case commands.RenameCampaign():
            turn.state = turn.state.but(name=command.name)
            turn.log(f"The campaign is now called {command.name}.")
        case commands.SetCharmOn():
            _set_charm_on(turn, command)
        case SheetCommand() | commands.AddSamples() | commands.RemoveSheet():
            _edit_sheets(turn, command)
        case _:
            corrections.perform(turn, command)


def _refuse_unknown_names(state: Campaign, command: Command) -> None:
    said: list[tuple[str | None, str | None]] = []
    if isinstance(command, commands.TypeDice):
        said = [(die.face, die.color) for die in command.dice]
    elif isinstance(command, commands.TypeReroll):
        said = [(command.face, None)]
    for face, color in said:
        corrections.require_known(state.vocabulary, face, color)


def _require_game(command: Command, game: str) -> None:
    if GAME_OF[type(command)] != game:
        raise RefusedError(f"That check is one of {GAMES[game].title}: use that game's choices.")


def _open(turn: Turn, command: OpenCheck) -> None:
    form = command.but(amends=None, roll=None)
    if command.amends is None:
        turn.open(form, GAME_OF[type(command)])
    else:
        check = turn.check(command.amends)
        _require_game(command, check.game)
        amended = turn.amended(check, form).without_notices()
        turn.log(sentences.amendment(check, amended), check=amended)
        turn.update(amended)
    if command.roll is not None:
        _apply_roll(turn, commands.ApplyRoll(roll=command.roll))


def _apply_roll(turn: Turn, command: commands.ApplyRoll) -> None:
    throw = corrections.plain_roll(turn, command.roll).but(place=None)
    if command.joins is not None:
        turn.give(turn.check(command.joins), throw.but(place="same_throw"))
        return
    check = turn.state.open_check
    if check is None or check.pool.waiting or check.take(throw) is None:
        raise RefusedError("No check is waiting for dice: open one, then use these dice.")
    turn.give(check, throw)


def _new_session(turn: Turn, number: int) -> None:
    turn.leave_checks()
    sheets = {game: sheets.for_new_session() for game, sheets in turn.state.sheets.items()}
    turn.state = turn.state.but(session=number, sheets=sheets, checks={})
    turn.log(f"Game session {number} began.")


def _set_charm_on(turn: Turn, command: commands.SetCharmOn) -> None:
    charms, on = turn.state.charms, command.charm_on
    if command.color is None:
        charms = charms.but(table=on)
    else:
        colors = {color: one for color, one in charms.colors.items() if color != command.color}
        charms = charms.but(colors=colors | {command.color: on} if on else colors)
    turn.state = turn.state.but(charms=charms)
    dice = f" on {command.color} dice" if command.color else ""
    turn.log(f"The symbol{dice} replaces the {int(on or charms.for_table)}.")
    # These settled without an answer, because either one gave the same outcome.
    for check in turn.state.checks.values():
        if check.outcome and not check.closed and check.has_unexplained_symbol:
            turn.update(check)


def _edit_sheets(turn: Turn, command: Command) -> None:
    game = GAME_OF.get(type(command), turn.state.game)
    sheets = turn.state.sheets_of(game)
    if isinstance(command, SheetCommand):
        sheets, text = sheets.edit(command, turn.new_id)
    elif isinstance(command, commands.RemoveSheet):
        sheets, text = sheets.without(command.id)
    else:
        with_samples = sheets.samples(turn.new_id)
        if with_samples == sheets:
            return
        sheets, text = with_samples, "Added the sample characters."
    before, characters = turn.state.sheets_of(game), sheets.by_character()
    checks = {key: sheets.following(before, one) for key, one in turn.state.checks.items()}
    for key, check in checks.items():
        if character := characters.get(check.character_id or 0):
            checks[key] = check.but(character=character.name)
    turn.state = turn.state.but(checks=checks)
    turn.set_sheets(sheets)
    turn.record(turn.entry(text).but(game=game))
