"""Each way that storage can fail, caused for real."""

import gzip
import json
import re
import shlex
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from pydantic import ValidationError

from table.errors import RefusedError, StorageError
from table.journal import backups, database, records, schema, transfer
from table.table import Table
from tests.table import kills
from tests.table.evening import Evening

SAVED = Path(__file__).parents[1] / "fixtures" / "journals"


@pytest.fixture
def played(evening):
    evening.do("rename_campaign", name="Crème & <b>")
    evening.underfoot()
    evening.throw("red:charm")
    evening.correct(0, face="2")
    evening.blood()
    evening.throw("red:2 blue:3")
    return evening


def journal_of(evening):
    return evening.folder / database.FILE_NAME


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.slow
def test_kills_lose_nothing_acknowledged(tmp_path):
    assert kills.stress(tmp_path, 4) > 3


@contextmanager
def no_file_can_grow(_):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(evening):
    # Permissions would not stop root, nor a connection that is already open.
    evening.table._database.connection.execute("PRAGMA query_only = ON")
    yield
    evening.table._database.connection.execute("PRAGMA query_only = OFF")


@pytest.mark.parametrize("fault", [no_file_can_grow, read_only])
def test_what_cannot_be_saved_is_refused_and_not_shown(played, fault):
    before, heard = played.view, []
    played.table.on_change = heard.append
    keep = played.envelope(played.check.advice[0].actions[0].command)
    with fault(played):
        with pytest.raises(StorageError, match=r"not saved.*free space"):
            played.table.submit(*keep)
        with pytest.raises(StorageError, match="not saved"):
            played.photo("red:6")
    assert (played.view, heard) == (before, [])
    assert played.table.submit(*keep).check.stage == "settled"


def test_a_log_that_one_thread_left_half_read_can_be_dropped_by_another(played):
    log = played.table.history.entries(played.view.campaign.id)
    with ThreadPoolExecutor() as other:
        assert other.submit(next, log).result() == played.view.log[0]
    log.close()
    writer = played.table._database.connection
    (is_held_up, _, _) = writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    assert not is_held_up


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match=r"file.data is a folder that can be written"):
        Table(tmp_path / "file" / "data")


def test_a_second_opener_is_refused_until_the_first_closes(played):
    with pytest.raises(StorageError, match="Another Charmtray"):
        Table(played.folder)
    played.table.close()
    with Table(played.folder) as second:
        assert second.view() == played.view


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def spoil_the_throws(path):
    ((page,),) = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'throws'")
    overwrite(path, (page - 1) * 4096, b"\xff" * 4096)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: overwrite(path, 0, b"not a database"), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (spoil_the_throws, "damaged"),
        (lambda path: sql(path, "UPDATE campaigns SET state = '{'"), "damaged"),
        (lambda path: sql(path, "DROP TABLE steps"), "damaged"),
        (lambda path: sql(path, f"PRAGMA user_version = {schema.VERSION + 1}"), "newer Charmtray"),
    ],
)
def test_a_bad_journal_is_kept_and_its_message_restores_the_backup(played, harm, cause):
    played.table.close()
    path = journal_of(played)
    harm(path)
    harmed = path.read_bytes()
    with pytest.raises(StorageError, match=cause) as refusal:
        Table(played.folder)
    assert path.read_bytes() == harmed
    for file in played.folder.glob(f"{path.name}*"):
        file.unlink()
    shutil.copy(*shlex.split(re.search("`cp (.*)`", str(refusal.value))[1]))
    with Table(played.folder) as restored:
        assert restored.view() == played.view


def test_a_kill_before_a_new_or_restored_journal_is_in_wal_mode_is_recovered_from(tmp_path):
    path = tmp_path / database.FILE_NAME
    shutil.copy(SAVED / "v1.sqlite3", path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("DELETE FROM head")
        left_by_the_kill = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert len(left_by_the_kill) == 2
    for file, content in left_by_the_kill.items():
        file.write_bytes(content)
    with Table(tmp_path) as table:
        assert table.view().check.character == "Mircalla"


def test_a_missing_journal_is_not_replaced_by_one_that_would_push_out_its_backups(played):
    played.table.close()
    journal_of(played).unlink()
    with pytest.raises(StorageError, match=r"is missing.*journal-000"):
        Table(played.folder)
    assert not journal_of(played).exists()
    (played.folder / "backups").rename(played.folder / "old backups")
    with Table(played.folder) as table:
        assert table.view().log == ()


def test_damage_in_a_large_journal_stops_writes_and_spares_the_backups(played, monkeypatch):
    played.table.close()
    monkeypatch.setattr(database, "SMALL_BYTES", 0)
    spoil_the_throws(journal_of(played))
    good = {path: path.read_bytes() for path in played.folder.glob("backups/*")}
    with Evening(played.folder) as evening:
        evening.table._database.backups.make()
        with pytest.raises(StorageError, match=r"damaged.*journal-000"):
            evening.do("undo")
    assert {path: path.read_bytes() for path in played.folder.glob("backups/*")} == good


def test_backups_are_made_only_of_changes_and_the_oldest_go(evening):
    for _ in range(backups.KEPT + 2):
        evening.throw("1")
        evening.table._database.backups.make()
    kept = sorted(evening.folder.glob("backups/*"))
    evening.table._database.backups.make()
    assert sorted(evening.folder.glob("backups/*")) == kept
    assert len(kept) == backups.KEPT
    assert sql(kept[-1], "SELECT revision FROM head") == [(evening.view.revision,)]


def test_order_is_kept_when_the_clock_jumps(tmp_path):
    times = iter([2e9, 0.0, 1e9])
    with Evening(tmp_path, clock=lambda: next(times)) as evening:
        for face in "123":
            evening.throw(face)
        assert [entry.dice[0].face for entry in evening.view.log] == ["3", "2", "1"]


def test_campaigns_keep_their_own_sheets_checks_and_undo(played):
    before = played.view
    played.do("new_campaign", name="Another")
    assert (played.check, played.view.undo, played.view.log) == (None, None, ())
    played.do("open_campaign", campaign=before.campaign.id)
    assert (played.check, played.view.sheets) == (before.check, before.sheets)
    assert played.view.undo == before.undo


def test_undo_reaches_back_its_stated_number_of_steps(evening, monkeypatch):
    monkeypatch.setattr(records, "UNDO_STEPS", 3)
    for _ in range(5):
        evening.do("new_session")
    for _ in range(3):
        evening.do("undo")
    assert evening.view.session == 3
    with pytest.raises(RefusedError, match="nothing left"):
        evening.do("undo")


@pytest.mark.parametrize("name", ["", " \t", "x" * 81, "\ud800"])
def test_a_name_past_the_limits_is_refused(evening, name):
    with pytest.raises(ValidationError):
        evening.do("new_campaign", name=name)


def resaved(content):
    """Unpacked by a browser, then saved by an editor on Windows."""
    return b"\xef\xbb\xbf" + gzip.decompress(content).replace(b"\n", b"\r\n") + b"\r\n"


@pytest.mark.parametrize("save", [bytes, gzip.decompress, resaved])
def test_a_campaign_moves_whole(played, tmp_path, save):
    exported = played.table.export_campaign(played.view.campaign.id)
    with Evening(tmp_path / "elsewhere") as elsewhere:
        view = elsewhere.table.import_campaign(save(exported))
        assert elsewhere.table.export_campaign(view.campaign.id) == exported
        assert (view.check, view.campaign.name) == (played.check, "Crème & <b>")
        assert elsewhere.table.history.face_counts(view.campaign.id)["d6"].total() == 3


def test_an_import_beside_its_original_can_be_told_apart(played):
    view = played.table.import_campaign(played.table.export_campaign(played.view.campaign.id))
    assert [one.name for one in view.campaigns] == ["Crème & <b>", "Crème & <b> (2)"]


def edited(old, new):
    def edit(content):
        assert old in gzip.decompress(content)
        return gzip.decompress(content).replace(old, new)

    return edit


def without_line(index):
    def edit(content):
        lines = gzip.decompress(content).splitlines()
        del lines[index]
        return b"\n".join(lines)

    return edit


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "is empty"),
        (lambda _: b"\x89PNG\r\n", "not a Charmtray campaign"),
        (lambda _: json.dumps([1]).encode(), "not a Charmtray campaign"),
        (lambda content: content[:-40], "cut short"),
        (lambda content: content[:-6] + b"000000", "damaged"),
        (without_line(-1), "cut short"),
        (without_line(-2), "damaged"),
        (lambda content: content + gzip.compress(b"\n" * 2000), "holds too much"),
        (lambda _: gzip.compress(b"0\n" * (transfer.MAX_LINES + 1)), "holds too much"),
        (edited(b'"version": %d' % schema.VERSION, b'"version": 99'), "newer Charmtray"),
        (edited(b'"points":1', b'"points":-1'), "damaged"),
        (edited(b',"kind":"note"', b',"time":1e999,"kind":"note"'), "damaged"),
        (edited(b'"size_shift":0', b'"size_shift":0,"species":999'), "damaged"),
        (edited(b'[["checks"', b'[["nothing","checks"'), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(played, spoil, cause):
    before = played.view
    content = spoil(played.table.export_campaign(before.campaign.id))
    # Play goes on meanwhile: the file is refused before the table is asked for any change.
    with patch.object(played.table, "_commit", None), pytest.raises(RefusedError, match=cause):
        played.table.import_campaign(content)
    played.table.close()
    with Table(played.folder) as table:
        assert table.view() == before


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_a_saved_journal_and_export_of_each_version_play_on(tmp_path, version):
    """Each holds a check of every game, and stops where Mircalla may reroll her red 2."""
    shutil.copy(SAVED / f"v{version}.sqlite3", tmp_path / database.FILE_NAME)
    with Evening(tmp_path) as evening:
        for source in ("journal", "export"):
            evening.tap("Rerolled to 5")
            assert evening.check.success, source
            assert evening.view.log[0].text.startswith("Mircalla rolled red 5")
            while evening.view.undo:
                evening.do("undo")
            assert evening.view.sheets.characters == ()
            evening.table.import_campaign((SAVED / f"v{version}.charmtray").read_bytes())
