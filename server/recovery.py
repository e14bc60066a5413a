"""What is served while the journal cannot be opened: a page that says why, and restores it."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from server.errors import RequestError
from server.site import STATIC
from table.errors import DamagedJournalError, StorageError
from table.journal.backups import Backups
from table.journal.files import FILE_NAME
from table.journal.recovery import recover

KEPT = "The damaged files are kept, in a folder of their own beside the journal."


class RecoveryView(BaseModel):
    title: str
    paragraphs: list[str]
    button: str
    restarting: bool = False


def routes(data: Path, fault: StorageError, restart: Callable[[], None]) -> APIRouter:
    """These answer every path, so they go after all others."""
    router, view, one_tap = APIRouter(), _explained(data, fault), threading.Lock()

    @router.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(STATIC / "recovery.html")

    @router.get("/ui/recovery")
    def recovery() -> RecoveryView:
        return view

    @router.post("/ui/recovery")
    def restore() -> RecoveryView:
        with one_tap:
            if isinstance(fault, DamagedJournalError) and not view.restarting:
                print(f"The damaged journal was moved to {recover(data)}.", flush=True)
            view.restarting = True
        restart()
        return view

    @router.api_route("/{path:path}", methods=["GET", "POST"], include_in_schema=False)
    def refuse(request: Request) -> None:
        # A page that was left open loads this one when it hears "recovery".
        reason = "recovery" if request.url.path.startswith("/ui/") else "not-saved"
        raise RequestError(507, reason, f"{view.title}: open Charmtray's page, which says more.")

    return router


def _explained(data: Path, fault: StorageError) -> RecoveryView:
    if not isinstance(fault, DamagedJournalError):
        title = "The journal cannot be opened"
        return RecoveryView(title=title, paragraphs=[str(fault)], button="Try again")
    title = "The journal is damaged"
    what = "The file that holds your campaigns is damaged or missing, so play cannot go on from it."
    if backup := Backups(data / FILE_NAME).latest_sound():
        made = time.strftime("%-d %B %Y at %H:%M", time.localtime(backup.stat().st_mtime))
        offer = (
            f"The latest sound backup was made on {made}, by the tray's clock. "
            "The last things that you played may be missing from it, so look at the history."
        )
        return RecoveryView(
            title=title, paragraphs=[what, offer, KEPT], button="Restore the backup"
        )
    offer = (
        "There is no sound backup. Charmtray will keep what it can still read, so check your "
        "sheets afterwards. If it can read nothing, it starts afresh, and you can import any "
        "campaign that you have exported."
    )
    return RecoveryView(title=title, paragraphs=[what, offer, KEPT], button="Keep what is left")
