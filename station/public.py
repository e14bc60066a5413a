"""Counted dice and settled rolls as other programs get them, by HTTP or from the webhook.

They may gain keys, but never lose or change one.
"""

from typing import Literal, Self

from pydantic import BaseModel

from rules.dice import Doubt, Shape, Source, add_up
from station.news import public_id, public_time
from table.facts import DieFact, Entry, Status
from table.reports.markdown import caveats

D6_NUMBERS = {1, 2, 3, 4, 5, 6}


class CountedDie(BaseModel):
    id: str | None
    shape: Shape
    face: str
    color: str
    source: Source
    sure: bool
    doubts: tuple[Doubt, ...]
    number: int | None
    d6: int | None
    """Its number, if that is certain and it is a d6 that counts from 1 to 6."""

    @classmethod
    def of(cls, die: DieFact) -> Self:
        number = die.die.side.number
        numbered = die.kind is None or {side.number for side in die.kind.sides} == D6_NUMBERS
        is_d6 = die.shape is Shape.D6 and numbered and {*die.doubts} <= {Doubt.COLOR}
        return cls(**dict(die), sure=not die.doubts, number=number, d6=number if is_d6 else None)


class SettledRoll(BaseModel):
    id: str
    kind: Literal["roll", "outcome"]
    status: Status
    replaces: str | None
    time: str
    session: int
    game: str
    character: str | None
    title: str | None
    success: bool | None
    verdict: str | None
    outcome: str | None
    tallies: dict[str, bool | int]
    total: int | None
    """Of a plain roll, in which a d% with one d10 is a number from 1 to 100."""
    text: str
    notes: list[str]
    dice: list[CountedDie]

    @classmethod
    def of(cls, entry: Entry, replaces: Entry | None) -> Self:
        dice = [CountedDie.of(die) for die in entry.dice]
        numbers = [(die.shape, die.number) for die in dice if die.number is not None]
        unlike_the_entry = {
            "id": public_id(entry),
            "replaces": public_id(replaces) if replaces else None,
            "time": public_time(entry),
            "notes": caveats(entry),
            "dice": dice,
            "total": add_up(numbers) if numbers and entry.kind == "roll" else None,
        }
        return cls.model_validate(dict(entry) | unlike_the_entry)
