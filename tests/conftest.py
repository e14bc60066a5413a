import os
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# The same examples on every run, and no failure for a slow machine.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--lag",
        choices=["events", "answers"],
        help="Make these reach the page late, to expose browser tests that depend on timing.",
    )


@pytest.fixture(autouse=True)
def patient_watchdog(monkeypatch):
    """A stalled machine is not a hung camera. A test of hanging sets its own limit."""
    monkeypatch.setattr("station.camera.HUNG_READ_S", 600)


@pytest.fixture(autouse=True, scope="session")
def private_data_folder(tmp_path_factory):
    """A command that is given no --data must never reach the developer's own campaigns."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("data-home")))
        yield


@pytest.fixture(autouse=sys.platform == "win32")
def no_links(monkeypatch):
    def skip(link, *_):
        # pytest makes one for each temporary folder, and can do without.
        if not link.name.endswith("current"):
            pytest.skip("on Windows, links take special rights")

    monkeypatch.setattr("pathlib.Path.symlink_to", skip)
