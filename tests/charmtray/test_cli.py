import os
import re
import subprocess
import sys

import pytest

import charmtray
from charmtray.cli import run
from tests.manual import text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["raed"], "No such command 'raed'"),
        (["read"], "Missing argument"),
        (["read", "a.jpg", "--jsno"], "--jsno"),
        (["read", "a.jpg", "--draw"], "--draw"),
        (["replay", "a.mp4", "b.mp4"], "b.mp4"),
        (["eval", "photos", "--report", "photo.jpg"], "must end in .html"),
        (["eval", "photos", "--class", "skull"], "needs a class and a face"),
        (["--port", "seven"], "see 'charmtray serve --help'"),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(arguments, cause, capsys):
    assert run(arguments) == 2
    out, err = capsys.readouterr()
    assert out == "" and cause in err and err.count("\n") == 1


@pytest.mark.parametrize("flag", ["--help", "-h"])
def test_help_lists_the_commands(flag, capsys):
    assert run([flag]) == 0
    words = capsys.readouterr().out.split()
    assert {"serve", "read", "replay", "eval", "teach", "check", "odds", "doctor"} <= set(words)


def test_the_version_is_the_changelogs_latest(capsys):
    assert run(["--version"]) == 0
    latest = re.search(r"^## (.*)", text("CHANGELOG.md"), re.MULTILINE)[1]
    assert capsys.readouterr().out == f"charmtray {latest}\n"


def test_the_command_line_loads_nothing_heavy_until_it_must():
    program = "import sys, charmtray.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"cv2", "numpy", "onnxruntime", "fastapi", "PIL"} & set(loaded)


def test_only_the_documented_names_are_public():
    from vision.reader import Reader

    assert charmtray.__all__ == ["CameraError", "Reader", "watch"] and charmtray.Reader is Reader
    assert not hasattr(charmtray, "Watcher")


@pytest.mark.parametrize(
    "command",
    [
        "read a.jpg --profile locked",
        "read a.jpg --draw locked",
        "eval gone --report locked.html",
        "check liars-dice --bid 1x4 --photo locked",
    ],
)
def test_a_path_that_may_not_be_read_is_bad_input_not_bad_usage(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / command.split()[-1]).touch()
    monkeypatch.setattr(os, "access", lambda path, mode: mode == os.F_OK)
    assert run(command.split()) == 1


@pytest.mark.parametrize("command", ["serve", "doctor"])
def test_a_data_folder_in_nobodys_home_is_refused(command, capsys):
    assert run([command, "--camera", "demo", "--port", "0", "--data", "~no-such-user/tray"]) == 1
    assert "~no-such-user" in capsys.readouterr().err
