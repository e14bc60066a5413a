"""The Discord channel that players connect on the page."""

import logging
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from hardware.small_file import SmallFile
from station.station import Station
from station.webhook.outbox import Message, delete_outbox
from station.webhook.payloads import discord_message
from station.webhook.sender import Delivery, Webhook
from station.webhook.target import Target
from station.worker import on_tray
from table.errors import RefusedError
from table.facts import Change

log = logging.getLogger(__name__)

PART = "discord"
TEST_MESSAGE = "\N{GAME DIE} This is a test from Charmtray. Rolls will appear here."


class DiscordChoices(BaseModel, frozen=True):
    """What is posted besides outcomes."""

    plain_rolls: bool = True
    pictures: bool = False


class DiscordState(BaseModel):
    """What the page is told while a channel is connected. Never its address."""

    choices: DiscordChoices
    delivery: Delivery


class _Saved(BaseModel):
    version: Literal[1] = 1
    address: str = Field(repr=False)
    choices: DiscordChoices = DiscordChoices()


class Discord:
    """Safe from any thread. A change raises `RefusedError`, or `OSError` if it cannot be saved."""

    def __init__(self, station: Station, data: Path) -> None:
        self._station, self.tray = station, station.tray
        self._file = SmallFile(data / "discord.json", _Saved.model_validate_json)
        self._outbox = data / "discord-outbox.json"
        self._running = ExitStack()
        self._webhook: Webhook | None = None
        self._saved = _Saved(address="")
        self._delivery = Delivery()
        station.changes.add(self._hear)

    def __enter__(self) -> Self:
        try:
            if saved := self._file.read():
                self._start(saved)
        except (OSError, ValueError, RefusedError):
            notice = "Discord's address could not be read: paste it again under Remote players."
            log.warning(notice)
            self._station.notify(PART, notice)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    @on_tray
    def connect(self, address: Annotated[str, Field(max_length=500)]) -> None:
        Target.at_discord(address)
        saved = _Saved(address=address, choices=self._saved.choices)
        self._file.write(saved)
        self._stop()
        self._start(saved)

    @on_tray
    def choose(self, choice: Literal["plain_rolls", "pictures"], on: bool) -> None:
        webhook, chosen = self._connected(), self._saved.choices.model_copy(update={choice: on})
        saved = _Saved(address=self._saved.address, choices=chosen)
        self._file.write(saved)
        self._saved, webhook.target = saved, _target(saved)
        self._show()

    @on_tray
    def send_test(self) -> None:
        self._connected().send(Message(payload=discord_message(TEST_MESSAGE)))
        self._show()

    @on_tray
    def disconnect(self) -> None:
        self._file.delete()
        self._stop()
        self._show()
        delete_outbox(self._outbox)

    def _connected(self) -> Webhook:
        if self._webhook is None:
            raise RefusedError("No Discord channel is connected: paste a webhook's address first.")
        return self._webhook

    @on_tray
    def _start(self, saved: _Saved) -> None:
        table, pictures = self._station.table, self._station.pictures
        webhook = Webhook(table, pictures, _target(saved), self._outbox, self._report)
        self._saved = saved
        self._webhook = self._running.enter_context(webhook)
        self._show()

    @on_tray
    def _stop(self) -> None:
        self._running.close()
        self._webhook = None

    def _hear(self, change: Change) -> None:
        if self._webhook:
            self._webhook.hear(change)

    def _report(self, delivery: Delivery) -> None:
        self._delivery = delivery
        self._station.post(self._show)

    def _show(self) -> None:
        state = DiscordState(choices=self._saved.choices, delivery=self._delivery)
        self._station.show(PART, state if self._webhook else None)
        self._station.notify(PART, state.delivery.notice if self._webhook else None)


def _target(saved: _Saved) -> Target:
    return replace(Target.at_discord(saved.address), **saved.choices.model_dump())
