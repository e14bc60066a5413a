"""The wheel holds one package, which works beside others that have our folders' names."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import charmtray
from scripts.wheel_hook import relocate

ROOT = Path(__file__).resolve().parents[2]
MODULES = {"vision", "vision.reader", "table", "table.games"}
IMPORT_EVERYTHING = """
import importlib, pkgutil, charmtray
for module in pkgutil.walk_packages(charmtray.__path__, "charmtray."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
import numpy
print(charmtray.__file__, charmtray.Reader(threads=1).read(numpy.zeros((64, 64, 3), "uint8")))
"""


@pytest.mark.parametrize(
    ("source", "relocated"),
    [
        ("from vision.reader import (\n  A,\n)", "from charmtray.vision.reader import (\n  A,\n)"),
        ("é = 1; from table import games", "é = 1; from charmtray.table import games"),
        ("import vision.reader as r  # why", "import charmtray.vision.reader as r  # why"),
        (
            "import os, vision.reader",
            "import os; import charmtray.vision.reader; from charmtray import vision",
        ),
    ],
)
def test_every_kind_of_import_is_relocated(source, relocated):
    assert relocate(source, MODULES) == relocated


@pytest.mark.parametrize(
    "source",
    [
        'state["table"], "table.json", import_module("picamera2")',
        '"""\nfrom table import games\n"""',
        'type = "table.games"',
        "from .table import games",
        "from rich.table import Table",
    ],
)
def test_what_only_looks_like_one_of_our_modules_is_left_alone(source):
    assert relocate(source, MODULES) == source


def test_the_wheel_is_one_typed_package_that_needs_no_other_name(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        archive.extractall(tmp_path)
    assert f"charmtray-{charmtray.__version__}.dist-info/METADATA" in names
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"charmtray"}
    assert {"charmtray/py.typed", "charmtray/server/static/index.html"} <= set(names)
    assert "charmtray/integrations/foundry/charmtray/module.json" in names
    assert not [name for name in names if name.endswith((".pyc", ".sh"))]

    for package in ROOT.glob("*/__init__.py"):
        if package.parent.name != "charmtray":
            (tmp_path / f"{package.parent.name}.py").write_text("raise SystemExit(__file__)")
    run = subprocess.run(
        [sys.executable, "-c", IMPORT_EVERYTHING],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.stdout == f"{tmp_path / 'charmtray/__init__.py'} []\n", run.stderr
