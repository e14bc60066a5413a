"""Turns the state into the view."""

from collections.abc import Iterable, Sequence
from typing import Literal

from rules.charm import has_number
from rules.dice import NUMBERS, OTHER, Die, Source
from table import commands
from table.checks.check import Check
from table.checks.judging import standing_of
from table.errors import RefusedError
from table.facts import Entry
from table.games import GAMES
from table.gathering.throw import RecordedDie, Throw
from table.gathering.tray_memory import TrayMemory
from table.play import ownership, plain_rolls
from table.play.campaign import Campaign
from table.views import questions, sentences
from table.views.models import (
    Action,
    CampaignView,
    CheckView,
    DieView,
    GameView,
    Mark,
    PlainRollView,
    Question,
    Role,
    View,
)
from table.views.sentences import describe
from table.views.wording import plain_headline, reroll_note, shown_chance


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
) -> View:
    checks = state.game_checks
    latest = checks[0] if checks else None
    shown = [show_check(check, tray) for check in checks]
    plain = state.plain_rolls(tray).get(tray.throws[-1].id) if tray.throws else None
    plain = plain if plain and plain.arrived else None
    plain_view = _show_plain(plain, state, tray, latest) if plain else None
    in_sight = [*(latest.dice if latest else ()), *(plain.arrived if plain else ())]
    pictured = tray.pictured
    return View(
        version=version,
        revision=revision,
        campaign=CampaignView(id=campaign, name=state.name),
        campaigns=tuple(campaigns),
        session=state.session,
        game=state.game,
        games=tuple(GameView(id=game.id, title=game.title) for game in GAMES.values()),
        faces=state.vocabulary.faces,
        colors=dict(state.vocabulary.colors),
        charm_on=state.charms.for_table,
        charm_on_by_color=state.charms.colors,
        sheets=state.sheets_of(state.game).view(state.context),
        check=shown[0] if shown else None,
        earlier=tuple(shown[1:]),
        plain_roll=plain_view,
        focus=_focus(plain, state, latest),
        questions=tuple(_table_questions(state, latest, plain, shown)),
        repeat=_repeat(state, latest),
        undo=Action(label=f"Undo: {undo}", command=commands.Undo()) if undo else None,
        roll=tray.throws[-1] if tray.throws else None,
        picture_id=pictured.picture_id if pictured else None,
        picture_size=pictured.picture_size if pictured else None,
        marks=_marks(tray, [*in_sight, *_waiting(latest)], [*shown[:1], plain_view]),
        log=tuple(log),
    )


def _waiting(check: Check | None) -> tuple[RecordedDie, ...]:
    return check.pool.waiting[0].arrived if check and check.pool.waiting else ()


def _focus(
    plain: Throw | None, state: Campaign, latest: Check | None
) -> Literal["check", "plain_roll", "none"]:
    if _plain_leads(plain, state, latest):
        return "plain_roll"
    if latest is None or (latest.outcome and state.sheets_of(latest.game).has_left_behind(latest)):
        return "none"
    return "check"


def _plain_leads(plain: Throw | None, state: Campaign, latest: Check | None) -> bool:
    if plain is None or latest is None:
        return plain is not None
    newer = plain.id != state.throw_before_outcome
    surely_thrown = any(not die.may_be_no_die for die in plain.thrown)
    return latest.outcome is not None and newer and surely_thrown


def show_check(check: Check, tray: TrayMemory) -> CheckView:
    standing = standing_of(check)
    outcome = check.outcome or standing.outcome
    asked = {die for question in standing.questions for die in question.dice}
    roles: Sequence[Role] = outcome.roles if outcome else ["plain"] * len(check.dice)
    settled = check.outcome is not None
    dice = []
    for die, role in zip(check.dice, roles, strict=True):
        shown = check.explain(die, _show_die(die, "waiting" if _held(die, asked) else role, tray))
        if not check.can_count(die.die):
            shown = shown.but(conversion=None if die.face in NUMBERS else die.face)
        dice.append(check.pool.explain(die, shown, check, is_open=not settled))
    dice += [
        _show_die(die, "waiting", None).but(notes=("Not counted yet",)) for die in _waiting(check)
    ]
    cancel = Action(label="Cancel check", command=commands.CancelCheck(check=check.id))
    disown = Action(
        label="That was someone else's throw", command=commands.DisownThrow(check=check.id)
    )
    judged = (disown,) if outcome and ownership.may_disown(check) else ()
    missing = check.pool.most - len(check.dice) if check.pool.is_short else 0
    return CheckView(
        id=check.id,
        game=check.game,
        character=check.character,
        title=check.title,
        stage="settled" if settled else standing.stage,
        prompt=standing.prompt,
        dice_wanted=missing + sum(die.to_throw_again for die in check.dice),
        exact=check.pool.least == check.pool.most or bool(check.dice),
        chance=None if standing.chance is None else shown_chance(standing.chance),
        dice=tuple(dice),
        verdict=outcome.verdict if outcome else None,
        success=check.outcome.success if check.outcome else None,
        advice=standing.advice,
        notices=check.pool.notices,
        questions=standing.questions,
        actions=(*standing.actions, *judged, cancel),
        terms=check.form.but(amends=check.id),
    )


def _held(die: RecordedDie, asked: set[str]) -> bool:
    return die.to_throw_again or die.id in asked


def _show_die(die: RecordedDie, role: Role, tray: TrayMemory | None) -> DieView:
    notes = [reroll_note(die.earlier.face)] if die.earlier else []
    first = Die(die.read.face, die.read.color)
    only_given_a_color = first == Die(die.face, OTHER)
    if (
        die.origin in ("misread", "count_as")
        and first != Die(die.face, die.color)
        and not only_given_a_color
    ):
        notes.append(f"{'Typed' if die.source is Source.TYPED else 'Read'} as {first.name}")
    now = next((one for one in tray.lying if one.tray_id == die.tray_id), None) if tray else None
    if now and not now.doubts and now.face not in (die.face, die.read.face):
        notes.append(f"Shows {now.face}, still counts as {die.face}")
    elif die.note:
        notes.append(die.note)
    return DieView(
        id=die.id,
        face=die.face,
        color=die.color,
        kind=die.kind.name if die.kind else None,
        label=die.name,
        origin=die.origin,
        source=die.source,
        role=role,
        notes=tuple(notes),
        doubts=die.doubts,
        picture_id=die.picture_id,
        box=die.read.box,
    )


def _show_plain(
    throw: Throw, state: Campaign, tray: TrayMemory, latest: Check | None
) -> PlainRollView:
    charms, dice = state.charms, throw.arrived
    doubt = _about_total(throw, state)
    asked = filter(None, (doubt, _about_joining(throw, state, tray, latest)))

    def shown(die: RecordedDie) -> DieView:
        view = _show_die(die, "waiting" if die in throw.unclear else "plain", None)
        if die.face in NUMBERS or die.is_new_symbol:
            return view
        if not has_number(die.die):
            return view.but(conversion=die.face)
        return view.but(conversion=f"{die.face} counts as {charms.total([die.die])}")

    return PlainRollView(
        id=throw.id,
        source=throw.source,
        dice=tuple(map(shown, dice)),
        total=charms.total(die.die for die in dice),
        headline=plain_headline([die.die for die in dice], charms.total(die.die for die in dice)),
        sure=plain_rolls.is_settled(throw, state),
        notices=latest.late_notices(throw) if latest else (),
        questions=tuple(question.but(blocking=False) for question in asked),
        actions=tuple(_plain_actions(throw, state, latest)),
    )


def _about_total(throw: Throw, state: Campaign) -> Question | None:
    if throw.unclear:
        return questions.about_unclear(throw.unclear)
    doubts = plain_rolls.doubts_on_total(throw, state)
    if not doubts:
        return None
    question = questions.about_doubts(doubts, state.vocabulary)
    return questions.without_throwing_again(question)


def _about_joining(
    throw: Throw, state: Campaign, tray: TrayMemory, latest: Check | None
) -> Question | None:
    """Dice that were added with none lifted may belong to the check or plain roll before."""
    if throw.place or not throw.thrown:
        return None
    join = questions.placing(throw, "Part of that throw", "same_throw")
    earlier = state.plain_roll_before(tray, throw.id)
    if latest and _may_join(throw, latest):
        join = join.but(command=commands.ApplyRoll(roll=throw.id, joins=latest.id))
    elif not (earlier and throw.joining(earlier)):
        return None
    return questions.about_added(throw, [join, questions.placing(throw, "No", "ignore")])


def _may_join(throw: Throw, check: Check) -> bool:
    if check.closed or len(check.dice) < check.pool.least:
        return False
    if throw.source is Source.TYPED:
        return len(check.dice) + len(throw.thrown) <= check.pool.most
    return all(map(throw.stayed, check.dice))


def _plain_actions(throw: Throw, state: Campaign, latest: Check | None) -> Iterable[Action]:
    if latest and latest.outcome is None:
        if len(latest.dice) < latest.pool.least and not latest.pool.waiting:
            use = commands.ApplyRoll(roll=throw.id)
            yield Action(label="Use these dice", command=use, primary=True)
    elif repeat := _repeat(state, latest, throw.id):
        yield repeat
    yield Action(label="Put away", command=commands.DismissRoll(roll=throw.id))


def _repeat(state: Campaign, latest: Check | None, roll: str | None = None) -> Action | None:
    if latest is None or (latest.outcome is None and standing_of(latest).stage != "decide"):
        return None
    if (form := latest.repeat()) is None:
        return None
    try:
        check = state.sheets_of(latest.game).open(form, state.context, None)
    except RefusedError:
        return None
    return Action(
        label=f"{'Use for a new check:' if roll else 'Again:'} {describe(check)}",
        command=form.but(roll=roll),
    )


def _table_questions(
    state: Campaign, latest: Check | None, plain: Throw | None, shown: Sequence[CheckView]
) -> Iterable[Question]:
    if state.dispute and state.dispute.displaces:
        yield Question(
            kind="displaces",
            text=state.dispute.text,
            answers=(
                Action(label="Yes, cancel it", command=commands.RuleOnDispute(go_ahead=True)),
                Action(label="No, wait for it", command=commands.RuleOnDispute(go_ahead=False)),
            ),
        )
    elif state.dispute:
        yield Question(
            kind="dispute",
            text=f"{state.dispute.text} GM: make the change anyway, and write that off?",
            answers=(
                Action(label="Go ahead", command=commands.RuleOnDispute(go_ahead=True)),
                Action(label="Leave it as it was", command=commands.RuleOnDispute(go_ahead=False)),
            ),
        )
    asking = shown and any(question.kind == "charm_on" for question in shown[0].questions)
    in_check = latest and latest.has_unexplained_symbol
    seen = [*(latest.dice if latest and in_check else ()), *(plain.arrived if plain else ())]
    # A symbol that the camera does not know yet gets a question of its own, with its picture.
    if not asking and not all(die.is_new_symbol or state.charms.explains(die.die) for die in seen):
        yield questions.about_charm(blocking=False)
    if latest:
        yield from _about_redoing(state, latest)
    # One check's at a time, or they would push the one in hand off a phone's screen.
    for back, earlier in enumerate(shown[1:], 1):
        if earlier.questions:
            about = sentences.earlier_check(earlier, earlier.dice, back)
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
    by_tray_id = {die.tray_id: shown[die.id] for die in dice if die.tray_id}
    marks = []
    for seen in Throw.of(tray.pictured).dice:
        if seen.read.box is None:
            continue
        view = shown.get(seen.id) or by_tray_id.get(seen.tray_id or "")
        marks.append(
            Mark(box=seen.read.box, label=view.face, role=view.role, die=view.id)
            if view
            else Mark(box=seen.read.box, label=seen.face, role="ignored", die=None)
        )
    return tuple(marks)
