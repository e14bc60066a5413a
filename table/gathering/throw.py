"""Dice as the table records them. A recorded value is the truth, whatever the die shows later."""

from dataclasses import replace
from typing import Self

from rules.dice import OTHER, Die, Doubt, Kind, Motion, Reading, Roll, Source, Vocabulary
from table.commands import CorrectDie, CorrectionKind, Placement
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
    note: str | None = None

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
            face=read.face,
            color=read.color,
            kind=read.kind,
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
        return Die(self.face, self.color, self.kind)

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

    def could_be(self, other: "RecordedDie") -> bool:
        """Whether this newly thrown die may be the other, thrown again, to judge by its color."""
        unknown = Doubt.COLOR in (*self.doubts, *other.doubts) or (
            self.source is Source.TYPED and self.color == OTHER
        )
        return unknown or self.color in (other.color, other.read.color)

    def doubting(self, doubt: Doubt) -> Self:
        return self.but(doubts=tuple(dict.fromkeys([*self.doubts, doubt])))

    def corrected(self, command: CorrectDie, vocabulary: Vocabulary) -> Self:
        answered = {Doubt.DIE}
        if command.face is not None:
            answered |= {Doubt.FACE, Doubt.COCKED}
        if command.color is not None:
            answered.add(Doubt.COLOR)
        die = Die(self.face, command.color or self.color, self.kind)
        die = vocabulary.turned(die, command.face) if command.face else die
        origin: Origin = "confirmed" if self.origin == "read" else self.origin
        return self.but(
            face=die.face,
            color=die.color,
            kind=die.kind,
            origin=origin if die == self.die else command.kind,
            doubts=tuple(doubt for doubt in self.doubts if doubt not in answered),
            to_throw_again=self.to_throw_again and command.face is None,
            note=None,
        )

    def correction(
        self, kind: CorrectionKind, face: str | None, color: str | None, *, removed: bool = False
    ) -> Correction:
        return Correction(
            kind=kind,
            roll_id=self.roll_id,
            index=self.index,
            tray_id=self.read.tray_id,
            picture_id=self.picture_id,
            box=self.read.box,
            source=self.source,
            read_face=self.read.face,
            read_color=self.read.color,
            face=face,
            color=color,
            die_kind=None if removed else self.kind,
            removed=removed,
        )

    def fact(self) -> DieFact:
        return DieFact(
            id=self.id,
            kind=self.kind,
            doubts=self.doubts,
            face=self.face,
            color=self.color,
            read_face=self.read.face,
            read_color=self.read.color,
            origin=self.origin,
            source=self.source,
            rerolled_from=self.earlier.face if self.earlier else None,
        )


class Claim(Model):
    """An earlier check, of which a throw may be a reroll."""

    check: int
    theirs: str
    ours: str
    """With `theirs`, the two checks in words."""


class Throw(Model):
    """A roll on its way into a check, with what players have said about it."""

    id: str
    source: Source
    dice: tuple[RecordedDie, ...]
    """All that are in the tray."""
    taken_out: tuple[str, ...]
    place: Placement | None = None
    claim: Claim | None = None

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
