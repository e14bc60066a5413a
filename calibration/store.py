"""Writes a profile whole or not at all, and never over one that could not be read."""

import itertools
import os
from contextlib import suppress
from pathlib import Path

from vision.profile import Profile, ProfileError


def save_profile(profile: Profile, path: Path, *, keep_old: bool = False) -> None:
    """With `keep_old`, the file that is there gets a name such as `profile-old-1.json`."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name}.{os.getpid()}.draft"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8") as file:
            file.write(profile.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        if keep_old and target.exists():
            names = (target.with_stem(f"{target.stem}-old-{n}") for n in itertools.count(1))
            target.rename(next(name for name in names if not name.exists()))
        draft.replace(target)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise ProfileError(
            f"The profile {path} cannot be saved ({error.strerror}): "
            "see that its folder can be written to and has room."
        ) from error
