"""What the page is told of the set-up, the lesson and the profile."""

from typing import Literal

from pydantic import BaseModel

from calibration.measuring import Measurement
from vision.profile import Corners, Origin, Tray

Step = Literal["corners", "paper", "dice", "review"]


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


class SetupResult(TraySummary, frozen=True):
    dice: int
    advice: list[str]

    @classmethod
    def measured(cls, found: Measurement) -> "SetupResult":
        return cls(dice=found.dice, advice=found.advice, **dict(TraySummary.of(found.tray)))


class SetupView(BaseModel, frozen=True):
    kind: Literal["setup"]
    step: Step
    working: bool
    trouble: str | None
    corners: Corners
    ratio: float
    """The picture's width over its height."""
    asks_mains: bool
    found: SetupResult | None


class LessonDie(BaseModel, frozen=True):
    face: str
    color: str
    sure: bool


class LessonThrow(BaseModel, frozen=True):
    id: str
    dice: list[LessonDie]


class LessonView(BaseModel, frozen=True):
    kind: Literal["lesson"]
    throw: LessonThrow | None
    faces: dict[str, int]
    wanted: dict[str, int]
    complete: bool
    warnings: list[str]


class CalibrationState(BaseModel, frozen=True):
    revision: int
    """Rises whenever a profile changes."""
    tray: TraySummary | None
    activity: SetupView | LessonView | None


class TaughtExample(BaseModel, frozen=True):
    id: str
    origin: Origin
    face: str | None
    color: str | None
    is_die: bool


class TaughtExamples(BaseModel, frozen=True):
    examples: list[TaughtExample]
    warnings: list[str]
