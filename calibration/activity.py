"""What set-up and a lesson have in common: while one runs, throws are its own."""

from abc import ABC, abstractmethod

from calibration.views import LessonView, SetupView
from hardware.source import Frame
from vision.roll import PicturedRoll


class Activity(ABC):
    notice: str
    """Tells the other pages why throws are not counted."""

    @abstractmethod
    def view(self) -> SetupView | LessonView:
        """What the page draws."""

    def see_frame(self, frame: Frame) -> None:  # noqa: B027
        """Called on the camera's thread, as is `see_roll`."""

    def see_roll(self, pictured: PicturedRoll) -> None:  # noqa: B027
        """A change in the tray, which the table does not hear of."""
