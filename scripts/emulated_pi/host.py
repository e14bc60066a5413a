"""Boots the emulated Pi three times, and has it run the steps in guest.py. See try-installer."""

import json
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BOOKWORMS_LIBRARIES = ["numpy==1.24.2", "opencv-python-headless<4.12"]
ASK_EVERY_S = 3
OFF_WITHIN_S = 900


def share_files(folder: Path) -> None:
    """The guest sees `share` as /mnt: the checkout, and the wheels that it needs."""
    new = folder / "share/new"
    shutil.rmtree(new, ignore_errors=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, new / name)
    needed = tomllib.loads((new / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    requirements = folder / "requirements.txt"
    requirements.write_text("\n".join([*needed, *BOOKWORMS_LIBRARIES]), "utf-8")
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", "share/wheels"]
    subprocess.run([*download, "-r", str(requirements), "hatchling"], cwd=folder, check=True)


def qemu_command(folder: Path) -> list[str]:
    return [
        *("qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-smp", "1", "-m", "2048"),
        # The guest's clock counts its instructions, so a busy host trips none of its timeouts.
        *("-icount", "shift=0"),
        *("-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot"),
        *("-kernel", f"{folder}/vmlinuz", "-initrd", f"{folder}/initrd.img"),
        *("-append", "root=/dev/vda rw console=ttyS0 quiet mitigations=off"),
        *("-drive", f"file={folder}/card.qcow2,if=virtio", "-device", "virtio-rng"),
        *("-virtfs", f"local,path={folder}/share,mount_tag=share,security_model=none,readonly=on"),
        *("-chardev", f"socket,id=agent,path={folder}/agent.socket,server=on,wait=off"),
        *("-device", "virtio-serial"),
        *("-device", "virtserialport,chardev=agent,name=org.qemu.guest_agent.0"),
    ]


class Agent:
    """QEMU's guest agent, which runs commands in the guest."""

    def __init__(self, folder: Path) -> None:
        connection = socket.socket(socket.AF_UNIX)
        while connection.connect_ex(str(folder / "agent.socket")):
            time.sleep(1)
        self._line = connection.makefile("rw")

    def start(self, step: str) -> int:
        command = f"python3 -u /mnt/new/scripts/emulated_pi/guest.py {step} >/dev/console 2>&1"
        return int(self.ask("guest-exec", path="/bin/sh", arg=["-c", command])["pid"])

    def run(self, *steps: str) -> None:
        for step in steps:
            pid = self.start(step)
            while not (status := self.ask("guest-exec-status", pid=pid))["exited"]:
                time.sleep(ASK_EVERY_S)
            if status.get("exitcode") != 0:
                sys.exit(f"Failed: {step}.")

    def ask(self, command: str, **arguments: object) -> Any:
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._line, flush=True)
        return json.loads(self._line.readline())["return"]


@contextmanager
def booted(folder: Path, last_step: str | None = None) -> Iterator[Agent]:
    """The guest must go off by itself after `last_step`. With none, its power is cut."""
    with subprocess.Popen(qemu_command(folder), stdin=subprocess.DEVNULL) as qemu:
        try:
            yield (agent := Agent(folder))
            if last_step:
                agent.start(last_step)
                with suppress(subprocess.TimeoutExpired):
                    qemu.wait(OFF_WITHIN_S)
                if qemu.returncode != 0:
                    sys.exit(f"Failed: {last_step}.")
        finally:
            qemu.kill()


def main(folder: Path) -> None:
    share_files(folder)
    if not (folder / "fresh.img").exists():
        shutil.rmtree(folder / "root", ignore_errors=True)
        subprocess.run([HERE / "image.sh", folder, sys.executable], check=True)
    card = ["qemu-img", "create", "-q", "-f", "qcow2", "-F", "raw", "-b", "fresh.img", "card.qcow2"]
    subprocess.run(card, cwd=folder, check=True)
    with booted(folder) as pi:
        pi.run("install", "hotspot", "wrong_password", "add_network", "play")
    with booted(folder, last_step="restart") as pi:
        pi.run("after_power_cut", "failed_upgrade", "upgrade", "roam")
    with booted(folder, last_step="shut_down"):
        pass
    print("All passed.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
