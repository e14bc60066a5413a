import subprocess
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from server import addresses
from server.addresses import AllowedHosts, page_addresses, pairing_link


@pytest.fixture
def interfaces(monkeypatch):
    """A Pi called tray, with the addresses that the test puts in this dictionary."""
    found = {"lo": "127.0.0.1"}

    def adapters():
        return [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in found.items()]

    monkeypatch.setattr(ifaddr, "get_adapters", adapters)
    monkeypatch.setattr(addresses.socket, "gethostname", lambda: "Tray")
    return found


def test_the_address_that_a_tablet_can_reach_comes_first(interfaces):
    interfaces.update(docker0="172.17.0.1", wlan0="192.168.1.20", eth1=("fe80::1", 0, 2))
    assert page_addresses("0.0.0.0", 8000) == [
        "http://192.168.1.20:8000",
        "http://172.17.0.1:8000",
        "http://tray.local:8000",
    ]


def test_with_no_network_the_page_is_on_loopback(interfaces):
    assert page_addresses("0.0.0.0", 8000) == ["http://127.0.0.1:8000"]


def test_a_chosen_host_is_the_only_address():
    assert page_addresses("::1", 80) == ["http://[::1]:80"]


def test_a_code_survives_being_put_in_a_link():
    assert pairing_link("http://a:1", "x&y z") == "http://a:1/pair?code=x%26y%20z"


@pytest.mark.parametrize(
    ("host", "allowed"),
    [
        ("192.168.1.20:8000", True),
        ("TRAY.local.:8000", True),
        ("tray", True),
        ("localhost:8000", True),
        ("[::1]:8000", True),
        ("dice.example", True),
        ("192.168.1.21:8000", False),
        ("tray.evil.example", False),
        ("localhost.evil.example", False),
        ("192.168.1.20.evil.example", False),
        ("", False),
    ],
)
def test_only_names_of_this_machine_are_allowed(interfaces, host, allowed):
    interfaces["wlan0"] = "192.168.1.20"
    assert AllowedHosts(["Dice.example"]).allows(host) is allowed


def test_the_allowed_hosts_follow_a_change_of_address(interfaces, monkeypatch):
    now = [0.0]
    interfaces["wlan0"] = "192.168.1.20"
    monkeypatch.setattr(addresses, "time", SimpleNamespace(monotonic=lambda: now[0]))
    hosts = AllowedHosts()
    interfaces["wlan0"] = "192.168.1.77"
    now[0] += addresses.REREAD_INTERFACES_S
    assert hosts.allows("192.168.1.77:8000")
    assert not hosts.allows("192.168.1.20:8000")


def test_finding_the_addresses_makes_no_connection_and_no_lookup():
    script = """
import sys
from server.addresses import AllowedHosts, page_addresses

def refuse_sockets(event, _):
    if event.startswith("socket.") and event != "socket.gethostname":
        raise RuntimeError(event)

sys.addaudithook(refuse_sockets)
assert page_addresses("0.0.0.0", 8000)
assert not AllowedHosts().allows("elsewhere.example")
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
