"""Delivers the news in order on a thread of its own, so that play never waits for the network."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import httpx

from station.news import news_of
from station.pictures import Pictures
from station.webhook.outbox import Message, Outbox
from station.webhook.payloads import as_json, for_discord
from station.webhook.post import NO_THREAD, UNREACHABLE, Answer, client_for, post
from station.webhook.target import Target
from table.facts import Change
from table.table import Table

log = logging.getLogger(__name__)

# The pauses between tries of one message. After the last, a quarter of an hour on, it is dropped.
# But it waits for as long as there is no connection at all, as on the Pi's own Wi-Fi.
BACK_OFF_S = (1, 2, 4, 8, 16, 32, *[60] * 14)
# A hiccup is not worth a notice at the table.
QUIET_TRIES = 2
# On shutdown, for a message that is on its way. The server has two seconds to exit in all.
FAREWELL_S = 0.5

GONE = "Discord no longer knows the webhook, so nothing is posted there: make a new one."
CHECK_ADDRESS = "check the tray's network and the webhook's address"
NAME_A_THREAD = "connect again, with ?thread_id= and the ID of a post at the end of the address"


@dataclass(frozen=True)
class Delivery:
    """How a webhook is getting on."""

    waiting: int = 0
    posted: int = 0
    """Since it was started."""
    notice: str | None = None
    """A sentence for the players, while something is wrong."""
    gone: bool = False


class Webhook:
    """Posts what it is given to `hear` while it is entered, and keeps the rest in `outbox`.

    `report` is called on either thread, and must not wait for the other.
    """

    def __init__(
        self,
        table: Table,
        pictures: Pictures,
        target: Target,
        outbox: Path,
        report: Callable[[Delivery], object],
        pause: Callable[[float], object] | None = None,
    ) -> None:
        self.target = target
        """May be replaced by one that asks for other things at the same address."""
        self._table = table
        self._pictures = pictures
        self._outbox = Outbox(outbox, target.fingerprint)
        self._report = report
        self._posted = 0
        self._notice: str | None = None
        self._name = "Discord" if target.is_discord else "the webhook"
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._closed = False
        self._pause = pause or self._closing.wait
        self._thread = threading.Thread(target=self._run, name="webhook", daemon=True)

    def __enter__(self) -> Self:
        self._tell(None)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closing.set()
            self._changed.notify()
        self._thread.join(FAREWELL_S)
        with self._changed:
            # The outbox may now pass to another webhook, while a post still hangs.
            self._closed = True

    def send(self, message: Message) -> None:
        with self._changed:
            if not self._closed:
                self._outbox.add(message)
                self._tell(self._notice)
                self._changed.notify()

    def hear(self, change: Change) -> None:
        target, campaign = self.target, self._table.view().campaign.name
        for news in news_of(change, self._table.history):
            if news.entry.kind == "outcome" or target.plain_rolls:
                payload = for_discord(news) if target.is_discord else as_json(news, campaign)
                pictured = target.pictures and news.event == "settled"
                picture_id = news.entry.picture_id if pictured else None
                self.send(Message(payload=payload, picture_id=picture_id))

    def _run(self) -> None:
        with client_for(self.target) as client:
            while (message := self._next()) and (answer := self._deliver(client, message)):
                self._finish(answer)
                if answer.wait_s and not self._rest(answer.wait_s):
                    break

    def _next(self) -> Message | None:
        with self._changed:
            self._changed.wait_for(lambda: self._outbox or self._closing.is_set())
            return self._outbox.first if self._outbox and not self._closed else None

    def _deliver(self, client: httpx.Client, message: Message) -> Answer | None:
        """The last answer, or None if closing cut a pause short."""
        answer = self._post(client, message)
        tries = 0
        while answer.may_pass and (tries < len(BACK_OFF_S) or answer.trouble == UNREACHABLE):
            back_off_s = BACK_OFF_S[min(tries, len(BACK_OFF_S) - 1)]
            tries += 1
            if tries > QUIET_TRIES:
                self._tell(f"Messages are waiting for {self._name}, which {answer.trouble}.")
            if not self._rest(max(back_off_s, answer.wait_s)):
                return None
            answer = self._post(client, message)
        return answer

    def _post(self, client: httpx.Client, message: Message) -> Answer:
        picture_id = message.picture_id if self.target.pictures else None
        jpeg = self._pictures.jpeg(picture_id) if picture_id else None
        return post(client, self.target, message, jpeg)

    def _finish(self, answer: Answer) -> None:
        cure = NAME_A_THREAD if answer.trouble == NO_THREAD else CHECK_ADDRESS
        lost = answer.trouble and (
            f"A message was not posted, since {self._name} {answer.trouble}: {cure}."
        )
        if lost:
            log.warning(lost)
        with self._changed:
            if self._closed:
                return
            if answer.gone:
                self._outbox.give_up()
            else:
                self._outbox.remove_first()
            self._posted += not lost
            self._tell(lost)

    def _tell(self, notice: str | None) -> None:
        """Report how it is getting on."""
        with self._changed:
            self._notice, gone = notice, self._outbox.gone
            if not self._closed:
                self._report(
                    Delivery(len(self._outbox), self._posted, GONE if gone else notice, gone)
                )

    def _rest(self, seconds: float) -> bool:
        self._pause(seconds)
        return not self._closing.is_set()
