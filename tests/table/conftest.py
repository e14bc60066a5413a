import pytest

from tests.table.evening import Evening


@pytest.fixture
def new_evening(tmp_path):
    """Nobody has yet said which number the symbol replaces."""
    with Evening(tmp_path / "data") as evening:
        yield evening


@pytest.fixture
def evening(new_evening):
    new_evening.do("set_charm_on", charm_on=6)
    return new_evening
