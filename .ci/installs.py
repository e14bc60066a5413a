"""Installs a wheel, and then the git repository, and uses each away from the checkout."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests/fixtures/images"
CODE = "K7QM-3XPD"
PATIENCE_S = 60
# Loopback must not go through whatever proxy the machine uses.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def build_wheel(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", str(folder), str(ROOT)], check=True)
    (wheel,) = folder.glob("*.whl")
    shipped = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert not shipped & {"training", "tests"}, f"the wheel holds {shipped}"
    return wheel


def install(requirement: str, folder: Path) -> Path:
    venv.create(folder, symlinks=True, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", requirement], check=True)
    return folder / "bin/charmtray"


def try_read(charmtray: Path) -> None:
    labels = map(json.loads, (FIXTURES / "labels.jsonl").read_text().splitlines())
    photo = next(label["image"] for label in labels if label["dice"])
    output = subprocess.check_output([charmtray, "read", "--json", FIXTURES / photo])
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
        ask("/ui/demo/throw", b'{"dice": [{"face": "3"}, {"face": "5"}]}')
        await_answer("/api/v1/state", "roll")
    finally:
        server.terminate()
        server.wait(PATIENCE_S)


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sources = {"wheel": str(build_wheel(Path(scratch))), "git": f"git+{ROOT.as_uri()}"}
        for name, requirement in sources.items():
            charmtray = install(requirement, Path(scratch, name))
            try_read(charmtray)
            try_serve(charmtray, Path(scratch, f"{name}-data"))
            print(f"Installed from {name}: read and serve work.")


if __name__ == "__main__":
    main()
