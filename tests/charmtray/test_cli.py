import subprocess
import sys

import pytest

import charmtray
from charmtray.cli import run


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["raed"], "No such command 'raed'"),
        (["read"], "Missing argument"),
        (["read", "a.jpg", "--jsno"], "--jsno"),
        (["read", "a.jpg", "--draw"], "--draw"),
        (["replay", "a.mp4", "b.mp4"], "b.mp4"),
        (["eval", "photos", "--report", "photo.jpg"], "must end in .html"),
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


def test_the_command_line_loads_nothing_heavy_until_it_must():
    program = "import sys, charmtray.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"cv2", "numpy", "onnxruntime", "fastapi", "PIL"} & set(loaded)


def test_reader_is_the_one_public_name():
    from vision.reader import Reader

    assert charmtray.__all__ == ["Reader"] and charmtray.Reader is Reader
    assert not hasattr(charmtray, "Watcher")
