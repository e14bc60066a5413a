"""The Discord channel that players connect on the page."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from hardware.small_file import SmallFile
from station.station import Station
from station.webhook.outbox import Message, outbox_file
from station.webhook.payloads import discord_message
from station.webhook.sender import Webhook
from station.webhook.target import Target
from station.worker import on_tray
from table.errors import RefusedError

log = logging.getLogger(__name__)

NAME = "discord"
TEST_MESSAGE = "\N{GAME DIE} This is a test from Charmtray. Rolls will appear here."


class _Choices(BaseModel, frozen=True):
    """What is posted besides outcomes."""

    plain_rolls: bool = True
    pictures: bool = False


class _Saved(BaseModel):
    version: Literal[1] = 1
    address: str = Field(repr=False)
    choices: _Choices = _Choices()


class Discord:
    """Safe from any thread. A change raises `RefusedError`, or `OSError` if it cannot be saved."""

    def __init__(self, station: Station, data: Path) -> None:
        self._station, self._data, self.tray = station, data, station.tray
        self._file = SmallFile(data / "discord.json", _Saved.model_validate_json)
        self._saved = _Saved(address="")
        self._webhook: Webhook | None = None
        try:
            if saved := self._file.read():
                self._saved, self._webhook = saved, Webhook(station, data, NAME, _target(saved))
        except (OSError, ValueError, RefusedError):
            notice = "Discord's address could not be read: paste it again under Remote players."
            log.warning(notice)
            station.notify(NAME, notice)

    @on_tray
    def close(self) -> None:
        if self._webhook:
            self._webhook.close()
        self._webhook = None

    @on_tray
    def connect(self, address: Annotated[str, Field(max_length=500)]) -> None:
        target = self._save(address, self._saved.choices)
        self.close()
        self._webhook = Webhook(self._station, self._data, NAME, target)

    @on_tray
    def choose(self, choice: Literal["plain_rolls", "pictures"], on: bool) -> None:
        webhook, chosen = self._connected(), self._saved.choices.model_copy(update={choice: on})
        webhook.target = self._save(self._saved.address, chosen)
        webhook.show()

    @on_tray
    def test(self) -> None:
        self._connected().send(Message(payload=discord_message(TEST_MESSAGE)))

    @on_tray
    def disconnect(self) -> None:
        self._file.delete()
        self.close()
        self._station.show(NAME, None)
        self._station.notify(NAME, None)
        outbox_file(self._data, NAME).delete()

    def _connected(self) -> Webhook:
        if self._webhook is None:
            raise RefusedError("No Discord channel is connected: paste a webhook's address first.")
        return self._webhook

    def _save(self, address: str, choices: _Choices) -> Target:
        """An address that is not Discord's is refused before anything is written."""
        saved = _Saved(address=address, choices=choices)
        target = _target(saved)
        self._file.write(saved)
        self._saved = saved
        return target


def _target(saved: _Saved) -> Target:
    return replace(Target.at_discord(saved.address), **saved.choices.model_dump())
