"""One profile file, and the profile that is in it."""

import threading
from collections.abc import Callable
from pathlib import Path

from calibration.store import locked, save_profile
from vision.profile import Profile, ProfileError, load_profile


class ProfileFile:
    """A file that cannot be read is left as it is, and counts as an empty profile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._stored = Profile()
        self._unreadable: str | None = None
        self._camera: tuple[str, tuple[int, ...] | None] | None = None
        self._stamp: tuple[int, int] | None = None
        self.refresh()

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

    @property
    def stale(self) -> bool:
        """Whether the file was changed behind our back, as by `charmtray teach`."""
        return self._stamp != self._present_stamp()

    def refresh(self) -> None:
        with self._lock:
            if not self.stale:
                return
            self._stamp = self._present_stamp()
            try:
                self._stored, self._unreadable = (
                    load_profile(self.path) if self._stamp else Profile(),
                    None,
                )
            except ProfileError as error:
                self._stored, self._unreadable = Profile(), str(error)

    def change(self, edit: Callable[[Profile], Profile]) -> None:
        """Raises `ProfileError`. An unreadable file, or one that would lose another camera's
        set-up, is kept under another name."""
        with self._lock, locked(self.path):
            self.refresh()
            changed = edit(self._stored)
            if changed != self._stored:
                loses_setup = self.fault is not None and changed.tray != self._stored.tray
                self._save(changed, keep_old=loses_setup or not self.is_readable)
                self._stored, self._unreadable = changed, None

    def _save(self, profile: Profile, *, keep_old: bool) -> None:
        save_profile(profile, self.path, keep_old=keep_old)
        self._stamp = self._present_stamp()

    def _present_stamp(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
