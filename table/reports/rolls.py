"""The lines of the log that tell of dice: outcomes, plain rolls and corrections."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from table.facts import Entry, EntryKind
from table.games import GAMES
from table.journal.history import History

KINDS: tuple[EntryKind, ...] = ("outcome", "roll", "correction")


@dataclass(frozen=True)
class Rolls:
    """A campaign's, or those of one character or game session in it. The newest come first."""

    history: History
    campaign: int
    character: str | None = None
    """An `Entry.character_key`."""
    session: int | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    """What the characters are now called, by their keys. The entries are given these names."""

    @property
    def whose(self) -> str | None:
        return self.names.get(self.character or "")

    def __iter__(self) -> Iterator[Entry]:
        for entry in self.history.entries(
            self.campaign, kinds=KINDS, character=self.character, session=self.session
        ):
            yield entry.but(character=self.names.get(entry.character_key or "", entry.character))


def game_title(entry: Entry) -> str:
    return GAMES[entry.game].title if entry.game in GAMES else entry.game


def when(entry: Entry, form: str, zone: tzinfo | None) -> str:
    """In this machine's zone unless given another. Empty for an imported time that is no date."""
    try:
        moment = datetime.fromtimestamp(entry.time, zone)
        # Systems disagree on how `strftime` is asked for a day with no zero in front.
        return moment.strftime(form.format(day=moment.day))
    except (ValueError, OverflowError, OSError):
        return ""
