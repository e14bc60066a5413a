"""Writes a file so that a crash or a power cut leaves the old one or the new one."""

import os
from contextlib import suppress
from pathlib import Path

# Permissions, before the umask.
OWNER_ONLY = 0o600
ANYONE = 0o666


def write_atomically(
    path: Path,
    content: bytes,
    *,
    durable: bool = True,
    mode: int = OWNER_ONLY,
    keep_old_as: Path | None = None,
) -> None:
    """Replace the file whole or not at all.

    `durable` waits for the disk, so that the file also survives a power cut.
    """
    # A server and `charmtray teach` may write one profile at once.
    draft = path.parent / f"{path.name}.{os.getpid()}.draft"
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if keep_old_as:
            path.rename(keep_old_as)
        draft.replace(path)
        if durable:
            _sync_folder(path.parent)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


def _sync_folder(folder: Path) -> None:
    """A rename is a change to the folder, and a power cut can undo it until that is on disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some network and USB file systems cannot do this, and the file is in place by now.
        with suppress(OSError):
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
