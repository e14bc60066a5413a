"""The lines that a turn adds to the log."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.charm import has_number
from rules.dice import UNREAD
from table import commands
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.game import Sheets
from table.checks.judging import standing_of
from table.facts import Entry, EntryKind
from table.games import GAME_OF, GAMES
from table.gathering.throw import Dice
from table.grammar import MOST_LISTED, a, called, dice_count, dice_text, listed, names
from table.play import plain_rolls
from table.play.campaign import Campaign
from table.play.events import Corrected, Done, Dropped, Judged, Lined, Rolled
from table.play.turn import Turn
from table.throws.rerolls import came_too_late
from table.views.game import GameWords
from table.views.games import WORDS, describe, title_of, troubles_in
from table.views.queue import group_line, line_of

SOMEONE = "Someone"


class NewEntry(NamedTuple):
    """An entry that is yet to be saved, and the earlier one whose place it takes."""

    entry: Entry
    replaces_outcome: bool = False
    """Whether it takes the place of its check's standing outcome."""
    replaces_roll_of: frozenset[str] = frozenset()
    """The ids of the dice of a plain roll whose place it takes."""


def entries_of(turn: Turn) -> list[NewEntry]:
    entries: list[NewEntry] = []
    for event, state in turn.events:
        match event:
            case Judged():
                entries += _of_judging(event.before, event.after, state)
            case Rolled():
                entries += _of_plain_roll(event, state)
            case Lined() | Dropped():
                entry = _entry(state, line_of(event)).but(warning=isinstance(event, Dropped))
                entries.append(NewEntry(entry))
            case Corrected():
                entry = _entry(state, _correction(event), event.check, "correction")
                entries.append(NewEntry(entry.but(correction=event.correction)))
            case Done(command=command, check=check) if text := _done(event, turn.before, state):
                entry = _entry(state, text, check)
                withdrawn = check and check.outcome and check.id not in state.checks
                entry = entry.but(game=GAME_OF.get(type(command), entry.game))
                entries.append(NewEntry(entry, replaces_outcome=bool(withdrawn)))
        match event:
            case Dropped(check=Check() as gone) | Done(commands.CancelCheck(), Check() as gone):
                # Its group may have waited for it alone.
                entries += _of_group(gone, state)
    warnings = (_entry(turn.state, text).but(warning=True) for text in _lapses(turn))
    return [*entries, *map(NewEntry, warnings)]


def outcome_parts(outcome: Entry) -> tuple[str, str, str]:
    """What leads up to the verdict, the verdict, and what follows it."""
    steps = dict.fromkeys(die.step for die in outcome.dice)
    throws = ([die for die in outcome.dice if die.step == step] for step in steps)
    dice = ", then ".join(dice_text(throw, outcome) for throw in throws)
    story = WORDS.get(outcome.game, GameWords).story
    verdict, after = outcome.verdict or "", ""
    for detail in (*outcome.details, ""):
        after += f"{'' if (verdict + after).endswith('!') else '.'} {detail}"
    lead = story(outcome.character or SOMEONE, outcome.title or "", dice)
    return f"{lead}:", verdict, after.rstrip()


def outcome_text(entry: Entry) -> str:
    return "{} {}{}".format(*outcome_parts(entry))


def _entry(
    state: Campaign, text: str, check: Check | None = None, kind: EntryKind = "note"
) -> Entry:
    entry = Entry(kind=kind, session=state.session, game=state.game, text=text)
    if check is None:
        return entry
    return entry.but(
        game=check.game, check=check.id, character=check.character, character_id=check.character_id
    )


def _with_dice(entry: Entry, dice: Dice, charms: Charms) -> Entry:
    pictured = [die for die in dice if die.picture_id] or dice
    latest = max(reversed(pictured), key=lambda die: (die.earlier is not None, die.batch))
    facts = tuple(die.fact().but(kind=charms.kind_of(die.die)) for die in dice)
    return entry.but(dice=facts, source=latest.source, picture_id=latest.picture_id)


def _done(event: Done, before: Campaign, state: Campaign) -> str | None:
    command, check = event.command, event.check
    title = describe(check) if check else ""
    match command:
        case commands.OpenCheck(amends=None) if check:
            return f"{WORDS[check.game].story(check.character or SOMEONE, title_of(check), None)}."
        case commands.OpenCheck(amends=int(amended)):
            old = describe(before.checks[amended])
            return f"{old} was judged again." if old == title else f"{old} became {title}."
        case commands.CancelCheck():
            return f"{title} was called off."
        case commands.JoinCheck():
            return "The last two throws were one roll."
        case commands.DisownThrow():
            return f"The throw of {names(event.dice, check)} was someone else's."
        case commands.PickDice():
            return f"The GM left out {names(event.dice, check)}."
        case commands.ThrowAgain() if event.dice:
            return f"The {called(event.dice[0], check)} was cocked, and is to be thrown again."
        case commands.ThrowAgain():
            return "The last throw is to be made again."
        case commands.ChooseGame():
            return f"The table turned to {GAMES[command.game].title}."
        case commands.NewSession():
            return f"Game session {state.session} began."
        case commands.RenameCampaign():
            return f"The campaign is now called {command.name}."
        case commands.SetCharmOn():
            dice = f" on {command.color} dice" if command.color else ""
            return (
                f"The symbol{dice} replaces the {int(command.charm_on or state.charms.for_table)}."
            )
        case commands.RuleOnDispute():
            return f"The GM let it pass: {troubles_in(before)}" if command.go_ahead else None
        case commands.AddSamples():
            return "The sample characters joined the table."
    game = GAME_OF.get(type(command), state.game)
    was, now = before.sheets_of(game), state.sheets_of(game)
    return _own_symbol(was, now) or WORDS[game].edited(command, was, now)


def _own_symbol(before: Sheets, after: Sheets) -> str | None:
    for key, sheet in after.by_character().items():
        if before.by_character().get(key, sheet).charm_on != sheet.charm_on:
            how = f"replaces the {int(sheet.charm_on)}" if sheet.charm_on else "is as the table's"
            return f"The symbol on {sheet.name}'s dice {how}."
    return None


def _correction(event: Corrected) -> str:
    die, now, said = event.before, event.after, event.correction
    old, new = (one.name if said.color else called(one, event.check) for one in (die, now))
    if said.removed:
        return f"The {old} was {'no die' if said.kind == 'misread' else 'left out'}."
    if die.is_new_symbol and said.face and said.kind == "misread":
        if now.die.side.charm and now.kind != die.kind and now.face == die.face:
            return f"The new symbol replaces the {now.die.side.number}."
        return f"The symbol in question is {a(said.face)}."
    if now.die == die.die:
        return f"The {old} was confirmed."
    if die.face == UNREAD:
        return f"The {old} is {a(new)}."
    if said.kind == "misread":
        return f"The {old} was misread: it is {a(new)}."
    return f"The {old} counts as {a(new)}."


def _of_plain_roll(event: Rolled, state: Campaign) -> Iterator[NewEntry]:
    throw, dice = event.throw, event.throw.arrived
    replaced = frozenset(die.id for die in (event.instead_of.arrived if event.instead_of else ()))
    if not dice:
        if replaced:
            emptied = _entry(state, "No die is left of that plain roll.")
            yield NewEntry(emptied, replaces_roll_of=replaced)
        return
    settled = plain_rolls.is_settled(throw, state)
    text = f"{SOMEONE} rolled {dice_text(dice, None)}"
    total = plain_rolls.total_of(dice, state)
    has_total = total is not None and any(has_number(die.die) for die in dice)
    if has_total and [die.face for die in dice] != [str(total)]:
        text += f", for a total of {total}"
    if throw.unclear:
        text += f", unless {names(throw.unclear, None)} only got knocked"
    elif not settled:
        text += ", but the tray is unsure"
    entry = _entry(state, f"{text}.", kind="roll").but(settled=settled)
    yield NewEntry(_with_dice(entry, dice, state.charms), replaces_roll_of=replaced)
    for check in () if event.instead_of else state.game_checks[:1]:
        yield from _of_refusals(check, came_too_late(throw, check), state)


def _of_refusals(check: Check, dice: Dice, state: Campaign) -> Iterator[NewEntry]:
    for why in WORDS[check.game].refusals(check, dice):
        yield NewEntry(_entry(state, f"A reroll was refused. {why}", check))


def _of_judging(before: Check, check: Check, state: Campaign) -> Iterator[NewEntry]:
    """Its rerolls, and its new outcome or its reopening."""
    known = {one for die in before.dice for one in die.ids}
    made = [
        f"the {called(die.earlier, check)} to {die.face}"
        for die in check.dice
        if die.earlier and die.id not in known
    ]
    if made:
        told = listed(made) if len(made) <= MOST_LISTED else dice_count(len(made))
        yield NewEntry(_entry(state, f"{check.character or SOMEONE} rerolled {told}.", check))
    if check.pool.rolls != before.pool.rolls:
        refused = [die for die in check.dice if die.id in check.pool.refused]
        yield from _of_refusals(check, refused, state)
        kept = {one for die in check.dice for one in die.ids}
        gone = [die for die in before.dice if die.id not in kept]
        if gone and before.has_too_many:
            text = f"There were too many dice, so a throw replaced {dice_text(gone, check)}."
            yield NewEntry(_entry(state, text, check))
    was, now = _outcome(before, state), _outcome(check, state)
    if was and not now:
        reopened = _entry(state, f"{describe(check)} is open again.", check)
        yield NewEntry(reopened, replaces_outcome=True)
    elif now and not (was and was.text == now.text and _counts_the_same(before, check)):
        yield NewEntry(now, replaces_outcome=was is not None)
        if not was or was.verdict != now.verdict:
            yield from _of_group(check, state)


def _of_group(check: Check, state: Campaign) -> Iterator[NewEntry]:
    if results := group_line(state, check):
        yield NewEntry(_entry(state, results))


def _counts_the_same(one: Check, other: Check) -> bool:
    return one.outcome == other.outcome and one.has_dice_of(other)


def _outcome(check: Check, state: Campaign) -> Entry | None:
    if check.outcome is None:
        return None
    verdict = WORDS[check.game].verdict(check, check.outcome)
    entry = _with_dice(_entry(state, "", check, "outcome"), check.dice, check.charms)
    steps = WORDS[check.game].steps(check)
    entry = entry.but(
        dice=tuple(die.but(step=steps.get(die.id or "")) for die in entry.dice),
        title=title_of(check),
        verdict=verdict.headline,
        details=verdict.details,
        success=check.outcome.success,
        is_contest=check.is_contest,
        minds_color=check.minds_color,
        outcome=check.outcome.id,
        tallies=check.outcome.tallies,
    )
    return entry.but(text=outcome_text(entry))


def _lapses(turn: Turn) -> Iterator[str]:
    """Questions that play has left behind unanswered."""
    done = [event for event, _ in turn.events if isinstance(event, Done)]
    dispute = turn.before.dispute
    ruled = any(isinstance(event.command, commands.RuleOnDispute) for event in done)
    if dispute and dispute != turn.state.dispute and not ruled:
        unmade = "Play went on before the GM answered, so the change was not made."
        yield f"{unmade} {troubles_in(turn.before)}"
    accounted = turn.state.checks.keys() | {event.check.id for event in done if event.check}
    for check in turn.before.checks.values():
        if check.outcome and check.id not in accounted and standing_of(check).ask:
            yield f"The question about {describe(check)} was never answered, so its outcome stands."
