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

    def __init__(self, file: SmallFile[_Saved], receiver: str) -> None:
        self._file, self._receiver = file, receiver
        self.messages: list[Message] = []
        self.gone = False
        """Whether the receiver has said that it no longer exists."""
        earlier = file.load("any messages in it will not be posted")
        if earlier and earlier.receiver == receiver:
            self.messages, self.gone = earlier.messages, earlier.gone
        elif earlier and earlier.messages:
            log.warning("Messages that waited for the webhook's earlier address are dropped.")

    def add(self, message: Message) -> None:
        if self.gone:
            return
        if len(self.messages) > MOST_WAITING:
            log.warning("The webhook is too far behind: its oldest message was dropped.")
            # The first may be on its way.
            del self.messages[1]
        self.messages.append(message)
        self._save()

    def remove_first(self, *, gone: bool) -> None:
        """If the receiver is `gone`, so are all the others."""
        self.gone = gone
        self.messages = [] if gone else self.messages[1:]
        self._save()

    def _save(self) -> None:
        saved = _Saved(receiver=self._receiver, gone=self.gone, messages=self.messages)
        # Play must not wait for the disk, and messages still go out while it is full.
        with suppress(OSError):
            self._file.write(saved)


def outbox_file(data: Path, name: str) -> SmallFile[_Saved]:
    return SmallFile(data / f"{name}-outbox.json", _Saved.model_validate_json, durable=False)
