"""Asks the system's services over D-Bus, where a name or a password is only ever a value."""

from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

TIMEOUT_S = 20.0


class MachineError(Exception):
    """The message names the cause and the cure."""


def call(service: str, path: str, method: str, signature: str = "", *values: object) -> Any:
    """`method` has its interface in front. Gives the first value of the answer, if any."""
    interface, _, name = method.rpartition(".")
    message = new_method_call(DBusAddress(path, service, interface), name, signature, values)
    try:
        with open_dbus_connection("SYSTEM") as bus:
            answer = unwrap_msg(bus.send_and_get_reply(message, timeout=TIMEOUT_S))
    except (DBusErrorResponse, OSError) as error:
        reason = error.data[0] if isinstance(error, DBusErrorResponse) and error.data else error
        raise MachineError(
            f"The Pi's system did not do that ({str(reason).rstrip('.')}): try again, "
            "and if this lasts, run the installer again."
        ) from error
    return answer[0] if answer else None


def properties(service: str, path: str, interface: str) -> dict[str, Any]:
    found = call(service, path, "org.freedesktop.DBus.Properties.GetAll", "s", interface)
    return {name: value for name, (_, value) in found.items()}
