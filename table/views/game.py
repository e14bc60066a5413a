"""How a game is worded. Each game fills this in, in a module of `table.views.games`."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from table.checks.asks import Ask
from table.checks.check import Check, Outcome
from table.checks.game import Sheets
from table.checks.ledger import Trouble
from table.commands import Command
from table.gathering.throw import Dice, RecordedDie
from table.grammar import names
from table.play.campaign import Campaign
from table.views.models import Action, Advice, DieView, GameSheets, Question, Verdict

ItsCheck = TypeVar("ItsCheck", bound=Check)
ItsSheets = TypeVar("ItsSheets", bound=Sheets)


class Offer(NamedTuple):
    """What a check's player can do next."""

    prompt: str | None = None
    chance: Fraction | None = None
    advice: tuple[Advice, ...] = ()
    actions: tuple[Action, ...] = ()


class GameWords(ABC, Generic[ItsCheck, ItsSheets]):
    @abstractmethod
    def sheets(self, sheets: ItsSheets, state: Campaign) -> GameSheets: ...

    @abstractmethod
    def edited(self, command: Command, before: ItsSheets, after: ItsSheets) -> str:
        """The log's line for one of the game's commands, or for removing a sheet."""

    @abstractmethod
    def title(self, check: ItsCheck) -> str:
        """Its terms, such as "Big & Strong, Climbing"."""

    @abstractmethod
    def before_throw(self, check: ItsCheck) -> Offer:
        """While dice are missing. With no prompt, it says how many."""

    @abstractmethod
    def verdict(self, check: ItsCheck, outcome: Outcome) -> Verdict: ...

    @abstractmethod
    def die(self, check: ItsCheck, die: RecordedDie, shown: DieView) -> DieView:
        """Adds what the game makes of a die to its view."""

    def steps(self, check: ItsCheck) -> dict[str, str]:
        """Where throws call for throws: by each die's id, what its throw is called."""
        return {}

    def trouble(self, sheets: ItsSheets, trouble: Trouble) -> str:
        """Why a correction cannot simply be made to one of these sheets' accounts."""
        return "The sheet has changed since."

    @staticmethod
    def story(who: str, title: str, dice: str | None) -> str:
        """The log's words for opening a check or, with its dice, for what leads to its verdict."""
        return f"{who} {f'rolled {dice}' if dice else 'took up the dice'} for {title}"

    def after_throw(self, check: ItsCheck) -> Offer:
        """While its player decides, and once it is settled."""
        return Offer()

    def question(self, check: ItsCheck, ask: Ask) -> Question | None:
        """For the game's own kinds of ask, and any that it puts in its own way."""
        return None

    def reroll_name(self, check: ItsCheck) -> str:
        return "reroll"

    def why_no_reroll(self, check: ItsCheck, dice: Dice) -> str:
        return "This game has no rerolls"

    def refusals(self, check: ItsCheck, dice: Dice) -> list[str]:
        """What players are told when these dice were thrown again, and that did not count."""
        if check.policy.per_die or not dice:
            return [f"{self.why_no_reroll(check, [d])}: it still counts as {d.face}." for d in dice]
        still = "it still counts" if len(dice) == 1 else "they still count"
        return [f"{self.why_no_reroll(check, dice)}: {still} as {names(dice, check)}."]
