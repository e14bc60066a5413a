"""What a game gives the table: its sheets, its check and its commands."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from rules.charm import CharmOn
from table.checks.charms import Charms
from table.checks.check import Check
from table.checks.ledger import Account
from table.commands import Command, OpenCheck, SheetCommand
from table.errors import RefusedError
from table.limits import MAX_SHEETS
from table.model import Model

NewId = Callable[[], int]
Sheet = TypeVar("Sheet")


class CharacterSheet(Protocol):
    """What the table itself needs to know of any game's character."""

    @property
    def name(self) -> str: ...
    @property
    def charm_on(self) -> CharmOn | None: ...


class Sheets(Model, ABC):
    """All that a game keeps between checks. A game with no characters needs only `open`."""

    game: str

    @abstractmethod
    def open(self, form: OpenCheck, charms: Charms, amended: Check | None) -> Check:
        """A check with these terms and nothing else set. Raises `RefusedError`.

        When a check is amended, these sheets are as they would be without it.
        """

    def selected_check(self) -> OpenCheck | None:
        """What a throw opens by itself, in a game that needs no tap before a roll."""
        return None

    def again(self, check: Check) -> OpenCheck | None:
        """What opens such a check once more."""
        return None

    def usual_checks(self, character: int) -> Sequence[OpenCheck]:
        """Those that one tap opens for this character."""
        return ()

    def remembering(self, check: Check) -> Self:
        """The sheets once this check has been thrown, apart from its accounts."""
        return self

    def passing(self, before: Check, after: Check | None) -> Self:
        """Where players take turns: the sheets once the latest check has changed, or is gone."""
        return self

    def with_names_of(self, later: Self) -> Self:
        """These sheets, with their players called as they are in the later ones."""
        return self

    def edit(self, command: SheetCommand, new_id: NewId) -> Self:
        """The sheets after one of the game's own commands."""
        raise RefusedError("This game has no sheets to change.")

    def by_character(self) -> Mapping[int, CharacterSheet]:
        return {}

    def following(self, before: Self, check: Check) -> Check:
        """A recent check, as it must be now that these sheets have replaced those before."""
        return check

    def has_left_behind(self, check: Check) -> bool:
        """Whether this settled check belongs to a game that is over, and so leaves the stage."""
        return False

    def without(self, sheet: int) -> Self:
        raise RefusedError("This game has no sheets to remove.")

    def samples(self, new_id: NewId) -> Self:
        return self

    def for_new_session(self) -> Self:
        return self

    def accounts(self) -> dict[str, Account]:
        return {}

    def with_balance(self, account: str, value: int) -> Self:
        """The sheets with this value for one of `accounts`."""
        return self


@dataclass(frozen=True)
class Game:
    title: str
    sheets: Sheets
    """Empty ones."""
    check: type[Check]
    commands: list[type[Command]]


def find(sheets: Mapping[int, Sheet], sheet: int, what: str) -> Sheet:
    if sheet not in sheets:
        raise RefusedError(f"That {what} is no longer in this campaign: choose another.")
    return sheets[sheet]


def id_to_save(sheets: Mapping[int, object], sheet: int | None, what: str, new_id: NewId) -> int:
    """The id of the sheet being edited, or a new one if there is room."""
    if sheet is not None:
        find(sheets, sheet, what)
        return sheet
    if len(sheets) >= MAX_SHEETS:
        raise RefusedError(f"A campaign holds {MAX_SHEETS} of these: remove a {what} first.")
    return new_id()


def omit(sheets: Mapping[int, Sheet], sheet: int) -> dict[int, Sheet]:
    return {key: value for key, value in sheets.items() if key != sheet}


def refuse_repeats(names: Iterable[str], what: str) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise RefusedError(f"There is already {what} called {name}: choose another name.")
        seen.add(name.casefold())
