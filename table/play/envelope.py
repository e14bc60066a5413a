"""A command as it arrives from a page."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field

from table.commands import SHARED_COMMANDS, Command
from table.games import GAMES
from table.model import Model, Serial, Token

_ALL: tuple[type[Command], ...] = (
    *SHARED_COMMANDS,
    *(command for game in GAMES.values() for command in game.commands),
)
COMMAND_TYPES = {command.model_fields["type"].default for command in _ALL}

if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = Annotated[Union[_ALL], Field(discriminator="type")]  # noqa: UP007


class Envelope(Model):
    id: Token
    """Made up by the sender for each tap. A command whose id was seen before does nothing."""
    version: Serial
    """The `View.version` that the sender was looking at."""
    command: AnyCommand
