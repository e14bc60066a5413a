"""One game session in Markdown, for the group's notes or chat."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import groupby

from table.facts import Entry
from table.grammar import counted
from table.reports.markdown import escaped, in_markdown
from table.reports.rolls import Rolls, game_title, when

DAY = "%A {day} %B %Y"
TIME = "%H:%M"


def to_markdown(rolls: Rolls, campaign: str, zone: tzinfo | None = None) -> str:
    """Only the outcomes that stand: what was undone or corrected is left out."""
    outcomes = _as_played(rolls)
    whose = f", {escaped(rolls.whose)}" if rolls.whose else ""
    blocks = [
        f"# {escaped(campaign)}: game session {rolls.session}{whose}",
        _summary(outcomes, zone),
        _by_character(outcomes),
    ]
    for game, played in groupby(outcomes, game_title):
        lines = (f"- *{when(one, TIME, zone) or '?'}* {in_markdown(one)}" for one in played)
        blocks += [f"## {escaped(game)}", "\n".join(lines)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _as_played(rolls: Rolls) -> list[Entry]:
    """Each check's standing outcome, in the place and at the time of its first."""
    # A correction may have handed a check from one character to another.
    everyones = (one for one in replace(rolls, character=None) if one.kind == "outcome")
    logged = [one for one in everyones if one.status != "undone"]
    first = {one.check: one for one in logged}
    standing = (
        one
        for one in logged
        if one.status == "standing" and rolls.character in (None, one.character_key)
    )
    in_order = sorted(standing, key=lambda one: first[one.check].id)
    return [one.but(time=first[one.check].time) for one in in_order]


def _summary(outcomes: Sequence[Entry], zone: tzinfo | None) -> str:
    if not outcomes:
        return "No check was settled."
    first, last = outcomes[0], outcomes[-1]
    same_day = when(first, DAY, zone) == when(last, DAY, zone)
    start = when(first, f"{DAY}, {TIME}", zone)
    end = when(last, TIME if same_day else f"{DAY}, {TIME}", zone)
    return f"{counted(len(outcomes), 'check')}, from {start} to {end}."


def _by_character(outcomes: Sequence[Entry]) -> str:
    results: dict[tuple[str, str], list[bool | None]] = {}
    for outcome in outcomes:
        if key := outcome.character_key:
            success = outcome.success if outcome.is_contest else None
            results.setdefault((key, outcome.character or ""), []).append(success)
    rows = [
        f"| {escaped(name)} | {len(own)} | {own.count(True)} | {own.count(False)} |"
        for (_, name), own in results.items()
    ]
    heading = ["| Character | Checks | Succeeded | Failed |", "|---|--:|--:|--:|"]
    return "\n".join(heading + rows) if rows else ""
