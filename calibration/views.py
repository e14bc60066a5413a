"""What the page is told of the set-up, the lesson, the trial and the profile."""

from pydantic import BaseModel

from calibration.activity import ActivityName
from calibration.lessons.views import LessonView
from calibration.my_dice import Looks
from calibration.tray_setup import SetupView
from calibration.trial.views import TrialView
from vision.profile import Tray


class CalibrationState(BaseModel, frozen=True):
    revision: int
    """Rises whenever a profile changes."""
    tray: Tray | None
    running: ActivityName | None
    """Which of the next three takes the tray's throws. The others may be waiting, paused."""
    setup: SetupView | None
    lesson: LessonView | None
    trial: TrialView | None
    offers_trial: bool
    """The camera is a real one, and nobody has yet checked their dice or declined to."""
    looks: Looks
