"""The names and addresses of this machine, read from its interfaces. Nothing is sent."""

import ipaddress
import socket
import time
from collections.abc import Iterable
from urllib.parse import quote

import ifaddr

EVERY_INTERFACE = frozenset({"0.0.0.0", "::"})
# A tablet cannot reach the addresses of containers, virtual machines and tunnels.
VIRTUAL_INTERFACES = ("br-", "docker", "tailscale", "tun", "utun", "veth", "virbr", "vmnet", "wg")
# What routers and mDNS add to a machine's name. Nobody can register a name under these.
LOCAL_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
# A flood of requests for a foreign host must not become a flood of system calls.
REREAD_INTERFACES_S = 1.0


def own_addresses() -> list[str]:
    """Every IP address of this machine, the likeliest to reach a tablet first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            address = ipaddress.ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
            virtual = adapter.name.startswith(VIRTUAL_INTERFACES)
            rank = (address.version, address.is_loopback, address.is_link_local, virtual)
            ranked.append((rank, str(address)))
    return [address for _, address in sorted(ranked, key=lambda pair: pair[0])]


def own_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def page_addresses(host: str, port: int) -> list[str]:
    """Where a server that listens on `host` can be opened, the best address first."""
    hosts = [host]
    if host in EVERY_INTERFACE:
        hosts = [own for own in own_addresses() if ":" not in own and not is_loopback(own)]
        hosts = [*hosts, f"{own_name()}.local"] if hosts else ["127.0.0.1"]
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]


def pairing_link(address: str, code: str) -> str:
    return f"{address}/pair?code={quote(code, safe='')}"


def phone_link(address: str, code: str) -> str:
    """Pairs a phone, and opens the page that makes it the camera."""
    return f"{pairing_link(address, code)}&to=phone"


def as_https(address: str, port: int) -> str:
    """One of the `page_addresses`, on the https port."""
    return f"https:{address.removeprefix('http:').rpartition(':')[0]}:{port}"


class AllowedHosts:
    """The values of `Host` that mean this machine. Any other may be DNS rebinding."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = {"localhost", *(name.lower().rstrip(".") for name in names)}
        self._read()

    def allows(self, header: str) -> bool:
        host = header.lower()
        host = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        host = host.rstrip(".")
        # The router may have given us a new address since the last look.
        if host not in self._known and time.monotonic() - self._read_at >= REREAD_INTERFACES_S:
            self._read()
        return host in self._known or is_loopback(host)

    def _read(self) -> None:
        machine = {own_name() + domain for domain in LOCAL_DOMAINS}
        self._known = {*self._names, *machine, socket.gethostname().lower(), *own_addresses()}
        self._read_at = time.monotonic()
