"""Every command that the table knows, its games' included, told apart by its `type`."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field

from table import commands
from table.commands import Command, OpenCheck, commands_in
from table.games import GAME_OF

_ALL = (*commands_in(commands), *GAME_OF)
COMMAND_TYPES = {command.model_fields["type"].default for command in _ALL}

if TYPE_CHECKING:
    AnyCommand = Command
    AnyOpen = OpenCheck
else:
    AnyCommand = Annotated[Union[_ALL], Field(discriminator="type")]  # noqa: UP007
    _OPENERS = (command for command in _ALL if issubclass(command, OpenCheck))
    AnyOpen = Annotated[Union[*_OPENERS], Field(discriminator="type")]
