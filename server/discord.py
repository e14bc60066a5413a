"""The commands that connect a Discord channel. Nothing gives its address back."""

from server.site import Site
from station.webhook.discord import Discord


def attach(discord: Discord, site: Site) -> None:
    site.commands.add("discord.connect", discord.connect)
    site.commands.add("discord.choose", discord.choose, is_entry=True)
    site.commands.add("discord.test", discord.send_test)
    site.commands.add("discord.disconnect", discord.disconnect)
