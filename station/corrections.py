"""Teaches the profile what players say of misread dice, and takes it back on Undo."""

from functools import partial

from calibration.calibrator import Calibrator
from rules.dice import Source
from station.recordings import Recorder, corrected_labels
from table.facts import Change, Correction
from table.table import Table
from vision.profile import NEUTRAL


def teach_corrections(table: Table, calibrator: Calibrator, recorder: Recorder) -> None:
    def table_changed(change: Change) -> None:
        for entry in (*change.added, *change.undone):
            said = entry.correction
            if said and said.kind == "misread" and said.source is not Source.TYPED:
                undone = entry in change.undone
                calibrator.later(partial(teach, entry.campaign, said, undone=undone))

    def teach(campaign: int, said: Correction, *, undone: bool) -> None:
        """Make the die's example agree with whatever corrections of it still stand."""
        key = (said.roll_id, said.index)
        word = corrected_labels(table, campaign, latest_only=True).get(key)
        gains = NEUTRAL if said.source is Source.PHOTO else calibrator.white_gains()
        calibrator.learn_correction(
            calibrator.demo if said.source is Source.SIMULATED else calibrator.own,
            f"{said.roll_id}-{said.index}",
            word,
            recorder.crop(key, gains) if word else None,
            undone=undone,
        )

    table.listen(table_changed)
