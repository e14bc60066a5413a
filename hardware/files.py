"""Writes a file so that a crash or a power cut leaves the old one or the new one."""

import os
import time
from contextlib import suppress
from pathlib import Path

# Permissions, before the umask.
OWNER_ONLY = 0o600
ANYONE = 0o666
# The pauses before each further try to replace a file that Windows says is open.
WHILE_OPEN_S = (0.01, 0.03, 0.1, 0.3, 1.0)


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
        _replace(draft, path)
        if durable:
            _sync_folder(path.parent)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses for as long as anyone has the file open, as a virus scanner may."""
    for pause_s in WHILE_OPEN_S:
        try:
            draft.replace(path)
        except PermissionError:
            time.sleep(pause_s)
        else:
            return
    draft.replace(path)


def _sync_folder(folder: Path) -> None:
    """A rename is a change to the folder, and a power cut can undo it until that is on disk."""
    # Windows, and some network and USB file systems, cannot do this. The file is in place by now.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
