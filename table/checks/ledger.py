"""Gives the sheets what a check costs and earns, and takes it back when the check is corrected."""

from table.checks.check import Check, Effects
from table.checks.game import Sheets


def post(sheets: Sheets, check: Check, effects: Effects) -> tuple[Sheets, Check, list[str]]:
    """Makes `effects` all that the check has done to the sheets.

    No number leaves its range. What does not fit is waived, and told of in the sentences returned.
    """
    accounts = sheets.accounts()
    balances = {key: int(account.value) for key, account in accounts.items()}
    waived = dict(check.waived)
    troubles = []
    for key, account in accounts.items():
        change = effects.get(key, 0) - check.applied.get(key, 0)
        if not change:
            continue
        # What was written off is never collected, but is not paid back either.
        written_off = waived.get(key, 0)
        offset = min(written_off, -change, key=abs) if written_off * change < 0 else 0
        wanted = account.value + change + offset
        balances[key] = min(max(wanted, 0), account.most)
        waived[key] = written_off - offset + wanted - balances[key]
        if wanted < 0 and change < 0:
            troubles.append(account.if_short)
        elif wanted > account.most and change > 0 and account.if_full:
            troubles.append(account.if_full)
    check = check.but(applied=_nonzero(effects), waived=_nonzero(waived))
    return sheets.with_balances(balances), check, troubles


def combined(first: Effects, second: Effects) -> Effects:
    return {key: first.get(key, 0) + second.get(key, 0) for key in first | second}


def _nonzero(effects: Effects) -> Effects:
    return {key: change for key, change in effects.items() if change}
