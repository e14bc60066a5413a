"""Where the webhook posts, and in which format. The address is a secret, and is never shown."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Self

import httpx

from table.errors import RefusedError

DISCORD_DOMAINS = (".discord.com", ".discordapp.com")
DISCORD_ORIGIN = "https://discord.com"
# The address that Discord hands out names no version, and its waits have come in milliseconds.
DISCORD_PATH = "/api/v10/webhooks/"
DISCORD_ADDRESS = re.compile(
    r"https://(?:(?:www|ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks/"
    r"(?P<webhook>\d+/[\w-]+)/?(?:\?(?P<query>[\w=&]*))?",
    re.ASCII | re.IGNORECASE,
)
PORTS = range(1, 2**16)


@dataclass(frozen=True)
class Target:
    url: httpx.URL = field(repr=False)
    is_discord: bool
    """Whether it takes Discord's format."""
    plain_rolls: bool = False
    pictures: bool = False

    @classmethod
    def of(cls, address: str, form: str | None = None, plain_rolls: bool = False) -> Self:
        """`form` is json or discord. Without it, the address decides."""
        url = _parse(address)
        is_discord = f".{url.host}".endswith(DISCORD_DOMAINS)
        if is_discord:
            url = url.copy_with(path=url.path.replace("/api/webhooks/", DISCORD_PATH, 1))
        if form == "discord" or (form is None and is_discord):
            # Unless it is told to wait, Discord reports success for a message that it then drops.
            return cls(url.copy_set_param("wait", "true"), True, plain_rolls)
        return cls(url, False, plain_rolls)

    @classmethod
    def at_discord(cls, address: str) -> Self:
        """For an address from the page, which must not make the tray call any other host."""
        pasted = DISCORD_ADDRESS.fullmatch(address.strip().strip("<>\"'"))
        if not pasted:
            raise RefusedError(
                "That is not the address of a Discord webhook: in the channel's settings, "
                "open Integrations, then Webhooks, and choose Copy Webhook URL."
            )
        thread = httpx.QueryParams(pasted["query"] or "").get("thread_id")
        query = f"?thread_id={thread}" if thread else ""
        return cls.of(f"{DISCORD_ORIGIN}{DISCORD_PATH}{pasted['webhook']}{query}", "discord")

    @property
    def fingerprint(self) -> str:
        """Tells receivers apart without giving their addresses away."""
        return hashlib.sha256(f"{self.is_discord} {self.url}".encode()).hexdigest()


def _parse(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        # This is how the system will be asked for the name, and it refuses an empty or long label.
        host = url.host.encode("idna")
        if url.scheme in ("http", "https") and host and (url.port is None or url.port in PORTS):
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise RefusedError(
        "That --webhook is not a web address: give all of it, from http:// or https:// on."
    )
