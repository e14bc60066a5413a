"""How the keeper of a file tells people that it was damaged, and what was done about it.

Some files are read before there is a page, so the sentences wait here until one can show them.
"""

import logging
from pathlib import Path

log = logging.getLogger(__name__)

_untold: dict[Path, str] = {}


def report(path: Path, sentence: str) -> None:
    """Safe from any thread. For the page, a later sentence about a path replaces an earlier."""
    log.warning(sentence)
    _untold[path] = sentence


def take_reports(folder: Path) -> dict[Path, str]:
    """Those about this folder's files that nobody has taken yet."""
    return {path: _untold.pop(path) for path in list(_untold) if path.is_relative_to(folder)}
