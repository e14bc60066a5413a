"""The queue of checks in words, with its groups and the checks that one tap opens."""

from collections.abc import Iterator

from table import commands
from table.checks.check import Check
from table.gathering.throw import Throw
from table.grammar import listed
from table.play import queue
from table.play.campaign import Campaign, Queued
from table.play.events import Dropped, Lined
from table.views.games import WORDS, describe, title_of
from table.views.models import Action, GroupView

LIKELY_CHECKS = 3
"""How many a plain roll is offered to."""


def line_of(event: Lined | Dropped) -> str:
    """For the log."""
    if isinstance(event, Dropped):
        which = describe(event.check) if event.check else "A check"
        return f"{which} left the queue. {event.why}"
    checks = listed(map(describe, event.checks))
    match event.command:
        case commands.MoveCheck(to=to):
            return f"{checks} moved to {f'place {to + 1} in' if to else 'the front of'} the queue."
        case commands.OpenCheck(amends=int()):
            return f"A check in the queue is now {checks}."
        case commands.CallGroup():
            titles = set(map(title_of, event.checks))
            who = listed(check.character or "" for check in event.checks)
            return (
                f"The GM called for {f'{titles.pop()} from {who}' if len(titles) == 1 else checks}."
            )
    return f"{checks} joined the queue."


def group_of(state: Campaign, check: Check) -> GroupView | None:
    thrown = [one for one in reversed(state.game_checks) if one.group == check.group]
    members = [*(one.id for one in thrown), *(q.id for q in state.queue if q.group == check.group)]
    if check.group is None or len(members) < 2:
        return None
    outcomes = [one.outcome for one in thrown if one.outcome]
    summary = f"{sum(outcome.success for outcome in outcomes)} of {len(members)} succeeded"
    return GroupView(
        checks=tuple(members), summary=summary if len(outcomes) == len(members) else None
    )


def group_line(state: Campaign, check: Check) -> str | None:
    """All of a group's results, for the log, once the last is in."""
    group = group_of(state, check)
    if group is None or group.summary is None:
        return None
    results = (
        f"{one.character}: {WORDS[one.game].verdict(one, one.outcome).headline}."
        for one in map(state.checks.__getitem__, group.checks)
        if one.outcome
    )
    return f"Of the group, {group.summary}. {' '.join(results)}"


def next_step(state: Campaign) -> Action | None:
    """What is likely to follow a check that has been thrown."""
    if state.waiting or state.open_check:
        return None
    for head in queue.possible(state, state.queue[:1]):
        return Action(
            label=f"Next: {describe(head)}", command=commands.MoveCheck(check=head.id, to=0)
        )
    for check in _opened(state, [*map(state.sheets_of(state.game).again, state.game_checks[:1])]):
        return Action(label=f"Again: {describe(check)}", command=check.form)
    return None


def uses_of(throw: Throw, state: Campaign) -> Iterator[Action]:
    """The checks that a plain roll may have been meant for: those that wait, or the likeliest."""
    check = state.open_check
    if check and check.is_short and not state.waiting:
        yield Action(
            label="Use these dice", command=commands.ApplyRoll(roll=throw.id), primary=True
        )
    if state.waiting or (check and check.dice):
        return
    waiting = queue.possible(state, state.queue)
    for one in _likeliest(throw, waiting):
        command = commands.ApplyRoll(roll=throw.id, check=one.id)
        yield Action(label=f"For {describe(one)}", command=command)
    if not (check or waiting):
        sheets = state.sheets_of(state.game)
        forms = [*map(sheets.again, state.game_checks)]
        forms += [form for key in sheets.by_character() for form in sheets.usual_checks(key)]
        for one in _likeliest(throw, _opened(state, forms)):
            yield Action(label=f"For {describe(one)}", command=one.form.but(roll=throw.id))


def _opened(state: Campaign, forms: list[commands.OpenCheck | None]) -> list[Check]:
    distinct = dict.fromkeys(filter(None, forms))
    return queue.possible(state, [Queued(id=0, form=form) for form in distinct])


def _likeliest(throw: Throw, checks: list[Check]) -> list[Check]:
    """Of those that take so many dice, each character's best, and then the others."""
    dice = [die for die in throw.arrived if not die.may_be_no_die] or throw.arrived
    fitting = [
        one
        for one in (check.but(pool=check.pool.adding(dice)) for check in checks)
        if not one.has_too_many and (one.policy.whole_tray or not one.is_short)
    ]
    # Players throw dice that they have, and by preference those that they may reroll.
    fitting.sort(key=lambda one: (bool(one.objection()), -sum(map(one.may_reroll, one.dice))))
    owners = [one.character_id for one in fitting]
    places = sorted(range(len(fitting)), key=lambda at: owners[:at].count(owners[at]))
    return [fitting[at] for at in places[:LIKELY_CHECKS]]
