"""Remote players: the links that show rolls, the sites that may read them, and Discord."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import Request
from pydantic import BaseModel, Field

from hardware.small_file import SmallFile
from server import overlay
from server.origins import READ_ONLY, origin_of
from server.pairing import invite
from server.site import Site
from station.webhook.discord import Discord
from table.errors import RefusedError

MOST_SITES = 20

Address = Annotated[str, Field(max_length=500)]


class _Saved(BaseModel):
    version: Literal[1] = 1
    origins: list[str] = []


class RemoteLinks(BaseModel):
    overlay: str
    address: str
    token: str
    """With `address`, it lets another program read rolls."""
    origins: list[str]
    removable: list[str]
    """Those that were allowed on the page, and not by an option of `serve`."""


def attach(data: Path, discord: Discord, site: Site) -> None:
    file = SmallFile(data / "origins.json", _Saved.model_validate_json)
    if saved := file.load("allow Foundry's address again"):
        site.saved_origins = saved.origins

    def save(origins: list[str]) -> None:
        file.write(_Saved(origins=origins))
        site.saved_origins = origins

    def allow(address: Address) -> None:
        origin = origin_of(address)
        if len(site.saved_origins) >= MOST_SITES:
            raise RefusedError(f"At most {MOST_SITES} sites can be allowed: remove one first.")
        save(sorted({*site.saved_origins, origin}))

    def remove(origin: Address) -> None:
        save([each for each in site.saved_origins if each != origin])
        # That site may be following the rolls. All others connect again by themselves.
        site.end_streams()

    site.commands.add_all("origins", allow, remove)
    site.commands.add_all("discord", discord.connect, discord.test, discord.disconnect)
    site.commands.add("discord.choose", discord.choose, is_entry=True)

    @site.router.get("/ui/remote")
    def remote_links(request: Request) -> RemoteLinks:
        address = invite(site, request).addresses[0]
        return RemoteLinks(
            overlay=f"{address}/overlay/{site.access.token(overlay.PURPOSE)}",
            address=address,
            token=site.access.token(READ_ONLY),
            origins=site.origins,
            removable=site.saved_origins,
        )
