"""Keeps the unfinished lesson over a restart. Its throws' whole pictures are not kept."""

import copy
from pathlib import Path
from typing import Literal

from calibration.lessons.draft import DieDraft
from calibration.lessons.lesson import Lesson, TaughtBefore
from calibration.my_dice import ProfileName
from hardware.small_file import SmallFile
from station.station import Station
from vision.profile import Record


class StoredLesson(Record):
    version: Literal[1] = 1
    profile: ProfileName
    draft: DieDraft
    edits: TaughtBefore | None


def keep_lesson(station: Station, data: Path) -> None:
    calibrator = station.calibrator
    file = SmallFile(data / "lesson.json", StoredLesson.model_validate_json)
    if kept := file.load("the unfinished lesson is lost"):
        station.activities.hold(Lesson(calibrator.files[kept.profile], kept.draft, kept.edits))

    def present() -> StoredLesson | None:
        """A copy, which another thread may write while the lesson goes on."""
        lesson = station.activities.find(Lesson)
        if lesson is None or lesson.is_blank:
            return None
        profile: ProfileName = "demo" if lesson.file is calibrator.demo else "own"
        return StoredLesson(profile=profile, draft=copy.deepcopy(lesson.draft), edits=lesson.edits)

    latest = station.run(present)

    def look_for_changes(_: object) -> None:
        nonlocal latest
        if (now := present()) != latest:
            latest = now
            station.chores.post(save, now)

    def save(stored: StoredLesson | None) -> None:
        # Typing is quicker than an SD card, so only the latest of several changes is written.
        if stored is not latest:
            return
        trouble = None
        try:
            if stored:
                file.write(stored)
            else:
                file.delete()
        except OSError as error:
            trouble = f"The lesson is not being saved ({error.strerror}): check the disk."
        station.post(station.notify, "lesson-unsaved", trouble)

    station.states.add(look_for_changes)
