"""Where the webhook posts, and in which format. The address is a secret, and is never shown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import httpx

from station.webhook.news import News, as_json, for_discord

DISCORD_DOMAINS = (".discord.com", ".discordapp.com")
# The address that Discord hands out names no version, and its waits have come in milliseconds.
DISCORD_PATH = "/api/v10/webhooks/"
PORTS = range(1, 2**16)


class TargetError(Exception):
    """The message names the cause and the cure."""


@dataclass(frozen=True)
class Target:
    url: httpx.URL = field(repr=False)
    payload: Callable[[News], dict[str, object]]

    @classmethod
    def of(cls, address: str, form: str | None = None) -> Self:
        """`form` is json or discord. Without it, the address decides."""
        url = _parse(address)
        is_discord = f".{url.host}".endswith(DISCORD_DOMAINS)
        if is_discord:
            url = url.copy_with(path=url.path.replace("/api/webhooks/", DISCORD_PATH, 1))
        if form == "discord" or (form is None and is_discord):
            # Unless it is told to wait, Discord reports success for a message that it then drops.
            return cls(url.copy_set_param("wait", "true"), for_discord)
        return cls(url, as_json)


def _parse(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        # This is how the system will be asked for the name, and it refuses an empty or long label.
        host = url.host.encode("idna")
        if url.scheme in ("http", "https") and host and (url.port is None or url.port in PORTS):
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise TargetError(
        "That --webhook is not a web address: give all of it, from http:// or https:// on."
    )
