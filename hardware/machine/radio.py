"""The Pi's Wi-Fi, through NetworkManager, which also keeps every network and its password."""

import os
import secrets
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hardware.machine import bus
from hardware.machine.bus import MachineError

MANAGER = "org.freedesktop.NetworkManager"
ROOT = "/org/freedesktop/NetworkManager"
NOTHING = "/"
WIFI, SECURITY = "802-11-wireless", "802-11-wireless-security"
# Its NMDeviceType, NMDeviceState and NMSettingWirelessSecurityPmf.
DEVICE_ETHERNET, DEVICE_WIFI = 1, 2
DISCONNECTED, ACTIVATED = 30, 100
PMF_OFF = 1
# Its NMActiveConnectionState.
ACTIVATING, ACTIVE = 1, 2

HOTSPOT_UUID = "6f1c1b0e-5d0a-4c57-9a43-c4a2d7a1ce01"
HOTSPOT_ADDRESS = "10.42.0.1"
# Leaves out what is mistaken for something else on paper.
ALPHABET = "23456789abcdefghjkmnpqrstvwxyz"
SCAN_S = 15.0
CONNECT_S = 45.0
POLL_S = 0.5

NO_RADIO = "The Pi has no Wi-Fi that NetworkManager can use: connect it by a cable."
BLOCKED = (
    "The Pi's Wi-Fi is switched off, as it is until a country is set: "
    "run `sudo raspi-config`, and choose Localisation Options, then WLAN Country."
)

Profile = str
"""The path by which NetworkManager knows a network's settings."""
Settings = dict[str, dict[str, tuple[str, Any]]]


@dataclass(frozen=True)
class Login:
    name: str
    password: str = field(repr=False)


class Radio:
    """Every call may raise `MachineError`, and those that connect or scan take seconds."""

    def in_use(self) -> Profile | None:
        """What the Wi-Fi is connected by, once it is."""
        device = _properties(self._device(), "Device")
        if device["State"] != ACTIVATED:
            return None
        return str(_properties(device["ActiveConnection"], "Connection.Active")["Connection"])

    def is_wired(self) -> bool:
        return ACTIVATED in _devices(DEVICE_ETHERNET).values()

    def known(self) -> dict[Profile, str]:
        """The names of the networks that the Pi may join."""
        return {
            profile: _name(settings[WIFI]["ssid"][1])
            for profile, settings in _profiles().items()
            if WIFI in settings and settings[WIFI].get("mode") != ("s", "ap")
        }

    def nearby(self) -> list[str]:
        """The networks that were last heard, the strongest first."""
        heard = []
        for point in _properties(self._device(), "Device.Wireless")["AccessPoints"]:
            # It may have gone out of range just now.
            with suppress(MachineError):
                heard.append(_properties(point, "AccessPoint"))
        heard.sort(key=lambda point: -point["Strength"])
        return list(dict.fromkeys(_name(point["Ssid"]) for point in heard if any(point["Ssid"])))

    def hotspot(self) -> tuple[Profile, Login]:
        """Made on first use and then kept, so that a printed card stays right."""
        for profile, settings in _profiles().items():
            if settings["connection"]["uuid"][1] == HOTSPOT_UUID:
                secret = _call(profile, "Settings.Connection.GetSecrets", "s", SECURITY)
                return profile, Login(_name(settings[WIFI]["ssid"][1]), secret[SECURITY]["psk"][1])
        login = Login(f"Charmtray-{_random(4).upper()}", "-".join(_random(4) for _ in range(3)))
        profile = _add(_hotspot_settings(login))
        self.save(profile)
        return profile, login

    def add(self, login: Login, *, hidden: bool) -> Profile:
        """Until it is saved, it lasts no longer than the Pi is on."""
        settings = _settings(login)
        settings[WIFI]["hidden"] = ("b", hidden)
        return _add(settings)

    def save(self, profile: Profile) -> None:
        _call(profile, "Settings.Connection.Save")
        # A Pi is often unplugged the moment that it seems to be done.
        os.sync()

    def delete(self, profile: Profile) -> None:
        _call(profile, "Settings.Connection.Delete")

    def connect(self, profile: Profile) -> bool:
        """In place of whatever it is connected by. False if that fails."""
        active = _call(ROOT, "ActivateConnection", "ooo", profile, self._device(), NOTHING)

        def state() -> object:
            return _properties(active, "Connection.Active")["State"]

        try:
            _wait_until(lambda: state() != ACTIVATING, CONNECT_S)
            return state() == ACTIVE
        except MachineError:
            # An attempt that has failed is removed at once.
            return False

    def scan(self) -> None:
        """Disconnects first, since a radio that is a hotspot hears nothing."""
        device = self._device()
        if (active := _properties(device, "Device")["ActiveConnection"]) != NOTHING:
            _call(ROOT, "DeactivateConnection", "o", active)
        before = _properties(device, "Device.Wireless")["LastScan"]

        def has_scanned() -> bool:
            # It refuses until it has disconnected, and while it scans by itself.
            with suppress(MachineError):
                _call(device, "Device.Wireless.RequestScan", "a{sv}", {})
            return bool(_properties(device, "Device.Wireless")["LastScan"] != before)

        _wait_until(has_scanned, SCAN_S)

    def has_guests(self) -> bool:
        """Whether anybody is on the hotspot, which NetworkManager does not tell. In doubt, yes."""
        interface = _properties(self._device(), "Device")["Interface"]
        try:
            command = ["iw", "dev", interface, "station", "dump"]
            return b"Station" in subprocess.check_output(command, timeout=bus.TIMEOUT_S)
        except (OSError, subprocess.SubprocessError):
            return True

    def _device(self) -> str:
        states = _devices(DEVICE_WIFI)
        if usable := [device for device, state in states.items() if state >= DISCONNECTED]:
            return usable[0]
        enabled = bus.properties(MANAGER, ROOT, MANAGER)["WirelessEnabled"]
        raise MachineError(BLOCKED if states and not enabled else NO_RADIO)


def _settings(login: Login) -> Settings:
    settings: Settings = {
        "connection": {"id": ("s", login.name), "type": ("s", WIFI)},
        WIFI: {"ssid": ("ay", login.name.encode())},
    }
    if login.password:
        settings[SECURITY] = {"key-mgmt": ("s", "wpa-psk"), "psk": ("s", login.password)}
    return settings


def _hotspot_settings(login: Login) -> Settings:
    settings = _settings(login)
    settings["connection"] |= {"uuid": ("s", HOTSPOT_UUID), "autoconnect": ("b", False)}
    settings[WIFI] |= {"mode": ("s", "ap"), "band": ("s", "bg")}
    # Plain WPA2, which every tablet and every Pi's radio can do.
    settings[SECURITY] |= {
        "proto": ("as", ["rsn"]),
        "pairwise": ("as", ["ccmp"]),
        "group": ("as", ["ccmp"]),
        "pmf": ("i", PMF_OFF),
    }
    address = {"address": ("s", HOTSPOT_ADDRESS), "prefix": ("u", 24)}
    settings["ipv4"] = {"method": ("s", "shared"), "address-data": ("aa{sv}", [address])}
    settings["ipv6"] = {"method": ("s", "disabled")}
    return settings


def _add(settings: Settings) -> Profile:
    return str(_call(f"{ROOT}/Settings", "Settings.AddConnectionUnsaved", "a{sa{sv}}", settings))


def _profiles() -> dict[Profile, Settings]:
    found = {}
    for profile in _call(f"{ROOT}/Settings", "Settings.ListConnections"):
        # One that belongs to a user of the desktop is closed to us.
        with suppress(MachineError):
            found[profile] = _call(profile, "Settings.Connection.GetSettings")
    return found


def _devices(kind: int) -> dict[str, int]:
    """The state of each."""
    devices = {device: _properties(device, "Device") for device in _call(ROOT, "GetDevices")}
    return {device: each["State"] for device, each in devices.items() if each["DeviceType"] == kind}


def _call(path: str, method: str, signature: str = "", *values: object) -> Any:
    return bus.call(MANAGER, path, f"{MANAGER}.{method}", signature, *values)


def _properties(path: str, interface: str) -> dict[str, Any]:
    return bus.properties(MANAGER, path, f"{MANAGER}.{interface}")


def _wait_until(is_done: Callable[[], bool], timeout_s: float) -> None:
    deadline = time.monotonic() + timeout_s
    while not is_done() and time.monotonic() < deadline:
        time.sleep(POLL_S)


def _name(ssid: bytes) -> str:
    return ssid.decode(errors="replace")


def _random(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))
