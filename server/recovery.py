"""What is served while the journal cannot be opened: a page that says why, and restores it."""

import threading
from collections.abc import Callable
from pathlib import Path

from fastapi import Request
from pydantic import BaseModel

from hardware import damage
from server import overlay
from server.errors import RequestError
from server.site import BaseSite
from table.errors import DamagedJournalError, StorageError
from table.journal.files import FILE_NAME
from table.journal.recovery import foresee, recover
from table.table import try_out
from vision.photo import MAX_PHOTO_BYTES

WHAT = "The file that holds your campaigns is damaged or missing, so play cannot go on from it."
KEPT = "The damaged files are kept, in a folder of their own beside the journal."
# Their senders must hear of the journal, and not that they should have sent JSON.
PICTURE_PATHS = ("/api/v1/photo", "/api/v1/read", "/ui/photo", "/ui/camera/frame")


class RecoveryView(BaseModel):
    title: str
    paragraphs: list[str]
    button: str
    restores: bool = False
    """Otherwise the button only tries again."""
    restarting: bool = False


def attach(site: BaseSite, data: Path, fault: StorageError, restart: Callable[[], None]) -> None:
    router, view, one_tap = site.router, _explained(data, fault), threading.Lock()
    site.uploads |= dict.fromkeys(PICTURE_PATHS, MAX_PHOTO_BYTES)
    # The overlay and the camera phone wait, as they do for a tray that is offline.
    overlay.attach_page(site)
    site.serve_page("/phone", "phone.html")
    site.serve_page("/", "recovery.html")

    @router.get("/ui/recovery")
    def recovery() -> RecoveryView:
        return view

    @router.post("/ui/recovery")
    def restore() -> RecoveryView:
        with one_tap:
            if view.restores and not view.restarting:
                plan, aside = recover(data, try_out)
                told = [
                    "The journal was restored.",
                    *plan.losses,
                    f"The damaged one is in {aside}.",
                ]
                damage.report(data / FILE_NAME, " ".join(told))
            view.restarting = True
        restart()
        return view

    @router.api_route("/{path:path}", methods=["GET", "POST"], include_in_schema=False)
    def refuse(request: Request) -> None:
        # A page that was left open loads this one when it hears "recovery". The phone must not.
        path = request.url.path
        is_page = path.startswith("/ui/") and not path.startswith("/ui/camera/")
        sentence = f"{view.title}: open Charmtray's page, which says more."
        raise RequestError(507, "recovery" if is_page else "not-saved", sentence)


def _explained(data: Path, fault: StorageError) -> RecoveryView:
    if isinstance(fault, DamagedJournalError):
        try:
            plan = foresee(data, try_out)
        except StorageError as error:
            fault = error
        else:
            return RecoveryView(
                title="The journal is damaged",
                paragraphs=[WHAT, *plan.losses, KEPT],
                button="Restore the backup" if plan.backup else "Keep what is left",
                restores=True,
            )
    title = "The journal cannot be opened"
    return RecoveryView(title=title, paragraphs=[str(fault)], button="Try again")
