"""What a turn did, as facts. `table.views.log` makes the log's lines of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from table.checks.check import Check
from table.commands import Command
from table.facts import Correction
from table.gathering.throw import Dice, RecordedDie, Throw


@dataclass(frozen=True)
class Done:
    command: Command
    check: Check | None = None
    dice: Dice = ()


@dataclass(frozen=True)
class Corrected:
    before: RecordedDie
    after: RecordedDie
    correction: Correction
    check: Check | None


@dataclass(frozen=True)
class Judged:
    before: Check
    after: Check


@dataclass(frozen=True)
class Rolled:
    """A plain roll."""

    throw: Throw
    instead_of: Throw | None = None


@dataclass(frozen=True)
class Lined:
    """These checks joined the queue, or were moved or changed there."""

    command: Command
    checks: Sequence[Check]


@dataclass(frozen=True)
class Dropped:
    """A check left the queue, since the sheets now refuse it."""

    check: Check | None
    why: str


Event = Done | Corrected | Judged | Rolled | Lined | Dropped
