import gzip

import pytest

from rules.roll_rules.presets import preset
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


@pytest.fixture
def play(evening):
    """Chooses a roll rule, with its inputs."""

    def choosing(rule, text=None, **inputs):
        evening.do("choose_game", game="roll-rules")
        evening.do("rules.choose", rule=rule, text=text or preset(rule).source)
        for name, value in inputs.items():
            evening.do("rules.set", name=name, value=value)
        return evening

    return choosing
