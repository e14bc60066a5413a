"""The commands that connect a Discord channel. Nothing gives its address back."""

from typing import Annotated, Literal

from pydantic import Field

from server.site import Site
from station.webhook.discord import Discord


def attach(discord: Discord, site: Site) -> None:
    def connect(address: Annotated[str, Field(max_length=500)]) -> None:
        discord.connect(address)

    def choose(choice: Literal["plain_rolls", "pictures"], on: bool) -> None:
        discord.choose(**{choice: on})

    site.commands.add("discord.connect", connect)
    site.commands.add("discord.choose", choose, is_entry=True)
    site.commands.add("discord.test", discord.send_test)
    site.commands.add("discord.disconnect", discord.disconnect)
