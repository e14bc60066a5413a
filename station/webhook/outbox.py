"""The messages that wait for one receiver, kept in a file so that they outlast a restart."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue

from hardware.small_file import SmallFile

log = logging.getLogger(__name__)

# Several evenings' worth. Beyond it the oldest go.
MOST_WAITING = 500


class Message(BaseModel, frozen=True):
    payload: dict[str, JsonValue]
    picture_id: str | None = None


class _Saved(BaseModel):
    version: Literal[1] = 1
    receiver: str
    gone: bool = False
    messages: list[Message] = []


class Outbox:
    """`receiver` tells one from another, since each must get only its own messages."""

    def __init__(self, path: Path, receiver: str) -> None:
        self._file = _file(path)
        self._saved = _Saved(receiver=receiver)
        earlier = self._file.load("any messages in it will not be posted") or self._saved
        if earlier.receiver == receiver:
            self._saved = earlier
        elif earlier.messages:
            log.warning("Messages that waited for the webhook's earlier address are dropped.")

    def __len__(self) -> int:
        return len(self._saved.messages)

    @property
    def first(self) -> Message:
        return self._saved.messages[0]

    @property
    def gone(self) -> bool:
        """Whether the receiver has said that it no longer exists."""
        return self._saved.gone

    def add(self, message: Message) -> None:
        if self.gone:
            return
        if len(self) > MOST_WAITING:
            log.warning("The webhook is too far behind: its oldest message was dropped.")
            # The first may be on its way.
            del self._saved.messages[1]
        self._saved.messages.append(message)
        self._save()

    def remove_first(self) -> None:
        del self._saved.messages[0]
        self._save()

    def give_up(self) -> None:
        self._saved.gone, self._saved.messages = True, []
        self._save()

    def _save(self) -> None:
        # Play must not wait for the disk, and messages still go out while it is full.
        with suppress(OSError):
            self._file.write(self._saved)


def delete_outbox(path: Path) -> None:
    _file(path).delete()


def _file(path: Path) -> SmallFile[_Saved]:
    return SmallFile(path, _Saved.model_validate_json, durable=False)
