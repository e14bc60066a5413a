"""What was last seen in the tray. It changes with every fidget, so it lies outside undo."""

from dataclasses import replace

from pydantic import Field

from rules.dice import Box, Motion, Reading, Roll, Source
from table.model import Model

RECENT_THROWS = 6
"""Plain rolls that a tap can still mean, though others have followed."""

REMEMBERED_IDS = 120
"""Dice lately taken out: two full trays."""

WATCHED = (Source.CAMERA, Source.SIMULATED, Source.VIDEO)


class TrayMemory(Model):
    throws: tuple[Roll, ...] = ()
    """The latest last. Here `taken_out` reaches back over earlier rolls too."""
    pictured: Roll | None = None
    lying: tuple[Reading, ...] = ()
    taken_out: tuple[str, ...] = ()
    aliases: dict[str, str] = Field(default_factory=dict)
    """For dice that lay still through a restart, their new tray ids and the ones we know."""

    def seeing(self, roll: Roll) -> tuple["TrayMemory", Roll]:
        """The tray after this roll, and the roll under the tray ids that the table knows."""
        tray = self
        if roll.source in WATCHED:
            tray, roll = self._following(roll)
        if roll.is_throw:
            tray = tray.but(throws=(*tray.throws, roll)[-RECENT_THROWS:])
        if roll.picture_id and any(die.motion is not Motion.LYING for die in roll.dice):
            tray = tray.but(pictured=roll)
        return tray, roll

    def _following(self, roll: Roll) -> tuple["TrayMemory", Roll]:
        left = [self.aliases.get(tray_id, tray_id) for tray_id in roll.taken_out]
        aliases = {
            die.tray_id: self.aliases[die.tray_id]
            for die in roll.dice
            if die.tray_id is not None and die.tray_id in self.aliases
        }
        known = {die.tray_id for die in self.lying}
        accounted = {*left, *aliases.values(), *(die.tray_id for die in roll.dice)}
        lost = [die for die in self.lying if die.tray_id not in accounted]
        for die in roll.dice:
            stranger = die.tray_id not in known and die.tray_id not in aliases
            if die.tray_id and stranger and die.motion is Motion.LYING:
                before = next((old for old in lost if _same_die(old, die)), None)
                if before and before.tray_id:
                    aliases[die.tray_id] = before.tray_id
                    lost.remove(before)
        dice = tuple(
            replace(die, tray_id=aliases.get(die.tray_id or "", die.tray_id)) for die in roll.dice
        )
        present = {die.tray_id for die in dice}
        gone = [tray_id for tray_id in (*self.taken_out, *left) if tray_id not in present]
        taken_out = tuple(gone[-REMEMBERED_IDS:])
        tray = self.but(lying=dice, taken_out=taken_out, aliases=aliases)
        return tray, replace(roll, dice=dice, taken_out=taken_out)


def _same_die(old: Reading, new: Reading) -> bool:
    alike = (old.face, old.color) == (new.face, new.color)
    return alike and old.box is not None and new.box is not None and _holds(old.box, new.box)


def _holds(box: Box, other: Box) -> bool:
    """Whether the other's center lies within the box."""
    x, y = (other[0] + other[2]) / 2, (other[1] + other[3]) / 2
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]
