"""Whose the tray's throws are: the table's, the set-up's, the lesson's or the trial's."""

from collections.abc import Callable
from typing import TypeVar

from calibration.activity import Activity, ActivityName
from calibration.calibrator import Calibrator
from calibration.errors import CalibrationError
from calibration.lessons.lesson import Lesson
from calibration.lessons.views import LessonView
from calibration.tray_setup import SetupView, TraySetup
from calibration.trial.trial import Trial
from calibration.trial.views import TrialView
from calibration.views import CalibrationState
from hardware.source import Frame, FrameSource
from station.worker import Worker, on_tray
from table.model import Token
from vision.roll import PicturedRoll

# An activity whose tablet has gone to sleep must not swallow the evening's throws.
IDLE_S = 300.0

Kind = TypeVar("Kind", bound=Activity)


class Activities:
    """Those in hand. All but the one that is running are paused, with all that was entered."""

    def __init__(self, tray: Worker, calibrator: Calibrator, paused: Callable[[], None]) -> None:
        self.tray, self._calibrator, self._paused = tray, calibrator, paused
        self._in_hand: dict[ActivityName, Activity] = {}
        self.running: Activity | None = None
        """The one that takes the tray's throws. None in play."""
        self._screens: set[str] = set()
        """The browser tabs that have it open. It is paused when the last one leaves."""
        self._idle_since: float | None = None
        """On the frames' clock. None after a tap, until the next frame."""

    def find(self, kind: type[Kind]) -> Kind | None:
        found = self._in_hand.get(kind.name)
        return found if isinstance(found, kind) else None

    def tapped(self, kind: type[Kind]) -> Kind:
        """The one that a player's tap is meant for."""
        if not (found := self.find(kind)):
            raise CalibrationError(kind.ended)
        self.keep_awake()
        return found

    def keep_awake(self) -> None:
        self._idle_since = None

    @on_tray
    def hold(self, activity: Activity) -> None:
        """It takes the place of any other of its kind."""
        self._in_hand[activity.name] = activity
        if isinstance(self.running, type(activity)):
            self.running = activity

    @on_tray
    def begin(self, new: Activity) -> None:
        """One of its kind that is unfinished goes on instead."""
        activity = self._in_hand.setdefault(new.name, new)
        if activity is not self.running:
            self._return_to_play()
            self.running = activity
        self.keep_awake()

    @on_tray
    def visit(self, name: ActivityName, screen: Token, open: bool) -> None:
        """`screen` names one browser tab."""
        if open and (activity := self._in_hand.get(name)):
            self.begin(activity)
            self._screens.add(screen)
        elif self._is_running(name):
            self._screens.discard(screen)
            if not self._screens:
                self._return_to_play()

    @on_tray
    def pause(self, name: ActivityName) -> None:
        if self._is_running(name):
            self._return_to_play()

    @on_tray
    def end(self, name: ActivityName) -> None:
        self.pause(name)
        self._in_hand.pop(name, None)

    def _is_running(self, name: ActivityName) -> bool:
        return self.running is not None and self.running.name == name

    def _return_to_play(self) -> None:
        if isinstance(self.running, Lesson) and self.running.is_blank:
            del self._in_hand["lesson"]
        if self.running:
            self.running, self._screens = None, set()
            self._paused()

    def add_throw(self, pictured: PicturedRoll) -> None:
        roll, image = pictured
        scene_of = self._calibrator.scene_of
        if isinstance(self.running, Lesson):
            self.running.add_throw(scene_of(roll.source, image, roll.dice), image)
        elif isinstance(self.running, Trial) and roll.is_throw:
            self.running.add_throw(scene_of(roll.source, image, roll.dice))

    def see_frame(self, source: FrameSource, frame: Frame, *, moving: bool) -> None:
        self._calibrator.see_frame(source, frame, playing=not self.running)
        setup = self.find(TraySetup)
        if setup and not setup.see_frame(source, frame.image, moving=moving):
            self.end("setup")
        if self._idle_since is None:
            self._idle_since = frame.time
        if frame.time - self._idle_since > IDLE_S:
            self._return_to_play()

    def view(self) -> CalibrationState:
        calibrator = self._calibrator
        setup, lesson, trial = self.find(TraySetup), self.find(Lesson), self.find(Trial)
        return CalibrationState(
            revision=calibrator.revision,
            tray=calibrator.current.profile.tray,
            running=self.running.name if self.running else None,
            setup=SetupView.model_validate(setup) if setup else None,
            lesson=LessonView.of(lesson) if lesson else None,
            trial=TrialView.of(trial) if trial else None,
            offers_trial=calibrator.offer.is_open and calibrator.current is calibrator.own,
            looks=calibrator.readers.looks,
        )
