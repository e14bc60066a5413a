import pytest

from hardware.machine import board
from hardware.machine.bus import MachineError
from hardware.machine.radio import Login
from hardware.machine.wifi import ALONE_S, LOOK_EVERY_S, SEARCH_S, TRIAL_S, WifiKeeper
from tests.hardware.radio import FakeRadio

SECRET = "open sesame"


class Pi:
    def __init__(self, air=None, active=None, **saved):
        self.now = 0.0
        self.radio = FakeRadio(air, **saved)
        self.radio.active = active
        self.wifi = WifiKeeper(self.radio, lambda: self.now)
        self.wifi.step()

    def after(self, seconds=LOOK_EVERY_S):
        """Where the Pi then is."""
        for _ in range(round(seconds / LOOK_EVERY_S)):
            self.now += LOOK_EVERY_S
            self.wifi.step()
        return "hotspot" if self.wifi.state.on_hotspot else self.wifi.state.network

    @property
    def kept(self):
        assert self.radio.saved == set(self.radio.profiles)
        return list(self.radio.profiles.values())


def test_with_no_network_for_a_minute_it_makes_its_own_and_remembers_what_it_heard():
    pi = Pi({"Bob": SECRET})
    assert pi.after(SEARCH_S - LOOK_EVERY_S) is None
    assert pi.after() == pi.after(10 * ALONE_S) == "hotspot"
    assert (pi.wifi.state.nearby, pi.radio.scans) == (("Bob",), 0)


def test_a_cable_is_a_network():
    pi = Pi()
    pi.radio.wired = True
    assert pi.after(2 * SEARCH_S) is None
    pi.radio.wired = False
    assert pi.after(SEARCH_S) == "hotspot"
    pi.radio.wired = True
    assert pi.after(ALONE_S) is None


def test_it_leaves_the_hotspot_only_when_alone_and_only_for_a_network_that_is_there():
    pi = Pi({"Home": SECRET}, "Home", Home=SECRET)
    assert pi.after(2 * SEARCH_S) == "Home"
    pi.radio.air.clear()
    assert pi.after(SEARCH_S) == pi.after(ALONE_S) == "hotspot"
    pi.radio.air, pi.radio.guests = {"Home": SECRET}, True
    assert (pi.after(5 * ALONE_S), pi.radio.scans) == ("hotspot", 1)
    pi.radio.guests = False
    assert pi.after(ALONE_S) == "Home"


def test_it_changes_over_when_told_to():
    pi = Pi({"Home": SECRET}, "Home", Home=SECRET, Away=SECRET)
    pi.radio.guests = True
    pi.wifi.start_hotspot()
    with pytest.raises(MachineError, match="wait a moment"):
        pi.wifi.join("Home")
    assert pi.after() == "hotspot"
    pi.wifi.join("Away")
    assert pi.after() == "hotspot" and "out of range" in pi.wifi.state.failure
    pi.wifi.join("Home")
    assert pi.after() == "Home" and pi.wifi.state.failure is None
    pi.wifi.forget("Home")
    assert pi.after() == "hotspot" and pi.wifi.state.known == ("Away",)


@pytest.mark.parametrize("came_from", ["hotspot", "Home"])
@pytest.mark.parametrize(("name", "cure"), [("Home", "its password"), ("Hoem", "its name")])
def test_a_network_that_fails_changes_nothing(came_from, name, cure):
    pi = Pi({"Home": SECRET}, came_from, Home=SECRET)
    pi.wifi.add(name, "a wrong one")
    assert pi.after() == came_from
    assert cure in pi.wifi.state.failure and pi.kept == [Login("Home", SECRET)]


def test_a_network_is_kept_once_the_page_is_opened_there_and_replaces_its_old_password():
    pi = Pi({"Home": SECRET}, "hotspot", Home="the old one")
    pi.wifi.add("Home ", SECRET)
    assert pi.after() == "Home"
    pi.wifi.note_visit()
    assert pi.after(2 * TRIAL_S) == "Home" and pi.kept == [Login("Home", SECRET)]


def test_a_network_on_which_nobody_reaches_the_pi_is_left_again():
    pi = Pi({"Guests": ""}, "hotspot")
    pi.wifi.note_visit()
    pi.wifi.add("Guests", "")
    assert pi.after(TRIAL_S) == "Guests"
    assert pi.after() == "hotspot" and pi.kept == []
    assert "Nobody opened the page" in pi.wifi.state.failure


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        (" ", SECRET, "1 to 32"),
        ("é" * 17, SECRET, "1 to 32"),
        ("a\0b", SECRET, "one line"),
        ("Home", "\ud800" * 8, "one line"),
        ("Home", "1234567", "8 to 63"),
        ("Home", "z" * 64, "8 to 63"),
    ],
)
def test_what_no_network_can_have_is_refused_at_once(name, password, cause):
    pi = Pi()
    with pytest.raises(MachineError, match=cause):
        pi.wifi.add(name, password)
    assert not pi.wifi.state.changing


def test_a_fault_of_the_radio_is_told_until_it_passes():
    pi = Pi()
    pi.radio.fault = "It is blocked."
    assert pi.after(2 * SEARCH_S) is None
    with pytest.raises(MachineError, match="blocked"):
        pi.wifi.start_hotspot()
    pi.radio.fault, pi.radio.known = None, {}.popitem
    assert pi.after() is None and "cannot be managed" in pi.wifi.state.fault
    del pi.radio.known
    assert pi.after() == "hotspot" and pi.wifi.state.fault is None


def test_a_dip_in_the_voltage_and_heat_are_warned_of_for_a_while(tmp_path, monkeypatch):
    def sense(number, name, file, value):
        (folder := tmp_path / f"hwmon{number}").mkdir(exist_ok=True)
        (folder / "name").write_text(f"{name}\n")
        (folder / file).write_text(f"{value}\n")

    monkeypatch.setattr(board, "SENSORS", tmp_path)
    warnings = board.Warnings(iter([0, 1, 2, 1.5 + board.WARNING_LASTS_S]).__next__)
    sense(0, "cpu_thermal", "temp1_input", 79_000)
    sense(1, "nvme", "temp1_input", 90_000)
    assert warnings.look() == []
    sense(2, "rpi_volt", "in0_lcrit_alarm", 1)
    assert warnings.look() == [board.LOW_VOLTAGE]
    sense(2, "rpi_volt", "in0_lcrit_alarm", 0)
    sense(0, "cpu_thermal", "temp1_input", 81_000)
    assert warnings.look() == [board.LOW_VOLTAGE, board.HEAT]
    assert warnings.look() == [board.HEAT]
