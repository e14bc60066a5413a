"""What is tried inside the emulated Pi, one step for each call. host.py gives their order.

The Pi has the first radio. The house's router and a tablet each have another, in a network
namespace of their own, so all that they say to the Pi goes over the simulated air.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

DATA = Path("/var/lib/charmtray")
CURRENT = Path("/opt/charmtray/current")
NOTES = Path("/root")
# A shell would make this file, if the name or the password ever reached one.
TRAP = Path("/var/lib/charmtray/x")
HOUSE = "Zoë's $(touch $HOME/x); \\:"
PASSWORD = '-a "b" `touch $HOME/x`'
PATIENCE_S = 300
# Appended to a release, which then migrates the journal to a version of the future, and fails.
BREAKAGE = """
def serve(options):
    import sqlite3
    sqlite3.connect(options.data / "journal.sqlite3").execute("PRAGMA user_version = 99")
    raise SystemExit("The journal is migrated.")
"""

Found = TypeVar("Found")


def sh(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, stdin=subprocess.DEVNULL)


def inside(device: str, *command: str | Path) -> str:
    return sh("ip", "netns", "exec", device, *command)


def wait_for(what: str, find: Callable[[], Found]) -> Found:
    began = time.monotonic()
    while time.monotonic() - began < PATIENCE_S:
        with suppress(OSError, subprocess.CalledProcessError):
            if found := find():
                print(f"  {what}, after {time.monotonic() - began:.0f} s")
                return found
        time.sleep(3)
    raise TimeoutError(what)


def ask(path: str, body: object = None) -> Any:
    """On the Pi itself, where the Wi-Fi plays no part."""
    code = json.loads((DATA / "access.json").read_bytes())["code"]
    headers = {"Authorization": f"Bearer {code}", "Content-Type": "application/json"}
    content = None if body is None else json.dumps(body).encode()
    with urlopen(Request(f"http://127.0.0.1:8000{path}", content, headers)) as answer:
        return json.load(answer)


def do(type: str, **fields: object) -> None:
    state = wait_for("the page answers", lambda: ask("/ui/state"))
    version = {"table": state["table"]["version"], "tray": state["parts"]["commands"]["version"]}
    command = {"type": type, **fields}
    ask("/ui/commands", {"id": secrets.token_hex(8), "version": version, "command": command})


def wifi() -> Any:
    return ask("/ui/state")["parts"]["wifi"]


def rolls() -> list[str]:
    return [roll["text"] for roll in ask("/api/v1/rolls")["rolls"]]


def mode() -> str:
    """Asks the radio, since asking the page would count as somebody's visit."""
    info = sh("iw", "dev", "wlan0", "info")
    has_address = "inet " in sh("ip", "address", "show", "wlan0")
    return "" if not has_address else "hotspot" if "type AP" in info else "house"


def take_radio(device: str, interface: str) -> None:
    """Ends whatever the device was doing."""
    if not Path("/run/netns", device).exists():
        sh("ip", "netns", "add", device)
        phy = Path("/sys/class/net", interface, "phy80211/name").read_text("ascii").strip()
        sh("iw", "phy", phy, "set", "netns", "name", device)
    for pid in sh("ip", "netns", "pids", device).split():
        sh("busybox", "kill", pid)
    while sh("ip", "netns", "pids", device):
        time.sleep(1)
    inside(device, "ip", "address", "flush", interface)


def start(device: str, *command: str | Path) -> None:
    subprocess.Popen(["ip", "netns", "exec", device, *command], stdout=subprocess.DEVNULL)


def switch_router_on() -> None:
    take_radio("router", "wlan1")
    settings = NOTES / "hostapd.conf"
    lines = ["interface=wlan1", f"ssid2={HOUSE.encode().hex()}", "channel=1", "wpa=2"]
    lines += ["rsn_pairwise=CCMP", f"wpa_passphrase={PASSWORD}"]
    settings.write_text("\n".join(lines) + "\n", "utf-8")
    inside("router", "ip", "address", "add", "192.168.7.1/24", "dev", "wlan1")
    start("router", "hostapd", settings)
    start("router", "dnsmasq", "-k", "--port=0", "--dhcp-range=192.168.7.50,192.168.7.99")


def scan_card(name: str, password: str, dns_port: int) -> None:
    """The tablet joins that Wi-Fi, looks the Pi's name up, and follows the card's link."""
    take_radio("tablet", "wlan2")
    settings = NOTES / "tablet.conf"
    settings.write_text(f'network={{\nssid={name.encode().hex()}\npsk="{password}"\n}}\n', "utf-8")
    start("tablet", "wpa_supplicant", "-i", "wlan2", "-c", settings)
    wait_for("the tablet joined", lambda: "SSID" in inside("tablet", "iw", "wlan2", "link"))
    dhcp = "busybox udhcpc -i wlan2 -qfn -t 20 -s /bin/true 2>&1"
    lease = re.findall(r"lease of (\S+)", inside("tablet", "sh", "-c", dhcp))[0]
    inside("tablet", "ip", "address", "add", f"{lease}/24", "dev", "wlan2")
    pi = re.findall(r"inet (\S+)/", sh("ip", "address", "show", "wlan0"))[0]
    link = card()["table"]["link"]
    host = urlsplit(link).netloc
    look_up = ["busybox", "nslookup", "-type=a", f"-port={dns_port}", host.partition(":")[0], pi]
    wait_for("the name is known", lambda: f"Address: {pi}\n" in inside("tablet", *look_up))
    page = inside("tablet", "curl", "-sSfL", "--cookie", "", "--resolve", f"{host}:{pi}", link)
    assert "/static/main.js" in page
    print(f"  the tablet opened {host} at {pi}")


def card() -> Any:
    return json.loads((NOTES / "card.json").read_bytes())


def run_installer(breakage: str = "") -> tuple[int, str]:
    checkout = NOTES / "charmtray"
    shutil.rmtree(checkout, ignore_errors=True)
    shutil.copytree("/mnt/new", checkout, ignore=shutil.ignore_patterns("tests", "docs"))
    with (checkout / "charmtray/serving.py").open("a", encoding="utf-8") as file:
        file.write(breakage)
    done = subprocess.run(
        [checkout / "hardware/install.sh"],
        env=os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "/mnt/wheels"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    print(done.stdout)
    return done.returncode, done.stdout


def install() -> None:
    code, output = run_installer()
    assert code == 0 and "&to=card" in output
    as_service = ["runuser", "--user", "charmtray", "--"]
    for forbidden in (["systemctl", "stop", "avahi-daemon"], ["nmcli", "radio", "wifi", "off"]):
        assert subprocess.run([*as_service, *forbidden], stdin=subprocess.DEVNULL).returncode


def hotspot() -> None:
    wait_for("the hotspot is up", lambda: mode() == "hotspot")
    (NOTES / "card.json").write_text(json.dumps(ask("/ui/card")), "utf-8")
    os.sync()
    scan_card(card()["hotspot"]["name"], card()["hotspot"]["password"], dns_port=53)


def wrong_password() -> None:
    switch_router_on()
    do("wifi.add", name=HOUSE, password="not the password")
    assert "check its password" in wait_for("it gave up", lambda: wifi()["failure"])
    assert mode() == "hotspot" and wifi()["known"] == []


def add_network() -> None:
    do("wifi.add", name=HOUSE, password=PASSWORD)
    wait_for("the Pi joined the house", lambda: mode() == "house")
    scan_card(HOUSE, PASSWORD, dns_port=5353)
    saved = Path("/etc/NetworkManager/system-connections")
    wait_for("the network is saved", lambda: len(list(saved.iterdir())) == 2)
    do("wifi.hotspot")
    wait_for("the hotspot is up when asked", lambda: wifi()["on_hotspot"])
    do("wifi.join", name=HOUSE)
    wait_for("it left the hotspot when asked", lambda: wifi()["network"] == HOUSE)
    assert not TRAP.exists()


def play() -> None:
    do("type_dice", dice=[{"face": "3"}, {"face": "5"}])


def after_power_cut() -> None:
    (roll,) = wait_for("the service started by itself", rolls)
    assert "3 and 5" in roll
    wait_for("the house is still known", lambda: wifi()["known"] == [HOUSE])


def roam() -> None:
    wait_for("with no router, the hotspot is up", lambda: mode() == "hotspot")
    scan_card(card()["hotspot"]["name"], card()["hotspot"]["password"], dns_port=5353)
    switch_router_on()
    for _ in range(13):
        time.sleep(10)
        assert mode() == "hotspot", "the Pi left a guest behind"
    take_radio("tablet", "wlan2")
    wait_for("left alone, the Pi joined the house", lambda: mode() == "house")
    take_radio("router", "wlan1")
    wait_for("the router is off, and the hotspot up", lambda: mode() == "hotspot")


def failed_upgrade() -> None:
    before = CURRENT.resolve(), rolls()
    code, output = run_installer(breakage=BREAKAGE)
    assert code == 1 and "the old one is running again" in output
    assert "The journal is migrated." in sh("journalctl", "--unit", "charmtray", "--lines", "50")
    assert before[1] and (CURRENT.resolve(), rolls()) == before


def upgrade() -> None:
    """With a journal as an earlier release left it."""
    sh("systemctl", "stop", "charmtray")
    sh("find", DATA, "-name", "journal*", "-delete")
    shutil.copy("/mnt/new/tests/fixtures/journals/v2.sqlite3", DATA / "journal.sqlite3")
    shutil.chown(DATA / "journal.sqlite3", "charmtray", "charmtray")
    assert run_installer()[0] == 0
    assert rolls() and len(list(CURRENT.parent.glob("release.*"))) == 1
    assert ask("/ui/card") == card()


def restart() -> None:
    do("power.restart")


def shut_down() -> None:
    do("power.off")


if __name__ == "__main__":
    if not Path("/sys/module/mac80211_hwsim").exists():
        sys.exit("This is for the emulated Pi alone: run scripts/try-installer.")
    print(f"== {sys.argv[1]}")
    globals()[sys.argv[1]]()
