"""The table as the page draws it. All is ready to show, so the page needs no rule of any game."""

from fractions import Fraction
from typing import Literal, Self

from pydantic import Field, SerializeAsAny

from rules.charm import CharmOn
from rules.dice import Box, Roll, Shape, Source, Trait
from table.checks.check import Stage
from table.commands import Command, OpenCheck
from table.facts import DieFact, Entry, Role
from table.model import Extensible, Model

Tone = Literal["success", "failure", "mixed"]


class Action(Model):
    """A button: send its command as it is."""

    label: str
    command: SerializeAsAny[Command]
    face: str | None = None
    """With `color` and `shape`, a die to draw on the button."""
    color: str | None = None
    shape: Shape = Shape.D6
    primary: bool = False
    is_fix: bool = False
    """It puts a mistake right, and is no likely next step, so it waits behind Fix."""
    for_gm: bool = False
    """A device that has taken a character's seat leaves it out."""


class QuickCheck(Model):
    """A check that one tap opens."""

    name: str
    """In full, where `label` and `note` must fit a small button."""
    label: str
    note: str | None = None
    command: SerializeAsAny[OpenCheck]


class DiePicture(Model):
    """One die in a roll's picture."""

    picture_id: str
    index: int


class Question(Model):
    kind: str
    """symbol, face, color, cocked, die, unclear, added, reroll, cleared, lying, photo, too_many,
    uncountable, owner, charm_on, loss, way_on, redo or dispute.
    All can be drawn alike."""
    text: str
    answers: tuple[Action, ...]
    dice: tuple[str, ...] = ()
    """The ids of the dice that it is about."""
    blocking: bool = True
    """Whether the outcome waits for the answer."""
    picture: DiePicture | None = None
    chooser: int | None = None
    """The character whose choice this is. Anyone may answer a question about the dice."""


class Chance(Model):
    fraction: str
    """Exact, such as "35/36"."""
    percent: str
    """Such as "97%". Only a certainty reads "100%" or "0%"."""
    value: float

    @classmethod
    def of(cls, chance: Fraction) -> Self:
        percent = f"{float(chance):.0%}"
        if 0 < chance < 1:
            percent = {"100%": ">99%", "0%": "<1%"}.get(percent, percent)
        return cls(fraction=str(chance), percent=percent, value=float(chance))


class DieView(DieFact):
    """A die that is in play."""

    id: str
    """For `correct_die`."""
    label: str
    """In words, such as "red 4, reflexes"."""
    role: Role = "plain"
    trait: str | None = None
    conversion: str | None = None
    """Such as "6 counts as 1"."""
    notes: tuple[str, ...] = ()
    """Such as "Rerolled from 2" or "Shows 3, still counts as 5"."""
    actions: tuple[Action, ...] = ()
    """Beyond corrections: a typed reroll, say."""


class Verdict(Model):
    headline: str
    tone: Tone
    details: tuple[str, ...] = ()
    """Such as "+2 charm points" or "Set aside the red 4"."""


class Advice(Model):
    """A choice of dice before the throw, or an option after it."""

    label: str
    chance: Chance
    cost: str
    """Expected loss, such as "0.17 blood"."""
    successes: str | None = None
    """Expected in an extended challenge, such as "1.33 successes"."""
    with_asset: str | None = None
    """Before the throw: the same figures if an asset is there to be used."""
    best: bool = False
    colors: tuple[str, ...] = ()
    """The dice to throw."""
    die: str | None = None
    """The id of the die to reroll, or to put the asset on."""
    actions: tuple[Action, ...] = ()
    """Keep, or one for each unused asset. A reroll needs no tap."""


class CheckView(Model):
    id: int
    game: str
    character: str | None
    title: str
    stage: Stage
    prompt: str | None
    """What to do now, such as "Throw 3 dice"."""
    dice_wanted: int
    """How many more dice may be thrown. With `exact`, how many must be."""
    exact: bool
    chance: Chance | None
    dice: tuple[DieView, ...]
    verdict: Verdict | None
    """Final once settled; before that, the standing result. Never given while in doubt."""
    success: bool | None
    """None until it is settled."""
    advice: tuple[Advice, ...]
    notices: tuple[str, ...]
    """Such as why a reroll was refused."""
    questions: tuple[Question, ...]
    actions: tuple[Action, ...]
    """Keep, bank, cancel."""
    terms: SerializeAsAny[OpenCheck]
    """The opening command with `amends` set. Change its fields and send it to correct the terms."""


class GroupView(Model):
    """Checks that the GM called together."""

    checks: tuple[int, ...]
    summary: str | None
    """Such as "2 of 3 succeeded", once all are settled."""


class PlainRollView(Model):
    id: str
    source: Source
    dice: tuple[DieView, ...]
    total: int | None
    """None while a die is unread."""
    headline: str
    """Such as "Total 7", or "2 axe, 1 shield" for faces that have no numbers."""
    sure: bool
    notices: tuple[str, ...]
    questions: tuple[Question, ...]
    actions: tuple[Action, ...]


class Mark(Model):
    """One die in the tray's picture."""

    box: Box
    label: str
    shape: Shape
    role: Role
    die: str | None
    """The id of its `DieView`, unless it is not counted."""


class CampaignView(Model):
    id: int
    name: str


class GameView(Model):
    id: str
    title: str


class GameSheets(Extensible):
    """The base of each game's view of its sheets."""


class View(Model):
    version: int
    """Goes into each command's envelope. Plain rolls leave it alone."""
    revision: int
    """Rises with every change, plain rolls included."""
    campaign: CampaignView
    campaigns: tuple[CampaignView, ...]
    session: int
    game: str
    games: tuple[GameView, ...]
    faces: tuple[str, ...]
    """With `colors`, all that can be typed, the taught ones included."""
    colors: dict[str, Trait | None]
    shapes: dict[Shape, tuple[str, ...]]
    """The printed faces of each."""
    charm_on: CharmOn
    charm_on_by_color: dict[str, CharmOn]
    sheets: SerializeAsAny[GameSheets]
    check: CheckView | None
    """The open check, or else the game's latest."""
    earlier: tuple[CheckView, ...]
    """The game's other checks that can still be corrected, newest first."""
    queue: tuple[CheckView, ...]
    """Those that follow `check`. Once that is settled, a throw goes to the first."""
    group: GroupView | None
    """That of `check`."""
    plain_roll: PlainRollView | None
    """The latest roll, if no check took it."""
    focus: Literal["check", "plain_roll", "none"]
    """Which of the two to show large."""
    questions: tuple[Question, ...]
    """Those of the table itself, and those left open on earlier checks."""
    repeat: Action | None
    """Opens the next check in the queue, or else the latest one again."""
    undo: Action | None
    roll: Roll | None = Field(default=None, exclude=True)
    """The latest in which dice were thrown, as it was read. The page has no use for it."""
    picture_id: str | None
    """The picture that `marks` belong to: the latest in which a die was thrown or moved."""
    picture_size: tuple[int, int] | None
    marks: tuple[Mark, ...]
    log: tuple[Entry, ...]
    """The latest lines, newest first."""


class Preview(Model):
    """What a command would do, for a form to show while it is being filled in."""

    refusal: str | None = None
    text: str | None = None
    """What the log would say. For a character, it explains the point budget."""
    check: CheckView | None = None
