"""What the page is told of the set-up, the lesson, the trial and the profile."""

from typing import Literal

from pydantic import BaseModel

from calibration.lessons.views import LessonView
from calibration.my_dice import Looks
from calibration.trial.views import TrialView
from vision.profile import Point, Tray

ActivityName = Literal["setup", "lesson", "trial"]
SetupStep = Literal["corners", "paper", "dice", "review"]


class TraySummary(BaseModel, frozen=True):
    die_px: int
    locked: list[str]
    """The camera's settings that are held fixed."""

    @classmethod
    def of(cls, tray: Tray) -> "TraySummary":
        settings = tray.settings
        held = {
            "exposure": settings.exposure_us,
            "white balance": settings.color_gains or settings.color_temperature,
            "focus": settings.focus,
        }
        locked = [name for name, value in held.items() if value is not None]
        return cls(die_px=round(tray.die_px), locked=locked)


class SetupView(BaseModel, frozen=True):
    step: SetupStep
    working: bool
    trouble: str | None
    corners: tuple[Point, ...]
    mains_hz: int
    ratio: float
    """The picture's width over its height."""
    asks_mains: bool
    found: TraySummary | None
    """Once the dice have been measured, with how many they were and what to improve."""
    dice: int
    advice: list[str]


class CalibrationState(BaseModel, frozen=True):
    revision: int
    """Rises whenever a profile changes."""
    tray: TraySummary | None
    running: ActivityName | None
    """Which of the next three takes the tray's throws. The others may be waiting, paused."""
    setup: SetupView | None
    lesson: LessonView | None
    trial: TrialView | None
    offers_trial: bool
    """The camera is a real one, and nobody has yet checked their dice or declined to."""
    looks: Looks
