"""An installed Pi's Wi-Fi, power and card, with stand-ins for the system."""

import pytest

from hardware.machine.wifi import WifiKeeper
from tests.hardware.radio import HOTSPOT, FakeRadio
from tests.rig import CODE, rigged


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    """What would have gone to the system."""
    asked = []
    monkeypatch.setattr("hardware.machine.bus.call", lambda *call: asked.append(call[2]))
    return asked


def test_a_laptops_page_can_change_nothing_of_the_machine(tmp_path, asked):
    with rigged(tmp_path, "none") as rig:
        assert rig.client.do("power.off").status_code == 422
        assert "wifi" not in rig.client.state()["parts"]
    assert asked == []


def test_the_page_adds_a_network_and_switches_the_pi_off(tmp_path, asked, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "TrayPi")
    radio = FakeRadio({"Bob's; $(x)": "open sesame"})
    wifi = WifiKeeper(radio)
    wifi.step()
    with rigged(tmp_path, "none", wifi=wifi) as rig:
        card = rig.client.get("/ui/card").json()
        assert card["hotspot"]["link"] == f"WIFI:T:WPA;S:{HOTSPOT.name};P:{HOTSPOT.password};;"
        assert card["table"]["link"] == f"http://traypi.local:{rig.site.port}/pair?code={CODE}"
        assert rig.stranger.get("/ui/card").status_code == 401
        assert rig.stranger.get(f"/pair?code={CODE}&to=card").headers["location"] == "/card"

        refused = rig.client.do("wifi.add", name="Bob's; $(x)", password="short")
        assert "8 to 63" in refused.json()["error"]
        added = rig.client.do("wifi.add", name="Bob's; $(x)", password="open sesame")
        assert "sesame" not in added.raise_for_status().text
        wifi.step()
        wifi.step()
        assert not radio.saved
        rig.client.state()
        wifi.step()
        assert radio.saved

        assert "Unplug it" in str(rig.client.do("power.off").json()["notices"])
        rig.client.do("power.restart")
    assert [method.rpartition(".")[2] for method in asked] == ["PowerOff", "Reboot"]
