"""Writes a profile whole or not at all, and never over one that could not be read."""

import itertools
import os
from pathlib import Path

from hardware.files import ANYONE, write_atomically
from vision.profile import Profile, ProfileError


def save_profile(profile: Profile, path: Path, *, keep_old: bool = False) -> None:
    """With `keep_old`, the file that is there gets a name such as `profile-old-1.json`."""
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        old = _spare_name(target) if keep_old and target.exists() else None
        # The service must be able to read what `sudo charmtray teach` wrote.
        write_atomically(target, profile.model_dump_json().encode(), mode=ANYONE, keep_old_as=old)
    except OSError as error:
        raise ProfileError(
            f"The profile {path} cannot be saved ({error.strerror}): "
            "see that its folder can be written to and has room."
        ) from error


def _spare_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-old-{number}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())
