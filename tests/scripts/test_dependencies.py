"""What is imported is declared in pyproject.toml, and is not just there by another's favor."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.manual import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
WHEEL = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]
SHIPPED = ["charmtray", *WHEEL["hooks"]["custom"]["packages"]]
OURS = {folder.name for folder in ROOT.iterdir() if folder.is_dir()}
# These come from apt, which keeps them matched to each other.
FROM_THE_SYSTEM = {"picamera2", "libcamera"}
IMPORT = re.compile(r"^ *(?:import|from(?= \S+ import)) (\w+)", re.MULTILINE)
PROVIDERS = packages_distributions()


def plain(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def declared(*extras):
    project = SETTINGS["project"]
    lists = [project["dependencies"], *(project["optional-dependencies"][it] for it in extras)]
    return {plain(re.match(r"[\w.-]+", line)[0]) for lines in lists for line in lines}


def imported(folders):
    """Each outside module that is imported, with a file that does so."""
    modules = {}
    for file in (file for folder in folders for file in (ROOT / folder).rglob("*.py")):
        modules |= dict.fromkeys(IMPORT.findall(file.read_text("utf-8")), file)
    inside = OURS | FROM_THE_SYSTEM | sys.stdlib_module_names
    return {module: file for module, file in modules.items() if module not in inside}


def packages_of(module):
    """One that is not installed here is taken to be named like its module."""
    return set(map(plain, PROVIDERS.get(module, [module])))


@pytest.mark.parametrize(
    ("folders", "extras"),
    [
        (SHIPPED, []),
        (["training"], ["train"]),
        (["tests", "benchmarks", "scripts", ".ci"], ["test", "lint", "train"]),
    ],
)
def test_what_is_imported_is_declared(folders, extras):
    allowed = declared(*extras)
    assert {
        it: file for it, file in imported(folders).items() if not packages_of(it) & allowed
    } == {}
