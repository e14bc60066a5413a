"""Dice as the table records them. A recorded value is the truth, whatever the die shows later."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from rules.dice import (
    OTHER,
    UNREAD,
    Die,
    Doubt,
    Kind,
    Motion,
    Reading,
    Roll,
    Shape,
    Source,
    Vocabulary,
)
from table.commands import CorrectDie
from table.facts import Correction, DieFact, Origin
from table.model import Model


class RecordedDie(Model):
    roll_id: str
    index: int
    source: Source
    picture_id: str | None
    read: Reading
    face: str
    color: str
    kind: Kind | None = None
    shape: Shape = Shape.D6
    origin: Origin
    doubts: tuple[Doubt, ...]
    """Those that nobody has answered."""
    motion: Motion
    tray_id: str | None
    """Where it is in the tray now, which a refused reroll changes."""
    batch: int = 0
    """Which of a check's throws it came with."""
    earlier: "RecordedDie | None" = None
    """The same die before its reroll."""
    later: "RecordedDie | None" = None
    """The same die after a reroll that a correction has ruled out, and another may allow again."""
    to_throw_again: bool = False
    refused: bool = False
    """It was thrown again without a reroll of its own, and that did not count."""

    @classmethod
    def of(cls, roll: Roll, index: int) -> Self:
        read = roll.dice[index]
        unknown = [Doubt.FACE] if read.unconfirmed else []
        return cls(
            roll_id=roll.id,
            index=index,
            source=roll.source,
            picture_id=roll.picture_id,
            read=read,
            **vars(read.die),
            origin="typed" if roll.source is Source.TYPED else "read",
            doubts=tuple(dict.fromkeys([*read.doubts, *unknown])),
            motion=read.motion,
            tray_id=read.tray_id,
        )

    @property
    def id(self) -> str:
        return f"{self.roll_id}:{self.index}"

    @property
    def die(self) -> Die:
        return Die(self.face, self.color, self.kind, self.shape)

    @property
    def reading(self) -> Reading:
        """As corrected, with the doubts that remain. One that is to be thrown again has none."""
        doubts = () if self.to_throw_again else self.doubts
        return replace(self.read, **vars(self.die), doubts=doubts, unconfirmed=self.is_new_symbol)

    @property
    def is_new_symbol(self) -> bool:
        """Whether it shows a symbol of which nobody has said yet what it is."""
        return self.read.may_be_new_symbol and Doubt.FACE in self.doubts and not self.to_throw_again

    def has_design_of(self, other: "RecordedDie") -> bool:
        alike = self.read.design is not None and self.read.design == other.read.design
        return self.id == other.id or (alike and self.roll_id == other.roll_id)

    @property
    def ids(self) -> set[str]:
        """Its id at each of its throws."""
        return {die.id for die in (self, self.earlier, self.later) if die}

    @property
    def name(self) -> str:
        return self.die.name

    @property
    def may_be_no_die(self) -> bool:
        return Doubt.DIE in self.doubts

    @property
    def is_cocked(self) -> bool:
        return self.to_throw_again or Doubt.COCKED in self.doubts

    @property
    def has_unknown_color(self) -> bool:
        return Doubt.COLOR in self.doubts or (self.source is Source.TYPED and self.color == OTHER)

    def could_be(self, other: "RecordedDie") -> bool:
        """Whether this newly thrown die may be the other, thrown again, to judge by its looks."""
        # A shape is a guess until somebody gives the face.
        guessed = Doubt.FACE in (*self.doubts, *other.doubts)
        if self.shape is not other.shape and not guessed:
            return False
        unknown = self.has_unknown_color or Doubt.COLOR in other.doubts
        return unknown or self.color in (other.color, other.read.color)

    def doubting(self, doubt: Doubt) -> Self:
        return self.but(doubts=tuple(dict.fromkeys([*self.doubts, doubt])))

    def corrected(self, command: CorrectDie, vocabulary: Vocabulary) -> Self:
        die = replace(self.die, color=command.color or self.color)
        if command.shape and command.shape is not self.shape:
            face = die.face if die.face in vocabulary.faces_of(command.shape) else UNREAD
            die = Die(face, die.color, shape=command.shape)
        answered = {Doubt.DIE, Doubt.COLOR} if command.color else {Doubt.DIE}
        if command.face:
            die = vocabulary.turned(die, command.face)
            answered |= {Doubt.FACE, Doubt.COCKED}
        origin: Origin = command.kind
        if die == self.die:
            origin = "confirmed" if self.origin == "read" else self.origin
        elif self.face == UNREAD:
            origin = "typed"
        corrected = self.but(
            **vars(die),
            origin=origin,
            doubts=tuple(doubt for doubt in self.doubts if doubt not in answered),
            to_throw_again=self.to_throw_again and command.face is None,
            refused=False,
        )
        return corrected.doubting(Doubt.FACE) if die.face == UNREAD else corrected

    def correction(self, command: CorrectDie) -> Correction:
        """The record of the command that made it what it is."""
        return Correction(
            kind=command.kind,
            roll_id=self.roll_id,
            index=self.index,
            tray_id=self.read.tray_id,
            picture_id=self.picture_id,
            box=self.read.box,
            source=self.source,
            read_face=self.read.face,
            read_color=self.read.color,
            face=command.face,
            color=command.color,
            die_kind=None if command.remove else self.kind,
            shape=self.shape,
            removed=command.remove,
            other_throws=tuple(sorted(self.ids - {self.id})),
        )

    def fact(self) -> DieFact:
        return DieFact(
            id=self.id,
            **vars(self.die),
            doubts=self.doubts,
            read_face=self.read.face,
            read_color=self.read.color,
            read_shape=self.read.shape,
            origin=self.origin,
            source=self.source,
            rerolled_from=self.earlier.face if self.earlier else None,
        )


Dice = Sequence[RecordedDie]


class Throw(Model):
    """A roll on its way into a check, with what players have said about it."""

    id: str
    source: Source
    dice: tuple[RecordedDie, ...]
    """All that are in the tray."""
    taken_out: tuple[str, ...]
    owner: int | None = None
    """The check that it was given to, so that no other has a claim."""
    early: bool = False
    """It came behind a question, so not in answer to what the tray has said since."""
    named: tuple[str, ...] = ()
    """The answers so far to which of a check's dice it replaces."""
    apart: bool = False
    """Players have said whether this plain roll was part of the throw before."""

    @classmethod
    def of(cls, roll: Roll) -> Self:
        dice = tuple(RecordedDie.of(roll, index) for index in range(len(roll.dice)))
        return cls(id=roll.id, source=roll.source, dice=dice, taken_out=roll.taken_out)

    @property
    def thrown(self) -> tuple[RecordedDie, ...]:
        return tuple(die for die in self.dice if die.motion is Motion.THROWN)

    @property
    def unclear(self) -> tuple[RecordedDie, ...]:
        return tuple(die for die in self.dice if die.motion is Motion.UNCLEAR)

    @property
    def arrived(self) -> tuple[RecordedDie, ...]:
        """The dice that were, or may have been, thrown."""
        return tuple(die for die in self.dice if die.motion in (Motion.THROWN, Motion.UNCLEAR))

    @property
    def may_be_nothing(self) -> bool:
        return all(die.may_be_no_die for die in self.arrived)

    def stayed(self, die: RecordedDie) -> bool:
        """Whether a die of an earlier throw is known to have stayed in the tray."""
        return self._motion_of(die) in (Motion.LYING, Motion.MOVED)

    def lifted(self, die: RecordedDie) -> bool:
        """Whether it was seen to leave its place. Of typed dice and photos, neither is known."""
        return die.tray_id in self.taken_out or self._motion_of(die) is Motion.THROWN

    def may_repeat(self, die: RecordedDie) -> bool:
        """Whether an earlier die may be among these as if new: no die is followed into a photo."""
        sources = {self.source, die.source}
        return Source.PHOTO in sources and Source.TYPED not in sources

    def joining(self, earlier: "Throw") -> Self | None:
        """Both as one throw, if this one only added dice or threw cocked ones again."""
        kept = [die for die in earlier.thrown if self.stayed(die)]
        if not (kept and self.thrown) or any(
            die not in kept and not die.is_cocked for die in earlier.thrown
        ):
            return None
        ids = {die.tray_id for die in kept}
        return self.but(dice=(*kept, *(die for die in self.dice if die.tray_id not in ids)))

    def _motion_of(self, die: RecordedDie) -> Motion | None:
        same = (now for now in self.dice if now.tray_id and now.tray_id == die.tray_id)
        return next((now.motion for now in same), None)
