"""What play must know of some dice before it can go on. `table.views` makes a question of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.dice import UNREAD, Doubt
from table.gathering.throw import Dice, RecordedDie

ASKED_FIRST = (Doubt.DIE, Doubt.COCKED, Doubt.FACE, Doubt.COLOR)
"""An answer to each can make the later ones needless."""


@dataclass(frozen=True)
class Ask:
    kind: str
    """A `Doubt`; symbol, unclear, too_many, uncountable or charm_on; or a game's own."""
    dice: Dice = ()


def about_doubts(doubts: Sequence[tuple[RecordedDie, Doubt]]) -> Ask | None:
    """The first thing to ask about these."""
    if not doubts:
        return None
    die, doubt = min(doubts, key=lambda pair: ASKED_FIRST.index(pair[1]))
    is_symbol = die.is_new_symbol and doubt in (Doubt.DIE, Doubt.FACE)
    return Ask("symbol" if is_symbol else doubt, [die])


def about_unread(dice: Dice) -> Ask | None:
    """These are always asked about, whether or not their faces could change the outcome."""
    unread = [die for die in dice if die.face == UNREAD and not die.to_throw_again]
    return Ask(Doubt.FACE, unread[:1]) if unread else None


def about_phantoms(dice: Dice) -> Ask | None:
    """There is no sense in counting on a die that may be none, or in objecting to it."""
    doubts = [(die, Doubt.DIE) for die in dice if die.may_be_no_die or die.is_new_symbol]
    return about_unread(dice) or about_doubts(doubts)
