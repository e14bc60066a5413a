"""An unfinished lesson, as it is kept over a restart. Its throws' whole pictures are not."""

import copy
from typing import Literal, Self

from calibration.lessons.draft import DieDraft
from calibration.lessons.lesson import Lesson, TaughtBefore
from calibration.my_dice import ProfileName
from vision.profile import Record


class StoredLesson(Record):
    version: Literal[1] = 1
    profile: ProfileName
    draft: DieDraft
    edits: TaughtBefore | None

    @classmethod
    def of(cls, lesson: Lesson, profile: ProfileName) -> Self:
        """A copy, which another thread may write while the lesson goes on."""
        return cls(profile=profile, draft=copy.deepcopy(lesson.draft), edits=lesson.edits)
