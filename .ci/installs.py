"""Installs a wheel, an sdist and the git repository, and uses each away from the checkout.

Each lies beside PyPI's `rules`, and runs among a user's files that have our folders' names.
"""

import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests/fixtures/images"
CODE = "K7QM-3XPD"
PATIENCE_S = 60
USERS_FILES = ("vision.py", "server.py", "table.py", "hardware.py")
USERS_PROGRAM = """
import sys, cv2, charmtray, rules, server, vision
assert rules.predicate and server.MINE and vision.MINE
assert charmtray.Reader().read(cv2.imread(sys.argv[1]))
"""
# Loopback must not go through whatever proxy the machine uses.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def try_import(python: Path, photo: Path) -> None:
    subprocess.run([python, "-c", USERS_PROGRAM, photo], check=True)


def try_read(charmtray: Path, photo: Path) -> None:
    output = subprocess.check_output([charmtray, "read", "--json", photo])
    assert json.loads(output)["dice"], f"no dice were read in {photo}"


def try_serve(charmtray: Path, data: Path) -> None:
    """The page is served, and a throw in the demo tray comes back as a roll."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def ask(path: str, body: bytes | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {CODE}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", body, headers)
        with DIRECT.open(request, timeout=PATIENCE_S) as response:
            return bytes(response.read())

    def await_answer(path: str, key: str | None = None) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while server.poll() is None and time.monotonic() < deadline:
            try:
                answer = ask(path)
            except OSError:
                answer = b""
            if answer and (key is None or json.loads(answer)[key]):
                return
            time.sleep(0.2)
        raise AssertionError(f"serve gave no {key or 'answer'} at {path}")

    options = ["--camera", "demo", "--host", "127.0.0.1", "--port", str(port), "--code", CODE]
    server = subprocess.Popen(
        [charmtray, "serve", *options, "--data", data], stdout=subprocess.DEVNULL
    )
    try:
        await_answer("/ui/live.jpg")
        assert b"<html" in ask("/")
        version = {"table": 0, "tray": json.loads(ask("/ui/state"))["parts"]["commands"]["version"]}
        throw = {"type": "demo.throw", "dice": [{"face": "3"}, {"face": "5"}]}
        ask("/ui/commands", json.dumps({"id": "1", "version": version, "command": throw}).encode())
        await_answer("/api/v1/state", "roll")
    finally:
        server.terminate()
        server.wait(PATIENCE_S)


def main() -> None:
    labels = map(json.loads, (FIXTURES / "labels.jsonl").read_text().splitlines())
    photo = FIXTURES / next(label["image"] for label in labels if label["dice"])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.chdir(scratch)
        os.environ.pop("PYTHONPATH", None)
        programs = scratch / "venv/bin"
        venv.create(programs.parent, symlinks=True, with_pip=True)
        pip = [str(programs / "pip"), "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "build", "rules"], check=True)
        build = [str(programs / "python"), "-m", "build", "--outdir", "dist", str(ROOT)]
        subprocess.run([*build, "--sdist", "--wheel"], check=True, stdout=subprocess.DEVNULL)
        (wheel,), (sdist,) = scratch.glob("dist/*.whl"), scratch.glob("dist/*.tar.gz")

        for name in USERS_FILES:
            Path(name).write_text("MINE = True\n")
        os.environ["PYTHONPATH"] = folder
        for name, source in {"wheel": wheel, "sdist": sdist, "git": f"git+{ROOT.as_uri()}"}.items():
            subprocess.run([*pip, "install", str(source)], check=True)
            try_import(programs / "python", photo)
            try_read(programs / "charmtray", photo)
            try_serve(programs / "charmtray", scratch / f"{name}-data")
            subprocess.run([*pip, "uninstall", "--yes", "charmtray"], check=True)
            print(f"Installed from {name}: import, read and serve work.")


if __name__ == "__main__":
    main()
