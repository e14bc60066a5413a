"""scripts/run and the environment that it makes, on a small project that needs no network."""

import importlib.metadata
import shutil
import subprocess
import sys
import threading
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from scripts import environment

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

ROOT = Path(__file__).parents[2]
PYPROJECT = '[project]\nname = "charmtray"\ndependencies = ["numpy"]\n'
# Stands in for pip: notes its arguments, and installs a charmtray that shows how it was called.
FAKE_PIP = """
import os, pathlib, sys
with open("pip.log", "a") as log:
    print(*sys.argv[1:], file=log)
print("pip's chatter")
program = pathlib.Path(sys.prefix, "bin/charmtray")
program.write_text('#!/bin/sh\\nprintf "%s\\\\n" "$PWD" "$@"\\n')
program.chmod(0o755)
sys.exit(os.path.exists("offline"))
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    checkout = tmp_path.resolve() / "dés à jouer"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    (checkout / "pyproject.toml").write_text(PYPROJECT)
    monkeypatch.setattr(environment, "ROOT", checkout)

    def add_fake_pip(_builder, context):
        (packages,) = Path(context.env_dir).glob("lib/*/site-packages")
        (packages / "pip.py").write_text(f"if __name__ == '__main__': exec({FAKE_PIP!r})")

    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", add_fake_pip)
    return checkout


@pytest.fixture
def set_up(checkout, monkeypatch):
    """Brings .venv up to date, and returns what pip was asked."""

    def set_up(*options):
        (checkout / "pip.log").write_text("")
        monkeypatch.setattr(sys, "argv", ["environment.py", str(checkout / ".venv"), *options])
        environment.main()
        return (checkout / "pip.log").read_text()

    return set_up


def test_run_keeps_the_callers_folder_and_arguments_and_stdout(checkout, set_up, tmp_path):
    set_up()
    (checkout / "pyproject.toml").write_text(PYPROJECT.replace("numpy", "numpy>=2"))

    def run(*arguments):
        command = [checkout / "scripts/run", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    stale = run("read", "two words.jpg", "")
    assert stale.stdout.splitlines() == [str(tmp_path.resolve()), "read", "two words.jpg", ""]
    assert "pip's chatter" in stale.stderr
    current = run()
    assert (current.stdout.splitlines()[1:], current.stderr) == (["serve"], "")


def test_run_names_the_cure_when_there_is_no_recent_python(checkout, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    (tools / "python3").symlink_to(shutil.which("false"))
    done = subprocess.run(
        [checkout / "scripts/run"], env={"PATH": str(tools)}, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "needs Python 3.11 or newer and found none; install it" in done.stderr


def test_run_prefers_a_python_that_has_wheels_and_obeys_the_variable(checkout, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    (checkout / ".venv/bin").mkdir(parents=True)
    for python in (
        *(tools / name for name in ("python3", "python3.12", "mine")),
        checkout / ".venv/bin/python",
    ):
        python.write_text('#!/bin/sh\n[ "$2" = -S ] || { echo "${0##*/}"; exit 1; }\n')
        python.chmod(0o755)

    def chosen(**variables):
        variables["PATH"] = str(tools)
        return subprocess.run([checkout / "scripts/run"], env=variables, capture_output=True).stdout

    assert (chosen(), chosen(PYTHON="mine")) == (b"python3.12\n", b"mine\n")
    (checkout / ".venv/installed-charmtray").touch()
    assert (chosen(), chosen(PYTHON="mine")) == (b"python\n", b"mine\n")


def test_another_python_makes_it_anew_and_one_that_is_too_new_is_named(
    checkout, set_up, monkeypatch
):
    set_up()
    (checkout / ".venv/a package").touch()
    (checkout / "offline").touch()
    other = SimpleNamespace(**vars(sys) | {"version_info": (3, 99)})
    monkeypatch.setattr(environment, "sys", other)
    with pytest.raises(SystemExit, match="so new a Python"):
        set_up()
    assert not (checkout / ".venv/a package").exists()


def test_a_second_script_waits_for_the_first(tmp_path):
    def second():
        with environment.locked(tmp_path / "lock"):
            order.append("second")

    order, thread = [], threading.Thread(target=second)
    with environment.locked(tmp_path / "lock"):
        thread.start()
        thread.join(0.2)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]


def test_extras_are_installed_once_and_do_not_undo_each_other(set_up):
    assert set_up("--extra", "test").endswith("-e .[test]\n")
    assert set_up("--extra", "lint").endswith("-e .[lint]\n")
    assert set_up() == set_up("--extra", "test") == ""


def test_a_tools_settings_do_not_make_it_out_of_date(checkout, set_up):
    set_up()
    (checkout / "pyproject.toml").write_text(PYPROJECT + "[tool.ruff]\nline-length = 80\n")
    assert set_up() == ""


@pytest.mark.parametrize("lost", ["bin/python", "bin/charmtray", "pyvenv.cfg"])
def test_a_damaged_environment_is_mended(checkout, set_up, lost):
    set_up()
    (checkout / ".venv" / lost).unlink()
    assert set_up()
    assert (checkout / ".venv" / lost).exists()


def test_a_first_install_that_broke_off_starts_afresh(checkout, set_up):
    (checkout / "offline").touch()
    with pytest.raises(SystemExit, match="check the network"):
        set_up()
    (checkout / ".venv/half a package").touch()
    (checkout / "offline").unlink()
    assert set_up()
    assert not (checkout / ".venv/half a package").exists()


def test_an_update_that_fails_destroys_nothing_and_is_tried_again(checkout, set_up):
    set_up()
    (checkout / ".venv/a package").touch()
    (checkout / "offline").touch()
    with pytest.raises(SystemExit, match="check the network"):
        set_up("--extra", "test")
    (checkout / "offline").unlink()
    assert set_up("--extra", "test")
    assert (checkout / ".venv/a package").exists()


@pytest.mark.parametrize(
    ("numpy", "pins"),
    [("1.24.2", "numpy==1.24.2 opencv-python-headless<4.12"), ("2.2.4", "numpy==2.2.4")],
    ids=["bookworm", "trixie"],
)
def test_on_a_pi_the_systems_packages_are_used(checkout, set_up, monkeypatch, numpy, pins):
    set_up()
    monkeypatch.setattr(importlib.metadata, "version", {"numpy": numpy}.get)
    assert set_up("--system", "--copy").endswith(f" {pins} .\n")
    assert "include-system-site-packages = true" in (checkout / ".venv/pyvenv.cfg").read_text()


def test_a_32_bit_python_is_refused(set_up, monkeypatch):
    monkeypatch.setattr(sys, "maxsize", 2**31 - 1)
    with pytest.raises(SystemExit, match="no 32-bit builds"):
        set_up()
