"""One profile file, and the profile that is in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock

from hardware.files import ANYONE
from hardware.small_file import SmallFile
from vision.profile import Profile, ProfileError, parse_profile, unusable


class ProfileFile:
    """Safe from any thread and any process. A file that cannot be used counts as empty."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # The service must be able to read what `sudo charmtray teach` wrote.
        self._file = SmallFile(path, partial(parse_profile, path=path), mode=ANYONE)
        self._stored = Profile()
        self._unreadable: str | None = None
        self._camera: tuple[str, tuple[int, ...] | None] | None = None
        self._stamp: tuple[int, ...] | None = ()
        """Of the file as it was last read, or None if it was missing."""

    @property
    def profile(self) -> Profile:
        """Without a set-up that is of another camera. What was taught holds for any."""
        return self._stored.model_copy(update={"tray": None}) if self.fault else self._stored

    @property
    def is_readable(self) -> bool:
        return self._unreadable is None

    @property
    def fault(self) -> str | None:
        """Why the file, or the set-up in it, is not in use."""
        if self._unreadable:
            return f"{self._unreadable} The file is kept, and play goes on without it."
        tray = self._stored.tray
        if tray and self._camera:
            name, shape = self._camera
            if tray.camera != name or (shape and not tray.fits(shape)):
                width, height = tray.frame_size
                return (
                    f"The set-up in {self.path} is for another camera, the {tray.camera} at "
                    f"{width} x {height}: put that one back, or set the tray up again. "
                    "Play goes on without it."
                )
        return None

    def use_with(self, camera: str, shape: tuple[int, ...] | None) -> None:
        """Say which camera is open, and the shape of its frames once that is known."""
        self._camera = (camera, shape)

    def refresh(self) -> None:
        """Read the file if it has changed."""
        with self._locked():
            self._read()

    def change(self, edit: Callable[[Profile], Profile]) -> None:
        """Raises `ProfileError`. Another camera's set-up is kept under another name."""
        with self._locked():
            self._read()
            changed = edit(self._stored)
            if changed != self._stored:
                loses_setup = self.fault is not None and changed.tray != self._stored.tray
                self._file.write(changed, keep_old=loses_setup)
                self._stored, self._unreadable, self._stamp = changed, None, self._present_stamp()

    def _read(self) -> None:
        if self._stamp == (stamp := self._present_stamp()):
            return
        self._stamp = stamp
        try:
            self._stored, self._unreadable = self._file.read() or Profile(), None
        except (OSError, ValueError) as error:
            self._stored, self._unreadable = Profile(), str(unusable(self.path, error))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The lock is a file of its own, since saving replaces the profile's."""
        folder = self._file.path.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".profile.lock", mode=ANYONE):
                yield
        except OSError as error:
            raise ProfileError(
                f"The profile {self.path} cannot be saved ({error.strerror}): "
                "see that its folder can be written to and has room."
            ) from error

    def _present_stamp(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
