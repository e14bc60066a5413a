"""Makes a virtual environment with Charmtray in it, unless it is there and up to date.

Runs before anything is installed, so it uses the standard library alone. Prints only to stderr.
"""

import argparse
import hashlib
import importlib.metadata
import importlib.util
import os
import shutil
import sqlite3
import subprocess
import sys
import tomllib
import venv
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Lies in an environment from its making until its first complete install.
UNFINISHED = "unfinished"
INTERRUPTED_EXIT = 130
ON_WINDOWS = sys.platform == "win32"
PYTHON = "Scripts/python.exe" if ON_WINDOWS else "bin/python"
CHARMTRAY = "Scripts/charmtray.exe" if ON_WINDOWS else "bin/charmtray"
NEWEST_WITH_WHEELS = (3, 14)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--extra", action="append", default=[], help="an extra of pyproject.toml")
    parser.add_argument("--pin", action="append", default=[], help="a further requirement")
    parser.add_argument("--system", action="store_true", help="use this Python's packages too")
    parser.add_argument("--copy", action="store_true", help="do not refer back to the checkout")
    options = parser.parse_args()
    folder = Path(os.path.abspath(options.folder))  # noqa: PTH100 (without "..", but with links)
    pins = [*options.pin, *(system_pins() if options.system else [])]

    # Each extra has a stamp of its own, so that `run` and `test` never undo each other's work.
    wanted = fingerprint(folder, pins, options.system)
    stamps = [folder / f"installed-{part}" for part in ("charmtray", *options.extra)]
    if is_current(folder, stamps, wanted):
        return
    # Two scripts started together take turns, and the second finds the work done.
    with locked(folder.with_name(f"{folder.name}.lock")):
        if is_current(folder, stamps, wanted):
            return
        print(f"Setting up {folder}; the first time, this takes a few minutes.", file=sys.stderr)
        if not is_sound(folder, options.system):
            create(folder, options.system)
        install(folder, options.extra, pins, editable=not options.copy)
        (folder / UNFINISHED).unlink(missing_ok=True)
        for stamp in stamps:
            stamp.write_text(wanted, encoding="ascii")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """SQLite has the only lock in the standard library that works on every system."""
    # This raises an error that names the cause, which SQLite would not.
    path.touch()
    with closing(sqlite3.connect(path, timeout=1)) as lock:
        # In short waits, since Ctrl-C does not end one.
        while not lock.in_transaction:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    sys.exit(f"Cannot lock {path} ({error}); check its owner and the disk.")
        yield


def system_pins() -> list[str]:
    """Hold on to the system's numpy: picamera2's own packages are built against it."""
    try:
        numpy = importlib.metadata.version("numpy")
    except importlib.metadata.PackageNotFoundError:
        return []
    # Later releases need numpy 2, which pip would find out by downloading each in turn.
    opencv = ["opencv-python-headless<4.12"] if numpy.startswith("1.") else []
    return [f"numpy=={numpy}", *opencv]


def fingerprint(folder: Path, pins: list[str], system: bool) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    facts = (project, ROOT, folder.resolve(), sys.version_info[:2], pins, system)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def is_current(folder: Path, stamps: list[Path], wanted: str) -> bool:
    needed = [folder / "pyvenv.cfg", folder / PYTHON, folder / CHARMTRAY, *stamps]
    if not all(path.exists() for path in needed):
        return False
    return all(stamp.read_bytes() == wanted.encode() for stamp in stamps)


def is_sound(folder: Path, system: bool) -> bool:
    """Whether pip can bring this environment up to date, or it has to be made anew."""
    if (folder / UNFINISHED).exists():
        return False
    is_this_python = f"import pip, sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    try:
        settings = (folder / "pyvenv.cfg").read_text(encoding="utf-8")
        pip = subprocess.run([folder / PYTHON, "-I", "-c", is_this_python], capture_output=True)
    except OSError:
        return False
    return pip.returncode == 0 and system == ("include-system-site-packages = true" in settings)


def create(folder: Path, system: bool) -> None:
    if sys.maxsize < 2**32:
        sys.exit("onnxruntime and OpenCV have no 32-bit builds; use a 64-bit system and Python.")
    if importlib.util.find_spec("ensurepip") is None:
        sys.exit("This Python cannot make environments; run `sudo apt install python3-venv`.")
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir()
    (folder / UNFINISHED).touch()
    venv.create(folder, system_site_packages=system, symlinks=not ON_WINDOWS, with_pip=True)


def install(folder: Path, extras: list[str], pins: list[str], *, editable: bool) -> None:
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [str(folder / PYTHON), "-I", "-m", "pip", "install", "--quiet", "--prefer-binary"]
    command = [*pip, "--disable-pip-version-check", *pins, *(["-e"] if editable else []), project]
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        if sys.version_info[:2] > NEWEST_WITH_WHEELS:
            sys.exit(
                "pip could not install Charmtray, whose libraries may not be built for so new a "
                "Python yet; install Python 3.13, or set PYTHON to the path of one."
            )
        sys.exit("pip could not install Charmtray; check the network and the disk, and try again.")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(
            f"Cannot set up {error.filename} ({error.strerror}); check its owner and the disk."
        )
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_EXIT)
