"""Writes a profile whole or not at all, and never over one that could not be read."""

import fcntl
import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hardware.files import ANYONE, write_atomically
from vision.profile import Profile, ProfileError


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this from loading a profile to saving it, or another program's change may be lost."""
    # The folder is locked, since saving replaces the file.
    folder = Path(os.path.realpath(path)).parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handle = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise _not_saved(path, error) from error
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def save_profile(profile: Profile, path: Path, *, keep_old: bool = False) -> None:
    """With `keep_old`, the file that is there gets a name such as `profile-old-1.json`."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        old = _spare_name(target) if keep_old and target.exists() else None
        # The service must be able to read what `sudo charmtray teach` wrote.
        write_atomically(target, profile.model_dump_json().encode(), mode=ANYONE, keep_old_as=old)
    except OSError as error:
        raise _not_saved(path, error) from error


def _not_saved(path: Path, error: OSError) -> ProfileError:
    return ProfileError(
        f"The profile {path} cannot be saved ({error.strerror}): "
        "see that its folder can be written to and has room."
    )


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-old-{number}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())
