"""Delivers the news in order on a thread of its own, so that play never waits for the network."""

import json
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Self

import httpx

from station.webhook.news import news_of
from station.webhook.target import Target
from table.facts import Change
from table.table import Table

log = logging.getLogger(__name__)

# The pauses between tries of one message. After the last, a quarter of an hour on, it is dropped.
BACK_OFF_S = (1, 2, 4, 8, 16, 32, *[60] * 14)
# A hiccup is not worth a notice at the table.
QUIET_TRIES = 2
TIMEOUT_S = 10
# Whatever a receiver asks for, it is tried again within the evening.
LONGEST_WAIT_S = 3600
# Several evenings' worth. Beyond it the oldest go.
MOST_WAITING = 500
# On shutdown, for a message that is on its way. The server has two seconds to exit in all.
FAREWELL_S = 0.5

PASSING_REFUSALS = (408, 425, 429)


class Answer(NamedTuple):
    trouble: str | None
    """None if the message was taken."""
    may_pass: bool = False
    wait_s: float = 0.0
    """How long the receiver wants to be left alone."""


class Webhook:
    """Posts while it is entered. `notify` is given a sentence for players, or None to end it."""

    def __init__(
        self,
        table: Table,
        target: Target,
        notify: Callable[[str | None], object],
        pause: Callable[[float], object] | None = None,
    ) -> None:
        self._table = table
        self._target = target
        self._notify = notify
        self._waiting: deque[dict[str, object]] = deque(maxlen=MOST_WAITING)
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._pause = pause or self._closing.wait
        self._thread = threading.Thread(target=self._run, name="webhook", daemon=True)

    def __enter__(self) -> Self:
        self._stop_listening = self._table.listen(self._hear)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_listening()
        with self._changed:
            self._closing.set()
            self._changed.notify()
        self._thread.join(FAREWELL_S)

    def _hear(self, change: Change) -> None:
        for news in news_of(change, self._table.view().campaign.name, self._table.history):
            with self._changed:
                if len(self._waiting) == MOST_WAITING:
                    log.warning("The webhook is too far behind: its oldest message was dropped.")
                self._waiting.append(self._target.payload(news))
                self._changed.notify()

    def _run(self) -> None:
        headers = {"User-Agent": "Charmtray"}
        with httpx.Client(headers=headers, timeout=TIMEOUT_S, trust_env=False) as client:
            while (payload := self._next()) and self._deliver(client, payload):
                pass

    def _next(self) -> dict[str, object] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closing.is_set())
            return self._waiting.popleft() if self._waiting else None

    def _deliver(self, client: httpx.Client, payload: dict[str, object]) -> bool:
        """Whether to go on to the next. Once closing, whatever would mean waiting ends it."""
        answer = _post(client, self._target.url, payload)
        for tries, back_off_s in enumerate(BACK_OFF_S, 1):
            if not answer.may_pass:
                break
            if tries > QUIET_TRIES:
                self._notify(f"Outcomes are waiting for the webhook, which {answer.trouble}.")
            if not self._rest(max(back_off_s, answer.wait_s)):
                log.warning("The webhook %s, so its last messages were not sent.", answer.trouble)
                return False
            answer = _post(client, self._target.url, payload)
        lost = answer.trouble and (
            f"A message was not posted, since the webhook {answer.trouble}: "
            "check the server's network, its --webhook and its --webhook-format."
        )
        if lost:
            log.warning(lost)
        self._notify(lost)
        return not answer.wait_s or self._rest(answer.wait_s)

    def _rest(self, seconds: float) -> bool:
        self._pause(seconds)
        return not self._closing.is_set()


def _post(client: httpx.Client, url: httpx.URL, payload: dict[str, object]) -> Answer:
    try:
        # As a stream, so that an endless answer is not read.
        with client.stream("POST", url, json=payload) as response:
            status, wait_s = response.status_code, _wait_asked(response)
    except httpx.TimeoutException:
        return Answer("does not answer", may_pass=True)
    except httpx.HTTPError:
        return Answer("cannot be reached", may_pass=True)
    if response.is_success:
        return Answer(None, wait_s=wait_s)
    may_pass = response.is_server_error or status in PASSING_REFUSALS
    return Answer(f"answers with status {status}", may_pass, wait_s)


def _wait_asked(response: httpx.Response) -> float:
    headers = response.headers
    asked = [headers.get("Retry-After")]
    # Discord says when its allowance is used up, before it has to refuse.
    if headers.get("X-RateLimit-Remaining") == "0":
        asked.append(headers.get("X-RateLimit-Reset-After"))
    if response.status_code == 429:
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            asked.append(json.loads(next(response.iter_bytes(), b""))["retry_after"])
    return max(map(_seconds, asked))


def _seconds(wait: object) -> float:
    """For a date or nonsense, none: the back-off then holds."""
    try:
        return min(max(0.0, float(str(wait))), LONGEST_WAIT_S)
    except ValueError:
        return 0.0
