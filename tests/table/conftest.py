import gzip

import pytest

from tests.table.evening import SAVED, Evening


@pytest.fixture
def new_evening(tmp_path):
    """Nobody has yet said which number the symbol replaces."""
    with Evening(tmp_path / "data") as evening:
        yield evening


@pytest.fixture
def evening(new_evening):
    new_evening.do("set_charm_on", charm_on=6)
    return new_evening


@pytest.fixture
def upgraded(tmp_path):
    """On a journal of the first release."""
    journal = gzip.decompress((SAVED / "v1-waiting" / "journal.sqlite3.gz").read_bytes())
    (tmp_path / "journal.sqlite3").write_bytes(journal)
    with Evening(tmp_path) as evening:
        yield evening
