"""Gives the sheets what a check costs and earns, and takes it back when the check is corrected."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import Field

from table.limits import MAX_NUMBER
from table.model import Model

Effects = dict[str, int]
"""Changes to the sheets' numbers, by account."""


@dataclass(frozen=True)
class Account:
    """A number on a sheet that checks change. It stays between nothing and `most`."""

    value: int
    most: int = MAX_NUMBER
    must_fit: bool = False
    """Whether the GM is asked about giving back more than fits, as about taking too much."""


class Trouble(Model):
    """A change that an account cannot take, because of what has happened since."""

    account: str
    is_full: bool


class Posted(Model):
    """What one check has done to the sheets."""

    applied: Effects = Field(default_factory=dict)
    waived: Effects = Field(default_factory=dict)
    """The part of `applied` that the sheets had no room for."""


def post(
    accounts: Mapping[str, Account], posted: Posted, effects: Effects
) -> tuple[dict[str, int], Posted, list[Trouble]]:
    """Makes `effects` all that a check has done, and gives the balances that change.

    No number leaves its range. What does not fit is waived, and is among the troubles returned.
    """
    balances = {}
    waived = dict(posted.waived)
    troubles = []
    for key, account in accounts.items():
        change = effects.get(key, 0) - posted.applied.get(key, 0)
        if not change:
            continue
        # What was written off is never collected, but is not paid back either.
        written_off = waived.get(key, 0)
        offset = min(written_off, -change, key=abs) if written_off * change < 0 else 0
        wanted = account.value + change + offset
        balances[key] = min(max(wanted, 0), account.most)
        waived[key] = written_off - offset + wanted - balances[key]
        if wanted < 0 and change < 0:
            troubles.append(Trouble(account=key, is_full=False))
        elif wanted > account.most and change > 0 and account.must_fit:
            troubles.append(Trouble(account=key, is_full=True))
    return balances, Posted(applied=_nonzero(effects), waived=_nonzero(waived)), troubles


def parts_of(account: str) -> tuple[str, int, str]:
    """What it counts, on which sheet, and in which row. Only that may hold a slash."""
    kind, sheet, *row = account.split("/", 2)
    return kind, int(sheet), "".join(row)


def combined(first: Effects, second: Effects) -> Effects:
    return {key: first.get(key, 0) + second.get(key, 0) for key in first | second}


def _nonzero(effects: Effects) -> Effects:
    return {key: change for key, change in effects.items() if change}
