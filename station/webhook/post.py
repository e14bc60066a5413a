"""Posts one message, and works out what the answer means."""

import json
import math
from contextlib import suppress
from importlib.metadata import version
from typing import Any, NamedTuple

import httpx

from station.webhook.outbox import Message
from station.webhook.target import Target

TIMEOUT_S = 10
# Whatever a receiver asks for, it is tried again within the evening.
LONGEST_WAIT_S = 3600
PASSING_REFUSALS = (408, 425, 429)
# Discord answers so once a webhook is deleted, and bars a sender that keeps trying.
GONE_FROM_DISCORD = (401, 404)
FORUM_NEEDS_THREAD = 220001
# About a quarter of an hour's worth. But a message waits for as long as there is no connection at
# all, as on the Pi's own Wi-Fi.
RETRIES = 20

NAME_A_THREAD = "connect again, with ?thread_id= and the ID of a post at the end of the address"


class Answer(NamedTuple):
    trouble: str | None
    """None if the message was taken."""
    retries: float = 0
    """How many a message gets in all, with this trouble."""
    wait_s: float = 0.0
    """How long the receiver wants to be left alone."""
    gone: bool = False
    """Nothing more may be sent to this address."""
    cure: str = "check the tray's network and the webhook's address"


def client_for(target: Target) -> httpx.Client:
    agent = "Charmtray"
    if target.is_discord:
        # Discord insists on this form. The project has no web address to put in it.
        agent = f"DiscordBot (https://charmtray.invalid, {version('charmtray')})"
    return httpx.Client(headers={"User-Agent": agent}, timeout=TIMEOUT_S, trust_env=False)


def post(client: httpx.Client, target: Target, message: Message, jpeg: bytes | None) -> Answer:
    body: dict[str, Any] = {"json": message.payload}
    if jpeg:
        body = {
            "data": {"payload_json": json.dumps(message.payload)},
            "files": {"files[0]": ("tray.jpg", jpeg, "image/jpeg")},
        }
    try:
        # As a stream, so that an endless answer is not read.
        with client.stream("POST", target.url, **body) as response:
            status, refusal = response.status_code, _refusal(response)
    except (httpx.ConnectError, httpx.ConnectTimeout):
        return Answer("cannot be reached", retries=math.inf)
    except httpx.HTTPError:
        return Answer("does not answer", RETRIES)
    wait_s = _wait_asked(response.headers, refusal)
    if response.is_success:
        return Answer(None, wait_s=wait_s)
    if refusal.get("code") == FORUM_NEEDS_THREAD:
        return Answer("needs a thread in a forum channel", wait_s=wait_s, cure=NAME_A_THREAD)
    retries = RETRIES if response.is_server_error or status in PASSING_REFUSALS else 0
    gone = target.is_discord and status in GONE_FROM_DISCORD
    return Answer(f"answers with status {status}", retries, wait_s, gone)


def _refusal(response: httpx.Response) -> dict[str, object]:
    """Discord explains these two in JSON."""
    if response.status_code in (400, 429):
        with suppress(ValueError, TypeError, RecursionError):
            return dict(json.loads(next(response.iter_bytes(), b"")))
    return {}


def _wait_asked(headers: httpx.Headers, refusal: dict[str, object]) -> float:
    asked = [headers.get("Retry-After"), refusal.get("retry_after")]
    # Discord says when its allowance is used up, before it has to refuse.
    if headers.get("X-RateLimit-Remaining") == "0":
        asked.append(headers.get("X-RateLimit-Reset-After"))
    return max(map(_seconds, asked))


def _seconds(wait: object) -> float:
    """For a date or nonsense, none: the back-off then holds."""
    try:
        return min(max(0.0, float(str(wait))), LONGEST_WAIT_S)
    except ValueError:
        return 0.0
