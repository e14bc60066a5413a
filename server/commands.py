"""Every change from the page is a command in one envelope, and acts once, on what was seen.

The table has commands of its own, and keeps their ids in its journal. The tray's are added here.
"""

import inspect
import secrets
import threading
from collections import deque
from collections.abc import Callable
from typing import Annotated, Any, Literal, Union

from pydantic import Field, create_model

from server.page_state import CommandsState
from station.station import Station
from table.commands import Command
from table.errors import StaleError
from table.model import Model, Serial, Token
from table.play.known_commands import AnyCommand

# Far more than all devices send while one of them waits to repeat a command.
KEPT_IDS = 1000
STALE = "The tray changed just before that tap: look, and tap again."


class Version(Model):
    """What the sender was looking at: `View.version`, and `CommandsState.version`."""

    table: Serial
    tray: Token


class Envelope(Model):
    id: Token
    """Made up by the sender for each tap. A command whose id was seen before does nothing."""
    version: Version | None
    """None from a sender that has seen no state, and so can only make entries."""
    command: Any


class Once:
    """Acts once for each id. A repeat waits until the first has ended. Safe from any thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._done: deque[str] = deque(maxlen=KEPT_IDS)

    def do(self, id: str, act: Callable[[], object]) -> None:
        with self._lock:
            if id not in self._done:
                act()
                self._done.append(id)


class Commands:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._acts: dict[type[Model], tuple[Callable[..., object], bool]] = {}
        """Each with whether it is an entry."""
        self._once = Once()
        self._renew_version()

    def add(self, name: str, act: Callable[..., object], *, is_entry: bool = False) -> None:
        """Makes `act` the command whose `type` is `name`, with a field for each parameter.

        An entry only sets a value, such as a name that is being typed. Several devices may make
        entries at once, so an entry is never stale, and makes no other command so.
        """
        fields: dict[str, Any] = {"type": Literal[name]}
        for each in inspect.signature(act).parameters.values():
            default = ... if each.default is each.empty else each.default
            fields[each.name] = (each.annotation, default)
        title = name.title().replace(".", "").replace("_", "")
        self._acts[create_model(title, __base__=Model, **fields)] = act, is_entry

    def add_all(self, prefix: str, *acts: Callable[..., object]) -> None:
        """Each is named after its function, as in `demo.throw`."""
        for act in acts:
            self.add(f"{prefix}.{act.__name__}", act)

    def envelope(self) -> type[Envelope]:
        """The model of an envelope around any command that has been added, or the table's."""
        known: Any = Union[(AnyCommand, *self._acts)]
        command = Annotated[known, Field(discriminator="type")]
        return create_model("Envelope", __base__=Envelope, command=command)

    def submit(self, envelope: Envelope) -> None:
        id, version, command = envelope.id, envelope.version, envelope.command
        if isinstance(command, Command):
            if version is None:
                raise StaleError(STALE)
            self._station.run(self._station.table.submit, command, id, version.table)
        else:
            self._once.do(id, lambda: self._perform(command, version))

    def _perform(self, command: Model, version: Version | None) -> None:
        act, is_entry = self._acts[type(command)]
        if not is_entry and (version and version.tray) != self._version:
            raise StaleError(STALE)
        act(**{name: value for name, value in command if name != "type"})
        if not is_entry:
            self._renew_version()

    def _renew_version(self) -> None:
        # No count, which would start again: a restart forgets the ids, so it must end the version.
        self._version = secrets.token_hex(8)
        self._station.show("commands", CommandsState(version=self._version))
