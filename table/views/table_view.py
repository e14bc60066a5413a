"""Turns the state into the view."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from rules.charm import has_number
from rules.dice import NUMBERS, PERCENTILE, UNREAD, Shape
from table import commands
from table.checks.asks import Ask
from table.checks.check import Check
from table.checks.judging import standing_of
from table.facts import Entry
from table.games import GAMES
from table.gathering.throw import Dice, RecordedDie, Throw
from table.gathering.tray_memory import TrayMemory
from table.grammar import dice_count, dice_text, titled
from table.play import plain_rolls, queue
from table.play.campaign import Campaign
from table.play.throws import meanings_of
from table.throws.rerolls import came_too_late
from table.views import questions
from table.views.check_view import question_of, show_check, show_die
from table.views.games import WORDS, troubles_in
from table.views.meanings import about_throw, added_text
from table.views.models import (
    Action,
    CampaignView,
    CheckView,
    DieView,
    GameView,
    Mark,
    PlainRollView,
    Question,
    View,
)
from table.views.queue import group_of, next_step, uses_of

GAME_VIEWS = tuple(GameView(id=name, title=game.title) for name, game in GAMES.items())
SHAPES = {shape: shape.faces for shape in Shape}

Shown = dict[int, tuple[Check, list[str], CheckView]]
"""By id, each check as it was last shown, with the faces that its dice then had in the tray."""


def show(
    state: Campaign,
    tray: TrayMemory,
    *,
    version: int = 0,
    revision: int = 0,
    campaign: int = 0,
    campaigns: Sequence[CampaignView] = (),
    undo: str | None = None,
    log: Sequence[Entry] = (),
    last_shown: Shown | None = None,
) -> View:
    """Checks that are as in `last_shown` are not worked out again. It is brought up to date."""
    latest = next(iter(state.game_checks), None)
    shown = show_checks(state, tray, {} if last_shown is None else last_shown)
    plain = state.plain_roll(tray, tray.throws[-1].id) if tray.throws else None
    plain = plain if plain and plain.arrived else None
    plain_view = _show_plain(plain, state, tray, latest) if plain else None
    throws = filter(None, [plain, *state.waiting[:1]])
    in_sight = [*(latest.dice if latest else ()), *(die for one in throws for die in one.arrived)]
    pictured = tray.pictured
    return View(
        version=version,
        revision=revision,
        campaign=CampaignView(id=campaign, name=state.name),
        campaigns=tuple(campaigns),
        session=state.session,
        game=state.game,
        games=GAME_VIEWS,
        faces=state.vocabulary.faces,
        colors=dict(state.vocabulary.colors),
        shapes=SHAPES,
        charm_on=state.charms.for_table,
        charm_on_by_color=state.charms.colors,
        sheets=WORDS[state.game].sheets(state.sheets_of(state.game), state),
        check=shown[0] if shown else None,
        earlier=tuple(shown[1:]),
        queue=show_queue(state),
        group=group_of(state, latest) if latest else None,
        plain_roll=plain_view,
        focus=_focus(plain, state, latest),
        questions=tuple(_table_questions(state, latest, plain, shown)),
        repeat=next_step(state),
        undo=Action(label=f"Undo: {undo}", command=commands.Undo()) if undo else None,
        roll=tray.throws[-1] if tray.throws else None,
        picture_id=pictured.picture_id if pictured else None,
        picture_size=pictured.picture_size if pictured else None,
        marks=_marks(tray, in_sight, [*shown[:1], plain_view]),
        log=tuple(log),
    )


def show_checks(state: Campaign, tray: TrayMemory, last_shown: Shown) -> list[CheckView]:
    """Those of the game being played, the one in hand first."""
    showing = {die.tray_id: die.face for die in tray.lying if die.tray_id and not die.doubts}
    known = dict(last_shown)
    views: list[CheckView] = []
    last_shown.clear()
    for check in state.game_checks:
        if not views and (asking := _about_waiting(state, check)):
            views.append(show_check(check, showing, asking))
            continue
        faces = [showing.get(die.tray_id or "", die.face) for die in check.dice]
        last = known.get(check.id)
        if last is None or last[0] is not check or last[1] != faces:
            last = check, faces, show_check(check, showing)
        last_shown[check.id] = last
        views.append(last[2])
    return views


def show_queue(state: Campaign) -> tuple[CheckView, ...]:
    return tuple(show_check(check, {}) for check in queue.possible(state, state.queue))


def _about_waiting(state: Campaign, check: Check) -> tuple[Throw, Question] | None:
    for throw in state.waiting[:1]:
        found = meanings_of(throw, state)
        if isinstance(found, Ask):
            return throw, question_of(found, check)
        if len(found) > 1:
            return throw, about_throw(throw, found, check)
    return None


def _focus(
    plain: Throw | None, state: Campaign, latest: Check | None
) -> Literal["check", "plain_roll", "none"]:
    if latest is None:
        return "plain_roll" if plain else "none"
    if latest.outcome is None or state.waiting:
        return "check"
    is_newer = plain and plain.id != state.throw_before_outcome
    if plain and is_newer and any(not die.may_be_no_die for die in plain.thrown):
        return "plain_roll"
    return "none" if state.sheets_of(latest.game).has_left_behind(latest) else "check"


def _show_plain(
    throw: Throw, state: Campaign, tray: TrayMemory, latest: Check | None
) -> PlainRollView:
    dice, unclear = throw.arrived, throw.unclear
    asked = []
    if ask := plain_rolls.about_total(throw, state):
        asked.append(questions.question(ask, state.vocabulary, None))
    if plain_rolls.may_join(throw, state, tray):
        answers = tuple(
            Action(label=label, command=commands.JoinRoll(roll=throw.id, joins=joins))
            for label, joins in (("Part of that throw", True), ("No", False))
        )
        ids = tuple(die.id for die in throw.thrown)
        asked.append(Question(kind="added", text=added_text(throw), answers=answers, dice=ids))

    paired = Counter(die.shape for die in dice if die.shape in PERCENTILE) == Counter(PERCENTILE)

    def shown(die: RecordedDie) -> DieView:
        view = show_die(die, "waiting" if die in unclear or die.face == UNREAD else "plain")
        value = state.charms.number(die.die)
        is_digit = paired and die.shape in PERCENTILE
        if die.face in (UNREAD, str(value), *NUMBERS) or die.is_new_symbol or is_digit:
            return view
        return view.but(
            conversion=f"{die.face} counts as {value}" if has_number(die.die) else die.face
        )

    total = plain_rolls.total_of(dice, state)
    put_away = Action(label="Put away", command=commands.DismissRoll(roll=throw.id), is_fix=True)
    late = came_too_late(throw, latest) if latest else []
    return PlainRollView(
        id=throw.id,
        source=throw.source,
        dice=tuple(map(shown, dice)),
        total=total,
        headline=_headline(dice, total),
        sure=plain_rolls.is_settled(throw, state),
        notices=tuple(WORDS[state.game].refusals(latest, late)) if late else (),
        questions=tuple(question.but(blocking=False) for question in asked),
        actions=(*uses_of(throw, state), put_away),
    )


def _headline(dice: Dice, total: int | None) -> str:
    if total is not None and any(has_number(die.die) for die in dice):
        return f"Total {total}"
    faces = Counter(die.face for die in dice).most_common()
    # More would not fit, and each die has its name beneath it.
    if total is None or len(faces) > 3:
        return dice_count(len(dice))
    return ", ".join(f"{count} {face}" for face, count in faces)


def _about_dispute(state: Campaign) -> Question:
    answers = tuple(
        Action(label=label, command=commands.RuleOnDispute(go_ahead=go_ahead), for_gm=True)
        for label, go_ahead in (("Go ahead", True), ("Leave it as it was", False))
    )
    text = f"{troubles_in(state)} GM: make the change anyway, and write that off?"
    return Question(kind="dispute", text=text, answers=answers)


def _table_questions(
    state: Campaign, latest: Check | None, plain: Throw | None, shown: Sequence[CheckView]
) -> Iterable[Question]:
    if state.dispute:
        yield _about_dispute(state)
    asking = shown and any(question.kind == "charm_on" for question in shown[0].questions)
    in_check = latest and latest.has_unexplained_symbol
    seen = [*(latest.dice if latest and in_check else ()), *(plain.arrived if plain else ())]
    # A symbol that the camera does not know yet gets a question of its own, with its picture.
    if not asking and not all(die.is_new_symbol or state.charms.explains(die.die) for die in seen):
        yield questions.about_charm().but(blocking=False)
    if latest and not state.waiting:
        yield from _about_redoing(state, latest)
    # One check's at a time, or they would push the one in hand off a phone's screen.
    for back, earlier in enumerate(shown[1:], 1):
        if earlier.questions:
            # This tells it from the check in hand, which may be just like it.
            when = "The check before this one" if back == 1 else f"{back} checks back"
            dice = dice_text(earlier.dice, state.checks[earlier.id])
            about = f"{when}: {titled(earlier.character, earlier.title)}, with {dice}."
            yield from (one.but(text=f"{about} {one.text}") for one in earlier.questions)
            break


def _about_redoing(state: Campaign, check: Check) -> Iterable[Question]:
    """A change of the symbol setting leaves a settled check alone, unless a player says so."""
    sheet = state.sheets_of(check.game).by_character().get(check.character_id or 0)
    charms = state.charms.overridden(sheet.charm_on if sheet else None)
    if check.outcome is None or check.closed or charms == check.charms:
        return
    if standing_of(check.but(charms=charms)).outcome != check.outcome:
        redo = Action(label="Redo it with the new setting", command=check.form.but(amends=check.id))
        text = "The symbol setting has changed, and this check's dice would now count differently."
        yield Question(kind="redo", text=text, answers=(redo,), blocking=False)


def _marks(
    tray: TrayMemory, dice: Sequence[RecordedDie], views: Sequence[CheckView | PlainRollView | None]
) -> tuple[Mark, ...]:
    if tray.pictured is None:
        return ()
    shown = {die.id: die for view in views if view for die in view.dice}
    by_tray_id = {die.tray_id: shown.get(die.id) for die in dice if die.tray_id}
    marks = []
    for seen in Throw.of(tray.pictured).dice:
        if (box := seen.read.box) is None:
            continue
        view = shown.get(seen.id) or by_tray_id.get(seen.tray_id or "")
        counted, view = view is not None, view or show_die(seen, "ignored")
        label, die_id = view.face or "?", view.id if counted else None
        marks.append(Mark(box=box, label=label, shape=view.shape, role=view.role, die=die_id))
    return tuple(marks)
