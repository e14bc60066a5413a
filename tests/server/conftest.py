import pytest

from tests.rig import rigged


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path) as rig:
        yield rig
