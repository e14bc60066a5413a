"""The installer, under another root, with fakes for the system's commands."""

import configparser
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the installer is for Linux")

ROOT = Path(__file__).parents[2]
LINK = "http://charmtray.local:8000/pair?code=K7QM-3XPD"
COMMANDS = {
    "apt-get": """
        case "$FAULT $*" in
        old-picamera2*) ;;
        *python3-picamera2) echo 0.3.31-1 >"$DESTDIR/picamera2" ;;
        esac""",
    "apt-cache": 'test "$FAULT" != no-picamera2',
    "dpkg": 'printf "%s\\n" "$4" "$2" | sort --version-sort --check=quiet',
    "dpkg-query": """
        test -e "$DESTDIR/picamera2" || exit 1
        case "$*" in
        *Status*) echo "install ok installed" ;;
        *) cat "$DESTDIR/picamera2" ;;
        esac""",
    "getconf": 'echo "${BITS:-64}"',
    "id": 'if [ "$1" = -u ]; then echo "${USER_ID:-0}"; else test -e "$DESTDIR/user"; fi',
    "useradd": 'touch "$DESTDIR/user"',
    "sleep": "",
    "sync": "",
    # A broken release migrates the journal in place, and moves a picture, before it fails.
    "systemctl": """
        data=$DESTDIR/var/lib/charmtray
        if [ "$1" = restart ] && [ -e "$DESTDIR/opt/charmtray/current/broken" ]; then
            echo migrated | tee -a "$data/campaign" "$data/campaign-wal"
            mv "$data/pictures" "$data/moved"
        elif [ "$1" = restart ]; then
            mkdir -p "$data" && touch "$data/server.json"
        fi
        [ "$1 $FAULT" != "is-active crash" ] || [ -e "$DESTDIR/opt/charmtray/current/old" ]""",
    "python3": """
        case "$*" in
        *version_info*) test "$FAULT" != old-python ;;
        *picamera2) test "$FAULT" != picamera2 ;;
        *) mkdir "$3/bin" && cp "$0" "$3/bin/python" && cp "$DESTDIR/fakes/charmtray" "$3/bin" &&
            { test "$FAULT" != start || touch "$3/broken"; } && test "$FAULT" != pip ;;
        esac""",
    "charmtray": f'echo "{LINK}"; test "$FAULT" != models',
}


class Pi:
    def __init__(self, root):
        self.root = root
        self.unit = root / "etc/systemd/system/charmtray.service"
        self.rules = root / "etc/polkit-1/rules.d/50-charmtray.rules"
        self.command = root / "usr/local/bin/charmtray"
        self.home = root / "opt/charmtray"
        self.data = root / "var/lib/charmtray"
        (root / "fakes").mkdir(parents=True)
        for name, body in COMMANDS.items():
            fake = root / "fakes" / name
            fake.write_text(f'#!/bin/sh\necho "{name} $*" >>"$DESTDIR/log"\n{body}\n')
            fake.chmod(0o755)
        (root / "usr/bin").mkdir(parents=True)
        shutil.copy(root / "fakes/python3", root / "usr/bin")

    def install(self, *arguments, **facts):
        (self.root / "log").write_text("")
        path = f"{self.root / 'fakes'}:{os.defpath}"
        return subprocess.run(
            [ROOT / "hardware/install.sh", *arguments],
            env={"PATH": path, "DESTDIR": str(self.root), "FAULT": "", **facts},
            capture_output=True,
            text=True,
        )

    def ran(self, command):
        lines = (self.root / "log").read_text().splitlines()
        return [line.partition(" ")[2] for line in lines if line.startswith(f"{command} ")]

    @property
    def releases(self):
        return list(self.home.glob("release.*"))


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path / "a pi")


@pytest.fixture
def installed(pi):
    assert pi.install().returncode == 0
    (pi.data / "campaign").write_text("an evening")
    (pi.data / "pictures").mkdir()
    (pi.data / "pictures/1.jpg").touch()
    (pi.home / "current/old").touch()
    return pi


def test_installing_enables_the_service_and_ends_with_the_link(pi):
    done = pi.install()
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1] == LINK
    assert "python3-picamera2" in pi.ran("apt-get")[-1]
    assert any(call.endswith("--system --copy") for call in pi.ran("python3"))
    assert pi.ran("useradd")[0].startswith("--system")
    assert pi.ran("systemctl")[1:3] == ["enable --quiet charmtray", "restart charmtray"]
    assert pi.rules.read_text() == (ROOT / "hardware/charmtray.rules").read_text()
    assert pi.command.resolve() == pi.releases[0] / "bin/charmtray"


def test_the_unit_runs_what_was_installed_without_privileges(installed):
    unit = configparser.ConfigParser(interpolation=None, strict=False)
    unit.read(installed.unit)
    program = unit["Service"]["ExecStart"].split()[0]
    assert Path(f"{installed.root}{program}").resolve() == installed.command.resolve()
    assert unit["Service"]["User"] == installed.ran("useradd")[0].split()[-1] != "root"
    assert unit["Service"]["StateDirectory"] == installed.data.name
    assert unit["Install"]["WantedBy"] == "multi-user.target"


def test_upgrading_replaces_the_release_and_keeps_the_data(installed):
    (old,) = installed.releases
    assert installed.install().returncode == 0
    (new,) = installed.releases
    assert new != old
    assert installed.command.resolve().is_relative_to(new)
    assert installed.ran("useradd") == []
    assert installed.ran("systemctl")[0] == "stop charmtray"
    assert (installed.data / "campaign").read_text() == "an evening"


@pytest.mark.parametrize("fault", ["pip", "models", "picamera2"])
def test_a_failed_upgrade_leaves_the_old_release_running(installed, fault):
    (old,) = installed.releases
    assert installed.install(FAULT=fault).returncode == 1
    assert installed.releases == [old]
    assert installed.command.resolve().is_relative_to(old)
    assert installed.ran("systemctl") == []


def test_a_service_that_does_not_start_is_a_failure(pi):
    done = pi.install(FAULT="start")
    assert done.returncode == 1
    assert "journalctl -u charmtray" in done.stderr


@pytest.mark.parametrize("fault", ["start", "crash"])
def test_an_upgrade_that_does_not_start_goes_back_to_the_old_release_and_its_data(installed, fault):
    before = set(installed.data.parent.rglob("*"))
    (old,) = installed.releases
    installed.unit.write_text("the old unit")
    done = installed.install(FAULT=fault)
    assert done.returncode == 1
    assert "the old one is running again" in done.stderr
    assert installed.releases == [old]
    assert installed.command.resolve().is_relative_to(old)
    assert installed.unit.read_text() == "the old unit"
    assert set(installed.data.parent.rglob("*")) == before
    assert (installed.data / "campaign").read_text() == "an evening"


def test_a_system_with_no_picamera2_gets_a_tray_for_other_cameras(pi):
    done = pi.install(FAULT="no-picamera2")
    assert done.returncode == 0 and "use a webcam or a phone" in done.stderr


def test_an_old_picamera2_is_upgraded_or_else_refused(pi):
    (pi.root / "picamera2").write_text("0.3.9-1")
    done = pi.install(FAULT="old-picamera2")
    assert done.returncode == 1
    assert "older than 0.3.31" in done.stderr
    assert not pi.home.exists()
    assert pi.install().returncode == 0
    assert pi.ran("apt-get")[-1].endswith("python3-picamera2")


def test_uninstalling_keeps_the_data_and_can_be_repeated(installed):
    assert installed.install("--uninstall").returncode == 0
    assert installed.ran("systemctl")[0] == "disable --quiet --now charmtray"
    assert installed.install("--uninstall").returncode == 0
    assert not any(map(os.path.lexists, [installed.unit, installed.rules, installed.home]))
    assert not installed.command.is_symlink()
    assert (installed.data / "campaign").read_text() == "an evening"


@pytest.mark.parametrize(
    ("arguments", "facts", "exit_code", "reason"),
    [
        ([], {"BITS": "32"}, 1, "32-bit, and onnxruntime and OpenCV have no builds"),
        ([], {"FAULT": "old-python"}, 1, "Bookworm or Trixie"),
        ([], {"USER_ID": "1000"}, 1, "run it as `sudo"),
        (["--remove"], {}, 2, "Usage"),
    ],
)
def test_a_refusal_comes_before_any_change(pi, arguments, facts, exit_code, reason):
    done = pi.install(*arguments, **facts)
    assert done.returncode == exit_code
    assert reason in done.stderr
    assert pi.ran("apt-get") == []
    assert not pi.home.exists()
