"""Connects a calibrator and a recorder of throws to the station."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from calibration.calibrator import Calibrator
from calibration.lessons.lesson import Lesson
from rules.dice import Source, Vocabulary
from station.corrections import teach_corrections
from station.recordings import Recorder, RecordingsState, recording_of
from station.station import Station
from table.errors import StorageError
from vision.reader import Reader
from vision.roll import PicturedRoll


@contextmanager
def calibrated(
    station: Station, reader: Reader, data: Path
) -> Iterator[tuple[Calibrator, Recorder]]:
    recorder = Recorder(data / "fixtures", station.table)

    def show_recordings() -> None:
        station.show("recordings", RecordingsState(count=recorder.count))

    def record_lesson(lesson: Lesson) -> None:
        source = Source.SIMULATED if lesson.file is calibrator.demo else Source.CAMERA
        for (roll, image), labels in lesson.labelled_throws():
            recorder.keep(*recording_of(PicturedRoll(replace(roll, source=source), image), labels))
        show_recordings()

    def use_vocabulary(vocabulary: Vocabulary) -> None:
        trouble = None
        try:
            station.table.use_vocabulary(vocabulary)
        except StorageError as error:
            trouble = f"The keypad lacks the latest taught faces until a restart. {error}"
        station.notify("vocabulary", trouble)

    def record_play(pictured: PicturedRoll) -> None:
        if pictured.roll.is_throw:
            recording = recording_of(pictured)
            # On the calibrator's thread, so that a correction finds its throw's picture there.
            calibrator.later(lambda: recorder.keep(*recording))
            calibrator.later(show_recordings)

    simulated = station.camera.status.traits.simulated
    with Calibrator(
        station,
        reader,
        data,
        record_lesson=record_lesson,
        use_vocabulary=use_vocabulary,
        simulated=simulated,
    ) as calibrator:
        station.camera.opened.add(calibrator.camera_opened)
        station.camera.frames.add(calibrator.see_frame)
        station.rolls.add(record_play)
        teach_corrections(station.table, calibrator, recorder)
        show_recordings()
        yield calibrator, recorder
