"""Delivers the news in order on a thread of its own, so that play never waits for the network."""

import itertools
import logging
import threading
from pathlib import Path

import httpx
from pydantic import BaseModel

from station.news import news_of
from station.station import Station
from station.webhook.outbox import Message, Outbox, outbox_file
from station.webhook.payloads import as_json, for_discord
from station.webhook.post import Answer, client_for, post
from station.webhook.target import Target
from table.facts import Change

log = logging.getLogger(__name__)

# The pause between two tries of one message starts at a second, and doubles up to this.
LONGEST_PAUSE_S = 60
# A hiccup is not worth a notice at the table.
QUIET_TRIES = 2
# On shutdown, for a message that is on its way. The server has two seconds to exit in all.
FAREWELL_S = 0.5

GONE = "Discord no longer knows the webhook, so nothing is posted there: make a new one."


class Delivery(BaseModel):
    """What the page is told of a webhook. Never its address."""

    plain_rolls: bool
    pictures: bool
    waiting: int
    posted: int
    """Since it was started."""
    notice: str | None
    """A sentence for the players, while something is wrong."""
    gone: bool


class Webhook:
    """Posts until it is closed. `name` is that of its outbox, its notice and its part."""

    def __init__(self, station: Station, data: Path, name: str, target: Target) -> None:
        self._station, self._name = station, name
        self.target = target
        """May be replaced by one that asks for other things at the same address."""
        self._receiver = "Discord" if target.is_discord else "the webhook"
        self._outbox = Outbox(outbox_file(data, name), target.fingerprint)
        self._posted = 0
        self._notice: str | None = None
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="webhook", daemon=True)
        self._thread.start()
        station.changes.add(self._hear)
        station.run(self.show)

    def close(self) -> None:
        self._station.changes.remove(self._hear)
        with self._changed:
            self._closing.set()
            self._changed.notify()
        self._thread.join(FAREWELL_S)
        with self._changed:
            # The outbox may now pass to another webhook, while a post still hangs.
            self._closed = True

    # These run on the tray's thread.

    def send(self, message: Message) -> None:
        with self._changed:
            self._outbox.add(message)
            self._changed.notify()
        self.show()

    def show(self) -> None:
        with self._changed:
            delivery = Delivery(
                plain_rolls=self.target.plain_rolls,
                pictures=self.target.pictures,
                waiting=len(self._outbox.messages),
                posted=self._posted,
                notice=GONE if self._outbox.gone else self._notice,
                gone=self._outbox.gone,
            )
        if not self._closed:
            self._station.show(self._name, delivery)
            self._station.notify(self._name, delivery.notice)

    def _hear(self, change: Change) -> None:
        target, table = self.target, self._station.table
        campaign = table.view().campaign.name
        for news in news_of(change, table.history):
            if news.entry.kind == "outcome" or target.plain_rolls:
                payload = for_discord(news) if target.is_discord else as_json(news, campaign)
                pictured = target.pictures and news.event == "settled"
                picture_id = news.entry.picture_id if pictured else None
                self.send(Message(payload=payload, picture_id=picture_id))

    # These run on the webhook's, which must never wait for the tray's.

    def _run(self) -> None:
        with client_for(self.target) as client:
            while (message := self._next()) and (answer := self._deliver(client, message)):
                self._finish(answer)
                if answer.wait_s and not self._rest(answer.wait_s):
                    break

    def _next(self) -> Message | None:
        with self._changed:
            self._changed.wait_for(lambda: self._outbox.messages or self._closing.is_set())
            return None if self._closed else next(iter(self._outbox.messages), None)

    def _deliver(self, client: httpx.Client, message: Message) -> Answer | None:
        """The last answer, or None if closing cut a pause short."""
        for retries in itertools.count():
            picture_id = message.picture_id if self.target.pictures else None
            jpeg = self._station.pictures.jpeg(picture_id) if picture_id else None
            answer = post(client, self.target, message, jpeg)
            if retries >= answer.retries:
                return answer
            if retries >= QUIET_TRIES:
                self._tell(f"Messages are waiting for {self._receiver}, which {answer.trouble}.")
            if not self._rest(max(min(2**retries, LONGEST_PAUSE_S), answer.wait_s)):
                break
        return None

    def _finish(self, answer: Answer) -> None:
        lost = answer.trouble and (
            f"A message was not posted, since {self._receiver} {answer.trouble}: {answer.cure}."
        )
        if lost:
            log.warning(lost)
        with self._changed:
            if not self._closed:
                self._outbox.remove_first(gone=answer.gone)
                self._posted += not lost
                self._tell(lost)

    def _tell(self, notice: str | None) -> None:
        self._notice = notice
        self._station.post(self.show)

    def _rest(self, seconds: float) -> bool:
        """False if closing cut it short."""
        return not self._closing.wait(seconds)
