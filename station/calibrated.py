"""Connects a calibrator and a recorder of throws to the station."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from calibration.calibrator import Calibrator
from calibration.teaching import Word
from station.corrections import teach_corrections
from station.recordings import Recorder, RecordingsState, recording_of
from station.station import Station, TakenRoll
from table.roll import Source
from vision.reader import Reader
from vision.roll import Roll


@contextmanager
def calibrated(
    station: Station, reader: Reader, data: Path
) -> Iterator[tuple[Calibrator, Recorder]]:
    recorder = Recorder(data / "fixtures", station.table)

    def show_recordings() -> None:
        station.show("recordings", RecordingsState(count=recorder.count))

    def record(roll_id: str, source: Source, roll: Roll, words: Mapping[int, Word]) -> None:
        recording = recording_of(roll_id, source, roll, words)
        # On the calibrator's thread, so that a correction finds its throw's picture there.
        calibrator.later(lambda: recorder.keep(*recording))
        calibrator.later(show_recordings)

    def record_lesson(roll_id: str, roll: Roll, words: Mapping[int, Word]) -> None:
        simulated = calibrator.current is calibrator.demo
        record(roll_id, Source.SIMULATED if simulated else Source.CAMERA, roll, words)

    def record_play(taken: TakenRoll) -> None:
        if taken.roll.is_throw:
            calibrator.play_went_on()
            record(taken.id, taken.source, taken.roll, {})

    simulated = station.camera.status.traits.simulated
    with Calibrator(station, reader, data, record_lesson, simulated=simulated) as calibrator:
        station.camera.opened.add(calibrator.camera_opened)
        station.camera.frames.add(calibrator.see_frame)
        station.rolls.add(record_play)
        teach_corrections(station.table, calibrator, recorder)
        show_recordings()
        yield calibrator, recorder
