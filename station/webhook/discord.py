"""The Discord channel that players connect on the page."""

import logging
import threading
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field

from hardware.small_file import SmallFile
from station.station import Station
from station.webhook.outbox import Message, delete_outbox
from station.webhook.payloads import discord_message
from station.webhook.sender import Delivery, Webhook
from station.webhook.target import Target, TargetError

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
    """Safe from any thread. A change raises `TargetError`, or `OSError` if it cannot be saved."""

    def __init__(self, station: Station, data: Path) -> None:
        self._station = station
        self._file = SmallFile(data / "discord.json", _Saved.model_validate_json)
        self._outbox = data / "discord-outbox.json"
        self._lock = threading.Lock()
        self._running = ExitStack()
        self._webhook: Webhook | None = None
        self._saved = _Saved(address="")

    def __enter__(self) -> Self:
        try:
            if saved := self._file.read():
                self._start(saved)
        except (OSError, ValueError, TargetError):
            notice = "Discord's address could not be read: paste it again under Remote players."
            log.warning(notice)
            self._station.notify(PART, notice)
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._running.close()

    def connect(self, address: str) -> None:
        Target.at_discord(address)
        with self._lock:
            saved = _Saved(address=address, choices=self._saved.choices)
            self._file.write(saved)
            self._running.close()
            self._start(saved)

    def choose(self, **choices: bool) -> None:
        with self._lock:
            webhook = self._connected()
            chosen = self._saved.choices.model_copy(update=choices)
            saved = _Saved(address=self._saved.address, choices=chosen)
            self._file.write(saved)
            self._saved = saved
            webhook.target = _target(saved)
            webhook.tell()

    def send_test(self) -> None:
        with self._lock:
            self._connected().send(Message(payload=discord_message(TEST_MESSAGE)))

    def disconnect(self) -> None:
        with self._lock:
            self._file.delete()
            self._running.close()
            self._webhook = None
            self._station.show(PART, None)
            self._station.notify(PART, None)
            delete_outbox(self._outbox)

    def _connected(self) -> Webhook:
        if self._webhook is None:
            raise TargetError("No Discord channel is connected: paste a webhook's address first.")
        return self._webhook

    def _start(self, saved: _Saved) -> None:
        table, pictures = self._station.table, self._station.pictures
        webhook = Webhook(table, pictures, _target(saved), self._outbox, self._show)
        self._saved = saved
        self._webhook = self._running.enter_context(webhook)

    def _show(self, delivery: Delivery) -> None:
        self._station.show(PART, DiscordState(choices=self._saved.choices, delivery=delivery))
        self._station.notify(PART, delivery.notice)


def _target(saved: _Saved) -> Target:
    return replace(Target.at_discord(saved.address), **saved.choices.model_dump())
